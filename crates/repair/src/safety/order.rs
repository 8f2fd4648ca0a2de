//! What a change does to the order in which things are created and read.

use std::collections::BTreeSet;

use foreknown_base::Mode;
use foreknown_base::prose::listed;
use foreknown_plan::Plan;

use foreknown_providers::computed;

/// A sentence for what no longer waits. `existing` are the blocks that have instances after apply.
pub(super) fn risks(before: &Plan, after: &Plan, existing: &BTreeSet<&str>) -> Vec<String> {
    let deferred = |plan: &Plan| -> BTreeSet<String> {
        plan.instances()
            .map(|address| address.without_keys().to_string())
            .collect()
    };
    let (was_deferred, is_deferred) = (deferred(before), deferred(after));
    let now = after.dependencies();
    let (mut read_early, mut unordered) = (Vec::new(), Vec::new());
    for (block, old) in before.dependencies() {
        let is_data = old.mode == Mode::Data;
        let is_harmless = is_data && computed::ignores_infrastructure(&old.type_name);
        let Some(new) = now.get(&block) else {
            continue;
        };
        if is_harmless || !existing.contains(&*block) {
            continue;
        }
        let mut lost = old.waits_for.difference(&new.waits_for);
        if is_data && was_deferred.contains(&block) && !is_deferred.contains(&block) {
            read_early.push(format!("`{block}`"));
        } else if let Some(lost) = lost.find(|lost| existing.contains(lost.as_str())) {
            unordered.push(format!("`{block}` for `{lost}`"));
        }
    }
    let read_early = listed(read_early).map(|blocks| {
        format!("It assumes that {blocks} can be read during the plan, before anything is created.")
    });
    let unordered = listed(unordered)
        .map(|pairs| format!("The order of creation changes. No longer waiting: {pairs}."));
    read_early.into_iter().chain(unordered).collect()
}
