//! The google data sources that ask nothing of the cloud.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{Attributes, members, text, texts};
use crate::Instance;
use crate::go_json::escape_markup;

pub(super) fn client_config(instance: &Instance) -> Attributes {
    ["project", "region", "zone"]
        .map(|name| (name, instance.text_setting(name)))
        .into()
}

pub(super) fn policy(instance: &Instance) -> Attributes {
    let name = "policy_data";
    vec![(
        name,
        bindings(instance).map_or_else(|| instance.opaque_json(name), Into::into),
    )]
}

/// Only a policy without conditions or audit settings, and with each role once, is written out.
fn bindings(instance: &Instance) -> Option<String> {
    let mut by_role: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for binding in members(instance.config.get("binding"))? {
        let mut granted = BTreeSet::new();
        granted.extend(texts(binding.get("members"))?);
        let is_plain = members(binding.get("condition"))?.is_empty() && !granted.is_empty();
        if !is_plain
            || by_role
                .insert(text(binding.get("role"))?, granted)
                .is_some()
        {
            return None;
        }
    }
    if by_role.is_empty() || !members(instance.config.get("audit_config"))?.is_empty() {
        return None;
    }
    let bindings = by_role
        .iter()
        .map(|(role, granted)| json!({"members": granted, "role": role}));
    Some(escape_markup(
        &json!({"bindings": bindings.collect::<Vec<_>>()}).to_string(),
    ))
}
