//! What foreknown needs of Unicode's large tables.

#[cfg_attr(feature = "javascript", path = "javascript.rs")]
mod tables;

use std::borrow::Cow;

use unicode_script::Script;

const CATEGORIES: [&str; 29] = [
    "Cc", "Cf", "Co", "Cs", "Ll", "Lm", "Lo", "Lt", "Lu", "Mc", "Me", "Mn", "Nd", "Nl", "No", "Pc",
    "Pd", "Pe", "Pf", "Pi", "Po", "Ps", "Sc", "Sk", "Sm", "So", "Zl", "Zp", "Zs",
];

enum Property {
    Script(Script),
    /// Any of these general categories.
    Categories(Vec<&'static str>),
}

/// Text in the form that the engine keeps every string in (NFC).
pub fn normalised(text: &str) -> Cow<'_, str> {
    // These never change, and are all that most text and the names of opaque values hold.
    let is_inert = |c| matches!(c, ..'\u{300}' | '…' | '\u{fdd0}'..='\u{fdef}');
    match text.is_ascii() || text.chars().all(is_inert) {
        true => Cow::Borrowed(text),
        false => tables::composed(text),
    }
}

/// Whether it is a letter, mark, number, punctuation, symbol or the plain space.
pub fn is_printable(c: char) -> bool {
    match c.is_ascii() {
        true => !c.is_ascii_control(),
        false => tables::is_visible(c),
    }
}

/// The inclusive ranges of a script or a general category, such as `Greek`, `L` or `Lu`.
///
/// It scans all characters, so keep the result.
pub fn class(name: &str) -> Option<Vec<(u32, u32)>> {
    let is_named = |category: &&str| *category == name || category[..1] == *name;
    let categories: Vec<_> = CATEGORIES.into_iter().filter(is_named).collect();
    let property = match Script::from_full_name(name) {
        Some(Script::Unknown) => return None,
        Some(script) => Property::Script(script),
        None if categories.is_empty() => return None,
        None => Property::Categories(categories),
    };
    let is_private = matches!(name, "C" | "Co");
    // The planes between these hold no characters, and those after them only private ones.
    let candidates = ('\0'..='\u{3ffff}').chain('\u{e0000}'..='\u{e0fff}');
    let mut ranges: Vec<(u32, u32)> = Vec::new();
    for c in tables::members(&property, &String::from_iter(candidates))?.chars() {
        match ranges.last_mut() {
            Some((_, high)) if *high + 1 == c as u32 => *high += 1,
            _ => ranges.push((c as u32, c as u32)),
        }
    }
    if is_private {
        ranges.extend([(0xf_0000, 0xf_fffd), (0x10_0000, 0x10_fffd)]);
    }
    Some(ranges)
}
