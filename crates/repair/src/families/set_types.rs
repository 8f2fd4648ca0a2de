//! A variable whose type makes a set of something with an unknown in it.

use foreknown_syntax::{ExprKind, Span};
use foreknown_value::{Type, Value};

use super::collections::{has_repeats, keep_loop_keys};
use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::module_file::Section;
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    trail
        .variables()
        .into_iter()
        .filter_map(|variable| list_for_set(trail, variable))
        .collect()
}

fn list_for_set(trail: &Trail, variable: Section) -> Option<Candidate> {
    let (name, address) = (variable.block.label(0)?, variable.address());
    let mut sets = Vec::new();
    for (_, value) in variable.at.evaluate(&address) {
        sets_with_unknowns(variable.argument("type")?, &value, &mut sets);
    }
    let given = variable.at.arguments_for(name);
    (!sets.is_empty() && !given.iter().any(|list| has_repeats(*list))).then_some(())?;
    let mut patch = Patch::default();
    for set in sets {
        patch.splice(
            set.at,
            Span {
                end: set.expr.span.start + "set".len() as u32,
                ..set.expr.span
            },
            "list",
        );
    }
    let readers = variable
        .at
        .references_to(&address)
        .into_iter()
        .flat_map(Expression::ancestors);
    keep_loop_keys(
        &readers
            .chain(trail.expressions().iter().copied())
            .collect::<Vec<_>>(),
        &mut patch,
    );
    // `for_each` takes no list, so the set is now made there, where it can be given keys.
    for for_each in variable
        .at
        .sections()
        .filter_map(|section| section.argument("for_each"))
    {
        let is_set = for_each
            .value()
            .is_some_and(|value| matches!(value.ty(), Type::Set(_)));
        let reads_it = trail.involves(for_each)
            || for_each
                .resolved()
                .parts()
                .iter()
                .any(|part| part.span_of(&address).is_some());
        if is_set && reads_it && for_each.resolved().argument_of(&["toset"]).is_none() {
            patch.surround(for_each, "toset(", ")");
        }
    }
    let explanation = "A list has a known length and order, whatever is unknown in its members.";
    let candidate = Candidate::new(
        "list-for-set",
        Rank::Simpler,
        format!("Declare `{address}` with a list in place of a set"),
        explanation,
        patch,
    );
    Some(candidate.noting("Callers pass the same values, but their order now counts, and repeats are no longer dropped."))
}

/// The `set(…)` parts of a type at which a value has something unknown.
fn sets_with_unknowns<'a>(ty: Expression<'a>, value: &Value, found: &mut Vec<Expression<'a>>) {
    let Some((name, inner)) = ty
        .as_call()
        .and_then(|(name, arguments)| Some((name, *arguments.first()?)))
    else {
        return;
    };
    match (name, &inner.expr.kind) {
        _ if !value.has_unknown() || value.is_unknown() => {}
        ("optional", _) => sets_with_unknowns(inner, value, found),
        ("object", ExprKind::Object(items)) => {
            for item in items {
                if let Some(member) = item.key.as_string().and_then(|key| value.get(key)) {
                    sets_with_unknowns(ty.with(&item.value), member, found);
                }
            }
        }
        _ => {
            found.extend((name == "set").then_some(ty));
            value
                .members()
                .for_each(|member| sets_with_unknowns(inner, member, found));
        }
    }
}
