//! Work that takes longer than evaluating a plain expression, in steps, so that the limit on steps bounds time.
//!
//! The rates come from timing each operation in WebAssembly, where a step takes up to 0.4 µs.

use foreknown_value::{Type, Value, View};

use crate::limits::MAX_STEPS_ON_DISK;

pub(super) const DROPPED_ERROR: u64 = 4;
pub(super) const WRITTEN_ERROR: u64 = 50;
pub(super) const CALL: u64 = 12;
pub(super) const TEMPLATE: u64 = 4;
const OPAQUE_NAME: u64 = 24;

/// Steps for each unit of [`Value::size`].
const SLOW: u64 = 4;
const SLOWEST: u64 = 16;

fn size(value: &Value) -> u64 {
    u64::from(value.size())
}

/// Comparing or converting all of it.
pub(super) fn of_walk(value: &Value) -> u64 {
    size(value) / 2
}

/// Whatever is given a string may scan it, as a key or for symbols.
pub(super) fn of_passing(value: &Value) -> u64 {
    value.as_key().map_or(0, |text| text.len() as u64 / 512)
}

/// Making a string of it, which has to be normalised.
pub(super) fn of_text(text: &str) -> u64 {
    text.len() as u64 / if text.is_ascii() { 64 } else { 12 }
}

/// Reading a number, or working out an operator's result.
pub(super) fn of_scalar(value: &Value) -> u64 {
    if value.is_opaque() {
        OPAQUE_NAME
    } else {
        of_walk(value)
    }
}

/// Turning a number into text, or text into a number.
pub(super) fn of_conversion(value: &Value) -> u64 {
    SLOW * (size(value) - 1)
}

/// Converting a value to a declared type, which a collection that has that type skips.
pub fn of_typing(value: &Value, ty: &Type) -> u64 {
    let is_collection = matches!(value.view(), View::List(_) | View::Set(_) | View::Map(_));
    if ty.is_dynamic() || (is_collection && value.ty() == ty) {
        0
    } else {
        2 * (size(value) - 1)
    }
}

/// What optional attributes added. A conversion gives up only after making millions of values.
pub(super) fn of_growth(given: &Value, converted: &Value) -> u64 {
    let gave_up =
        converted.is_undetermined() && !given.has_undetermined() && given.member_count().is_some();
    if gave_up {
        MAX_STEPS_ON_DISK.in_run
    } else {
        size(converted).saturating_sub(size(given))
    }
}

/// Spelling out the name of an opaque value.
pub(super) fn of_name(name: &str) -> u64 {
    OPAQUE_NAME + name.len() as u64 / 2
}

/// A function's work on one of its arguments, or on its result.
pub(super) fn of_operand(function: &str, value: &Value) -> u64 {
    match function {
        "length" if value.as_key().is_some() => SLOW * size(value),
        "element" | "length" | "lookup" | "nonsensitive" | "sensitive" => 0,
        // They compare with one value, which mostly differs at once.
        "contains" | "index" if value.is_concrete() => size(value) / 4,
        "coalescelist" | "concat" | "keys" | "merge" | "reverse" | "slice" | "values" => {
            (value.member_count().unwrap_or(0) as u64 / 2).max(size(value) / 16)
        }
        "distinct" | "formatdate" | "formatlist" | "lower" | "parseint" | "regex" | "regexall"
        | "replace" | "setintersection" | "setsubtract" | "setunion" | "split" | "strrev"
        | "substr" | "textdecodebase64" | "textencodebase64" | "title" | "tonumber" | "toset"
        | "transpose" | "trim" | "upper" | "urldecode" | "urlencode" | "yamlencode" => {
            SLOW * size(value)
        }
        "base64gunzip" | "base64gzip" | "csvdecode" | "yamldecode" => SLOWEST * size(value),
        _ if function.contains("::") => SLOWEST * size(value),
        "base64decode" | "format" | "join" | "jsondecode" | "jsonencode" | "sort" | "tostring" => {
            2 * size(value)
        }
        _ => size(value),
    }
}

/// Naming an opaque result after its arguments, of which only so much is spelled out.
pub(super) fn of_opaque_call(arguments: &[Value]) -> u64 {
    let of_spelling = |value: &Value| match value.as_key() {
        Some(_) => SLOWEST * size(value).min(1 << 11),
        None => 2 * size(value).min(1 << 14),
    };
    OPAQUE_NAME + arguments.iter().map(of_spelling).sum::<u64>()
}
