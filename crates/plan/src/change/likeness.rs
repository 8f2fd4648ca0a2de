//! Comparing a configuration with JSON, which has lost its types.

use foreknown_value::{Type, Value};

/// Whether JSON would write the two alike. A set may be in any order.
pub(crate) fn look_alike(a: &Value, b: &Value) -> bool {
    if a.has_unknown() || b.has_unknown() {
        return false;
    }
    match (a.entries(), b.entries(), a.items(), b.items()) {
        (Some(a), Some(b), ..) => {
            a.len() == b.len()
                && a.iter()
                    .zip(b)
                    .all(|(a, b)| a.0 == b.0 && look_alike(&a.1, &b.1))
        }
        (.., Some(members), Some(others)) => {
            let is_set = [a, b].iter().any(|side| matches!(side.ty(), Type::Set(_)));
            members.len() == others.len()
                && (members.iter().zip(others).all(|(a, b)| look_alike(a, b))
                    || (is_set && pair_up(members, others, look_alike)))
        }
        _ => (a.is_null() && b.is_null()) || a.clone().unmarked() == b.clone().unmarked(),
    }
}

/// Whether `stored` has all that is `written`, for a type without a schema. The provider converts
/// primitives, fills in what a block leaves out, and may take a list for a set.
pub(crate) fn is_contained(written: &Value, stored: &Value) -> bool {
    if written.is_null() {
        return true;
    }
    if let Some(entries) = written.entries() {
        // A single block is a list of one to the provider.
        let stored = match stored.items() {
            Some([only]) => only,
            _ => stored,
        };
        let has = |(key, member): &(_, Value)| {
            is_contained(
                member,
                stored
                    .get(AsRef::<str>::as_ref(key))
                    .unwrap_or(&Value::NULL),
            )
        };
        return entries.iter().all(has);
    }
    match (written.items(), stored.items()) {
        (Some(members), Some(others)) => {
            members.len() == others.len() && pair_up(members, others, is_contained)
        }
        (Some([]), None) => stored.is_null(),
        (Some([only]), None) => is_contained(only, stored),
        _ => {
            look_alike(written, stored) || text(written).is_some_and(|it| Some(it) == text(stored))
        }
    }
}

fn text(primitive: &Value) -> Option<String> {
    let number = primitive.as_number().map(ToString::to_string);
    let truth = primitive.as_bool().map(|truth| truth.to_string());
    number.or(truth).or(primitive.as_str().map(String::from))
}

/// Whether each member has a match of its own among the others.
fn pair_up(members: &[Value], others: &[Value], matches: fn(&Value, &Value) -> bool) -> bool {
    let mut left: Vec<&Value> = others.iter().rev().collect();
    members.iter().all(|member| {
        let position = left.iter().rposition(|other| matches(member, other));
        position.map(|position| left.remove(position)).is_some()
    })
}
