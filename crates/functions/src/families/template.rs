//! Templates from a file or a string. The host renders them.

use foreknown_value::quoted;

use super::file::{PATH, unread, with_text};
use super::prelude::*;
use crate::TemplateError;
use crate::notation::hcl::is_identifier;
use crate::notation::path::clean;

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("templatefile", &[PATH, any("variables")], Kind::Any, templatefile)
        .unrefined().reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_12),
    function("templatestring", &[any("template").untyped(Untyped::Always), any("variables")], Kind::String, string_from_template)
        .reads_opaque().only_in(behaviour::TEMPLATESTRING_GIVES_A_STRING),
    function("templatestring", &[string("template").marks(Marking::Outer), any("variables").marks(Marking::Outer)], Kind::Any, templatestring)
        .unrefined().reads_opaque().only_in(behaviour::TEMPLATESTRING),
];

fn templatefile(call: &Call) -> Outcome {
    if call.arguments[0].is_opaque() {
        return Ok(unread(call));
    }
    let result = with_text(call, |text| {
        rendered(call, text, Some(&clean(call.text(0))))
    })?;
    if result.is_null() && call.has(behaviour::TEMPLATEFILE_REJECTS_NULL) {
        Err(Failure::call("the template gives null"))
    } else {
        Ok(result)
    }
}

fn templatestring(call: &Call) -> Outcome {
    let template = &call.arguments[0];
    match template.as_str() {
        Some(text) => rendered(call, text, None),
        None if template.is_opaque() => Ok(unrendered(call, template)),
        None => Err(call.mismatch(0, "a string")),
    }
}

fn string_from_template(call: &Call) -> Outcome {
    match templatestring(call)? {
        result if result.is_null() => Err(Failure::call("the template gives null")),
        result => call.convert(&result, &Type::String),
    }
}

fn unrendered(call: &Call, chooser: &Value) -> Value {
    if call.has_unknown() {
        call.unknown_if(name_of(chooser))
    } else {
        call.opaque()
    }
}

fn rendered(call: &Call, text: &str, path: Option<&str>) -> Outcome {
    let variables = &call.arguments[1].as_keyed_sample();
    let entries = variables
        .entries()
        .ok_or_else(|| call.mismatch(1, "a map or object"))?;
    let is_named = |name: &str| !symbol::has_symbol(name);
    if let Some((name, _)) = entries
        .iter()
        .find(|(name, _)| is_named(name) && !is_identifier(name))
    {
        let name = if call.is_secret {
            "one of its keys".into()
        } else {
            quoted(name)
        };
        return Err(Failure::argument(
            1,
            format!("{name} cannot be the name of a variable"),
        ));
    }
    let may_hold_more = is_sample(variables) || !entries.iter().all(|(name, _)| is_named(name));
    let mut entries = entries.to_vec();
    if call.is_secret {
        // The engine has taken their marks off, but they are secret inside the template too.
        for (_, value) in &mut entries {
            *value = value.clone().with_marks(&foreknown_value::Marks::private());
        }
    }
    let result = call.host.borrow_mut().render_template(text, path, &entries);
    match result {
        Ok(value) => Ok(value),
        Err(TemplateError::MissingVariable(_)) if may_hold_more => Ok(unrendered(call, variables)),
        Err(TemplateError::MissingVariable(name)) => Err(Failure::argument(
            1,
            format!("it lacks {}, which the template uses", quoted(&name)),
        )),
        Err(TemplateError::Failed(clause)) => Err(Failure::call(clause)),
    }
}
