//! From a root to a change, through the changes and the values between them.

use foreknown_plan::{Blame, Change, Plan};
use foreknown_report::{self as report, Action, ActionReason, CauseKind, Step, StepRole};
use foreknown_value::{Cause, Origin, StepKind};

use super::{sentence, shown_roots};
use crate::secrets::Screen;
use crate::{cause, sites};

/// Of a longer chain, the root and those nearest the end are shown.
const MAX_CHANGES: usize = 8;

pub(crate) fn steps_to(plan: &Plan, screen: &Screen, change: &Change) -> Vec<Step> {
    let earlier = |change: &&Change| plan.changes().get(change.follows.as_ref()?.as_str());
    let mut changes: Vec<&Change> = std::iter::successors(Some(change), earlier).collect();
    if changes.len() > MAX_CHANGES {
        changes.drain(MAX_CHANGES - 1..changes.len() - 1);
    }
    let mut steps = Vec::new();
    for change in changes.into_iter().rev() {
        let is_waiting = change.reason == Some(ActionReason::ReadBecauseDependencyPending);
        if !is_waiting && let Some(cause) = &change.cause {
            steps.extend(cause::steps_from_nearest_origin(plan, screen, cause));
        }
        let role = match change.action {
            _ if steps.is_empty() => StepRole::Root,
            Action::Read => StepRole::Defers,
            Action::Replace => StepRole::Replaces,
            _ => StepRole::Changes,
        };
        let site = match &change.cause {
            Some(cause) if is_waiting => Some(cause.site),
            _ => change.deciding().find_map(|argument| argument.site),
        };
        steps.push(Step {
            role,
            label: screen.address(&change.label()),
            operation: None,
            value: change.action.name().into(),
            text: sentence::of(plan, screen, change),
            location: site
                .or(change.site)
                .and_then(|site| sites::location(plan, site)),
        });
    }
    steps
}

/// For the error of `prevent_destroy`.
pub(crate) fn cause_of_destruction(
    plan: &Plan,
    screen: &Screen,
    address: &str,
) -> Option<report::Cause> {
    let change = plan.changes().get(address)?;
    let steps = steps_to(plan, screen, change);
    Some(report::Cause {
        kind: CauseKind::Changed,
        origins: Vec::new(),
        through: Vec::new(),
        roots: shown_roots(screen, &change.roots),
        explanation: sentence::of(plan, screen, change),
        reason: None,
        entry: steps.first().and_then(|root| root.location.clone()),
        steps,
        assumptions: Vec::new(),
    })
}

/// For a condition that fails on what exists. `blame` is from a first plan, which leaves it for apply.
pub(crate) fn cause_of_existing(plan: &Plan, blame: &Blame) -> Option<report::Cause> {
    let mut origins = Cause::nearest_origins(&blame.causes).into_iter();
    let (site, resource, path) = origins.find_map(|step| match &step.kind {
        StepKind::Origin(
            Origin::Computed { resource, path, .. } | Origin::Deferred { resource, path },
        ) => Some((step.site, resource, path)),
        _ => None,
    })?;
    let attribute = format!("{resource}.{path}");
    Some(report::Cause {
        kind: CauseKind::Exists,
        explanation: format!("`{attribute}` exists, so the plan has its value and tests it."),
        reason: Some("A first plan would leave this for apply, and fail only there.".into()),
        origins: vec![attribute],
        through: Vec::new(),
        roots: vec![resource.to_string()],
        steps: Vec::new(),
        entry: sites::location(plan, site),
        assumptions: Vec::new(),
    })
}
