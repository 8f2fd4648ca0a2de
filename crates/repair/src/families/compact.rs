//! `compact`, which cannot tell whether an unknown string is empty.

use foreknown_syntax::ExprKind;
use foreknown_value::Value;

use super::collections::replacing_twins;
use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::trail::Trail;

/// Conditionals inside each other. Through locals, each could double the text.
const MAX_CHOICES: usize = 6;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    trail
        .spreading()
        .into_iter()
        .filter_map(without_compact)
        .collect()
}

fn without_compact(code: Expression) -> Option<Candidate> {
    let list = code.argument_of(&["compact"])?;
    let text = compacted(list)?;
    let title = match text.contains("compact(") {
        true => "Use `compact` only on what is known",
        false => "Remove `compact`",
    };
    let explanation =
        "The length of the list no longer depends on whether an unknown string is empty.";
    let candidate = Candidate::new(
        "remove-compact",
        Rank::Simpler,
        title,
        explanation,
        replacing_twins(code, &text),
    );
    Some(candidate.noting("An empty string in the place of an unknown one is no longer dropped."))
}

/// The list without its known empty strings, which is what `compact` gives if no unknown one is empty.
fn compacted(list: Expression) -> Option<String> {
    let is_empty = |member: &Value| member.is_null() || member.as_str() == Some("");
    let has_empty = list
        .values()
        .iter()
        .any(|list| list.members().any(is_empty));
    let pieces: Vec<String> = match (&list.expr.kind, list.as_call()) {
        _ if !list.has_unknown() => return Some(format!("compact({})", list.text())),
        (ExprKind::Tuple(members), _)
            if has_empty || members.iter().any(|member| may_be_empty(list.with(member))) =>
        {
            members
                .iter()
                .map(|member| none_or_one(list.with(member), MAX_CHOICES))
                .collect::<Option<_>>()?
        }
        (_, Some(("concat", lists))) => lists.into_iter().map(compacted).collect::<Option<_>>()?,
        _ => return (!has_empty).then(|| list.text().into()),
    };
    Some(match &pieces[..] {
        [only] => only.clone(),
        _ => format!("concat({})", pieces.join(", ")),
    })
}

fn may_be_empty(member: Expression) -> bool {
    match member.expr.kind {
        ExprKind::Conditional(_) => true,
        ExprKind::String(_) | ExprKind::Template(_) => false,
        _ => !member.has_unknown() || is_optional_input(member),
    }
}

/// Another caller may leave it out.
fn is_optional_input(member: Expression) -> bool {
    let name = member
        .resolved()
        .name_in("var")
        .filter(|_| member.at.node != 0);
    let default = name.and_then(|name| {
        member
            .at
            .section(&format!("var.{name}"))?
            .argument("default")
    });
    default.is_some_and(|default| matches!(default.text(), "null" | "\"\""))
}

fn none_or_one(member: Expression, choices: usize) -> Option<String> {
    Some(match &member.resolved().expr.kind {
        ExprKind::Null => "[]".into(),
        ExprKind::String(text) if text.is_empty() => "[]".into(),
        ExprKind::Conditional(choice) if member.has_unknown() => {
            let [condition, then, otherwise] = [&choice.condition, &choice.then, &choice.otherwise]
                .map(|part| member.resolved().with(part));
            format!(
                "{} ? {} : {}",
                condition.text(),
                none_or_one(then, choices.checked_sub(1)?)?,
                none_or_one(otherwise, choices - 1)?
            )
        }
        ExprKind::String(_) | ExprKind::Template(_) => format!("[{}]", member.text()),
        _ if !member.has_unknown() => format!("compact([{}])", member.text()),
        _ if !is_optional_input(member)
            && member
                .values()
                .iter()
                .all(|value| !value.is_null() && value.as_str() != Some("")) =>
        {
            format!("[{}]", member.text())
        }
        // A test, which a boolean can then answer.
        _ => format!(
            "coalesce({0}, \"unset\") != \"unset\" ? [{0}] : []",
            member.text()
        ),
    })
}
