//! Dates and times.

use super::prelude::*;
use crate::notation::timestamp::{Syntax, Timestamp, parse_duration};

const TIMESTAMP: Parameter = string("timestamp");

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    // It is the time of the apply.
    function("timestamp", &[], Kind::String, |call| Ok(call.unknown())),
    function("plantimestamp", &[], Kind::String, plantimestamp).only_in(behaviour::FUNCTIONS_OF_1_5),
    function("formatdate", &[string("layout"), TIMESTAMP], Kind::String, formatdate).only_in(behaviour::FUNCTIONS_OF_0_12),
    function("timeadd", &[TIMESTAMP, string("duration")], Kind::String, timeadd).unrefined(),
    function("timecmp", &[TIMESTAMP, TIMESTAMP], Kind::Number, timecmp).only_in(behaviour::FUNCTIONS_OF_1_3),
];

fn timestamp(call: &Call, index: usize, syntax: Syntax) -> Outcome<Timestamp> {
    let syntax = if call.has(behaviour::STRICT_TIMESTAMPS) {
        syntax
    } else {
        Syntax::Lenient
    };
    Timestamp::parse(call.text(index), syntax).ok_or_else(|| {
        Failure::argument(
            index,
            format!(
                "{} is not an RFC 3339 timestamp such as \"2030-01-31T12:00:00Z\"",
                call.shown(index)
            ),
        )
    })
}

fn plantimestamp(call: &Call) -> Outcome {
    let time = call
        .host
        .borrow()
        .plan_time()
        .and_then(|time| Timestamp::parse(&time, Syntax::Lenient));
    Ok(time.map_or_else(|| call.opaque(), |time| time.to_string().into()))
}

fn formatdate(call: &Call) -> Outcome {
    let part = match timestamp(call, 1, Syntax::Strict)?.format(call.text(0)) {
        Ok(text) => return Ok(text.into()),
        Err(part) => part,
    };
    let reason = if part.starts_with('\'') {
        "a quote is never closed".into()
    } else if call.is_secret {
        "it has letters that stand for no part of a date".into()
    } else {
        format!("\"{part:.20}\" stands for no part of a date; put literal letters in single quotes")
    };
    Err(Failure::argument(0, reason))
}

fn timeadd(call: &Call) -> Outcome {
    let mut time = timestamp(call, 0, Syntax::Strict).map_err(Failure::of_call)?;
    let duration = parse_duration(call.text(1)).ok_or_else(|| {
        Failure::call(format!(
            "{} is not a duration such as \"1h30m\"; the units are ns, us, ms, s, m and h",
            call.shown(1)
        ))
    })?;
    time.nanos += i128::from(duration);
    Ok(time.to_string().into())
}

fn timecmp(call: &Call) -> Outcome {
    let order = timestamp(call, 0, Syntax::Lenient)?
        .nanos
        .cmp(&timestamp(call, 1, Syntax::Lenient)?.nanos);
    Ok(Value::number(order as i32))
}
