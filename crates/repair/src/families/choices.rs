//! Choices that can be written so that the known part decides, or so that less is lost.

use foreknown_syntax::{BinaryOperator, ExprKind};
use foreknown_value::{Key, Value};

use crate::build::{conditional, for_entries, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let spreading = trail.spreading().into_iter();
    spreading
        .filter_map(|code| known_side_first(code).or_else(|| for_each_member(code)))
        .collect()
}

/// Older engines evaluate both sides of `&&` and `||`, but only one arm of a conditional.
fn known_side_first(code: Expression) -> Option<Candidate> {
    let ExprKind::Binary(binary) = &code.expr.kind else {
        return None;
    };
    let deciding = match binary.operator {
        BinaryOperator::And => false,
        BinaryOperator::Or => true,
        _ => return None,
    };
    let decides = |side: Expression| {
        let is_deciding = |value: &Value| value.as_bool() == Some(deciding);
        !side.has_unknown() && side.values().iter().any(is_deciding)
    };
    let (left, right) = (code.with(&binary.left), code.with(&binary.right));
    let mut orders = [(left, right), (right, left)].into_iter();
    let (known, other) = orders.find(|(side, _)| decides(*side))?;
    let new = if deciding {
        conditional(known, true, other)
    } else {
        conditional(known, other, false)
    };
    let (known, symbol) = (known.brief(), binary.operator.symbol());
    let candidate = Candidate::new(
        Kind::KnownSideFirst,
        Rank::SameMeaning,
        format!("Test `{known}` first, with a conditional"),
        format!("This release needs both sides of `{symbol}`, but only one arm of a conditional."),
        Patch::replacing(code, new),
    );
    let otherwise = !deciding;
    Some(candidate.noting(format!(
        "When `{known}` is `{otherwise}`, the plan fails as before."
    )))
}

fn for_each_member(code: Expression) -> Option<Candidate> {
    let choice = code.as_choice()?;
    let (first, second) = (choice.then.value()?, choice.otherwise.value()?);
    let are_lists = first.ty().is_sequence() && second.ty().is_sequence();
    let has_same_shape = if are_lists {
        first.member_count()? == second.member_count()?
    } else {
        keys(&first)? == keys(&second)?
    };
    if !has_same_shape {
        return None;
    }
    let key = code.unused_name(if are_lists { "index" } else { "key" });
    let member = code.unused_name("member");
    let other = choice.otherwise.built().index(name(&key));
    let chosen = conditional(choice.condition, name(&member), other);
    let each = for_entries(&key, &member, choice.then);
    let (new, shape) = if are_lists {
        (each.list_of(chosen), "length")
    } else {
        (each.map_of(name(&key), chosen), "keys")
    };
    let candidate = Candidate::new(
        Kind::ChooseEachMember,
        Rank::SameMeaning,
        "Choose for each member",
        "Both arms have the same shape, so only the members need wait for the condition.",
        Patch::replacing(code, new),
    );
    Some(candidate.noting(format!("The two arms must keep the same {shape}.")))
}

fn keys(map: &Value) -> Option<Vec<&Key>> {
    Some(map.entries()?.iter().map(|(key, _)| key).collect())
}
