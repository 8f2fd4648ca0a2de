//! Functions that drop, order or group the members of a list.

use std::collections::BTreeMap;

use foreknown_value::Marks;

use super::prelude::*;

const MAX_RANGE: usize = 1024;
/// Among more opaque members than this, some are taken to be possibly equal.
const MAX_COMPARED: usize = 32;

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("compact", &[parameter("list", STRINGS)], STRINGS, compact).reads_opaque(),
    generic("distinct", &[parameter("list", LIST)], type_of_first, distinct).reads_opaque(),
    function("sort", &[parameter("list", STRINGS).or_refinable()], STRINGS, sort).reads_opaque(),
    generic(
        "chunklist", &[parameter("list", LIST).marks(Marking::Outer), number("size").marks(Marking::Outer)],
        |call| type_of_first(call).map(Type::list), chunklist,
    ).reads_opaque(),
    function("range", &[], Kind::List(&Kind::Number), range).rest(number("bounds")).only_in(behaviour::FUNCTIONS_OF_0_12),
];

pub fn type_of_first(call: &Call) -> Outcome<Type> {
    Ok(call.arguments[0].ty().clone())
}

/// A set of values with no unknown parts.
#[derive(Default)]
pub struct Seen<'a>(BTreeMap<String, Vec<&'a Value>>);

impl<'a> Seen<'a> {
    pub fn of(values: impl IntoIterator<Item = &'a Value>) -> Seen<'a> {
        let mut seen = Seen::default();
        values.into_iter().for_each(|value| _ = seen.add(value));
        seen
    }

    /// Whether it is new.
    fn add(&mut self, value: &'a Value) -> bool {
        let alike = self.0.entry(value.spelling()).or_default();
        let is_new = !alike.contains(&value);
        if is_new {
            alike.push(value);
        }
        is_new
    }

    pub fn has(&self, value: &Value) -> bool {
        self.0
            .get(&value.spelling())
            .is_some_and(|alike| alike.contains(&value))
    }
}

/// The members that are kept. If an opaque `doubtful` one might not be, their number is opaque.
fn filtered(call: &Call, kept: &[&Value], doubtful: Option<&Value>) -> Value {
    let list = Value::list(call.element(), kept.iter().copied().cloned().collect());
    let marks = doubtful.map_or(Marks::NONE, |member| Marks::sample(name_of(member)));
    sampled_like(list, call.arguments).with_marks(&marks)
}

fn compact(call: &Call) -> Outcome {
    if call.has_unknown() || call.arguments[0].is_opaque() {
        return Ok(call.withheld());
    }
    let members = call.items(0)?.iter();
    let kept: Vec<_> = members
        .filter(|member| !member.is_null() && member.as_str() != Some(""))
        .collect();
    Ok(filtered(
        call,
        &kept,
        kept.iter().copied().find(|member| may_be_blank(member)),
    ))
}

fn distinct(call: &Call) -> Outcome {
    if call.has_unknown() || call.arguments[0].is_opaque() {
        return Ok(call.withheld());
    }
    let mut seen = Seen::default();
    let kept: Vec<_> = call
        .items(0)?
        .iter()
        .filter(|member| seen.add(member))
        .collect();
    let may_repeat = |member: &&Value| {
        let may_equal = |other: &&Value| member.equals(other, call.engine).is_opaque();
        member.has_opaque() && (kept.len() > MAX_COMPARED || kept.iter().any(may_equal))
    };
    Ok(filtered(call, &kept, kept.iter().copied().find(may_repeat)))
}

fn sort(call: &Call) -> Outcome {
    let list = &call.arguments[0];
    let exactly = |length: usize| Refinements::NONE.at_least(length).at_most(length);
    let members = match list.view() {
        _ if list.is_opaque() => return Ok(call.opaque()),
        View::Pending(unknown) => {
            return Ok(call
                .unknown()
                .refined(unknown.refinements.clone(), call.engine));
        }
        _ => call.items(0)?,
    };
    if list.has_unknown() {
        let sorted = call.unknown().refined(exactly(members.len()), call.engine);
        return Ok(sampled_like(
            sorted.refined(Refinements::NOT_NULL, call.engine),
            [list],
        ));
    }
    if members.iter().any(Value::is_null) {
        return Err(Failure::call("the list holds a null"));
    }
    let mut sorted = members.to_vec();
    sorted.sort_by(|a, b| a.as_key().cmp(&b.as_key()));
    if sorted.len() > 1 && sorted.iter().any(Value::is_opaque) {
        sorted = call.opaque_members(&Type::String, sorted.len());
    }
    Ok(sampled_like(Value::list(Type::String, sorted), [list]))
}

fn chunklist(call: &Call) -> Outcome {
    let (list, size) = (&call.arguments[0], &call.arguments[1]);
    if let Some(chooser) = [list, size].into_iter().find(|argument| is_open(argument)) {
        let sample = Marks::sample(name_of(chooser));
        let chunks = || {
            Value::list(call.element(), vec![list.clone().with_marks(&sample)]).with_marks(&sample)
        };
        return Ok(if list.has_unknown() {
            chunks()
        } else {
            call.opaque()
        });
    }
    let size = match call.integer(1).map_err(Failure::of_call)? {
        ..0 => return Err(Failure::call("the size is negative")),
        0 => usize::MAX,
        size => size.try_into().unwrap_or(usize::MAX),
    };
    let element = list.ty().element().cloned().unwrap_or(Type::Dynamic);
    let chunks = call
        .items(0)?
        .chunks(size)
        .map(|chunk| Value::list(element.clone(), chunk.to_vec()));
    Ok(Value::list(call.element(), chunks.collect()))
}

fn range(call: &Call) -> Outcome {
    let (start, end) = match call.arguments.len() {
        1 => (&Number::from(0), call.number(0)?),
        2 | 3 => (call.number(0)?, call.number(1)?),
        _ => return Err(Failure::call("it takes one, two or three arguments")),
    };
    let step = match call.arguments.len() {
        3 => call.number(2)?,
        _ => &Number::from(if end.compare_exactly(start).is_lt() {
            -1
        } else {
            1
        }),
    };
    let is_beyond_end = |number: &Number| {
        if step.is_negative() {
            number.compare_exactly(end).is_lt()
        } else {
            number.compare_exactly(end).is_gt()
        }
    };
    if is_beyond_end(start) {
        return Err(Failure::argument(1, "the step leads away from it"));
    }
    let mut members = Vec::new();
    let mut next = start.clone();
    while !is_beyond_end(&next) && next != *end {
        let after = match next.checked_add(step) {
            Some(after) if members.len() < MAX_RANGE => after,
            _ => {
                return Err(Failure::call(format!(
                    "it would give more than {MAX_RANGE} numbers"
                )));
            }
        };
        members.push(Value::from(next));
        next = after;
    }
    Ok(Value::list(Type::Number, members))
}
