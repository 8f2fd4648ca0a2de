//! Functions that search text with a pattern.

use std::rc::Rc;

use regex_lite::Captures;

use super::prelude::*;
use crate::notation::pattern::{Pattern, PatternError};

/// A step of the matcher takes about this fraction of the time of one of the evaluator.
const MATCHER_STEPS_PER_STEP: usize = 8;

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("replace", &[string("text"), string("search"), string("replacement")], Kind::String, replace),
    generic("regex", &[string("pattern"), string("text")], match_type, regex).only_in(behaviour::FUNCTIONS_OF_0_12),
    generic("regexall", &[string("pattern"), string("text")], |call| match_type(call).map(Type::list), regexall)
        .only_in(behaviour::FUNCTIONS_OF_0_12),
];

/// Blames the first argument.
pub fn compiled(call: &Call, source: &str) -> Outcome<Rc<Pattern>> {
    let charge = |steps| call.host.borrow_mut().charge(steps);
    Pattern::compile(source, &charge).map_err(|error| match error {
        PatternError::Invalid(why) => {
            Failure::argument(0, format!("the regular expression is malformed: {why}"))
        }
        PatternError::Limit(limit) => limit.into(),
    })
}

fn prepared(call: &Call, source: &str, text: &str) -> Outcome<Rc<Pattern>> {
    let pattern = compiled(call, source)?;
    Limit::PatternSteps.check(pattern.cost(text))?;
    // There may be a match at every byte.
    let steps = pattern.cost(text) / MATCHER_STEPS_PER_STEP + 2 * text.len();
    call.host.borrow_mut().charge(steps);
    Ok(pattern)
}

fn replace(call: &Call) -> Outcome {
    let (text, search, replacement) = (call.text(0), call.text(1), call.text(2));
    if let Some(source) = search
        .strip_prefix('/')
        .and_then(|rest| rest.strip_suffix('/'))
    {
        let pattern = prepared(call, source, text).map_err(Failure::of_call)?;
        return Ok(pattern.replace_all(text, replacement)?.into());
    }
    Limit::StringBytes.check(
        text.matches(search)
            .count()
            .saturating_mul(replacement.len()),
    )?;
    Ok(text.replace(search, replacement).into())
}

/// A string if the pattern has no groups, a tuple if they have no names, and an object if they have.
fn match_type(call: &Call) -> Outcome<Type> {
    let Some(source) = call.arguments[0].as_str() else {
        return Ok(Type::Dynamic);
    };
    let groups = &compiled(call, source)?.names;
    let names = || groups.iter().flatten();
    match names().count() {
        _ if groups.is_empty() => Ok(Type::String),
        0 => Ok(Type::tuple(vec![Type::String; groups.len()])),
        named if named == groups.len() => Ok(Type::object(
            names().map(|name| (name.as_str().into(), Type::String)),
        )),
        _ => Err(Failure::argument(
            0,
            "some of its groups have names and some have none",
        )),
    }
}

fn match_value(pattern: &Pattern, captures: &Captures) -> Value {
    let group = |index| {
        captures
            .get(index)
            .map_or(Value::null(Type::String), |group| group.as_str().into())
    };
    let groups = (1..=pattern.names.len()).map(group);
    match pattern.names.first() {
        None => group(0),
        Some(None) => Value::tuple(groups.collect()),
        Some(Some(_)) => Value::object(
            pattern
                .names
                .iter()
                .flatten()
                .map(|name| name.as_str().into())
                .zip(groups)
                .collect(),
        ),
    }
}

fn regex(call: &Call) -> Outcome {
    let pattern = prepared(call, call.text(0), call.text(1))?;
    match pattern.first(call.text(1))? {
        Some(captures) => Ok(match_value(&pattern, &captures)),
        None => Err(Failure::call(format!(
            "the pattern matches no part of {}",
            call.shown(1)
        ))),
    }
}

fn regexall(call: &Call) -> Outcome {
    let pattern = prepared(call, call.text(0), call.text(1))?;
    let (mut matches, mut size) = (Vec::new(), 0);
    pattern.for_each(call.text(1), |captures| {
        let found = match_value(&pattern, &captures);
        size += found.size() as usize;
        matches.push(found);
        Limit::ValueSize.check(size)
    })?;
    Ok(Value::list(call.element(), matches))
}
