//! What can tell the members of a collection apart during the plan.

use foreknown_providers::identifiers::naming_order;
use foreknown_value::{Key, Value};

use super::lists::are_distinct;

/// Whether, in each collection, the members have known, different strings in one place.
pub(super) fn differ_in(collections: &[Value], part: impl Fn(&Value) -> Option<&Value>) -> bool {
    let differ = |collection: &Value| {
        let parts = collection
            .members()
            .map(|member| public_text(part(member)?));
        parts.collect::<Option<Vec<_>>>().is_some_and(are_distinct)
    };
    let has_members = |collection: &Value| collection.members().next().is_some();
    collections.iter().any(has_members) && collections.iter().all(differ)
}

fn public_text(value: &Value) -> Option<&Key> {
    if value.has_marks() {
        return None;
    }
    value.as_key()
}

/// An attribute that is known, and tells the members of each collection apart. One that names them is best.
pub(super) fn telling_attribute(collections: &[Value]) -> Option<String> {
    let first = collections.iter().find_map(|each| each.members().next())?;
    let names = first.entries()?.iter().map(|(name, _)| name);
    names
        .filter(|name| differ_in(collections, |member| member.get(name)))
        .min_by_key(|name| naming_order(name).unwrap_or(usize::MAX))
        .map(|name| name.to_string())
}
