//! Functions that lose the length or the order of a collection for one unknown member.

use foreknown_value::Value;

use super::lists::{has_repeats, is_known_list, keep_loop_keys, twins};
use crate::build::{self, call, call_expanding, call_with};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    for code in trail.spreading() {
        let Some((function, arguments)) = code.as_call() else {
            continue;
        };
        found.extend(match (function, &arguments[..]) {
            ("distinct", [list]) => without_distinct(code, *list),
            ("sort", [list]) => Some(without_sort(code, *list)),
            ("flatten", [lists]) => without_flatten(code, *lists),
            ("setunion", sets) => concat_for_setunion(code, sets),
            _ => None,
        });
    }
    let expressions = trail.expressions().iter();
    found.extend(expressions.filter_map(|code| without_toset(trail, *code)));
    found
}

fn without_distinct(code: Expression, list: Expression) -> Option<Candidate> {
    if has_repeats(list) {
        return None;
    }
    let candidate = removing(Kind::RemoveDistinct, code, list);
    Some(candidate.noting("Repeats are no longer dropped."))
}

fn without_sort(code: Expression, list: Expression) -> Candidate {
    removing(Kind::RemoveSort, code, list).noting(
        "The members stay in the order given, so instances that exist may swap their values.",
    )
}

fn removing(kind: Kind, call: Expression, list: Expression) -> Candidate {
    let function = call.function().unwrap_or_default();
    let mut patch = Patch::default();
    for twin in twins(call) {
        patch.replace(twin, list);
    }
    Candidate::new(
        kind,
        Rank::Simpler,
        format!("Remove `{function}`"),
        format!("The list has a known length and order until `{function}` compares its members."),
        patch,
    )
}

fn without_flatten(code: Expression, lists: Expression) -> Option<Candidate> {
    let is_flat =
        |list: &Value| is_known_list(list) && list.members().all(|member| member.items().is_none());
    let is_scalar = |member: &Value| !member.ty().is_sequence() && !member.ty().is_collection();
    let value = lists.value().filter(is_known_list)?;
    let new = if is_flat(&value) && value.members().all(is_scalar) {
        lists.built()
    } else if value.members().all(is_flat) {
        call_expanding("concat", build::tuple([]), lists.built())
    } else {
        return None;
    };
    let candidate = Candidate::new(
        Kind::ReplaceFlatten,
        Rank::Simpler,
        "Do without `flatten`",
        "`flatten` cannot tell whether an unknown member is itself a list.",
        Patch::replacing(code, new),
    );
    Some(candidate.noting("Members that turn out to be lists are no longer flattened."))
}

fn concat_for_setunion(code: Expression, sets: &[Expression]) -> Option<Candidate> {
    let mut lists = Vec::new();
    for set in sets {
        let inner = set.argument_of(&["toset"]).unwrap_or(*set);
        if inner.value()?.ty().is_sequence() {
            lists.push(inner.built());
        } else {
            lists.push(call!("tolist", inner));
        }
    }
    Some(Candidate::new(
        Kind::ReplaceSetunion,
        Rank::SameMeaning,
        "Use `concat` in place of `setunion`",
        "`setunion` waits to compare the members; `concat` keeps those that are known.",
        Patch::replacing(code, call!("toset", call_with("concat", lists))),
    ))
}

fn without_toset(trail: &Trail, code: Expression) -> Option<Candidate> {
    let list = code.argument_of(&["toset"])?;
    let is_for_each = trail
        .for_each()
        .is_some_and(|for_each| for_each.resolved().is(code));
    if is_for_each || !trail.involves(code) || has_repeats(list) || !is_known_list(&list.value()?) {
        return None;
    }
    let mut patch = Patch::default();
    for twin in twins(code) {
        patch.replace(twin.call_around("tolist").unwrap_or(twin), list);
    }
    keep_loop_keys(trail.expressions(), &mut patch);
    let candidate = Candidate::new(
        Kind::RemoveToset,
        Rank::Simpler,
        "Remove `toset`",
        "A list has a known length and order, whatever is unknown in its members.",
        patch,
    );
    Some(
        candidate.noting("Repeats are no longer dropped, and the members stay in the order given."),
    )
}
