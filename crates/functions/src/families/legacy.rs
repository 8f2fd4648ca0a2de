//! `list` and `map`, and the functions that Terraform 0.11 or 0.12 has in another form.

use foreknown_value::{Entry, unify};

use super::choice::{common_type, first_filled, is_blank, is_empty};
use super::map::lookup;
use super::merge::merge;
use super::prelude::*;
use super::search::{any_of, position};

const MEMBERS: Parameter = anything("members");

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    loose("list", &[], Kind::Any, |call| Ok(Value::tuple(call.arguments.iter().map(|member| as_text(call, member)).collect()))).rest(MEMBERS),
    loose("map", &[], Kind::Any, |call| entries(call, |member| Ok(as_text(call, member))).map(Value::object)).rest(MEMBERS),
    loose("lookup", &[any("map"), string("key")], Kind::String, |call| Ok(as_text(call, &lookup(call)?))).rest(string("default")),
    loose("coalesce", &[string("value"), string("value")], Kind::String, |call| {
        Ok(first_filled(call, call.arguments.iter().cloned(), is_blank).unwrap_or("".into()))
    }).rest(string("values")),
    loose("coalescelist", &[any("list"), any("list")], Kind::Any, |call| {
        Ok(first_filled(call, call.arguments.iter().cloned(), is_empty).unwrap_or(Value::tuple(Vec::new())))
    }).rest(any("lists")),
    loose("contains", &[any("list"), string("value")], Kind::Bool, |call| Ok(any_of(call, |member| is_wanted(call, member)))),
    loose("index", &[any("list"), string("value")], Kind::Number, |call| position(call, |member| is_wanted(call, member))),

    function("merge", &[], Kind::Any, |call| if call.has_unknown() { Ok(call.unknown()) } else { merge(call) })
        .rest(any("maps").untyped(Untyped::Always)).reads_opaque().only_in(behaviour::MERGE_NEEDS_WHOLE_MAPS),
    generic("list", &[], |call| common_type(call).map(Type::list), list)
        .rest(MEMBERS).reads_opaque().only_in(behaviour::LIST_AND_MAP_FUNCTIONS),
    generic("map", &[], map_type, map).rest(MEMBERS).reads_opaque().only_in(behaviour::LIST_AND_MAP_FUNCTIONS),
    function("list", &[], Kind::Any, |_| Err(removed("tolist([ ... ])"))).rest(MEMBERS).reads_opaque(),
    function("map", &[], Kind::Any, |_| Err(removed("tomap({ ... })"))).rest(MEMBERS).reads_opaque(),
];

const fn loose(
    name: &'static str,
    parameters: &'static [Parameter],
    returns: Kind,
    body: fn(&Call) -> Outcome,
) -> Definition {
    function(name, parameters, returns, body)
        .reads_opaque()
        .only_in(behaviour::FUNCTIONS_OF_0_11)
}

fn removed(instead: &str) -> Failure {
    Failure::call(format!(
        "it was removed in Terraform 0.15; write `{instead}`"
    ))
}

/// In Terraform 0.11, a collection's scalars are all strings.
fn as_text(call: &Call, value: &Value) -> Value {
    let text = value
        .ty()
        .is_primitive()
        .then(|| call.convert(value, &Type::String).ok());
    text.flatten().unwrap_or_else(|| value.clone())
}

fn is_wanted(call: &Call, member: &Value) -> Value {
    as_text(call, member).equals(&call.arguments[1], call.engine)
}

fn list(call: &Call) -> Outcome {
    let element = call.element();
    let members = call
        .arguments
        .iter()
        .map(|member| call.convert(member, &element));
    let members = members.collect::<Outcome<_>>()?;
    Ok(if element.is_dynamic() {
        Value::tuple(members)
    } else {
        Value::list(element, members)
    })
}

fn map_type(call: &Call) -> Outcome<Type> {
    let element = unify(call.arguments.iter().skip(1).step_by(2).map(Value::ty));
    element
        .map(Type::map)
        .ok_or_else(|| Failure::call("it needs one or more values that can all have one type"))
}

fn map(call: &Call) -> Outcome {
    if call.has_unknown() {
        return Ok(call.unknown());
    }
    let element = call.element();
    let entries = entries(call, |member| call.convert(member, &element))?;
    Ok(if element.is_dynamic() {
        Value::object(entries)
    } else {
        Value::map(element, entries)
    })
}

/// From keys and values in turn.
fn entries(call: &Call, member: impl Fn(&Value) -> Outcome) -> Outcome<Vec<Entry>> {
    let (pairs, []) = call.arguments.as_chunks() else {
        return Err(Failure::call("it needs a value for every key"));
    };
    let mut entries = Vec::new();
    for [key, value] in pairs {
        let key = call.convert(key, &Type::String)?.as_key().cloned();
        entries.push((
            key.ok_or_else(|| Failure::call("a key is null"))?,
            member(value)?,
        ));
    }
    if Value::object(entries.clone()).member_count() == Some(entries.len()) {
        Ok(entries)
    } else {
        Err(Failure::call("a key is given twice"))
    }
}
