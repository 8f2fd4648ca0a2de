//! Finds the parts of a copied report: in its Markdown or its rendered text, quoted or wrapped.

use super::layout::{END, LINK, MARKER, RELEASES, SETTINGS};
use crate::quotation::unquote;

/// A title that was wrapped takes no more lines than this.
const MAX_TITLE_LINES: usize = 8;

#[derive(Default)]
pub(super) struct Parts<'a> {
    /// The words of the line of releases, which stands above every block.
    pub releases: Option<Vec<&'a str>>,
    pub settings: Option<Block<'a>>,
    /// By the name in the title.
    pub files: Vec<(String, Block<'a>)>,
    /// What follows the last block, if the report has its end.
    pub ending: Option<String>,
}

pub(super) struct Block<'a> {
    /// In rendered text, with the blank lines around it.
    pub lines: Vec<&'a str>,
    /// The text ends inside it.
    pub is_cut: bool,
}

enum Title {
    Settings,
    File(String),
}

/// `None` for any other text.
pub(super) fn parts(text: &str) -> Option<Parts<'_>> {
    let depth = quote_depth(text)?;
    let lines: Vec<&str> = text.lines().map(|line| unquote(line, depth).0).collect();
    let (mut parts, mut rest) = (Parts::default(), &lines[..]);
    while let Some(line) = rest.first() {
        if is_ending(line) {
            parts.ending = Some(rest.join("\n"));
            break;
        }
        if let Some((title, after)) = title(rest) {
            let (block, after) = block(after);
            match title {
                Title::Settings => parts.settings = Some(block),
                Title::File(name) => parts.files.push((name, block)),
            }
            rest = after;
            continue;
        }
        if is_releases(line) {
            let paragraph = rest.iter().take_while(|line| line.contains('@'));
            let words = paragraph.flat_map(|line| line.split([' ', ',', '`']));
            parts.releases = Some(words.filter(|word| word.contains('@')).collect());
            rest = &rest[rest.iter().take_while(|line| line.contains('@')).count() - 1..];
        }
        rest = &rest[1..];
    }
    Some(parts)
}

/// How deep the report is quoted, by the first line that only a report has.
fn quote_depth(text: &str) -> Option<usize> {
    let is_ours = |line: &str| {
        line.trim().starts_with(MARKER) && line.trim().ends_with("-->")
            || is_ending(line)
            || line.starts_with("**") && is_releases(line)
            || visible(line) == SETTINGS
    };
    let mut lines = text.lines().map(|line| unquote(line, usize::MAX));
    lines
        .find(|(line, _)| is_ours(line))
        .map(|(_, depth)| depth)
}

fn is_releases(line: &str) -> bool {
    let releases = line.trim_start_matches(['*', ' ']).strip_prefix(RELEASES);
    releases.is_some_and(|rest| rest.contains("terraform@") || rest.contains("opentofu@"))
}

fn is_ending(line: &str) -> bool {
    line.trim() == END || line.starts_with('[') && line[1..].starts_with(LINK)
}

/// A title without its markup.
fn visible(line: &str) -> String {
    let tags = [
        "<details open>",
        "<details>",
        "<summary>",
        "</summary>",
        "<code>",
        "</code>",
    ];
    let mut text = line.trim().to_owned();
    if !text.starts_with("<details") && !text.ends_with("</summary>") {
        return text;
    }
    for tag in tags {
        text = text.replace(tag, "");
    }
    for (entity, character) in [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ] {
        text = text.replace(entity, character);
    }
    text
}

/// The title that these lines start with, and the lines after it.
fn title<'l, 'a>(lines: &'l [&'a str]) -> Option<(Title, &'l [&'a str])> {
    let first = lines.first()?.trim();
    let length = if first.starts_with("<details") {
        let mut near = lines.iter().take(MAX_TITLE_LINES);
        near.position(|line| line.trim().is_empty())?
    } else if first.starts_with("File ") && first.ends_with(':') {
        // The name was wrapped onto the next line.
        2
    } else {
        1
    };
    let (own, after) = lines.split_at_checked(length)?;
    let written = own.concat();
    let text = visible(&written);
    if text.replace(' ', "") == SETTINGS.replace(' ', "") {
        return Some((Title::Settings, after));
    }
    let name = match numbered_file(&text) {
        Some(name) => name,
        // As the first release wrote it.
        None if first.starts_with("<details><summary><code>") => &text,
        None => return None,
    };
    Some((Title::File(name.into()), after))
}

/// The name in "File 1 of 3: NAME".
fn numbered_file(text: &str) -> Option<&str> {
    let (counts, name) = text.strip_prefix("File ")?.split_once(':')?;
    let (number, count) = counts.split_once(" of ")?;
    if number.parse::<u32>().is_err() || count.parse::<u32>().is_err() {
        return None;
    }
    Some(name.trim())
}

/// The block that these lines start with, and the lines after it.
fn block<'l, 'a>(lines: &'l [&'a str]) -> (Block<'a>, &'l [&'a str]) {
    let blanks = lines
        .iter()
        .take_while(|line| line.trim().is_empty())
        .count();
    let opening = lines.get(blanks).map_or("", |line| line.trim());
    let fence = opening.trim_end_matches(char::is_alphabetic);
    let is_fenced = fence.len() >= 3 && fence.chars().all(|c| c == '`');
    let lines = if is_fenced {
        &lines[blanks + 1..]
    } else {
        lines
    };
    let is_end = |at: &usize| {
        if is_fenced {
            return lines[*at].trim() == fence;
        }
        is_ending(lines[*at]) || title(&lines[*at..]).is_some()
    };
    let end = (0..lines.len()).find(is_end);
    let (own, after) = lines.split_at(end.unwrap_or(lines.len()));
    let block = Block {
        lines: own.to_vec(),
        is_cut: end.is_none(),
    };
    (block, after)
}
