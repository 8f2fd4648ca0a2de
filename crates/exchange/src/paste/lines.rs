//! What one line of a paste is, taken alone.

use foreknown_syntax::scanning::{Breaks, Cursor};
use foreknown_syntax::scanning::{TOP_LEVEL_BLOCKS, indent_at, skip_string, starts_item};

pub(super) fn indent(line: &str) -> usize {
    indent_at(
        line,
        line.len() - line.trim_start_matches([' ', '\t']).len(),
    )
}

/// The backticks or tildes that open or close a Markdown fence, and what follows them.
pub(super) fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let length = line.len() - rest.len();
    // Tildes also underline code in compilers' messages.
    (length >= 3 && (mark == '`' || length <= 6)).then_some((&line[..length], rest.trim()))
}

/// The author, if this line starts a post of a thread.
pub(super) fn post_author(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let name = match line.strip_prefix('[') {
        Some(rest) => rest.strip_suffix(']')?,
        None => {
            let verbs = [" commented", " · comment", " · description"];
            let (name, _) = verbs.iter().find_map(|verb| line.split_once(verb))?;
            name.trim_matches(['*', '@'])
        }
    };
    let plain = name.strip_suffix("[bot]").unwrap_or(name);
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let is_remark = ["snip", "redacted", "REDACTED", "omitted"].contains(&plain);
    (!plain.is_empty() && plain.len() < 40 && plain.chars().all(is_name) && !is_remark)
        .then_some(name)
}

/// Whether a block that belongs at the top of a file starts here, even a misspelt or mislabelled one.
pub(super) fn starts_block(line: &str) -> bool {
    let mut cursor = Cursor::new(line.trim_start());
    let kind = cursor.word();
    let wanted = TOP_LEVEL_BLOCKS.iter().find(|(name, _)| *name == kind);
    if cursor.take_word().is_none() {
        return false;
    }
    let (mut quoted, mut bare) = (0, 0);
    let has_brace = loop {
        match cursor.peek(Breaks::End) {
            Some(b'"') => {
                skip_string(&mut cursor);
                quoted += 1;
            }
            Some(b'=') if quoted > 0 => cursor.at += 1,
            Some(b'{') => break true,
            None => break false,
            _ if cursor.take_word().is_some() => bare += 1,
            _ => return false,
        }
    };
    match wanted {
        Some(&(_, wanted)) if has_brace => quoted + bare == wanted || quoted > 0 && wanted > 0,
        Some(&(_, wanted)) => wanted == 2 && quoted == 2 && bare == 0,
        None => has_brace && quoted == 2 && bare == 0,
    }
}

/// Whether an argument, or a block that belongs inside another, starts here.
pub(super) fn starts_bare(line: &str) -> bool {
    let mut cursor = Cursor::new(line.trim_start());
    let is_lower = cursor.rest().starts_with(|c: char| !c.is_uppercase());
    if cursor.take_word().is_none() {
        return false;
    }
    if cursor.peek(Breaks::End) == Some(b'"') {
        skip_string(&mut cursor);
        return is_lower && cursor.peek(Breaks::End) == Some(b'{');
    }
    cursor.is_at("{") && is_lower || cursor.is_at("=") && !cursor.is_at("==") && !cursor.is_at("=>")
}

/// Whether a plan's listing of one change, or of changed outputs, starts here.
pub(super) fn starts_planned_change(line: &str) -> bool {
    let text = line.trim_start();
    let after = text.trim_start_matches(['+', '-', '~', '/', '<', '=']);
    let has_sign = after.len() < text.len() && after.starts_with(' ') && !text.starts_with("//");
    has_sign && (starts_block(after) || starts_bare(after))
}

pub(super) fn is_comment(line: &str) -> bool {
    let text = line.trim_start();
    text.starts_with('#') || text.starts_with("//")
}

pub(super) fn is_elision(line: &str) -> bool {
    Cursor::new(line.trim_start()).elision().is_some()
}

pub(super) fn is_only_closers(line: &str) -> bool {
    let text = line.trim();
    text.starts_with(['}', ']', ')']) && text.chars().all(|c| "}]), ".contains(c))
}

/// Whether a line could stand inside a block or a bracket.
pub(super) fn could_be_code(line: &str) -> bool {
    let text = line.trim();
    let first_word = text.split(' ').next().unwrap_or_default();
    let is_link = text.starts_with('[') && text.contains("](");
    text.starts_with(['}', ']', ')', '{', '[', '(', '"', '?', ':', '&']) && !is_link
        || ["||", "/*"].iter().any(|start| text.starts_with(start))
        || matches!(first_word, "for" | "if") && text.contains([':', '.', '('])
        || is_elision(text)
        || starts_item(Cursor::new(text))
        || first_word.contains('(')
        || first_word == text && text.ends_with(',')
}
