use pulldown_cmark::{Event, Parser, TagEnd};

/// What one gets by selecting rendered Markdown and copying it: no markup, comment or address.
pub fn visible_text(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            Event::Html(html) => {
                let pieces = html
                    .split('<')
                    .map(|piece| piece.split_once('>').map_or(piece, |(_, after)| after));
                text.extend(pieces);
            }
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => text += "\n\n",
            Event::End(TagEnd::Item | TagEnd::CodeBlock) | Event::SoftBreak => text += "\n",
            _ => {}
        }
    }
    text
}
