//! A value that is compared with null, "" or a marker word, only to tell whether it was given.

use foreknown_syntax::{BinaryOperator, ExprKind, Span};
use foreknown_value::{Origin, Type};

use super::presence::{Access, Presence};
use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::patch::Patch;
use crate::prose::listed;
use crate::trail::Trail;

/// The endings of attributes that hold an identifier, which no marker word equals.
const IDENTIFIERS: [&str; 10] = [
    "id", "arn", "link", "name", "email", "hex", "result", "json", "url", "output",
];

/// A comparison that asks whether `subject` was given.
#[derive(Clone, Copy)]
struct Test<'a> {
    code: Expression<'a>,
    subject: Expression<'a>,
    /// Its result if it was.
    when_given: bool,
}

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let tests: Vec<Test> = trail
        .operations()
        .into_iter()
        .filter_map(|code| test(trail, code))
        .collect();
    let flagged = tests.iter().flat_map(|test| {
        [Access::Direct, Access::Lookup, Access::Try].map(|access| with_flag(trail, *test, access))
    });
    let mut found: Vec<Candidate> = flagged.flatten().collect();
    found.dedup_by(|a, b| a.patch.edits == b.patch.edits);
    found
}

fn test<'a>(trail: &Trail, code: Expression<'a>) -> Option<Test<'a>> {
    let ExprKind::Binary(binary) = &code.expr.kind else {
        return None;
    };
    let (left, right) = (
        code.with(&binary.left).bare(),
        code.with(&binary.right).bare(),
    );
    let is_turned = !left.has_unknown();
    let (subject, marker) = if is_turned {
        (right, left)
    } else {
        (left, right)
    };
    let value = marker.value().filter(|_| !marker.has_unknown())?;
    if let Some(measured) = subject.argument_of(&["length"]) {
        use BinaryOperator::{Equal, Greater, GreaterOrEqual, Less, NotEqual};
        let when_given = match (binary.operator, value.as_number()?.to_usize()?, is_turned) {
            (Greater, 0, false)
            | (Less, 0, true)
            | (GreaterOrEqual, 1, false)
            | (NotEqual, 0, _) => true,
            (Equal, 0, _) | (Less, 1, false) => false,
            _ => return None,
        };
        return Some(Test {
            code,
            subject: measured,
            when_given,
        });
    }
    let when_given = match binary.operator {
        BinaryOperator::NotEqual => true,
        BinaryOperator::Equal => false,
        _ => return None,
    };
    let is_nothing =
        value.is_null() || value.as_str() == Some("") || value.member_count() == Some(0);
    (is_nothing || (*value.ty() == Type::String && is_marker(trail, subject, marker))).then_some(
        Test {
            code,
            subject,
            when_given,
        },
    )
}

/// Whether a word stands for "not given": it is the fallback, or the value is an identifier.
fn is_marker(trail: &Trail, subject: Expression, word: Expression) -> bool {
    let subject = subject.resolved();
    let fallback = match subject.as_call() {
        Some(("coalesce" | "try" | "lookup", arguments)) => arguments.last().copied(),
        _ => subject.name_in("var").and_then(|name| {
            subject
                .at
                .section(&format!("var.{name}"))?
                .argument("default")
        }),
    };
    let is_identifier = |origin: &Origin| matches!(origin, Origin::Computed { path, .. } if IDENTIFIERS.iter().any(|end| path.ends_with(end)));
    let is_as_given = subject.expr.as_reference().is_some()
        && trail.origins().all(|(_, origin)| is_identifier(origin));
    is_as_given
        || fallback.is_some_and(|fallback| fallback.resolved().text() == word.resolved().text())
}

fn with_flag<'a>(trail: &Trail<'a>, test: Test<'a>, access: Access) -> Option<Candidate> {
    let mut presence = Presence::new(trail, access);
    let flag = presence.of(test.subject)?;
    let Presence {
        mut patch, added, ..
    } = presence;
    let assumption = format!(
        "It assumes that the unknown in `{}` is neither null nor empty, which only apply can tell.",
        test.subject.brief()
    );
    if flag == "true" {
        settle(&mut patch, test.code, test.when_given);
        let explanation =
            "The value is always given here, and the plan cannot compare it with anything.";
        return Some(
            Candidate::new(
                "drop-the-test",
                Rank::Assumed,
                format!("Drop the test `{}`", test.code.brief()),
                explanation,
                patch,
            )
            .assuming(assumption),
        );
    }
    let only_if = flag
        .strip_suffix(" ? true : null")
        .filter(|condition| !condition.contains(" ? "))
        .map(String::from);
    let flag = if flag.contains(" ? ") || flag.contains(" > ") {
        format!("({flag})")
    } else {
        flag
    };
    let (guard, answer) = (
        format!("{flag} != null"),
        format!("{}{flag}", if test.when_given { "" } else { "!" }),
    );
    let (guard, answer) = only_if.map_or((guard, answer), |condition| {
        (condition, test.when_given.to_string())
    });
    let is_guarded = test.code.parent().is_some_and(|parent| {
        matches!(parent.expr.kind, ExprKind::Conditional(_)) && parent.text().starts_with(&guard)
    });
    if added.is_empty() && !flag.contains("null") {
        patch.replace(test.code, &answer);
    } else if !is_guarded {
        patch.replace(
            test.code,
            &format!("{guard} ? {answer} : {}", test.code.text()),
        );
    }
    let explanation =
        "Whether a value is given can be known during the plan, even when the value is not.";
    let Some(names) = listed(added.iter().map(|name| format!("`{name}`")).collect()) else {
        let title = format!(
            "Test what decides whether `{}` is given",
            test.subject.brief()
        );
        return Some(
            Candidate::new(
                "test-the-condition",
                Rank::NewInput,
                title,
                explanation,
                patch,
            )
            .assuming(assumption),
        );
    };
    let title = format!("Say with {names} that the value is given");
    let candidate = Candidate::new(
        "boolean-beside-value",
        Rank::NewInput,
        title,
        explanation,
        patch,
    );
    Some(candidate.noting("The new input is optional: where it is not set, the value is tested as before. Where it is, keep the two in step.").assuming(assumption))
}

/// Writes the outcome of a test in its place, and leaves out what that makes pointless.
fn settle(patch: &mut Patch, test: Expression, outcome: bool) {
    let parent = test.parent();
    match parent.map(|parent| (parent, &parent.expr.kind)) {
        Some((parent, ExprKind::Parentheses(_))) => settle(patch, parent, outcome),
        Some((parent, ExprKind::Conditional(choice))) if choice.condition.id == test.expr.id => {
            patch.replace(
                parent,
                parent
                    .with(if outcome {
                        &choice.then
                    } else {
                        &choice.otherwise
                    })
                    .text(),
            );
        }
        Some((parent, ExprKind::Binary(binary)))
            if binary.operator
                == if outcome {
                    BinaryOperator::And
                } else {
                    BinaryOperator::Or
                } =>
        {
            patch.replace(
                parent,
                parent
                    .with(if binary.left.id == test.expr.id {
                        &binary.right
                    } else {
                        &binary.left
                    })
                    .text(),
            );
        }
        Some((_, ExprKind::For(each)))
            if outcome
                && !each.groups
                && each
                    .condition
                    .as_ref()
                    .is_some_and(|filter| filter.id == test.expr.id) =>
        {
            patch.splice(
                test.at,
                Span {
                    start: each.value.span.end,
                    end: test.expr.span.end,
                },
                "",
            );
        }
        _ => patch.replace(test, &outcome.to_string()),
    }
}
