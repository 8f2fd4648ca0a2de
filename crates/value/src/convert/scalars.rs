//! Between strings, numbers and bools.

use foreknown_base::{Engine, behaviour};

use super::ConvertError;
use crate::{Cause, Number, Origin, Site, Type, Value, View};

pub(super) fn convert(value: &Value, to: &Type, engine: Engine) -> Result<Value, ConvertError> {
    if engine.has(behaviour::LOOSE_CONVERSIONS)
        && let Some(converted) = convert_loosely(value, to)
    {
        return Ok(converted);
    }
    match (value.view(), to) {
        (View::Bool(value), Type::String) => {
            Ok(Value::string(if value { "true" } else { "false" }))
        }
        (View::Number(number), Type::String) if number.is_printable() => {
            Ok(number.to_string().into())
        }
        (View::Number(_), Type::String) => {
            let reason = "a number has too many digits to write out";
            let cause = Cause::origin(Origin::Missing(reason.into()), Site::default());
            Ok(Value::undetermined(Type::String, cause))
        }
        (View::Symbolic(_), Type::Number | Type::Bool) => Ok(value.retyped(to.clone())),
        (View::String(text), Type::Number) => {
            Number::parse(text).map(Value::number).ok_or_else(|| {
                ConvertError::new("a number is needed, and this string does not spell one")
            })
        }
        (View::String(text), Type::Bool) => match &**text {
            "true" | "1" => Ok(Value::bool(true)),
            "false" | "0" => Ok(Value::bool(false)),
            _ => Err(ConvertError::new(
                "a bool is needed, and this string is not \"true\" or \"false\"",
            )),
        },
        _ => Err(ConvertError::mismatch(value.ty(), to)),
    }
}

/// Terraform 0.11 keeps every scalar as text, so any of them can stand for another.
pub(super) fn converts_loosely(from: &Type, to: &Type, engine: Engine) -> bool {
    from.is_primitive() && to.is_primitive() && engine.has(behaviour::LOOSE_CONVERSIONS)
}

fn convert_loosely(value: &Value, to: &Type) -> Option<Value> {
    let truth = match value.view() {
        View::Bool(truth) => truth,
        View::Number(number) => number.to_i64().filter(|n| matches!(n, 0 | 1))? == 1,
        View::String(text) => match &**text {
            "t" | "T" | "true" | "True" | "TRUE" => true,
            "f" | "F" | "false" | "False" | "FALSE" => false,
            _ => return None,
        },
        _ => return None,
    };
    match to {
        Type::Bool => Some(Value::bool(truth)),
        Type::Number => Some(Value::number(i32::from(truth))),
        _ => None,
    }
}
