//! From a set with an unknown string in it to a map.

use foreknown_syntax::{ExprKind, StepKind};
use foreknown_value::View;

use super::choice::{Basis, loop_keys, name_for};
use super::rekeying::{OldKey, Rekeying};
use crate::build::{Built, call, for_entries, for_members, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::families::lists::{has_repeats, is_known_list, is_set};
use crate::kind::Kind;
use crate::meaning::name_of;
use crate::patch::{ItemKey, Patch};
use crate::trail::Trail;

const OLD_KEY: &str = "its value";

pub(super) fn as_map<'a>(trail: &Trail<'a>, set: Expression<'a>) -> Option<Vec<Candidate>> {
    let list = set.argument_of(&["toset"])?;
    let is_cause = trail.involves(set) && is_set(trail.for_each()?);
    if !is_cause || has_repeats(list) || !is_known_list(&list.value()?) {
        return None;
    }
    let rekeying = Rekeying::of(trail, set)?;
    let mut candidates = Vec::new();
    if rekeying.other_readers_of_local().is_empty() {
        candidates.extend(in_place(set, list));
        candidates.extend(in_its_local(set, list));
        candidates.extend(from_values(set, list));
        candidates.push(by_position(&[set], list));
    } else {
        // The others need the set, so each block gets a map of its own.
        let blocks = rekeying.blocks.iter();
        let arguments: Vec<_> = blocks
            .filter_map(|block| block.argument("for_each"))
            .collect();
        if arguments.iter().all(|for_each| for_each.resolved().is(set)) {
            candidates.push(by_position(&arguments, list));
        }
    }
    let finish = |candidate| rekeying.finish(candidate, &OldKey::TheValue, OLD_KEY);
    Some(candidates.into_iter().filter_map(finish).collect())
}

/// Makes a list that is written out, or a loop, a map where it stands. What `outer` has around it goes.
fn in_place(outer: Expression, list: Expression) -> Vec<Candidate> {
    let mut rebracketed = Patch::default();
    if let Some(members) = list.as_tuple() {
        rebracketed.rebracket(outer, list);
        return vec![with_named_members(rebracketed, &members)];
    }
    let Some(each) = list.as_loop() else {
        return Vec::new();
    };
    rebracketed.rebracket(outer, list);
    let candidates = loop_keys(list, each).into_iter().map(|new| {
        let mut patch = rebracketed.clone();
        new.bind(&mut patch, list, each);
        patch.key_loop(list.at, each, &new.key);
        new.basis.candidate(patch)
    });
    candidates.collect()
}

/// A known member keeps its key, and so its instance keeps its address.
fn with_named_members(mut patch: Patch, members: &[Expression]) -> Candidate {
    let written = members.iter().filter_map(|member| member.expr.as_string());
    let mut taken: Vec<String> = written.map(|text| text.to_string()).collect();
    for member in members {
        let key = if member.has_unknown() {
            let name = name_for(*member, &taken);
            taken.push(name.clone());
            ItemKey::Name(name)
        } else {
            ItemKey::Value(member.bare().built())
        };
        patch.key_member(*member, &key);
    }
    Basis::names_in_configuration().candidate(patch)
}

/// A local that only `toset` reads becomes the map itself.
fn in_its_local(set: Expression, reference: Expression) -> Vec<Candidate> {
    let Some(local) = reference.name_in("local") else {
        return Vec::new();
    };
    let is_shared = set.at.references_to(&format!("local.{local}")).len() > 1;
    let mut candidates = match set.at.local(local) {
        Some(list) if !is_shared => in_place(list, list.bare()),
        _ => Vec::new(),
    };
    for candidate in &mut candidates {
        candidate.patch.replace(set, reference);
    }
    candidates
}

/// `values(map)`, or `values(map)[*].id`, has had keys already.
fn from_values(set: Expression, list: Expression) -> Option<Candidate> {
    let keyed_like = |map, new: Built| Basis::keys_of(map).candidate(Patch::replacing(set, new));
    let ExprKind::Traversal(traversal) = &list.expr.kind else {
        let map = list.argument_of(&["values"])?;
        return Some(keyed_like(map, map.built()));
    };
    let map = list
        .with(&traversal.source)
        .bare()
        .argument_of(&["values"])?;
    let [splat] = &traversal.steps[..] else {
        return None;
    };
    let StepKind::Splat(steps) = &splat.kind else {
        return None;
    };
    let (key, member) = (set.unused_name("key"), set.unused_name("member"));
    let mut value = name(&member);
    for step in steps {
        value = match &step.kind {
            StepKind::Index(index) => value.index(list.with(index)),
            _ => value.attribute(name_of(step)?),
        };
    }
    Some(keyed_like(
        map,
        for_entries(&key, &member, map).map_of(name(&key), value),
    ))
}

fn by_position(places: &[Expression], list: Expression) -> Candidate {
    let (index, member) = (list.unused_name("index"), list.unused_name("member"));
    let map = for_entries(&index, &member, list).map_of(name(&index), name(&member));
    let mut patch = Patch::default();
    for place in places {
        patch.replace(*place, &map);
    }
    Basis::Position.candidate(patch)
}

/// For a set that is made out of reach: a `for` can count its members, and apply can sort them.
pub(super) fn by_position_in_set(trail: &Trail) -> Option<Candidate> {
    let set = trail.for_each()?;
    let list = set.bare().argument_of(&["toset"]);
    let is_within_reach =
        list.is_some_and(|list| list.value().is_none_or(|list| list.ty().is_sequence()));
    if is_within_reach || !matches!(set.value()?.view(), View::Set(_)) {
        return None;
    }
    let mut rekeying = Rekeying::of(trail, set)?;
    rekeying.blocks.truncate(1);
    let (index, member) = (set.unused_name("index"), set.unused_name("member"));
    let count = call!("length", for_members(&member, set).list_of(name(&member)));
    let value = call!("tolist", set).index(name(&index));
    let map = for_members(&index, call!("range", count)).map_of(name(&index), value);
    let candidate = Candidate {
        kind: Kind::CountTheSet,
        rank: Rank::Assumed,
        ..Basis::Position.candidate(Patch::replacing(set, map))
    };
    let assumption = "It assumes that no two members are the same, which only apply can tell.";
    rekeying.finish(candidate.assuming(assumption), &OldKey::TheValue, OLD_KEY)
}
