//! `terraform_remote_state`, whose outputs are at hand when the state is a local file.

use foreknown_value::{Number, Value, convert};
use serde_json::Value as Json;

use super::{Attributes, FileText};
use crate::Instance;
use crate::checks::RuleFailure;
use crate::facts::Shape;
use crate::schema::type_of;

pub(super) fn outputs(
    instance: &Instance,
    read: &dyn Fn(&str) -> FileText,
) -> Result<Attributes, Box<RuleFailure>> {
    let Some(path) = local_path(instance) else {
        return Ok(Vec::new());
    };
    let text = match read(path) {
        FileText::Text(text) => text,
        FileText::Unavailable => return Ok(Vec::new()),
        FileText::Missing => {
            let detail = format!("There is no state file at `{path}`.");
            return Err(RuleFailure::error("Unable to find remote state", detail).into());
        }
    };
    let state = serde_json::from_str::<Json>(&text)
        .ok()
        .filter(|state| state["version"] == 4);
    let defaults = instance
        .argument("defaults")
        .map_or(Some(&[][..]), Value::entries);
    let Some((state, defaults)) = state.zip(defaults) else {
        return Ok(Vec::new());
    };
    let mut entries = defaults.to_vec();
    for (name, output) in state["outputs"].as_object().into_iter().flatten() {
        let value = value_of(&output["value"]);
        let typed = Shape::from_json(&output["type"])
            .and_then(|shape| convert(&value, &type_of(&shape), instance.engine).ok());
        entries.push((name.as_str().into(), typed.unwrap_or(value)));
    }
    Ok(vec![("outputs", Value::object(entries))])
}

fn local_path<'a>(instance: &'a Instance) -> Option<&'a str> {
    let is_default = instance
        .argument("workspace")
        .is_none_or(|name| name.as_str() == Some("default"));
    if instance.text_argument("backend")? != "local" || !is_default {
        return None;
    }
    let config = instance.argument("config");
    match config.and_then(|config| config.get("path")) {
        Some(path) => path.as_str(),
        None => config
            .is_none_or(|config| config.entries().is_some())
            .then_some("terraform.tfstate"),
    }
}

pub(crate) fn value_of(json: &Json) -> Value {
    match json {
        Json::Null => Value::NULL,
        Json::Bool(flag) => Value::bool(*flag),
        Json::Number(number) => {
            Number::parse(&number.to_string()).map_or(Value::NULL, Value::number)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(members) => Value::tuple(members.iter().map(value_of).collect()),
        Json::Object(entries) => Value::object(
            entries
                .iter()
                .map(|(key, json)| (key.as_str().into(), value_of(json)))
                .collect(),
        ),
    }
}
