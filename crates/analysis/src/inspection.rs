//! What one expression evaluated to, and why.

use std::cmp::Reverse;

use foreknown_plan::trace::{Record, Recorded, state_of};
use foreknown_plan::{Blame, Plan, SourceFile};
use foreknown_report::{Inspection, Sample};
use foreknown_syntax::Expr;
use foreknown_value::Type;

use crate::cause;
use crate::planned::planned_value;
use crate::secrets::Screen;

const MAX_TEXT: usize = 4_000;
const MAX_TYPE_NAME: usize = 200;
/// Past this, a sample has its text alone.
const MAX_SAMPLE_SIZE: u32 = 5_000;

pub(crate) fn at_offset(
    plan: &Plan,
    screen: &Screen,
    source: &SourceFile,
    offset: u32,
) -> Option<Inspection> {
    let pick = |expr: &Expr, _: &Record| {
        expr.span
            .contains(offset)
            .then_some(Reverse(expr.span.len()))
    };
    // The end of the text, or of an expression, is where a cursor often is.
    let at_end =
        |expr: &Expr, _: &Record| (expr.span.end == offset).then_some(Reverse(expr.span.len()));
    best(plan, screen, source, pick).or_else(|| best(plan, screen, source, at_end))
}

pub(crate) fn on_line(
    plan: &Plan,
    screen: &Screen,
    source: &SourceFile,
    line: u32,
) -> Option<Inspection> {
    let line = source.lines().line_span(line)?;
    let starts_here = |expr: &Expr, record: &Record| {
        line.contains(expr.span.start)
            .then_some((record.state, expr.span.len()))
    };
    let around = |expr: &Expr, _: &Record| {
        expr.span
            .contains(line.start)
            .then_some(Reverse(expr.span.len()))
    };
    best(plan, screen, source, starts_here).or_else(|| best(plan, screen, source, around))
}

/// Of the evaluated expressions that `rank` accepts, the first that ranks highest.
fn best<R: Ord>(
    plan: &Plan,
    screen: &Screen,
    source: &SourceFile,
    rank: impl Fn(&Expr, &Record) -> Option<R>,
) -> Option<Inspection> {
    let trace = plan.trace()?;
    let mut found: Option<(R, &Expr, &Record)> = None;
    source.walk(&mut |expr| {
        if let Some(record) = trace.get(source.id, expr.id)
            && let Some(rank) = rank(expr, record)
            && found.as_ref().is_none_or(|(best, ..)| rank > *best)
        {
            found = Some((rank, expr, record));
        }
    });
    found.map(|(_, expr, record)| Inspection {
        location: source.location(expr.span),
        expression: foreknown_base::prose::one_line(&screen.code(plan, source, expr.span)),
        state: record.state,
        evaluations: record.count,
        samples: record
            .samples
            .iter()
            .map(|recorded| {
                let recorded = Recorded {
                    value: screen.value_at(plan, source, expr.span, &recorded.value),
                    instance: recorded.instance.clone(),
                    bindings: recorded.bindings.clone(),
                };
                sample(plan, screen, &recorded)
            })
            .collect(),
    })
}

pub(crate) fn sample(plan: &Plan, screen: &Screen, recorded: &Recorded) -> Sample {
    let value = &recorded.value;
    let sensitive = value.marks_deep().is_sensitive();
    let blame = if value.has_unknown() {
        Some(Blame::unknown(value))
    } else {
        sensitive.then(|| Blame::sensitive(value))
    };
    let bindings = recorded
        .bindings
        .iter()
        .map(|(name, bound)| format!("{name} = {}", screen.brief(plan, bound, 48)));
    let is_small = value.size() <= MAX_SAMPLE_SIZE;
    let is_hidden = screen.is_hiding() && value.marks_deep().is_secret();
    Sample {
        instance: screen.address(&recorded.instance),
        iteration: bindings.collect::<Vec<_>>().join(", "),
        state: state_of(value),
        // An object's full type names its keys.
        type_name: if is_small && !is_hidden {
            full_name(value.ty())
        } else {
            value.ty().describe()
        },
        text: if screen.is_hiding() {
            screen.address(&value.to_discreet_text(MAX_TEXT))
        } else {
            value.to_text(MAX_TEXT)
        },
        value: if is_small {
            planned_value(value, screen)
        } else {
            foreknown_report::PlannedValue::Opaque
        },
        sensitive,
        cause: blame.and_then(|blame| cause::explain(plan, screen, &blame, None)),
    }
}

/// Only the kind of type, if all of it would be too long.
fn full_name(ty: &Type) -> String {
    let name = ty.to_string();
    if name.len() > MAX_TYPE_NAME {
        return ty.describe();
    }
    name
}
