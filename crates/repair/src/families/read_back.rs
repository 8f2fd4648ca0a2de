//! Values that are read back from a resource, although the configuration has them.

use foreknown_plan::Problem;
use foreknown_syntax::{ExprKind, Span, StepKind};

use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::module_file::Section;
use crate::patch::Patch;
use crate::trail::Trail;

/// Terraform 0.11 leaves an empty list out of a planned resource.
pub(super) fn is_dropped_argument(problem: &Problem) -> bool {
    problem.is_error() && problem.summary.contains("' does not have attribute '")
}

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let is_dropped = is_dropped_argument(trail.problem);
    let codes = match trail
        .problem
        .site
        .zip(trail.section())
        .filter(|_| is_dropped)
    {
        Some((site, section)) => section
            .parts()
            .into_iter()
            .filter(|part| part.expr.span.start == site.start)
            .collect(),
        None => trail
            .expressions()
            .iter()
            .copied()
            .filter(|code| trail.involves(*code))
            .collect::<Vec<_>>(),
    };
    codes
        .into_iter()
        .filter_map(|code| from_argument(code, is_dropped))
        .collect()
}

fn from_argument(code: Expression, is_dropped: bool) -> Option<Candidate> {
    let (root, [name, steps @ ..]) = code.expr.as_reference()? else {
        return None;
    };
    let resource = code
        .at
        .section(&format!("{root}.{}", name.as_attribute()?))
        .filter(|section| section.kind() == "resource")?;
    let step = steps
        .iter()
        .take(2)
        .find(|step| !matches!(step.kind, StepKind::Index(_)))?;
    let (attribute, is_splat) = match &step.kind {
        StepKind::Splat(each) if each.len() == 1 => (each[0].as_attribute()?, true),
        _ => (step.as_attribute()?, false),
    };
    let given = resource.argument(attribute)?;
    // An unknown argument is no better than the attribute.
    (given.is_movable()
        && (is_dropped || !given.value()?.is_unknown() && code.value()?.is_unknown()))
    .then_some(())?;
    let text = match is_splat {
        true if is_single(resource) => format!("list({})", legacy_list(given).text()),
        true => return None,
        false if is_dropped => legacy_list(given).operand(),
        false => given.operand(),
    };
    let mut patch = Patch::default();
    match code
        .taker()
        .filter(|parent| is_splat && parent.argument_of(&["flatten"]).is_some())
    {
        Some(flatten) => patch.replace(flatten, legacy_list(given).text()),
        None if is_splat && !is_dropped => return None,
        None => patch.splice(
            code.at,
            Span {
                end: step.span.end,
                ..code.expr.span
            },
            &text,
        ),
    }
    let title = format!(
        "Use what `{attribute}` is set to, not what `{}` gives back",
        resource.address()
    );
    let explanation = "The argument is there during the plan; the planned resource does not keep it as it was given.";
    let candidate = Candidate::new("read-the-input", Rank::NewInput, title, explanation, patch);
    Some(candidate.noting(format!(
        "It no longer waits for `{}`, nor sees what the provider adds to `{attribute}`.",
        resource.address()
    )))
}

fn is_single(resource: Section) -> bool {
    let is_one =
        |count: Expression| count.always(|count| count.spelling().trim_matches('"') == "1");
    resource.argument("for_each").is_none() && resource.argument("count").is_none_or(is_one)
}

/// Terraform 0.11 writes a list that is computed as `["${list}"]`.
fn legacy_list(given: Expression) -> Expression {
    match &given.expr.kind {
        ExprKind::Tuple(members)
            if members.len() == 1
                && given
                    .with(&members[0])
                    .always(|member| member.items().is_some()) =>
        {
            given.with(&members[0]).bare()
        }
        _ => given.bare(),
    }
}
