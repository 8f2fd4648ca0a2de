//! Users' text, made harmless for each kind of output.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a character would drive a terminal, or reorder the text around it.
fn is_control(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The text with control characters written out, as `\u001b`. Line breaks and tabs stay.
/// JSON stays JSON of the same meaning.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if is_control(c) {
            _ = write!(out, "\\u{:04x}", c as u32);
        } else {
            out.push(c);
        }
    }
    out.into()
}

pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// Safe in an element and in a quoted attribute.
pub(crate) fn html(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\'' => out.push_str("&#39;"),
            c => out.push(c),
        }
    }
    out
}

/// Splits prose at its `backticks`, into pieces and whether each is code. An odd one is prose.
pub(crate) fn pieces(prose: &str) -> impl Iterator<Item = (&str, bool)> {
    let paired = prose.matches('`').count() / 2 * 2;
    prose
        .splitn(paired + 1, '`')
        .zip([false, true].into_iter().cycle())
}

pub(crate) fn html_prose(prose: &str) -> String {
    let piece = |(text, is_code)| {
        if is_code {
            format!("<code>{}</code>", html(text))
        } else {
            html(text)
        }
    };
    pieces(prose).map(piece).collect()
}

/// One line of Markdown in which only `backticks` have a meaning.
pub fn markdown_prose(prose: &str) -> String {
    let mut out = String::new();
    for (text, is_code) in pieces(prose) {
        if is_code {
            // Two code spans that touched would run into one fence.
            if out.ends_with('`') {
                out.push(' ');
            }
            out.push_str(&markdown_code(text));
            continue;
        }
        for c in one_line(&text.replace('\n', " ")).chars() {
            if "\\`*_[]<>&|~#$@".contains(c) || (out.is_empty() && "-+=".contains(c)) {
                out.push('\\');
            }
            out.push(c);
        }
    }
    out.trim_start().into()
}

/// A Markdown code span that nothing in the text can close.
pub fn markdown_code(text: &str) -> String {
    let text = one_line(text);
    let fence = fence(&text, 1);
    let pad = if fence.len() > 1 { " " } else { "" };
    if text.is_empty() {
        return text;
    }
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// More backticks than the text has in a row.
pub(crate) fn fence(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
