//! Strings and keys as the language writes them.

use std::fmt::Write;

use foreknown_unicode::is_printable;

use crate::symbol::{self, Part};

/// A string as it would be written, with each symbol as an interpolation.
pub fn quoted(text: &str) -> String {
    symbol::display(&spelled(text)).into_owned()
}

/// As [`quoted`], but two different strings never give the same text.
pub fn spelled(text: &str) -> String {
    let mut out = String::from('"');
    for part in symbol::parts(text) {
        match part {
            Part::Symbol(name) => _ = write!(out, "${{{name}}}"),
            Part::Text(text) => {
                for character in text.replace("${", "$${").replace("%{", "%%{").chars() {
                    match character {
                        '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
                        _ if !is_printable(character) && u32::from(character) > 0xffff => {
                            _ = write!(out, "\\U{:08x}", character as u32)
                        }
                        _ if !is_printable(character) => {
                            _ = write!(out, "\\u{:04x}", character as u32)
                        }
                        _ => out.push(character),
                    }
                }
            }
        }
    }
    out + "\""
}

/// Whether a key can be written without quotes.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// The step that reads this key: `.name` or `["two words"]`.
pub fn path_step(name: &str) -> String {
    if is_identifier(name) {
        format!(".{name}")
    } else {
        format!("[{}]", quoted(name))
    }
}
