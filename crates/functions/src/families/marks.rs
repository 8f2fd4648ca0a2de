//! Functions of sensitive and ephemeral values.

use foreknown_value::Marks;

use super::list::type_of_first;
use super::prelude::*;

const VALUE: Parameter = anything("value").marks(Marking::Own);

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    keeping_type("sensitive", |call| Ok(call.arguments[0].clone().with_marks(&Marks::sensitive(None))))
        .only_in(behaviour::FUNCTIONS_OF_0_15),
    keeping_type("nonsensitive", nonsensitive).only_in(behaviour::FUNCTIONS_OF_0_15),
    keeping_type("ephemeralasnull", |call| Ok(ephemeral_as_null(call, &call.arguments[0])))
        .only_in(behaviour::EPHEMERALASNULL),
    function("issensitive", &[VALUE], Kind::Bool, issensitive).unrefined().reads_opaque().only_in(behaviour::ISSENSITIVE),
];

const fn keeping_type(name: &'static str, body: fn(&Call) -> Outcome) -> Definition {
    generic(name, &[VALUE], type_of_first, body)
        .unrefined()
        .reads_opaque()
}

fn nonsensitive(call: &Call) -> Outcome {
    let value = &call.arguments[0];
    let is_certainly_open = !value.marks().is_sensitive() && !value.is_unknown() && !is_open(value);
    if is_certainly_open && call.has(behaviour::NONSENSITIVE_NEEDS_SENSITIVE) {
        return Err(Failure::argument(
            0,
            "it is not sensitive, which this release does not allow",
        ));
    }
    Ok(value
        .without_private()
        .with_only_marks(&value.marks().without_sensitive()))
}

fn issensitive(call: &Call) -> Outcome {
    let value = &call.arguments[0];
    let is_sensitive = value.marks().is_sensitive();
    if value.is_unknown() {
        if call.has(behaviour::ISSENSITIVE_OF_ANY_UNKNOWN_IS_UNKNOWN) {
            return Ok(Value::unknown_not_null(Type::Bool, call.engine));
        }
        if !is_sensitive && call.has(behaviour::ISSENSITIVE_OF_OPEN_UNKNOWN_IS_UNKNOWN) {
            return Ok(call.unknown());
        }
    }
    Ok(is_sensitive.into())
}

fn ephemeral_as_null(call: &Call, value: &Value) -> Value {
    let marks = value.marks().without_ephemeral();
    let is_ephemeral = value.marks().is_ephemeral();
    let loses_refinements = !call.has(behaviour::EPHEMERALASNULL_KEEPS_REFINEMENTS);
    if value.is_unknown() && (is_ephemeral || loses_refinements) {
        return value.retyped(value.ty().clone()).with_only_marks(&marks);
    }
    if is_ephemeral {
        return Value::null(value.ty().clone()).with_marks(&marks.without_sample());
    }
    if !value.has_marks() && !value.has_unknown() {
        return value.clone();
    }
    value.map_members(|member| ephemeral_as_null(call, member))
}
