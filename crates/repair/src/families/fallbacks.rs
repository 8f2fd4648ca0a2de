//! `try`, `can` and the old `lookup`, which lose a whole value for one unknown part.

use foreknown_syntax::{ExprKind, StepKind};
use foreknown_value::quoted;

use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::patch::Patch;
use crate::trail::Trail;

const WHY_TRY: &str =
    "`try` and `can` give up on a value with an unknown anywhere inside; this does not.";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    for code in trail.spreading() {
        match code.as_call() {
            Some(("try", arguments)) => found.extend(without_try(code, &arguments)),
            Some(("can", arguments)) => found.extend(
                arguments
                    .first()
                    .and_then(|tried| without_can(code, *tried)),
            ),
            Some(("lookup", arguments)) => found.extend(with_index(code, &arguments)),
            _ => {}
        }
    }
    found
}

/// Each way to write it without `try`, those that keep the fallback first.
fn without_try(code: Expression, arguments: &[Expression]) -> Vec<Candidate> {
    let replace = |rank, title: &str, text: String| {
        Candidate::new(
            "replace-try",
            rank,
            title,
            WHY_TRY,
            Patch::replacing(code, &text),
        )
    };
    let mut found = Vec::new();
    if let [_, .., last] = arguments {
        let tried = arguments[..arguments.len() - 1].iter().rev();
        let chained = |step: fn(Expression, String) -> Option<String>| {
            tried
                .clone()
                .try_fold(last.text().to_string(), |rest, first| {
                    step(first.bare(), rest)
                })
        };
        found.extend(chained(by_length).map(|text| {
            replace(
                Rank::SameMeaning,
                "Choose by `length`, not with `try`",
                text,
            )
        }));
        let lookups = [
            chained(|tried, rest| looked_up(tried, rest, true)),
            chained(|tried, rest| looked_up(tried, rest, false)),
        ];
        for text in lookups.into_iter().flatten() {
            let candidate = replace(Rank::SameMeaning, "Use `lookup` in place of `try`", text);
            found.push(candidate.noting("A missing key still gives the fallback, but a null on the way to it is now an error."));
        }
        for text in chained(by_key).into_iter().chain(chained(unless_null)) {
            found.push(replace(
                Rank::SameMeaning,
                "Use a conditional in place of `try`",
                text,
            ));
        }
    }
    // An argument that fails leaves no value.
    if let Some(chosen) = arguments
        .iter()
        .find(|argument| !argument.values().is_empty())
    {
        let candidate = replace(Rank::Simpler, "Remove `try`", chosen.text().into());
        found.push(candidate.noting(format!(
            "There is no fallback if `{}` fails.",
            chosen.brief()
        )));
    }
    found
}

/// What holds a key, and that key as an expression.
fn last_step(code: Expression<'_>) -> Option<(&str, String)> {
    let ExprKind::Traversal(traversal) = &code.expr.kind else {
        return None;
    };
    let step = traversal
        .steps
        .last()
        .filter(|_| traversal.steps.len() > named_steps(code))?;
    Some((code.before(step), key_of(code, &step.kind)?))
}

/// How many of a reference's steps only name a variable, a resource or the like.
fn named_steps(code: Expression) -> usize {
    let Some((root, _)) = code.expr.as_reference() else {
        return 0;
    };
    let is_bound = code
        .loops()
        .iter()
        .any(|(_, each)| each.value_variable.text == *root);
    match &**root {
        _ if is_bound => 0,
        "data" => 2,
        _ => 1,
    }
}

fn key_of(code: Expression, step: &StepKind) -> Option<String> {
    match step {
        StepKind::Attribute(name) => Some(quoted(name)),
        StepKind::Index(key) if !matches!(key.kind, ExprKind::Number(_)) => {
            Some(code.with(key).text().into())
        }
        _ => None,
    }
}

/// With `every_level`, a key may be missing at any step; otherwise only at the last.
fn looked_up(tried: Expression, fallback: String, every_level: bool) -> Option<String> {
    let (ExprKind::Traversal(traversal), (holder, key)) = (&tried.expr.kind, last_step(tried)?)
    else {
        return None;
    };
    let steps = &traversal.steps[named_steps(tried)..traversal.steps.len() - 1];
    let mut holder = holder.to_string();
    if every_level {
        holder = tried.before(steps.first()?).into();
        for step in steps {
            holder = format!("lookup({holder}, {}, {{}})", key_of(tried, &step.kind)?);
        }
    }
    Some(format!("lookup({holder}, {key}, {fallback})"))
}

fn by_key(tried: Expression, fallback: String) -> Option<String> {
    let (holder, key) = last_step(tried)?;
    Some(format!(
        "contains(keys({holder}), {key}) ? {} : {fallback}",
        tried.text()
    ))
}

fn unless_null(tried: Expression, fallback: String) -> Option<String> {
    Some(format!(
        "{} != null ? {} : {fallback}",
        last_step(tried)?.0,
        tried.text()
    ))
}

fn by_length(tried: Expression, fallback: String) -> Option<String> {
    if let Some(("coalescelist", lists)) = tried.as_call() {
        let (last, others) = lists.split_last()?;
        let choice =
            |list: &Expression, rest: &str| format!("length({0}) > 0 ? {0} : {rest}", list.text());
        let end = if fallback == "[]" {
            last.text().into()
        } else {
            choice(last, &fallback)
        };
        return Some(
            others
                .iter()
                .rev()
                .fold(end, |rest, list| choice(list, &rest)),
        );
    }
    Some(format!(
        "{} ? {} : {fallback}",
        has_member(tried)?,
        tried.text()
    ))
}

/// The test that a list has the member which a traversal takes from it.
fn has_member(tried: Expression) -> Option<String> {
    let ExprKind::Traversal(traversal) = &tried.expr.kind else {
        return None;
    };
    traversal.steps.iter().find_map(|step| match &step.kind {
        StepKind::Index(index) if matches!(index.kind, ExprKind::Number(_)) => Some(format!(
            "length({}) > {}",
            tried.before(step),
            tried.with(index).text()
        )),
        _ => None,
    })
}

fn without_can(code: Expression, tried: Expression) -> Option<Candidate> {
    let has_key =
        || last_step(tried).map(|(holder, key)| format!("contains(keys({holder}), {key})"));
    let text = has_member(tried).or_else(has_key)?;
    let candidate = Candidate::new(
        "replace-try",
        Rank::Simpler,
        "Test for the member itself, not with `can`",
        WHY_TRY,
        Patch::replacing(code, &text),
    );
    Some(candidate.noting(format!(
        "Any other reason for `{}` to fail is now an error.",
        tried.brief()
    )))
}

fn with_index(code: Expression, arguments: &[Expression]) -> Vec<Candidate> {
    let [map, key, default @ ..] = arguments else {
        return Vec::new();
    };
    let indexed = format!("{}[{}]", map.operand(), key.text());
    let explanation = "In this release `lookup` needs every entry of the map; an index needs only the one that it takes.";
    let replace = |text: &str| {
        Candidate::new(
            "index-for-lookup",
            Rank::SameMeaning,
            "Use an index in place of `lookup`",
            explanation,
            Patch::replacing(code, text),
        )
    };
    match default.first() {
        _ if key.has_unknown() => Vec::new(),
        None => vec![replace(&indexed)],
        Some(default) => vec![
            replace(&indexed).noting(format!(
                "The default, `{}`, is gone: the map must have this key.",
                default.brief()
            )),
            replace(&format!(
                "contains(keys({}), {}) ? {indexed} : {}",
                map.text(),
                key.text(),
                default.operand()
            )),
        ],
    }
}
