//! The engine's errors in a post's prose, boxed or not.

/// More than this adds nothing to the comparison, and would swell a share link.
const MAX_BYTES: usize = 8000;

pub(super) fn read(prose: &[String]) -> Option<String> {
    let mut text = String::new();
    let (mut is_open, mut is_boxed) = (false, false);
    for line in prose {
        let is_frame = |c: char| c.is_whitespace() || "│╷╵|`".contains(c);
        let inside = line.trim_start_matches(is_frame).trim_end();
        let has_box = line.trim_start().starts_with(['│', '|']);
        if starts_error(inside) {
            (is_open, is_boxed) = (true, has_box);
        } else if is_boxed {
            is_open &= has_box || inside.is_empty() && !line.contains('╵');
        } else {
            is_open &= continues_error(line);
        }
        if is_open && !(inside.is_empty() && text.ends_with("\n\n")) {
            text.push_str(inside);
            text.push('\n');
        }
        if text.len() > MAX_BYTES {
            text.truncate(text.floor_char_boundary(MAX_BYTES));
            break;
        }
    }
    let whole = Some(text.trim_end().to_owned()).filter(|text| !text.is_empty());
    whole.or_else(|| prose.iter().find_map(|line| without_headline(line)))
}

/// People often quote only the explanation of these two errors.
fn without_headline(line: &str) -> Option<String> {
    if !line.contains("resource attributes") {
        return None;
    }
    let is_quoted = |name: &&str| {
        let nouns = ["value depends on", "map includes", "set includes"];
        nouns
            .iter()
            .any(|noun| line.contains(&format!("\"{name}\" {noun}")))
    };
    let argument = ["count", "for_each"].into_iter().find(is_quoted)?;
    Some(format!("Error: Invalid {argument} argument"))
}

/// A log may put a time or a step's name before the box.
fn starts_error(line: &str) -> bool {
    let headline = line
        .trim_start_matches(['*', '#', ' '])
        .strip_prefix("Error: ");
    let headline = headline.or_else(|| Some(line.split_once("│ Error: ")?.1));
    headline.is_some_and(|headline| headline.contains(char::is_alphabetic))
        || line.starts_with("Error running plan")
}

/// Without a box, what is indented or listed under the headline belongs to it.
fn continues_error(line: &str) -> bool {
    let text = line.trim_start();
    let is_excerpt = text
        .split_once(':')
        .is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    text.is_empty()
        || text.len() < line.len()
        || text.contains('│')
        || is_excerpt
        || ["* ", "• ", "on ", "with "]
            .iter()
            .any(|start| text.starts_with(start))
}
