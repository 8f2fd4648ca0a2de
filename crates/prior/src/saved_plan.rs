//! What `terraform show -json` prints for a saved plan.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::Mode;
use foreknown_report::{Action, ActionReason, PriorKind};
use foreknown_value::{Key, Marks, Type, Value};
use serde::Deserialize;
use serde::de::{IgnoredAny, IntoDeserializer, value};

use crate::addresses::{
    Index, ModeName, ResourceName, parse_instance_address, parse_module_address,
};
use crate::error::PriorError;
use crate::json::Json;
use crate::model::{Deposed, Prior, SavedChange, SavedPlan};
use crate::secrets::{is_set_anywhere, with_mask, with_secrets_private};
use crate::state::ShownState;

#[derive(Deserialize)]
struct PlanFile {
    #[serde(default)]
    variables: BTreeMap<Key, Variable>,
    #[serde(default)]
    resource_changes: Vec<ResourceChange>,
    #[serde(default)]
    prior_state: ShownState,
    #[serde(default)]
    errored: bool,
    complete: Option<bool>,
}

#[derive(Deserialize)]
struct Variable {
    #[serde(default)]
    value: Json,
}

#[derive(Deserialize)]
struct ResourceChange {
    #[serde(default)]
    module_address: String,
    mode: ModeName,
    #[serde(rename = "type")]
    type_name: Rc<str>,
    name: Rc<str>,
    index: Option<Index>,
    previous_address: Option<String>,
    deposed: Option<String>,
    action_reason: Option<String>,
    change: Converted,
}

/// Converted as it is read, so that the masks of all changes are never held at once.
#[derive(Deserialize)]
#[serde(from = "Change")]
struct Converted(SavedChange);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Change {
    actions: Vec<String>,
    before: Json,
    after: Json,
    after_unknown: Json,
    before_sensitive: Json,
    after_sensitive: Json,
    replace_paths: Json,
    importing: Option<IgnoredAny>,
}

pub(crate) fn read(name: &str, text: &str) -> Result<Prior, PriorError> {
    let file: PlanFile = serde_json::from_str(text)?;
    let mut prior = Prior::new(PriorKind::SavedPlan, name);
    file.prior_state.add_to(&mut prior)?;
    // The plan lists those that it deletes.
    prior.deposed.clear();
    let mut changes = BTreeMap::new();
    for listed in file.resource_changes {
        let name = ResourceName {
            mode: listed.mode,
            type_name: listed.type_name,
            name: listed.name,
        };
        let address = name.instance(&parse_module_address(&listed.module_address)?, listed.index);
        let moved_from = listed
            .previous_address
            .map(|text| parse_instance_address(&text).ok_or(PriorError::Address))
            .transpose()?;
        let change = SavedChange {
            reason: listed.action_reason.and_then(|name| action_reason(&name)),
            moved_from,
            ..listed.change.0
        };
        if let Some(key) = listed.deposed {
            prior.deposed.push(Deposed {
                address,
                key,
                moved_from: change.moved_from,
                action: Some(change.action),
            });
        } else if address.resource().mode() != Mode::Ephemeral {
            changes.insert(address, change);
        }
    }
    let variables = file.variables.into_iter();
    prior.saved = Some(SavedPlan {
        changes,
        variables: variables
            .map(|(name, variable)| (name, variable.value.0))
            .collect(),
        is_errored: file.errored,
        is_partial: file.complete == Some(false),
    });
    Ok(prior)
}

impl From<Change> for Converted {
    fn from(change: Change) -> Converted {
        Converted(change.saved())
    }
}

impl Change {
    fn saved(self) -> SavedChange {
        let actions: Vec<&str> = self.actions.iter().map(String::as_str).collect();
        let paths = self.replace_paths.0.members();
        let mut forced_by: Vec<Key> = paths
            .filter_map(|path| path.members().next()?.as_key().cloned())
            .collect();
        forced_by.sort();
        forced_by.dedup();
        let before = with_mask(&self.before.0, &self.before_sensitive.0, &Marks::private());
        let after = with_unknowns(&self.after.0, &self.after_unknown.0);
        let after = with_mask(&after, &self.after_sensitive.0, &Marks::sensitive(None));
        SavedChange {
            action: action(&actions),
            reason: None,
            creates_first: actions == ["create", "delete"],
            is_imported: self.importing.is_some(),
            moved_from: None,
            forced_by,
            before: with_secrets_private(&before, &[]),
            after: with_secrets_private(&after, &[]),
        }
    }
}

fn action(actions: &[&str]) -> Action {
    match actions {
        ["no-op"] => Action::NoOp,
        ["create"] => Action::Create,
        ["read"] => Action::Read,
        ["update"] => Action::Update,
        ["delete"] => Action::Delete,
        ["forget"] => Action::Forget,
        ["create", "delete" | "forget"] | ["delete" | "forget", "create"] => Action::Replace,
        _ => Action::Undetermined,
    }
}

/// The format allows new reasons, and asks readers to take those as none.
fn action_reason(name: &str) -> Option<ActionReason> {
    let name: value::StrDeserializer<value::Error> = name.into_deserializer();
    ActionReason::deserialize(name).ok()
}

/// `after` lacks what is unknown, or has null for it; `mask` is `true` there.
fn with_unknowns(after: &Value, mask: &Value) -> Value {
    if mask.as_bool() == Some(true) {
        return Value::unknown(Type::Dynamic);
    }
    if !is_set_anywhere(mask) {
        return after.clone();
    }
    let Some(masks) = mask.entries() else {
        let members = after.members().zip(mask.members());
        return Value::tuple(
            members
                .map(|(member, mask)| with_unknowns(member, mask))
                .collect(),
        );
    };
    let mut entries = BTreeMap::from_iter(after.entries().unwrap_or_default().iter().cloned());
    for (name, mask) in masks {
        let member = entries.entry(name.clone()).or_insert(Value::NULL);
        *member = with_unknowns(member, mask);
    }
    Value::object(entries.into_iter().collect())
}
