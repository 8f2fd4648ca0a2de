//! Values as JSON. An opaque part becomes a symbol in the text.

use std::fmt::Write;

use foreknown_value::{Number, Value, View, symbol};

use crate::Limit;
use crate::error::{Failure, Outcome};
use crate::opaque::{is_open, symbol_for};

/// The value must have no unknown part.
pub fn to_json(value: &Value) -> Outcome<String> {
    let mut out = String::new();
    write_value(value, &mut out)?;
    Ok(out)
}

/// A number in full, which the engine would do however long it took.
pub fn digits(number: &Number) -> Outcome<String> {
    if number.is_printable() {
        Ok(number.to_string())
    } else {
        Err(Limit::NumberDigits.into())
    }
}

fn write_value(value: &Value, out: &mut String) -> Outcome<()> {
    match value.view() {
        _ if value.has_opaque() && hides_its_layout(value) => {
            out.push_str(&symbol_for("jsonencode", [value]))
        }
        View::Null | View::Pending(_) => out.push_str("null"),
        View::Bool(truth) => out.push_str(if truth { "true" } else { "false" }),
        View::Number(number) if number.is_infinite() => {
            return Err(Failure::call("JSON has no infinity"));
        }
        View::Number(number) => out.push_str(&digits(number)?),
        View::String(text) | View::Symbolic(text) => write_string(text, out),
        View::List(members) | View::Set(members) | View::Tuple(members) => {
            out.push('[');
            for (index, member) in members.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                write_value(member, out)?;
            }
            out.push(']');
        }
        View::Map(entries) | View::Object(entries) => {
            out.push('{');
            for (index, (key, member)) in entries.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                write_string(key, out);
                out.push(':');
                write_value(member, out)?;
            }
            out.push('}');
        }
    }
    Ok(Limit::StringBytes.check(out.len())?)
}

/// Whether opaque values decide the number or the order of its members.
fn hides_its_layout(value: &Value) -> bool {
    let mut keys = value.entries().unwrap_or_default().iter();
    is_open(value)
        || matches!(value.view(), View::Set(_))
        || keys.any(|(key, _)| symbol::has_symbol(key))
}

pub fn write_string(text: &str, out: &mut String) {
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            ..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                _ = write!(out, "\\u{:04x}", c as u32)
            }
            _ => out.push(c),
        }
    }
    out.push('"');
}
