//! A variable whose type makes a set of something with an unknown in it.

use foreknown_syntax::ExprKind;
use foreknown_value::Value;

use super::lists::{has_repeats, is_set, keep_loop_keys};
use crate::build::call;
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let variables = trail.variables().into_iter();
    variables
        .filter_map(|variable| list_for_set(trail, variable))
        .collect()
}

fn list_for_set(trail: &Trail, variable: Block) -> Option<Candidate> {
    let (at, address) = (variable.at, variable.address());
    let mut sets = Vec::new();
    for (_, value) in at.evaluate(&variable.reference()) {
        add_sets_with_unknowns(variable.argument("type")?, &value, &mut sets);
    }
    if sets.is_empty()
        || at
            .arguments_for(variable.label()?)
            .into_iter()
            .any(has_repeats)
    {
        return None;
    }
    let mut patch = Patch::default();
    for set in sets {
        patch.rename_function(set, "list");
    }
    let readers = at.references_to(&address).into_iter();
    let mut reached: Vec<_> = readers.flat_map(Expression::ancestors).collect();
    reached.extend(trail.expressions());
    keep_loop_keys(&reached, &mut patch);
    // `for_each` takes no list, so the set is now made there, where it can be given keys.
    for for_each in at.blocks().filter_map(|block| block.argument("for_each")) {
        let resolved = for_each.resolved();
        let mut parts = resolved.parts().into_iter();
        let reads_it =
            trail.involves(for_each) || parts.any(|part| part.prefix(&address).is_some());
        if is_set(for_each) && reads_it && resolved.function() != Some("toset") {
            patch.wrap(for_each, |list| call!("toset", list));
        }
    }
    let candidate = Candidate::new(
        Kind::ListForSet,
        Rank::Simpler,
        format!("Declare `{address}` with a list in place of a set"),
        "A list has a known length and order, whatever is unknown in its members.",
        patch,
    );
    Some(candidate.noting("Callers pass the same values, but their order now counts, and repeats are no longer dropped."))
}

/// The `set(…)` parts of a type at which a value has something unknown.
fn add_sets_with_unknowns<'a>(ty: Expression<'a>, value: &Value, found: &mut Vec<Expression<'a>>) {
    let Some((constructor, arguments)) = ty.as_call() else {
        return;
    };
    let Some(&inner) = arguments.first() else {
        return;
    };
    if !value.has_unknown() || value.is_unknown() {
        return;
    }
    match (constructor, &inner.expr.kind) {
        ("optional", _) => add_sets_with_unknowns(inner, value, found),
        ("object", ExprKind::Object(items)) => {
            for item in items {
                if let Some(member) = item.key.as_string().and_then(|key| value.get(key)) {
                    add_sets_with_unknowns(ty.with(&item.value), member, found);
                }
            }
        }
        _ => {
            if constructor == "set" {
                found.push(ty);
            }
            for member in value.members() {
                add_sets_with_unknowns(inner, member, found);
            }
        }
    }
}
