//! Choices that can be written so that the known part decides, or so that less is lost.

use foreknown_syntax::{BinaryOperator, ExprKind};
use foreknown_value::Value;

use super::{Candidate, Rank};
use crate::expression::Expression;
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
    let (left, right) = (code.with(&binary.left), code.with(&binary.right));
    let decides = |side: &Expression| {
        !side.has_unknown()
            && side
                .values()
                .iter()
                .any(|value| value.as_bool() == Some(deciding))
    };
    let (known, other) = [(left, right), (right, left)]
        .into_iter()
        .find(|(side, _)| decides(side))?;
    let text = match deciding {
        false => format!("{} ? {} : false", known.text(), other.text()),
        true => format!("{} ? true : {}", known.text(), other.text()),
    };
    let title = format!("Test `{}` first, with a conditional", known.brief());
    let explanation = format!(
        "This release needs both sides of `{}`, but only one arm of a conditional.",
        binary.operator.symbol()
    );
    let candidate = Candidate::new(
        "known-side-first",
        Rank::SameMeaning,
        title,
        explanation,
        Patch::replacing(code, &text),
    );
    Some(candidate.noting(format!(
        "When `{}` is `{}`, the plan fails as before.",
        known.brief(),
        !deciding
    )))
}

fn for_each_member(code: Expression) -> Option<Candidate> {
    let ExprKind::Conditional(choice) = &code.expr.kind else {
        return None;
    };
    let (condition, then, otherwise) = (
        code.with(&choice.condition),
        code.with(&choice.then),
        code.with(&choice.otherwise),
    );
    let (first, second) = (then.value()?, otherwise.value()?);
    let keys = |value: &Value| {
        Some(
            value
                .entries()?
                .iter()
                .map(|(key, _)| key.clone())
                .collect::<Vec<_>>(),
        )
    };
    let are_lists = first.ty().is_sequence() && second.ty().is_sequence();
    (first.member_count()? == second.member_count()?
        && (are_lists || keys(&first)? == keys(&second)?))
    .then_some(())?;
    let (key, member) = (
        code.unused_name(if are_lists { "index" } else { "key" }),
        code.unused_name("member"),
    );
    let chosen = format!(
        "{} ? {member} : {}[{key}]",
        condition.text(),
        otherwise.operand()
    );
    let text = match are_lists {
        true => format!("[for {key}, {member} in {} : {chosen}]", then.text()),
        false => format!(
            "{{ for {key}, {member} in {} : {key} => {chosen} }}",
            then.text()
        ),
    };
    let explanation =
        "Both arms have the same shape, so only the members need wait for the condition.";
    let candidate = Candidate::new(
        "choose-each-member",
        Rank::SameMeaning,
        "Choose for each member",
        explanation,
        Patch::replacing(code, &text),
    );
    Some(candidate.noting(format!(
        "The two arms must keep the same {}.",
        if are_lists { "length" } else { "keys" }
    )))
}
