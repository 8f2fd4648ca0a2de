//! From the steps behind a value to the cause in a report: its origins, its chain and its story.

mod chain;
mod names;
mod spreading;
mod story;

use std::collections::HashSet;

use foreknown_plan::{Blame, Diagnostic, Plan};
use foreknown_report as report;
use foreknown_value::{Cause, Origin, StepKind};

use crate::changes;
use crate::secrets::Screen;
use names::{origin_name, through_name};

/// More origins than this say nothing that the first few do not.
const MAX_ORIGINS: usize = 4;
const MAX_THROUGH: usize = 6;

/// `failure` is what the value makes fail, and ends the chain.
pub(crate) fn explain(
    plan: &Plan,
    screen: &Screen,
    blame: &Blame,
    failure: Option<&Diagnostic>,
) -> Option<report::Cause> {
    let main = main_chain(blame)?;
    let mut everything = main.clone();
    let on_main: HashSet<usize> = main.iter().map(|step| step.identity()).collect();
    let others = Cause::all_steps(&blame.causes).into_iter();
    everything.extend(others.filter(|step| !on_main.contains(&step.identity())));
    let origins = || {
        everything.iter().filter_map(|step| {
            if let StepKind::Origin(origin) = &step.kind {
                Some(origin)
            } else {
                None
            }
        })
    };
    let story = story::tell(plan, screen, blame, &main);
    let assumed = origins()
        .filter_map(origin_name)
        .filter(|name| plan.guesses().get(name).is_some());
    let mut cause = report::Cause {
        kind: blame.kind,
        origins: distinct(
            story
                .origin
                .into_iter()
                .chain(origins().filter_map(origin_name)),
            MAX_ORIGINS,
        ),
        through: distinct(
            everything.iter().filter_map(|step| through_name(step)),
            MAX_THROUGH,
        ),
        roots: changes::shown_roots(screen, &plan.changes().roots_of(&blame.value)),
        explanation: story.explanation,
        reason: story.reason,
        steps: chain::steps(plan, screen, blame, &main, failure),
        entry: chain::entry(plan, &main),
        assumptions: distinct(assumed, MAX_ORIGINS),
    };
    for origin in &mut cause.origins {
        *origin = screen.address(origin);
    }
    let steps = cause.steps.iter_mut();
    let sentences = steps.flat_map(|step| [&mut step.label, &mut step.text]);
    for text in sentences
        .chain([&mut cause.explanation])
        .chain(&mut cause.reason)
    {
        *text = screen.prose(plan, text);
    }
    Some(cause)
}

/// The steps from the attribute or function that a value comes from, up to `cause`.
pub(crate) fn steps_from_nearest_origin(
    plan: &Plan,
    screen: &Screen,
    cause: &Cause,
) -> Vec<report::Step> {
    let mut steps: Vec<&Cause> = cause.main_chain().collect();
    let origin = steps
        .iter()
        .position(|step| matches!(step.kind, StepKind::Origin(_)));
    steps.truncate(origin.map_or(steps.len(), |origin| origin + 1));
    steps.reverse();
    let kind = match steps[0].kind {
        StepKind::Origin(Origin::Changed { .. }) => report::CauseKind::Changed,
        _ => report::CauseKind::Unknown,
    };
    let mut steps = chain::telling_steps(plan, screen, kind, &steps);
    for step in &mut steps {
        (step.label, step.text) = (
            screen.prose(plan, &step.label),
            screen.prose(plan, &step.text),
        );
    }
    steps
}

/// From its origin on.
pub(crate) fn main_chain(blame: &Blame) -> Option<Vec<&Cause>> {
    let mut chain: Vec<&Cause> = blame.causes.first()?.main_chain().collect();
    chain.reverse();
    Some(chain)
}

fn distinct(names: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let mut kept = Vec::new();
    for name in names {
        if kept.len() < most && !kept.contains(&name) {
            kept.push(name);
        }
    }
    kept
}
