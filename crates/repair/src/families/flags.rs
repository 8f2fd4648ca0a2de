//! A value that is compared with null, "" or a marker word, only to tell whether it was given.

use foreknown_base::prose::listed_code;
use foreknown_providers::identifiers;
use foreknown_syntax::{BinaryOperator, ExprKind, UnaryOperator};
use foreknown_value::{Origin, Type, Value};

use super::presence::{Access, Given, Presence};
use crate::build::{self, Built, conditional};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

const WHY: &str =
    "Whether a value is given can be known during the plan, even when the value is not.";

/// An expression that asks whether `subject` was given.
#[derive(Clone, Copy)]
struct Test<'a> {
    code: Expression<'a>,
    subject: Expression<'a>,
    /// Its result if it was.
    when_given: bool,
}

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    for code in trail.operations() {
        let Some(test) = by_comparison(trail, code).or_else(|| by_contains(code)) else {
            continue;
        };
        for access in [Access::Direct, Access::Lookup, Access::Try] {
            found.extend(answered(trail, test, access));
        }
    }
    found.dedup_by(|a, b| a.patch.edits == b.patch.edits);
    found
}

fn by_comparison<'a>(trail: &Trail, code: Expression<'a>) -> Option<Test<'a>> {
    let comparison = code.as_comparison()?;
    if let Some((subject, when_given)) = comparison.as_test_of_length() {
        return Some(Test {
            code,
            subject,
            when_given,
        });
    }
    let when_given = match comparison.operator {
        BinaryOperator::NotEqual => true,
        BinaryOperator::Equal => false,
        _ => return None,
    };
    let (subject, constant) = (comparison.subject, comparison.constant);
    if !is_nothing(&constant.value()?) && !is_marker(trail, subject, constant) {
        return None;
    }
    Some(Test {
        code,
        subject,
        when_given,
    })
}

/// `contains([null, ""], subject)`
fn by_contains(code: Expression<'_>) -> Option<Test<'_>> {
    let ("contains", arguments) = code.as_call()? else {
        return None;
    };
    let [list, subject] = arguments[..] else {
        return None;
    };
    if list.has_unknown() || !list.value()?.members().all(is_nothing) {
        return None;
    }
    Some(Test {
        code,
        subject,
        when_given: false,
    })
}

fn is_nothing(value: &Value) -> bool {
    value.is_null() || value.as_str() == Some("") || value.member_count() == Some(0)
}

/// Whether a word stands for "not given": it is the fallback, or the value is an identifier.
fn is_marker(trail: &Trail, subject: Expression, word: Expression) -> bool {
    if word.value().is_none_or(|word| *word.ty() != Type::String) {
        return false;
    }
    let subject = subject.resolved();
    let is_identifier = |origin: &Origin| match origin {
        Origin::Computed { path, .. } => identifiers::is_never_a_plain_word(path),
        _ => false,
    };
    let is_reference = subject.expr.as_reference().is_some();
    if is_reference && trail.origins().all(|(_, origin)| is_identifier(origin)) {
        return true;
    }
    fallback_of(subject).is_some_and(|fallback| fallback.resolved().means(word.resolved()))
}

fn fallback_of(code: Expression<'_>) -> Option<Expression<'_>> {
    if let Some(("coalesce" | "try" | "lookup", arguments)) = code.as_call() {
        return arguments.last().copied();
    }
    code.at.variable(code.name_in("var")?)?.argument("default")
}

fn answered<'a>(trail: &Trail<'a>, test: Test<'a>, access: Access) -> Option<Candidate> {
    let mut presence = Presence::new(trail, access);
    let given = presence.of(test.subject)?;
    let (mut patch, added) = (presence.patch, presence.added);
    let subject = test.subject.brief();
    let assumption = format!(
        "It assumes that the unknown in `{subject}` is neither null nor empty, which only apply can tell."
    );
    let answer = |flag: Built| {
        if test.when_given {
            flag
        } else {
            flag.negated()
        }
    };
    match given {
        Given::Always => {
            settle(&mut patch, test.code, test.when_given);
            let title = format!("Drop the test `{}`", test.code.brief());
            let why =
                "The value is always given here, and the plan cannot compare it with anything.";
            let candidate = Candidate::new(Kind::DropTheTest, Rank::Assumed, title, why, patch);
            return Some(candidate.assuming(assumption));
        }
        Given::Never | Given::Unsaid => return None,
        Given::Exactly(flag) => patch.replace(test.code, answer(flag)),
        Given::AtLeast(condition) => guard(&mut patch, test, condition, test.when_given.into()),
        Given::Optional(flag) => {
            let is_said = flag.clone().differs_from(build::null());
            guard(&mut patch, test, is_said, answer(flag));
        }
    }
    let candidate = match listed_code(added) {
        None => {
            let title = format!("Test what decides whether `{subject}` is given");
            Candidate::new(Kind::TestTheCondition, Rank::NewInput, title, WHY, patch)
        }
        Some(names) => {
            let title = format!("Say with {names} that the value is given");
            Candidate::new(Kind::BooleanBesideValue, Rank::NewInput, title, WHY, patch).noting(
                "The new input is optional: where it is not set, the value is tested as before. Where it is, keep the two in step.",
            )
        }
    };
    Some(candidate.assuming(assumption))
}

/// Writes `condition ? answer : test`, unless the test is guarded so already.
fn guard(patch: &mut Patch, test: Test, condition: Built, answer: Built) {
    let around = test.code.taker().and_then(Expression::as_choice);
    if !around.is_some_and(|choice| choice.condition.means_built(&condition)) {
        patch.replace(test.code, conditional(condition, answer, test.code));
    }
}

/// Writes the outcome of a test in its place, and leaves out what that makes pointless.
fn settle(patch: &mut Patch, test: Expression, outcome: bool) {
    let Some(parent) = test.parent() else {
        return patch.replace(test, outcome);
    };
    let is_test = |expr| parent.with(expr).is(test);
    let passes_on = if outcome {
        BinaryOperator::And
    } else {
        BinaryOperator::Or
    };
    match &parent.expr.kind {
        ExprKind::Parentheses(_) => settle(patch, parent, outcome),
        ExprKind::Unary(UnaryOperator::Not, _) => settle(patch, parent, !outcome),
        ExprKind::Conditional(choice) if is_test(&choice.condition) => {
            let arm = if outcome {
                &choice.then
            } else {
                &choice.otherwise
            };
            patch.replace(parent, parent.with(arm));
        }
        ExprKind::Binary(binary) if binary.operator == passes_on => {
            let other = if is_test(&binary.left) {
                &binary.right
            } else {
                &binary.left
            };
            patch.replace(parent, parent.with(other));
        }
        ExprKind::For(each) if outcome && !each.groups && each.condition.iter().any(is_test) => {
            patch.remove_filter(test.at, each);
        }
        _ => patch.replace(test, outcome),
    }
}
