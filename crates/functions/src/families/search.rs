//! Functions that count, or look through, the members of a collection.

use foreknown_value::unify;
use unicode_segmentation::UnicodeSegmentation;

use super::list::Seen;
use super::prelude::*;

const BOOLS: Parameter = parameter("list", Kind::List(&Kind::Bool));
const SIZED: Parameter = any("value")
    .or_unknown()
    .untyped(Untyped::Always)
    .marks(Marking::Outer);

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    generic("length", &[SIZED], length_type, length).reads_opaque(),
    function("contains", &[any("list"), any("value").or_null().untyped(Untyped::Always)], Kind::Bool, contains)
        .reads_opaque().only_in(behaviour::CONTAINS_TAKES_NULL),
    function("contains", &[any("list"), any("value")], Kind::Bool, contains).reads_opaque(),
    function("index", &[any("list"), any("value")], Kind::Number, index).reads_opaque(),
    function("alltrue", &[BOOLS], Kind::Bool, alltrue).reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_14),
    function("anytrue", &[BOOLS], Kind::Bool, |call| Ok(any_of(call, Value::clone)))
        .reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_14),
    generic("matchkeys", &[parameter("values", LIST), parameter("keys", LIST), parameter("wanted", LIST)], matchkeys_type, matchkeys)
        .reads_opaque(),
];

fn length_type(call: &Call) -> Outcome<Type> {
    let value = &call.arguments[0];
    if value.member_count().is_none() && matches!(value.ty(), Type::Bool | Type::Number) {
        Err(call.mismatch(0, "a string or collection").of_call())
    } else {
        Ok(Type::Number)
    }
}

fn length(call: &Call) -> Outcome {
    let value = &call.arguments[0];
    let characters = |text: &str| text.graphemes(true).count();
    Ok(match value.view() {
        View::String(text) if call.has(behaviour::STRINGS_ARE_BYTES) => Value::number(text.len()),
        View::String(text) => Value::number(characters(text)),
        View::Symbolic(_) => call.opaque(),
        View::Pending(unknown) if unknown.ty == Type::String => {
            let prefix = symbol::known_prefix(unknown.refinements.prefix.as_deref().unwrap_or(""));
            call.unknown()
                .refined(Refinements::NONE.at_least(characters(prefix)), call.engine)
        }
        View::Pending(unknown) if unknown.ty.is_dynamic() => call.withheld(),
        _ => value.length(call.engine),
    })
}

/// Whether the test holds for any member of the first argument. One that does outweighs any unknown.
pub fn any_of(call: &Call, test: impl Fn(&Value) -> Value) -> Value {
    let list = call.arguments[0].as_sample();
    let (mut chooser, mut has_unknown) = (None, false);
    for answer in list.members().map(test) {
        match answer.as_bool() {
            Some(true) if !is_sample(&list) => return true.into(),
            Some(true) => chooser = Some(name_of(&list)),
            _ if answer.is_opaque() => _ = chooser.get_or_insert_with(|| name_of(&answer)),
            _ => has_unknown |= answer.is_unknown(),
        }
    }
    match (chooser, has_unknown) {
        (None, false) => false.into(),
        (None, true) => call.unknown(),
        (Some(_), false) => call.opaque(),
        (Some(name), true) => call.unknown_if(name),
    }
}

/// Each opaque answer is named after both of the values compared.
fn charge_for_opaque_comparisons(call: &Call) -> Outcome<()> {
    let members = call.arguments[0].member_count().unwrap_or(0);
    if call.arguments.iter().any(Value::has_opaque) {
        call.charge(members.saturating_mul(call.arguments[1].size() as usize))
    } else {
        Ok(())
    }
}

fn contains(call: &Call) -> Outcome {
    if !call.arguments[0].is_opaque() {
        call.items(0).map_err(Failure::of_call)?;
    }
    charge_for_opaque_comparisons(call)?;
    let is_certain = !call
        .arguments
        .iter()
        .any(|value| value.has_undetermined() || value.has_unknown_if());
    Ok(any_of(call, |member| {
        match call.arguments[1].equals(member, call.engine) {
            answer
                if answer.has_certain_unknown()
                    && call.has(behaviour::CONTAINS_TAKES_UNKNOWN_FOR_MATCH)
                    && is_certain =>
            {
                true.into()
            }
            answer => answer,
        }
    }))
}

/// What `result` makes of the position of the first member that the test holds for. An unknown
/// answer before that stops the search.
fn first_of(
    call: &Call,
    test: impl Fn(&Value) -> Value,
    result: impl Fn(Option<usize>) -> Outcome,
) -> Outcome {
    let list = call.arguments[0].as_sample();
    let mut chooser = None;
    for (position, answer) in list.members().map(test).enumerate() {
        match answer.as_bool() {
            Some(true) if is_sample(&list) => chooser = Some(name_of(&list)),
            Some(true) => {
                let found = result(Some(position))?;
                let is_same_anywhere = found.as_bool().is_some();
                return Ok(if chooser.is_none() || is_same_anywhere {
                    found
                } else {
                    call.opaque()
                });
            }
            Some(false) => {}
            None if answer.is_opaque() => _ = chooser.get_or_insert_with(|| name_of(&answer)),
            None => return Ok(chooser.map_or_else(|| call.unknown(), |name| call.unknown_if(name))),
        }
    }
    if chooser.is_some() {
        Ok(call.opaque())
    } else {
        result(None)
    }
}

pub fn position(call: &Call, test: impl Fn(&Value) -> Value) -> Outcome {
    first_of(call, test, |found| {
        found
            .map(Value::number)
            .ok_or_else(|| Failure::call("the list does not hold the value"))
    })
}

fn index(call: &Call) -> Outcome {
    charge_for_opaque_comparisons(call)?;
    match call.arguments[0].ty() {
        Type::List(_) | Type::Tuple(_) | Type::Dynamic => position(call, |member| {
            member.equals(&call.arguments[1], call.engine)
        }),
        _ => Err(call.mismatch(0, "a list or tuple").of_call()),
    }
}

fn alltrue(call: &Call) -> Outcome {
    let is_false = |member: &Value| match member.view() {
        View::Pending(_) => member.clone(),
        _ => (member.as_bool() != Some(true)).into(),
    };
    first_of(call, is_false, |found| Ok(found.is_none().into()))
}

fn key_type(call: &Call) -> Outcome<Type> {
    unify([call.arguments[1].ty(), call.arguments[2].ty()])
        .ok_or_else(|| Failure::call("the keys and the wanted keys cannot have one type"))
}

fn matchkeys_type(call: &Call) -> Outcome<Type> {
    key_type(call).map(|_| call.arguments[0].ty().clone())
}

fn matchkeys(call: &Call) -> Outcome {
    let needs_unknown = call.arguments[..2].iter().any(Value::has_unknown);
    if call.arguments.iter().any(Value::has_opaque) {
        return Ok(if needs_unknown {
            call.unknown()
        } else {
            call.opaque()
        });
    }
    let values = call.items(0)?;
    if values.len() != call.items(1)?.len() {
        return Err(Failure::call("there are not as many keys as values"));
    }
    let key_type = key_type(call)?;
    let keys = call.convert(&call.arguments[1], &key_type)?;
    let wanted = call.convert(&call.arguments[2], &key_type)?;
    if wanted.member_count() != Some(0) && needs_unknown {
        return Ok(call.unknown());
    }
    let known = Seen::of(wanted.members().filter(|key| !key.has_unknown()));
    let mut matched = Vec::new();
    for (key, value) in keys.members().zip(values) {
        let is_match = if wanted.has_unknown() {
            call.charge(wanted.size() as usize)?;
            let mut answers = wanted
                .members()
                .map(|other| key.equals(other, call.engine).as_bool());
            answers
                .find(|&answer| answer != Some(false))
                .unwrap_or(Some(false))
        } else {
            Some(known.has(key))
        };
        match is_match {
            Some(true) => matched.push(value.clone()),
            Some(false) => {}
            // So the engine has it, although the result should be unknown.
            None => return Ok(Value::list(call.element(), Vec::new())),
        }
    }
    Ok(Value::list(call.element(), matched))
}
