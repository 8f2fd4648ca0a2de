//! `compact`, which cannot tell whether an unknown string is empty.

use foreknown_syntax::ExprKind;
use foreknown_value::Value;

use super::lists::twins;
use crate::build::{Built, call, concatenated, conditional, string, tuple};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

/// Conditionals inside each other. Through locals, each could double the text.
const MAX_CHOICES: usize = 6;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let spreading = trail.spreading().into_iter();
    spreading.filter_map(without_compact).collect()
}

fn without_compact(code: Expression) -> Option<Candidate> {
    let new = compacted(code.argument_of(&["compact"])?)?;
    let title = if new.calls("compact") {
        "Use `compact` only on what is known"
    } else {
        "Remove `compact`"
    };
    let mut patch = Patch::default();
    for twin in twins(code) {
        patch.replace(twin, &new);
    }
    let why = "The length of the list no longer depends on whether an unknown string is empty.";
    let candidate = Candidate::new(Kind::RemoveCompact, Rank::Simpler, title, why, patch);
    Some(candidate.noting("An empty string in the place of an unknown one is no longer dropped."))
}

/// The list without its known empty strings, which is what `compact` gives if no unknown one is empty.
fn compacted(list: Expression) -> Option<Built> {
    if !list.has_unknown() {
        return Some(call!("compact", list));
    }
    if let Some(("concat", lists)) = list.as_call() {
        let pieces: Option<_> = lists.into_iter().map(compacted).collect();
        return Some(concatenated(pieces?));
    }
    let has_empty = list
        .values()
        .iter()
        .any(|list| list.members().any(is_empty));
    if let Some(members) = list.as_tuple()
        && (has_empty || members.iter().any(|member| may_be_empty(*member)))
    {
        let pieces = members
            .into_iter()
            .map(|each| none_or_one(each, MAX_CHOICES));
        return Some(concatenated(pieces.collect::<Option<_>>()?));
    }
    if has_empty {
        return None;
    }
    Some(list.built())
}

fn is_empty(member: &Value) -> bool {
    member.is_null() || member.as_str() == Some("")
}

fn may_be_empty(member: Expression) -> bool {
    match member.bare().expr.kind {
        ExprKind::Conditional(_) => true,
        ExprKind::String(_) | ExprKind::Template(_) => false,
        _ => !member.has_unknown() || is_optional_input(member),
    }
}

/// Another caller may leave it out.
fn is_optional_input(member: Expression) -> bool {
    let variable = member.resolved().as_input();
    let default = variable.and_then(|variable| variable.argument("default"));
    default.is_some_and(Expression::is_null_or_blank)
}

/// A list of the member, or an empty one if that is known to be empty.
fn none_or_one(member: Expression, choices_left: usize) -> Option<Built> {
    let (resolved, one) = (member.resolved(), tuple([member.built()]));
    if resolved.is_null_or_blank() {
        return Some(tuple([]));
    }
    if let Some(choice) = resolved.as_choice()
        && member.has_unknown()
    {
        let choices_left = choices_left.checked_sub(1)?;
        let then = none_or_one(choice.then, choices_left)?;
        let otherwise = none_or_one(choice.otherwise, choices_left)?;
        return Some(conditional(choice.condition, then, otherwise));
    }
    if matches!(
        resolved.expr.kind,
        ExprKind::String(_) | ExprKind::Template(_)
    ) {
        return Some(one);
    }
    if !member.has_unknown() {
        return Some(call!("compact", one));
    }
    if !is_optional_input(member) && !member.values().iter().any(is_empty) {
        return Some(one);
    }
    // A test, which a boolean can then answer.
    let is_given = call!("coalesce", member, string("unset")).differs_from(string("unset"));
    Some(conditional(is_given, one, tuple([])))
}
