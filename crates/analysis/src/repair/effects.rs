//! What else a change does, from the plans before and after it.

use std::collections::BTreeMap;

use foreknown_plan::Plan;
use foreknown_report::PlannedValue;

use crate::Analysis;
use crate::prose::listed;

const MAX_COMPARED: usize = 500;

/// An address without its instance keys.
pub(super) fn without_keys(address: &str) -> String {
    let (mut plain, mut in_key, mut in_text, mut escaped) = (String::new(), false, false, false);
    for character in address.chars() {
        match character {
            _ if escaped => escaped = false,
            '\\' if in_text => escaped = true,
            '"' => in_text = !in_text,
            '[' | ']' if !in_text => in_key = character == '[',
            _ if !in_key => plain.push(character),
            _ => {}
        }
    }
    plain
}

/// How many instances each managed resource has.
fn instance_counts(plan: &Plan) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for block in plan.instance_addresses().map(without_keys) {
        // Only `data.` makes an odd number of names.
        if block.split('.').count().is_multiple_of(2) {
            *counts.entry(block).or_default() += 1;
        }
    }
    counts
}

/// Whether each resource that had its instances has as many, in each module instance.
pub(super) fn keeps_instances(before: &Plan, after: &Plan) -> bool {
    let counts = instance_counts(after);
    instance_counts(before).into_iter().all(|(block, old)| {
        let new = counts.get(&block).copied().unwrap_or(0);
        new == old || (new > old && gains_only_where_it_had_none(before, after, &block))
    })
}

/// The resources that have fewer instances, as prose.
pub(super) fn lost_resources(before: &Plan, after: &Plan) -> Option<String> {
    let counts = instance_counts(after);
    let lost = instance_counts(before)
        .into_iter()
        .filter(|(block, old)| counts.get(block).is_none_or(|new| new < old));
    listed(lost.map(|(block, _)| format!("`{block}`")).collect())
}

fn gains_only_where_it_had_none(before: &Plan, after: &Plan, block: &str) -> bool {
    let counts = |plan: &Plan| {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for address in plan
            .instance_addresses()
            .filter(|address| without_keys(address) == block)
        {
            *counts
                .entry(without_last_key(address, block).into())
                .or_default() += 1;
        }
        counts
    };
    let new = counts(after);
    counts(before)
        .iter()
        .all(|(address, old)| new.get(address).is_none_or(|new| new == old))
}

/// The address of a resource in one module instance, given its address without any keys.
pub(super) fn without_last_key<'a>(address: &'a str, block: &str) -> &'a str {
    let ends = address.match_indices('[').map(|(end, _)| &address[..end]);
    ends.into_iter()
        .find(|start| without_keys(start) == block)
        .unwrap_or(address)
}

/// A sentence for each of the first few values that were known, and are now something else.
pub(super) fn changed_values(before: &Analysis, after: &Analysis) -> Vec<String> {
    let mut changes = Vec::new();
    for address in before.plan.instance_addresses().take(MAX_COMPARED) {
        if let Some((old, new)) = before.instance(address).zip(after.instance(address)) {
            compare(address, &old, &new, &mut changes);
        }
    }
    let outputs = after.outputs();
    for (name, old) in before.outputs() {
        let is_secret = before.plan.outputs()[&name].has_marks();
        if let Some(new) = outputs.get(&name).filter(|_| !is_secret) {
            compare(&format!("output.{name}"), &old, new, &mut changes);
        }
    }
    listed(
        changes
            .into_iter()
            .map(|path| format!("`{}`", path.replace('`', "'")))
            .collect(),
    )
    .map(|paths| format!("The planned value changes for {paths}."))
    .into_iter()
    .collect()
}

fn compare(path: &str, old: &PlannedValue, new: &PlannedValue, changes: &mut Vec<String>) {
    use PlannedValue::{List, Map, Opaque, Undetermined, Unknown};
    match (old, new) {
        (Unknown | Undetermined | Opaque, _) | (_, Opaque | Undetermined) => {}
        (Map(old), Map(new)) => {
            for (key, old) in old {
                let new = new.get(key).unwrap_or(&PlannedValue::Null);
                compare(&format!("{path}.{key}"), old, new, changes);
            }
        }
        (List(old), List(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare(&format!("{path}[{index}]"), old, new, changes);
            }
        }
        _ if old != new => changes.push(path.into()),
        _ => {}
    }
}

pub(super) fn shell_word(word: &str) -> String {
    match word
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "._-=".contains(c))
    {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
