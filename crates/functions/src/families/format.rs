//! `format` and `formatlist`.

use foreknown_value::symbol::Part;

use super::prelude::*;
use crate::ErrorKind;
use crate::notation::verb::Verb;

const VALUES: Parameter = any("values")
    .or_null()
    .or_unknown()
    .untyped(Untyped::AsFormatDoes);

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("format", &[string("format")], Kind::String, format).rest(VALUES.or_refinable()).reads_opaque(),
    function("formatlist", &[string("format")], STRINGS, formatlist).rest(VALUES).reads_opaque(),
];

/// Where the first `%` is. One in the name of a symbol does not count.
fn find_verb(format: &str) -> Option<usize> {
    let first = format.find('%')?;
    if !symbol::has_symbol(&format[..first]) {
        return Some(first);
    }
    symbol::parts(format).find_map(|part| match part {
        Part::Text(text) => Some(text.as_ptr().addr() - format.as_ptr().addr() + text.find('%')?),
        Part::Symbol(_) => None,
    })
}

fn format(call: &Call) -> Outcome {
    let format = call.text(0);
    if call.has_unknown() {
        let prefix = &format[..find_verb(format).unwrap_or(0)];
        return Ok(call
            .unknown()
            .refined(Refinements::NONE.starting_with(prefix), call.engine));
    }
    row(call, &call.arguments[1..])
}

fn row(call: &Call, values: &[Value]) -> Outcome {
    // An opaque format may hold the verbs that seem to be missing, and Terraform 0.11 writes its
    // complaint into the result.
    let is_excused = call.arguments[0].is_opaque() || call.has(behaviour::FORMAT_NEVER_FAILS);
    match formatted(call, values) {
        Err(failure) if is_excused && !matches!(failure.kind, ErrorKind::Limit(_)) => {
            call.charge(call.arguments[0].size() as usize)?;
            Ok(Value::opaque_call(
                Type::String,
                "format",
                call.arguments[..1].iter().chain(values),
            ))
        }
        text => text.map(Value::from),
    }
}

fn formatted(call: &Call, values: &[Value]) -> Outcome<String> {
    let mut out = String::new();
    let mut rest = call.text(0);
    let (mut position, mut highest) = (0, 0);
    while let Some(start) = find_verb(rest) {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        if let Some(after) = rest.strip_prefix("%%") {
            out.push('%');
            rest = after;
            continue;
        }
        let verb = Verb::parse(rest).ok_or_else(|| {
            Failure::call("a \"%\" starts no verb; write \"%%\" for a percent sign")
        })?;
        rest = &rest[verb.text.len()..];
        position = verb.argument.unwrap_or(position + 1);
        highest = highest.max(position);
        let value = values
            .get(position - 1)
            .ok_or_else(|| Failure::call(format!("{} has no argument", verb.text)))?;
        call.charge(value.size() as usize)?;
        match value.as_key() {
            Some(text) if verb.is_plain() => out.push_str(text),
            _ if value.has_opaque() => {
                out.push_str(&symbol_for("format", [&verb.text.into(), value]))
            }
            _ => out.push_str(&verb.apply(value, call.engine)?),
        }
        Limit::StringBytes.check(out.len())?;
    }
    if highest < values.len() {
        Err(Failure::argument(highest + 1, "no verb uses it"))
    } else {
        Ok(out + rest)
    }
}

fn formatlist(call: &Call) -> Outcome {
    let columns: Vec<_> = call.arguments[1..]
        .iter()
        .map(|value| {
            if value.ty().is_mapping() {
                value.clone()
            } else {
                value.as_sample()
            }
        })
        .collect();
    let fixed_rows = fixed_row_count(call, &columns)?;
    let is_list = |column: &Value| {
        column.ty().is_sequence()
            || (column.ty().is_dynamic() && !call.has(behaviour::UNTYPED_IS_NO_LIST))
    };
    if columns.iter().any(|column| {
        (column.is_unknown() && is_list(column)) || column.has_unknown_length(call.engine)
    }) {
        return Ok(call.unknown());
    }
    let sample = columns
        .iter()
        .find(|column| fixed_rows.is_none() && is_sample(column) && column.items().is_some());
    let rows = fixed_rows
        .or(sample.and_then(Value::member_count))
        .unwrap_or(1);
    call.charge(rows.saturating_mul(columns.len()))?;

    let (mut members, mut size) = (Vec::new(), 0);
    // The engine leaves a row at its first unknown, so the lists after that one fall behind.
    let mut positions = vec![0; columns.len()];
    for index in 0..rows {
        let mut values = Vec::new();
        for (column, position) in columns.iter().zip(&mut positions) {
            values.push(match column.items() {
                None => column.clone(),
                Some(items) if !is_sample(column) || (sample.is_some() && items.len() == rows) => {
                    items[*position].clone()
                }
                Some(_) => call.pick_at(&format!("[{index}][{}]", values.len()), column, column)?,
            });
            *position += 1;
            if values.last().is_some_and(Value::has_certain_unknown) {
                break;
            }
        }
        let member = if values.iter().any(Value::has_unknown) {
            Value::unknown_not_null(Type::String, call.engine)
        } else {
            row(call, &values).map_err(Failure::of_call)?
        };
        size += member.size() as usize;
        Limit::ValueSize.check(size)?;
        members.push(member);
    }
    Ok(sampled_like(Value::list(Type::String, members), sample))
}

/// The length that all the lists of known length share.
fn fixed_row_count(call: &Call, columns: &[Value]) -> Outcome<Option<usize>> {
    let mut rows = None;
    for (index, column) in columns.iter().enumerate() {
        let length = match (
            column.items(),
            column.as_pending().map(|pending| &pending.ty),
        ) {
            _ if is_sample(column) || column.has_unknown_length(call.engine) => continue,
            (Some(items), _) => items.len(),
            (_, Some(Type::Tuple(types))) => types.len(),
            _ => continue,
        };
        let earlier = *rows.get_or_insert(length);
        if length != earlier {
            return Err(Failure::argument(
                index + 1,
                format!("it has {length} members, and an earlier list has {earlier}"),
            ));
        }
    }
    Ok(rows)
}
