//! Conversions to a type.

use foreknown_value::{can_convert, convert};

use super::prelude::*;

const VALUE: Parameter = any("value")
    .or_null()
    .untyped(Untyped::Always)
    .marks(Marking::OuterEvenIfUnknown);

pub const FUNCTIONS: &[Definition] = &[
    conversion("toset", |call| checked(call, Type::set(Type::Dynamic))),
    conversion("tolist", |call| checked(call, Type::list(Type::Dynamic))),
    conversion("tomap", |call| checked(call, Type::map(Type::Dynamic))),
    conversion("tostring", |call| checked(call, Type::String)),
    conversion("tonumber", |call| checked(call, Type::Number)),
    conversion("tobool", |call| checked(call, Type::Bool)),
];

const fn conversion(name: &'static str, ty: fn(&Call) -> Outcome<Type>) -> Definition {
    generic(name, &[VALUE], ty, converted)
        .unrefined()
        .reads_opaque()
        .only_in(behaviour::FUNCTIONS_OF_0_12)
}

/// A known value is checked as it is converted.
fn checked(call: &Call, to: Type) -> Outcome<Type> {
    let value = &call.arguments[0];
    if value.is_unknown() && !can_convert(value.ty(), &to) {
        Err(call.mismatch(0, &format!("something that converts to {}", to.describe())))
    } else {
        Ok(to)
    }
}

fn converted(call: &Call) -> Outcome {
    convert(&call.arguments[0], &call.ty, call.engine).map_err(|error| {
        if call.is_secret {
            Failure::argument(
                0,
                format!(
                    "the sensitive value does not convert to {}",
                    call.ty.describe()
                ),
            )
        } else {
            Failure::argument(0, error.to_string())
        }
    })
}
