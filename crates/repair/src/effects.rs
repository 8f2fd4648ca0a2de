//! What else a change does, from the plans before and after it.

use std::collections::BTreeMap;

use foreknown_base::Mode;
use foreknown_base::prose::{listed, one_line};
use foreknown_plan::Plan;
use foreknown_value::{Value, symbol};

const MAX_COMPARED: usize = 500;

/// How many instances each managed resource has.
fn instance_counts(plan: &Plan) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for address in plan.instances() {
        if address.resource().mode() == Mode::Managed {
            *counts
                .entry(address.without_keys().to_string())
                .or_default() += 1;
        }
    }
    counts
}

/// Whether each resource that had its instances has as many, in each module instance.
pub(crate) fn keeps_instances(before: &Plan, after: &Plan) -> bool {
    let counts = instance_counts(after);
    instance_counts(before).into_iter().all(|(block, old)| {
        let new = counts.get(&block).copied().unwrap_or(0);
        new == old || (new > old && gains_only_where_it_had_none(before, after, &block))
    })
}

/// The resources that have fewer instances, as prose.
pub(crate) fn lost_resources(before: &Plan, after: &Plan) -> Option<String> {
    let counts = instance_counts(after);
    let lost = instance_counts(before)
        .into_iter()
        .filter(|(block, old)| counts.get(block).is_none_or(|new| new < old));
    listed(lost.map(|(block, _)| format!("`{block}`")).collect())
}

fn gains_only_where_it_had_none(before: &Plan, after: &Plan, block: &str) -> bool {
    let counts = |plan| blocks_by_module(plan, block);
    let new = counts(after);
    counts(before)
        .iter()
        .all(|(address, old)| new.get(address).is_none_or(|new| new == old))
}

/// How many instances a resource has in each module instance, by its address there.
pub(crate) fn blocks_by_module(plan: &Plan, block: &str) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for address in plan
        .instances()
        .filter(|address| address.without_keys().as_str() == block)
    {
        *counts
            .entry(address.module().qualify(address.resource()))
            .or_default() += 1;
    }
    counts
}

/// A sentence on the first few values that were known, and are now something else.
pub(crate) fn changed_values(before: &Plan, after: &Plan) -> Option<String> {
    let mut changes = Vec::new();
    for address in before.instance_addresses().take(MAX_COMPARED) {
        if let Some((old, new)) = before.instance(address).zip(after.instance(address)) {
            compare(address, &old, &new, &mut changes);
        }
    }
    for (name, old) in before.outputs() {
        if let Some(new) = after.outputs().get(name) {
            compare(&format!("output.{name}"), old, new, &mut changes);
        }
    }
    let paths = changes.iter().map(|path| symbol::display(path));
    let paths = listed(paths.map(|path| format!("`{}`", one_line(&path))).collect())?;
    Some(format!("The planned value changes for {paths}."))
}

fn compare(path: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
    let is_hidden =
        |value: &Value| value.is_opaque() || value.is_undetermined() || value.marks().is_secret();
    if old.is_unknown() || is_hidden(old) || is_hidden(new) {
        return;
    }
    if let (Some(entries), Some(_)) = (old.entries(), new.entries()) {
        let unset = Value::NULL;
        for (key, old) in entries {
            let new = new.get(key).unwrap_or(&unset);
            compare(&format!("{path}.{key}"), old, new, changes);
        }
    } else if let (Some(old), Some(new)) = (old.items(), new.items())
        && old.len() == new.len()
    {
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            compare(&format!("{path}[{index}]"), old, new, changes);
        }
    } else if old != new && !(old.is_null() && new.is_null()) {
        changes.push(path.into());
    }
}

pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-=".contains(c);
    if word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
