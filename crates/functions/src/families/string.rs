//! Functions of text.

use std::collections::BTreeSet;

use foreknown_value::symbol::Part;
use unicode_segmentation::UnicodeSegmentation;

use super::prelude::*;
use crate::notation::case;

const TEXT: Parameter = string("text");

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("join", &[string("separator")], Kind::String, join).rest(parameter("lists", STRINGS)).reads_opaque(),
    function("split", &[string("separator"), TEXT], STRINGS, split),
    function("lower", &[TEXT], Kind::String, |call| Ok(recased(call, case::lower))).reads_opaque(),
    function("upper", &[TEXT], Kind::String, |call| Ok(recased(call, case::upper))).reads_opaque(),
    function("title", &[TEXT], Kind::String, title),
    function("substr", &[TEXT, number("offset"), number("length")], Kind::String, substr),
    function("indent", &[number("spaces"), TEXT], Kind::String, indent),
    function("chomp", &[TEXT], Kind::String, |call| Ok(call.text(0).trim_end_matches(['\r', '\n']).into())),
    function("trimspace", &[TEXT], Kind::String, |call| Ok(call.text(0).trim().into())),
    function("trim", &[TEXT, string("characters")], Kind::String, trim).only_in(behaviour::FUNCTIONS_OF_0_12),
    function("trimprefix", &[TEXT, string("prefix")], Kind::String, trimprefix).reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_12),
    function("trimsuffix", &[TEXT, string("suffix")], Kind::String, trimsuffix).reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_12),
    function("strrev", &[TEXT], Kind::String, |call| Ok(call.text(0).graphemes(true).rev().collect::<String>().into()))
        .only_in(behaviour::FUNCTIONS_OF_0_12),
    function("startswith", &[TEXT.or_refinable(), string("prefix")], Kind::Bool, startswith).reads_opaque().only_in(behaviour::FUNCTIONS_OF_1_3),
    function("endswith", &[TEXT, string("suffix")], Kind::Bool, endswith).reads_opaque().only_in(behaviour::FUNCTIONS_OF_1_3),
    function("strcontains", &[TEXT, string("part")], Kind::Bool, strcontains).unrefined().reads_opaque().only_in(behaviour::FUNCTIONS_OF_1_5),
];

fn join(call: &Call) -> Outcome {
    let lists = &call.arguments[1..];
    if lists.is_empty() {
        return Err(Failure::call("it needs at least one list"));
    }
    if call.has_unknown() || lists.iter().any(is_open) {
        return Ok(call.withheld());
    }
    let mut parts = Vec::new();
    for (index, list) in lists.iter().enumerate() {
        for member in list.members() {
            parts.push(
                &**member
                    .as_key()
                    .ok_or_else(|| Failure::argument(index + 1, "it holds a null"))?,
            );
        }
    }
    let separators = call
        .text(0)
        .len()
        .saturating_mul(parts.len().saturating_sub(1));
    Limit::StringBytes.check(
        parts
            .iter()
            .fold(separators, |sum, part| sum.saturating_add(part.len())),
    )?;
    Ok(parts.join(call.text(0)).into())
}

fn split(call: &Call) -> Outcome {
    let (separator, text) = (call.text(0), call.text(1));
    Limit::ValueSize.check(text.matches(separator).count())?;
    let parts = text
        .split(separator)
        .filter(|part| !separator.is_empty() || !part.is_empty());
    Ok(Value::list(Type::String, parts.map(Value::from).collect()))
}

/// Each character is changed alone, so the text around a symbol can be too.
fn recased(call: &Call, change: fn(char) -> char) -> Value {
    let mut out = String::new();
    for part in symbol::parts(call.text(0)) {
        match part {
            Part::Text(text) => out.extend(text.chars().map(change)),
            Part::Symbol(name) => {
                out.push_str(&symbol_for(call.name, [&Value::opaque(Type::String, name)]))
            }
        }
    }
    out.into()
}

fn title(call: &Call) -> Outcome {
    let separates =
        |c: char| c.is_whitespace() || (c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
    let before = std::iter::once(' ').chain(call.text(0).chars());
    let titled = call
        .text(0)
        .chars()
        .zip(before)
        .map(|(c, before)| if separates(before) { case::title(c) } else { c });
    Ok(titled.collect::<String>().into())
}

fn substr(call: &Call) -> Outcome {
    let characters = call.text(0).graphemes(true);
    let (offset, length) = (
        call.integer(1).map_err(Failure::of_call)?,
        call.integer(2).map_err(Failure::of_call)?,
    );
    let start = if offset < 0 {
        (offset + characters.clone().count() as i64).max(0)
    } else {
        offset
    };
    // From a negative offset, the engine takes a length of zero for "the rest".
    let is_to_end = length < 0
        || (length == 0 && (offset < 0 || call.has(behaviour::SUBSTR_OF_NO_LENGTH_IS_THE_REST)));
    let count = |number: i64| usize::try_from(number).unwrap_or(usize::MAX);
    let part =
        characters
            .skip(count(start))
            .take(if is_to_end { usize::MAX } else { count(length) });
    Ok(part.collect::<String>().into())
}

fn indent(call: &Call) -> Outcome {
    let spaces = match call.integer(0).map_err(Failure::of_call)? {
        ..0 => return Err(Failure::call("the number of spaces is negative")),
        spaces => usize::try_from(spaces).unwrap_or(usize::MAX),
    };
    let text = call.text(1);
    Limit::StringBytes.check(spaces.saturating_mul(text.matches('\n').count().max(1)))?;
    Ok(text
        .replace('\n', &format!("\n{}", " ".repeat(spaces)))
        .into())
}

fn trim(call: &Call) -> Outcome {
    let mut characters = BTreeSet::new();
    characters.extend(call.text(1).chars());
    Ok(call
        .text(0)
        .trim_matches(|c| characters.contains(&c))
        .into())
}

/// Whether the first argument starts with the second; `None` if that depends on an opaque part.
fn has_prefix(call: &Call) -> Option<bool> {
    let (text, prefix) = (call.text(0), call.text(1));
    if text.starts_with(prefix) {
        Some(true)
    } else {
        (!symbol::could_start_with(text, prefix)).then_some(false)
    }
}

fn has_suffix(call: &Call) -> Option<bool> {
    let (text, suffix) = (call.text(0), call.text(1));
    let (end, wanted_end) = (symbol::known_suffix(text), symbol::known_suffix(suffix));
    let could = (symbol::has_symbol(text) && wanted_end.ends_with(end))
        || (symbol::has_symbol(suffix) && end.ends_with(wanted_end));
    if text.ends_with(suffix) {
        Some(true)
    } else {
        (!could).then_some(false)
    }
}

fn trimprefix(call: &Call) -> Outcome {
    let trimmed = call
        .text(0)
        .strip_prefix(call.text(1))
        .unwrap_or(call.text(0));
    Ok(has_prefix(call).map_or_else(|| call.opaque(), |_| trimmed.into()))
}

fn trimsuffix(call: &Call) -> Outcome {
    let trimmed = call
        .text(0)
        .strip_suffix(call.text(1))
        .unwrap_or(call.text(0));
    Ok(has_suffix(call).map_or_else(|| call.opaque(), |_| trimmed.into()))
}

fn startswith(call: &Call) -> Outcome {
    let Some(unknown) = call.arguments[0].as_pending() else {
        return Ok(has_prefix(call).map_or_else(|| call.opaque(), Value::from));
    };
    let (known, prefix) = (
        unknown.refinements.prefix.as_deref().unwrap_or(""),
        call.text(1),
    );
    let is_long_enough = symbol::known_prefix(known).len() >= prefix.len();
    Ok(
        match [known, prefix]
            .into_iter()
            .find(|text| symbol::has_symbol(text))
        {
            _ if known.starts_with(prefix) => true.into(),
            _ if is_long_enough && !symbol::has_symbol(prefix) => false.into(),
            Some(opaque) if !known.is_empty() => call.unknown_if(name_of(&opaque.into())),
            _ => call.unknown(),
        },
    )
}

fn endswith(call: &Call) -> Outcome {
    Ok(has_suffix(call).map_or_else(|| call.opaque(), Value::from))
}

fn strcontains(call: &Call) -> Outcome {
    let (text, wanted) = (call.text(0), call.text(1));
    let is_found = wanted.is_empty()
        || symbol::parts(text)
            .any(|part| matches!(part, Part::Text(text) if text.contains(wanted)));
    Ok(
        if !is_found && call.arguments.iter().any(Value::is_opaque) {
            call.opaque()
        } else {
            is_found.into()
        },
    )
}
