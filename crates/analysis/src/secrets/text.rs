//! Looking for secrets in text, and covering them.

use foreknown_syntax::Span;

use super::secret::{Form, Secret};

/// With `*` for each byte of the secrets, so that every offset and line stays what it is.
pub(super) fn masked<'a>(text: &str, secrets: impl IntoIterator<Item = &'a Secret>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for secret in secrets {
        let mut range = secret.span.range();
        let written = secret.span.text(text);
        if written.is_empty() {
            continue;
        }
        let is_literal = matches!(secret.form, Form::String(_) | Form::Key(_));
        if is_literal && written.len() > 1 && written.starts_with('"') && written.ends_with('"') {
            range = range.start + 1..range.end - 1;
        }
        for byte in &mut bytes[range] {
            if !matches!(byte, b'\n' | b'\r') {
                *byte = b'*';
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

pub(crate) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Whether a text is unlikely to turn up by chance, as a plain word or name would.
pub(super) fn is_distinctive(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || "-_./ ".contains(c);
    text.len() >= 8 && !text.chars().all(is_plain)
}

/// Where `wanted` is written, but for inside a longer word.
pub(super) fn occurrences<'a>(text: &'a str, wanted: &'a str) -> impl Iterator<Item = Span> + 'a {
    let spans = text
        .match_indices(wanted)
        .map(|(at, found)| Span::new(at, at + found.len()));
    spans.filter(|span| {
        !text[..span.start as usize].ends_with(char::is_alphanumeric)
            && !text[span.end as usize..].starts_with(char::is_alphanumeric)
    })
}
