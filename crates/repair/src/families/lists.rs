//! What the families that turn a set into a list have in common.

use std::collections::BTreeSet;

use foreknown_value::{Type, Value};

use crate::build::name;
use crate::expression::Expression;
use crate::patch::Patch;

/// Whether two known members are the same, so that a set of them would have fewer.
pub(super) fn has_repeats(list: Expression) -> bool {
    list.values().iter().any(|list| {
        let known = list.members().filter(|member| !member.has_unknown());
        !are_distinct(known.map(Value::spelling))
    })
}

pub(super) fn are_distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

/// Whether it is a list or a tuple whose length the plan knows.
pub(super) fn is_known_list(value: &Value) -> bool {
    value.ty().is_sequence() && !value.is_unknown()
}

pub(super) fn is_set(code: Expression) -> bool {
    code.value()
        .is_some_and(|value| matches!(value.ty(), Type::Set(_)))
}

/// The same call all over its module. Lists made from them may be paired by position, so they change together.
pub(super) fn twins(code: Expression) -> Vec<Expression> {
    if !code.is_movable() {
        return vec![code];
    }
    // Such as a `for_each`, which needs the set.
    let is_whole_argument = |other: Expression| {
        other.taker().is_none() && other.block().is_some_and(|block| block.kind() != "locals")
    };
    let is_twin = |other: Expression| {
        other.function().is_some()
            && other.means(code)
            && other.is_movable()
            && !is_whole_argument(other)
    };
    let mut all = code.at.everything();
    all.retain(|other| other.is(code) || is_twin(*other));
    all
}

/// Over a set, a loop's key is the member; over a list it would be the position.
pub(super) fn keep_loop_keys(expressions: &[Expression], patch: &mut Patch) {
    for code in expressions {
        let Some(each) = code.as_loop() else {
            continue;
        };
        let collection = code.with(&each.collection);
        if let Some(key) = &each.key_variable
            && is_set(collection)
            && collection.has_unknown()
        {
            patch.unbind_key(code.at, each);
            for used in code.uses_of(&key.text) {
                patch.replace(used, name(&each.value_variable.text));
            }
        }
    }
}
