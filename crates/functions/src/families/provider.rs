//! The functions of the built-in provider, and a stand-in for those of any other.

use foreknown_base::Engine;

use super::document::unknown_encoding;
use super::prelude::*;
use crate::notation::hcl;

const VALUE: Parameter = any("value").or_unknown().untyped(Untyped::Always);

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("provider::terraform::encode_expr", &[VALUE], Kind::String, encode_expr).unrefined().only_in(behaviour::TFVARS_FUNCTIONS),
    function("provider::terraform::encode_tfvars", &[VALUE], Kind::String, encode_tfvars).unrefined().only_in(behaviour::TFVARS_FUNCTIONS),
    function("provider::terraform::decode_tfvars", &[string("text")], Kind::Any, decode_tfvars).only_in(behaviour::TFVARS_FUNCTIONS),
];

/// `provider::NAME::FUNCTION`, for any provider but the built-in one.
pub fn of_other_provider(name: &str, engine: Engine) -> Option<&'static Definition> {
    static OTHER: Definition =
        function("", &[], Kind::Any, |call| Ok(call.withheld())).rest(anything("arguments"));
    let (provider, _) = name.strip_prefix("provider::")?.split_once("::")?;
    (provider != "terraform" && engine.has(behaviour::FUNCTION_NAMESPACES)).then_some(&OTHER)
}

/// `lenient` is the result in the releases that take a partly unknown value.
fn of_unknown(call: &Call, lenient: Value) -> Outcome {
    let value = &call.arguments[0];
    if call.has(behaviour::TFVARS_ENCODERS_TAKE_ANY_VALUE) {
        return Ok(lenient);
    }
    if value.ty().is_dynamic() {
        return Ok(Value::unknown(Type::Dynamic));
    }
    if value.is_unknown() || !value.has_certain_unknown() {
        return Ok(call.unknown());
    }
    Err(Failure::call("part of the value is unknown"))
}

fn encode_expr(call: &Call) -> Outcome {
    if call.has_unknown() {
        of_unknown(call, unknown_encoding(call))
    } else {
        hcl::to_expression(&call.arguments[0]).map(Value::from)
    }
}

fn encode_tfvars(call: &Call) -> Outcome {
    if call.has_unknown() {
        return of_unknown(call, Value::unknown_not_null(Type::String, call.engine));
    }
    let entries = match call.arguments[0].view() {
        View::Object(entries) => entries,
        View::Map(entries) if call.has(behaviour::TFVARS_ENCODERS_TAKE_ANY_VALUE) => entries,
        _ => return Err(call.mismatch(0, "an object").of_call()),
    };
    if entries.iter().all(|(name, _)| hcl::is_identifier(name)) {
        hcl::to_arguments(entries).map(Value::from)
    } else {
        Err(Failure::call(
            "one of the keys cannot be the name of a variable",
        ))
    }
}

fn decode_tfvars(call: &Call) -> Outcome {
    call.host
        .borrow_mut()
        .decode_tfvars(call.text(0))
        .map(Value::object)
        .map_err(Failure::call)
}
