//! A `for_each` that is sensitive, not unknown.

use foreknown_value::Type;

use crate::build::{Built, call, for_members, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

const NO_SECRET: &str = "It assumes that the keys are no secret.";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    trail.failing.and_then(for_for_each).unwrap_or_default()
}

fn for_for_each(code: Expression) -> Option<Vec<Candidate>> {
    let (block, argument) = code.argument()?;
    if &*argument.name.text != "for_each" {
        return None;
    }
    match code.value()?.ty() {
        ty if ty.is_mapping() => Some(vec![by_keys(code, block, iterator_of(block)?)]),
        _ if block.kind() == "dynamic" => Some(vec![revealed(code)]),
        Type::Set(_) => Some(vec![by_position(code, block), revealed(code)]),
        _ => None,
    }
}

fn iterator_of(block: Block<'_>) -> Option<&str> {
    if block.kind() != "dynamic" {
        return Some("each");
    }
    match block.argument("iterator") {
        Some(iterator) => iterator.expr.as_keyword(),
        None => block.label(),
    }
}

/// Writes `new` for each `each.value`, or the like, of a block.
fn replace_uses(patch: &mut Patch, block: Block, reference: &str, new: &Built) {
    let parts = match block.kind() {
        "dynamic" => block.parts(),
        _ => block.parts_with_overrides(),
    };
    for old in parts.into_iter().filter_map(|code| code.prefix(reference)) {
        patch.replace_prefix(old, new);
    }
}

fn by_keys(map: Expression, block: Block, iterator: &str) -> Candidate {
    let mut patch = Patch::default();
    patch.wrap(map, |map| {
        call!("toset", call!("nonsensitive", call!("keys", map)))
    });
    let value = map.built().index(name(iterator).attribute("key"));
    replace_uses(&mut patch, block, &format!("{iterator}.value"), &value);
    let candidate = Candidate::new(
        Kind::NonsensitiveKeys,
        Rank::Simpler,
        "Go through the keys alone, with `nonsensitive`",
        "Only the keys decide the instances; the values are read from the map, and stay sensitive.",
        patch,
    );
    candidate.assuming(NO_SECRET)
}

/// A set of a map's keys is no more secret than those; any other set may be the secret itself.
fn revealed(set: Expression) -> Candidate {
    let mut patch = Patch::default();
    patch.wrap(set, |set| call!("nonsensitive", set));
    let list = set.resolved().argument_of(&["toset"]);
    let are_keys = list.is_some_and(|list| list.resolved().function() == Some("keys"));
    let rank = if are_keys {
        Rank::Simpler
    } else {
        Rank::Assumed
    };
    let candidate = Candidate::new(
        Kind::NonsensitiveKeys,
        rank,
        "Declare the keys `nonsensitive`",
        "A set's members are its keys, and keys cannot be hidden.",
        patch,
    );
    candidate.assuming(NO_SECRET)
}

fn by_position(set: Expression, block: Block) -> Candidate {
    let (mut patch, index) = (Patch::default(), set.unused_name("index"));
    patch.wrap(set, |set| {
        let positions = call!("range", call!("nonsensitive", call!("length", set)));
        call!(
            "toset",
            for_members(&index, positions).list_of(call!("tostring", name(&index)))
        )
    });
    let member = call!("tolist", set).index(name("each.key"));
    for reference in ["each.key", "each.value"] {
        replace_uses(&mut patch, block, reference, &member);
    }
    let candidate = Candidate::new(
        Kind::KeyByPosition,
        Rank::PositionalKeys,
        "Key the instances by position",
        "Only the number of members is shown; the members stay sensitive.",
        patch,
    );
    candidate.noting(
        "Adding or removing a member shifts those that sort after it, and their instances change.",
    )
}
