//! The steps of a chain as a reader sees them: the telling ones, each with a place and a sentence.

use foreknown_base::{AttributePath, Code, symbol};
use foreknown_plan::{Blame, Diagnostic, Plan};
use foreknown_report::{CauseKind, Location, Step, StepRole};
use foreknown_value::{Cause, Operation, StepKind, Value};

use super::names::{is_input, local_name, origin_name, through_name};
use super::{spreading, story};
use crate::secrets::Screen;
use crate::{changes, sites};

const MAX_CARRYING_STEPS: usize = 7;
const VALUE_WIDTH: usize = 100;

pub(super) fn steps(
    plan: &Plan,
    screen: &Screen,
    blame: &Blame,
    chain: &[&Cause],
    failure: Option<&Diagnostic>,
) -> Vec<Step> {
    // With a prior, the story up to the nearest origin is that of the change behind it.
    let origin = chain
        .iter()
        .rposition(|step| matches!(step.kind, StepKind::Origin(_)));
    let behind = origin.and_then(|origin| Some((origin, plan.changes().behind(chain[origin])?)));
    let (start, mut steps) = match behind {
        Some((origin, change)) => (origin, changes::steps_to(plan, screen, change)),
        None => (0, Vec::new()),
    };
    steps.extend(telling_steps(plan, screen, blame.kind, &chain[start..]));
    if let Some(failure) = failure
        && let Some(site) = failure.site
    {
        let code = sites::snippet(plan, screen, site);
        let is_replacement = failure.code() == Code::NeedlessReplacement;
        steps.push(Step {
            role: if is_replacement {
                StepRole::Replaces
            } else {
                StepRole::Fails
            },
            label: match failure.message.repetition() {
                Some(argument) => format!("{argument} = {code}"),
                None if is_replacement && let Some(address) = failure.addresses.first() => {
                    screen.address(address)
                }
                None => code,
            },
            operation: None,
            value: screen.brief(plan, &blame.value, VALUE_WIDTH),
            text: symbol::display(&plan.wording().detail(&failure.message)).into_owned(),
            location: sites::location(plan, site),
        });
    }
    steps
}

pub(super) fn telling_steps(
    plan: &Plan,
    screen: &Screen,
    kind: CauseKind,
    chain: &[&Cause],
) -> Vec<Step> {
    let indexes = telling(chain).into_iter();
    indexes
        .map(|index| step(plan, screen, kind, chain, index))
        .collect()
}

/// Every origin and spreading step, and as many of the carrying ones as a reader will follow.
fn telling(chain: &[&Cause]) -> Vec<usize> {
    let weight = |index: usize| match &chain[index].kind {
        StepKind::Named { name, .. } if is_input(name) => Some(0),
        StepKind::Named { .. } => Some(1),
        StepKind::Carries(Operation::Function(_) | Operation::For) => Some(2),
        _ => None,
    };
    let mut carrying: Vec<usize> = (0..chain.len())
        .filter(|&index| weight(index).is_some())
        .collect();
    carrying.sort_by_cached_key(|&index| (weight(index), index.min(chain.len() - index)));
    carrying.truncate(MAX_CARRYING_STEPS);
    let is_essential = |index: usize| {
        !matches!(
            chain[index].kind,
            StepKind::Named { .. } | StepKind::Carries(_)
        )
    };
    (0..chain.len())
        .filter(|index| is_essential(*index) || carrying.contains(index))
        .collect()
}

fn step(plan: &Plan, screen: &Screen, kind: CauseKind, chain: &[&Cause], index: usize) -> Step {
    let cause = chain[index];
    let code = || sites::snippet(plan, screen, cause.site);
    let (role, label, text) = match &cause.kind {
        StepKind::Origin(origin) => (
            StepRole::Origin,
            origin_name(origin).unwrap_or_else(code),
            story::sentence_with_prior(plan, screen, cause)
                .unwrap_or_else(|| story::origin_sentence(origin, kind)),
        ),
        StepKind::Defers(deferral) => (
            StepRole::Defers,
            story::deferral_label(deferral, code()),
            story::deferral_sentence(deferral),
        ),
        StepKind::Named { name, path } => (
            StepRole::Carries,
            format!("{}{path}", local_name(name)),
            named_sentence(name, path, cause.value.as_ref(), kind),
        ),
        StepKind::Carries(operation) => (
            StepRole::Carries,
            code(),
            carried_sentence(operation, cause.value.as_ref(), kind),
        ),
        StepKind::Spreads(Operation::Conversion) => (
            StepRole::Spreads,
            format!("type = {}", code()),
            spreading::reason(plan, cause),
        ),
        StepKind::Spreads(_) => (StepRole::Spreads, code(), spreading::reason(plan, cause)),
    };
    let value = match (&cause.value, kind, role) {
        (Some(value), CauseKind::Unknown | CauseKind::Undetermined, _)
            if value.is_unknown() || role != StepRole::Origin =>
        {
            shown(plan, screen, value, kind)
        }
        (_, _, StepRole::Defers) => "(read during apply)".into(),
        (_, CauseKind::Unknown, _) => "(known after apply)".into(),
        (_, CauseKind::Sensitive, _) => "(sensitive value)".into(),
        (_, CauseKind::Ephemeral, _) => "(ephemeral value)".into(),
        (_, CauseKind::Undetermined, _) => "(cannot tell)".into(),
        (_, CauseKind::Changed, _) => "(changed)".into(),
        (_, CauseKind::Exists, _) => "(as it exists)".into(),
    };
    Step {
        role,
        label,
        operation: through_name(cause),
        value,
        text,
        location: place(plan, cause),
    }
}

/// A step keeps its value from before the operands' doubt was given to it.
fn shown(plan: &Plan, screen: &Screen, value: &Value, kind: CauseKind) -> String {
    match kind {
        CauseKind::Undetermined if value.is_unknown() => "(cannot tell)".into(),
        _ => screen.brief(plan, value, VALUE_WIDTH),
    }
}

fn named_sentence(
    name: &str,
    path: &AttributePath,
    value: Option<&Value>,
    kind: CauseKind,
) -> String {
    let own = local_name(name);
    let state = match value {
        Some(value) if kind == CauseKind::Unknown && !value.is_unknown() => "a partly unknown set",
        _ => story::state_word(kind),
    };
    let module = name
        .strip_suffix(own)
        .unwrap_or_default()
        .trim_end_matches('.');
    match (is_input(name), path.is_empty()) {
        (true, true) => format!("It is passed to `{module}`, so `{own}` is {state} there."),
        (true, false) => format!(
            "It is passed to `{module}` as one part of `{own}`; the parts around it are still known."
        ),
        (false, true) => format!("So `{own}` is {state}."),
        (false, false) => {
            format!("It is one part of `{own}`; the parts around it are still known.")
        }
    }
}

fn carried_sentence(operation: &Operation, value: Option<&Value>, kind: CauseKind) -> String {
    let (name, state) = (operation.name(), story::state_word(kind));
    match (operation, value) {
        _ if kind == CauseKind::Changed => format!("The new value goes through `{name}`."),
        (Operation::For, _) => {
            format!("The collection is {state}, so the `for` has nothing to go through.")
        }
        (_, Some(value)) if !value.is_unknown() => {
            format!("`{name}` passes it on, and loses nothing more.")
        }
        (_, Some(value)) if !value.ty().is_primitive() && !value.ty().is_dynamic() => {
            format!(
                "So the {} that `{name}` gives is wholly {state}.",
                value.ty().describe()
            )
        }
        _ => format!("What `{name}` is given is {state}, and so is its result."),
    }
}

/// For a part of a literal, the very expression that holds it.
fn place(plan: &Plan, cause: &Cause) -> Option<Location> {
    let narrowed = match &cause.kind {
        StepKind::Named { path, .. } if !path.is_empty() => {
            plan.source(cause.site.file).and_then(|source| {
                let whole = source.expression_at(cause.site.span())?;
                Some(source.location(sites::part_of(whole, path.steps()).span))
            })
        }
        _ => None,
    };
    narrowed.or_else(|| sites::location(plan, cause.site))
}

/// Where the chain leaves the user's own files, or the root module; failing that, its first step there.
pub(super) fn entry(plan: &Plan, chain: &[&Cause]) -> Option<Location> {
    let is_own = |cause: &&&Cause| {
        plan.source(cause.site.file)
            .is_some_and(|source| !plan.workspace().is_published(&source.path))
    };
    let is_in_root = |cause: &&&Cause| plan.node_of(cause.site) == 0;
    let is_handover = |cause: &&&Cause| match &cause.kind {
        StepKind::Named { name, .. } => is_input(name),
        kind => matches!(kind, StepKind::Defers(_)),
    };
    let own = || chain.iter().filter(is_own);
    let handovers = || own().filter(is_handover);
    let entry = handovers()
        .rfind(is_in_root)
        .or_else(|| handovers().next_back());
    place(
        plan,
        entry
            .or_else(|| own().find(|cause| !matches!(cause.kind, StepKind::Origin(_))))
            .or_else(|| own().next())?,
    )
}
