//! Lays out edited text as `terraform fmt` would, where the text was laid out so before the edit.

mod lines;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeSet;

use foreknown_syntax::{Body, ExprKind, ParseOptions, Span, parse_file};

pub(crate) use lines::lay_out;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// `new`, with the parts that the edit touched in the engine's layout.
///
/// If one of them was in another layout before, that is its author's choice and `new` is returned
/// as it is. So is text that is not in the native syntax.
pub(crate) fn keep_format(old: &str, new: &str) -> String {
    let body = new.trim_start_matches(BYTE_ORDER_MARK);
    let old_parts = BTreeSet::from_iter(lines::parts(old.trim_start_matches(BYTE_ORDER_MARK)));
    let new_parts = lines::parts(body);
    let kept = BTreeSet::from_iter(new_parts.iter().copied());
    let was_formatted = |part: &&str| formatted(part).as_deref() == Some(*part);
    if !old_parts.difference(&kept).all(was_formatted) {
        return new.into();
    }
    let mut text = new[..new.len() - body.len()].to_owned();
    for part in new_parts {
        if old_parts.contains(part) {
            text.push_str(part);
            continue;
        }
        let Some(part) = formatted(part) else {
            return new.into();
        };
        text.push_str(&part);
    }
    text
}

/// The text with more blocks at its end, in its own line ends.
pub(crate) fn with_blocks_appended(text: &str, blocks: impl Iterator<Item = String>) -> String {
    let mut added = String::from(if text.ends_with('\n') { "" } else { "\n" });
    for block in blocks {
        added += &format!("\n{block}\n");
    }
    if text.contains("\r\n") {
        added = added.replace('\n', "\r\n");
    }
    format!("{text}{added}")
}

/// `None` if the text does not parse.
fn formatted(text: &str) -> Option<String> {
    let mut text = text.to_owned();
    // Taking the quotes off `"${"${x}"}"` leaves more to take off.
    loop {
        let file = parse_file(&text, ParseOptions::default());
        if !file.errors.is_empty() {
            return None;
        }
        let mut quoted = Vec::new();
        find_lone_interpolations(&file.body, &text, &mut quoted);
        if quoted.is_empty() {
            return Some(lay_out(&text));
        }
        quoted.sort_unstable();
        for span in quoted.into_iter().rev() {
            let bare = unquoted(span.text(&text));
            text.replace_range(span.range(), &bare);
        }
    }
}

/// Arguments that are `"${x}"` and no more. The engine leaves those inside an expression alone.
fn find_lone_interpolations(body: &Body, text: &str, found: &mut Vec<Span>) {
    for attribute in &body.attributes {
        let value = &attribute.value;
        if matches!(value.kind, ExprKind::Interpolation(_))
            && value.span.text(text).starts_with("\"${")
        {
            found.push(value.span);
        }
    }
    for block in &body.blocks {
        find_lone_interpolations(&block.body, text, found);
    }
}

fn unquoted(interpolation: &str) -> String {
    let inner = interpolation["\"${".len()..interpolation.len() - "}\"".len()].trim_matches('~');
    if inner.contains('\n') {
        return format!("({inner})");
    }
    inner.into()
}
