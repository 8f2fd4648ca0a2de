//! From a set with an unknown string in it to a map.

use foreknown_syntax::{ExprKind, Span, StepKind};
use foreknown_value::{Type, View};

use super::{keyed, loop_keys, name_for};
use crate::expression::Expression;
use crate::families::collections::has_repeats;
use crate::families::rekeying::Rekeying;
use crate::families::{Candidate, Rank};
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn as_map<'a>(trail: &Trail<'a>, set: Expression<'a>) -> Vec<Candidate> {
    let is_set = |code: Expression| {
        code.value()
            .is_some_and(|value| matches!(value.ty(), Type::Set(_)))
    };
    let found = set
        .argument_of(&["toset"])
        .filter(|list| !has_repeats(*list) && trail.for_each().is_some_and(is_set))
        .and_then(|list| {
            list.value()
                .filter(|list| list.ty().is_sequence() && !list.is_unknown())?;
            let rekeying = Rekeying::of(trail, set)?;
            let mut candidates = Vec::new();
            if rekeying.other_readers_of_local().is_empty() {
                candidates.extend(from_literal(set, list));
                candidates.extend(from_loop(set, list));
                candidates.extend(in_its_local(set, list));
                candidates.extend(from_values(set, list));
                candidates.push(by_position(&[set], list));
            } else {
                // The others need the set, so each block gets a map of its own.
                let arguments: Vec<Expression> = rekeying
                    .blocks
                    .iter()
                    .filter_map(|block| block.argument("for_each"))
                    .collect();
                candidates.extend(
                    arguments
                        .iter()
                        .all(|for_each| for_each.resolved().is(set))
                        .then(|| by_position(&arguments, list)),
                );
            }
            let finish = |candidate| {
                rekeying.finish(
                    candidate,
                    Some("each.value"),
                    "each.value",
                    "its value".into(),
                )
            };
            Some(candidates.into_iter().filter_map(finish).collect())
        });
    found.unwrap_or_default()
}

/// Writes braces for the `toset([` and the `])` around what is in a list.
fn rebracket(patch: &mut Patch, set: Expression, list: Expression) {
    let (outer, inner) = (set.expr.span, list.expr.span);
    let held = set.at.text(Span {
        start: inner.start + 1,
        end: inner.end - 1,
    });
    let pad = |is_spaced: bool| if is_spaced { "" } else { " " };
    patch.splice(
        set.at,
        Span {
            end: inner.start + 1,
            ..outer
        },
        &format!("{{{}", pad(held.starts_with(char::is_whitespace))),
    );
    patch.splice(
        set.at,
        Span {
            start: inner.end - 1,
            ..outer
        },
        &format!("{}}}", pad(held.ends_with(char::is_whitespace))),
    );
}

/// A known member keeps its key, and so its instance keeps its address.
fn from_literal(set: Expression, list: Expression) -> Option<Candidate> {
    let ExprKind::Tuple(members) = &list.expr.kind else {
        return None;
    };
    let (mut patch, mut taken) = (Patch::default(), Vec::new());
    taken.extend(
        members
            .iter()
            .filter_map(|member| member.as_string())
            .map(|text| text.to_string()),
    );
    rebracket(&mut patch, set, list);
    for member in members.iter().map(|member| list.with(member)) {
        let key = match member.expr.kind {
            _ if member.has_unknown() => name_for(member, &taken),
            ExprKind::String(_) | ExprKind::Template(_) => member.text().into(),
            _ => format!("({})", member.text()),
        };
        patch.insert(set.at, member.expr.span.start, &format!("{key} = "));
        taken.push(key);
    }
    Some(keyed(Some("names in the configuration"), patch))
}

fn from_loop(set: Expression, list: Expression) -> Vec<Candidate> {
    let Some(each) = list.as_loop() else {
        return Vec::new();
    };
    let candidates = loop_keys(list, each).into_iter().map(|key| {
        let mut patch = Patch::default();
        rebracket(&mut patch, set, list);
        key.bind(&mut patch, list, each);
        patch.insert(set.at, each.value.span.start, &format!("{} => ", key.text));
        key.candidate(patch)
    });
    candidates.collect()
}

/// A local that only `toset` reads becomes the map itself.
fn in_its_local(set: Expression, name: Expression) -> Vec<Candidate> {
    let local = name.name_in("local").and_then(|name| set.at.local(name));
    let Some(list) = local.filter(|_| set.at.references_to(name.text()).len() == 1) else {
        return Vec::new();
    };
    let mut candidates = Vec::from_iter(from_literal(list, list));
    candidates.extend(from_loop(list, list));
    for candidate in &mut candidates {
        candidate.patch.replace(set, name.text());
    }
    candidates
}

/// `values(map)`, or `values(map)[*].id`, has had keys already.
fn from_values(set: Expression, list: Expression) -> Option<Candidate> {
    let (values, path) = match &list.expr.kind {
        ExprKind::Traversal(traversal) => match &traversal.steps[..] {
            [step] if let StepKind::Splat(each) = &step.kind => (
                list.with(&traversal.source),
                list.at.text(each.first()?.span.to(each.last()?.span)),
            ),
            _ => return None,
        },
        _ => (list, ""),
    };
    let map = values.argument_of(&["values"])?;
    let (key, member) = (set.unused_name("key"), set.unused_name("member"));
    let text = format!(
        "{{ for {key}, {member} in {} : {key} => {member}{path} }}",
        map.text()
    );
    let text = if path.is_empty() { map.text() } else { &text };
    Some(keyed(
        Some(&format!("the keys of `{}`", map.brief())),
        Patch::replacing(set, text),
    ))
}

fn by_position(places: &[Expression], list: Expression) -> Candidate {
    let (index, member, mut patch) = (
        list.unused_name("index"),
        list.unused_name("member"),
        Patch::default(),
    );
    for place in places {
        patch.replace(
            *place,
            &format!(
                "{{ for {index}, {member} in {} : {index} => {member} }}",
                list.operand()
            ),
        );
    }
    keyed(None, patch)
}

/// For a set that is made out of reach: a `for` can count its members, and apply can sort them.
pub(super) fn by_position_in_set(trail: &Trail) -> Option<Candidate> {
    let set = trail.for_each()?;
    set.value().filter(|value| {
        matches!(value.view(), View::Set(_))
            && set
                .argument_of(&["toset"])
                .is_none_or(|list| list.value().is_some_and(|list| !list.ty().is_sequence()))
    })?;
    let mut rekeying = Rekeying::of(trail, set)?;
    rekeying.blocks.truncate(1);
    let (index, member, text) = (
        set.unused_name("index"),
        set.unused_name("member"),
        set.operand(),
    );
    let map = format!(
        "{{ for {index} in range(length([for {member} in {text} : {member}])) : {index} => tolist({text})[{index}] }}"
    );
    let candidate = Candidate {
        kind: "count-the-set",
        rank: Rank::Assumed,
        ..keyed(None, Patch::replacing(set, &map))
    };
    let candidate = candidate
        .assuming("It assumes that no two members are the same, which only apply can tell.");
    rekeying.finish(
        candidate,
        Some("each.value"),
        "each.value",
        "its value".into(),
    )
}
