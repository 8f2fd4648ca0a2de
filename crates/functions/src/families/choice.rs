//! Functions that return one of the values that they are given.

use foreknown_value::unify;

use super::prelude::*;

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    generic("coalesce", &[], common_type, coalesce).rest(anything("values")).reads_opaque(),
    generic("coalescelist", &[], coalescelist_type, coalescelist).rest(anything("lists")).reads_opaque(),
    generic("element", &[any("list").marks(Marking::Outer), number("index")], element_type, element)
        .unrefined().reads_opaque(),
    generic("one", &[any("list")], one_type, one).unrefined().reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_15),
];

pub fn common_type(call: &Call) -> Outcome<Type> {
    unify(call.arguments.iter().map(Value::ty))
        .ok_or_else(|| Failure::call("it needs one or more arguments that can all have one type"))
}

/// The first value that is not blank, where an opaque one may or may not be.
pub fn first_filled(
    call: &Call,
    values: impl Iterator<Item = Value>,
    is_blank: fn(&Value) -> Option<bool>,
) -> Option<Value> {
    let mut candidates = Vec::new();
    for value in values {
        let blank = if value.is_unknown() {
            Some(false)
        } else {
            is_blank(&value)
        };
        match blank {
            Some(true) => continue,
            _ if value.is_undetermined() => candidates.push(value.retyped(call.ty.clone())),
            _ if value.is_unknown() => candidates.push(call.unknown()),
            _ => candidates.push(value),
        }
        if blank.is_some() {
            break;
        }
    }
    match &candidates[..] {
        [] | [_] => candidates.pop(),
        [first, ..] => Some(call.pick(first, &candidates.iter().collect::<Vec<_>>())),
    }
}

pub fn is_blank(value: &Value) -> Option<bool> {
    (!may_be_blank(value)).then(|| value.is_null() || value.as_str() == Some(""))
}

pub fn is_empty(list: &Value) -> Option<bool> {
    (!is_open(list)).then(|| list.member_count().unwrap_or(0) == 0)
}

fn coalesce(call: &Call) -> Outcome {
    let values = call
        .arguments
        .iter()
        .filter_map(|value| call.convert(value, &call.ty).ok());
    first_filled(call, values, is_blank)
        .ok_or_else(|| Failure::call("every argument is null or an empty string"))
}

fn coalescelist_type(call: &Call) -> Outcome<Type> {
    let first = call
        .arguments
        .first()
        .ok_or_else(|| Failure::call("it needs at least one list"))?;
    for (index, list) in call.arguments.iter().enumerate() {
        match list.ty() {
            _ if list.is_unknown() => return Ok(Type::Dynamic),
            Type::List(_) | Type::Tuple(_) => {}
            _ => return Err(call.mismatch(index, "a list or tuple").of_call()),
        }
    }
    let is_shared = call.arguments.iter().all(|list| list.ty() == first.ty());
    Ok(if is_shared {
        first.ty().clone()
    } else {
        Type::Dynamic
    })
}

fn coalescelist(call: &Call) -> Outcome {
    // After an unknown, the types were not checked; but the search stops there.
    first_filled(call, call.arguments.iter().cloned(), is_empty)
        .ok_or_else(|| Failure::call("every list is empty"))
}

fn element_type(call: &Call) -> Outcome<Type> {
    match call.arguments[0].ty() {
        Type::List(element)
            if call.arguments[1]
                .as_number()
                .is_some_and(Number::is_negative) =>
        {
            wrapped_index(call, 1, Indexed::Members).map(|_| (**element).clone())
        }
        Type::List(element) => Ok((**element).clone()),
        Type::Tuple(_) if call.arguments[1].as_number().is_none() => Ok(Type::Dynamic),
        Type::Tuple(types) => {
            Ok(types[wrapped_index(call, types.len(), Indexed::TupleTypes)?].clone())
        }
        _ => Err(call.mismatch(0, "a list or tuple").of_call()),
    }
}

/// Some releases take a negative index into the one and not into the other.
#[derive(PartialEq)]
enum Indexed {
    Members,
    TupleTypes,
}

fn wrapped_index(call: &Call, length: usize, indexed: Indexed) -> Outcome<usize> {
    let index = call.integer(1).map_err(Failure::of_call)?;
    let wrapped = index
        .checked_rem_euclid(length as i64)
        .ok_or_else(|| Failure::call("the list is empty"))?;
    let takes_negative = call.has(behaviour::ELEMENT_TAKES_NEGATIVE_INDEX)
        && (indexed == Indexed::Members
            || wrapped == 0
            || call.has(behaviour::ELEMENT_TAKES_NEGATIVE_INDEX_OF_TUPLE));
    if index >= 0 || takes_negative {
        Ok(wrapped as usize)
    } else {
        Err(Failure::call("this release takes no negative index"))
    }
}

fn element(call: &Call) -> Outcome {
    let (list, index) = (&call.arguments[0], &call.arguments[1]);
    if list.is_opaque() {
        return Ok(call.opaque());
    }
    let members = call.items(0).map_err(Failure::of_call)?;
    if is_sample(list) || (index.is_opaque() && !members.is_empty()) {
        let chooser = if is_sample(list) { list } else { index };
        return Ok(call.pick(chooser, &members.iter().collect::<Vec<_>>()));
    }
    if members.is_empty() {
        return Err(Failure::call("the list is empty"));
    }
    Ok(members[wrapped_index(call, members.len(), Indexed::Members)?].clone())
}

fn too_many() -> Failure {
    Failure::argument(0, "it has more than one member")
}

fn one_type(call: &Call) -> Outcome<Type> {
    match call.arguments[0].ty() {
        Type::List(element) | Type::Set(element) => Ok((**element).clone()),
        Type::Tuple(types) if types.len() > 1 => Err(too_many()),
        Type::Tuple(types) => Ok(types.first().cloned().unwrap_or(Type::Dynamic)),
        _ => Err(call.mismatch(0, "a list, set or tuple")),
    }
}

fn one(call: &Call) -> Outcome {
    let list = &call.arguments[0];
    if list.is_opaque() {
        return Ok(call.opaque());
    }
    let null = Value::null(call.ty.clone());
    let is_set = matches!(list.view(), View::Set(_));
    match call.items(0)? {
        members if is_sample(list) => {
            Ok(call.pick(list, &members.iter().chain([&null]).collect::<Vec<_>>()))
        }
        [] => Ok(null),
        [only] => Ok(only.clone()),
        // Its members may turn out to be one and the same.
        _ if is_set && !list.is_concrete() => Ok(call.withheld()),
        _ => Err(too_many()),
    }
}
