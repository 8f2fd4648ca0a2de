//! The verdict on a plan against a prior. It leads with what is destroyed.

use foreknown_base::prose::{code, listed_code};
use foreknown_report::{Action, PriorKind, PriorUse, Report};

/// Of more instances than this, only the first is named.
const MAX_NAMED: usize = 3;
/// A smaller plan is taken in at a glance.
const MIN_GROUPED: usize = 5;

pub(crate) fn headline(report: &Report, prior: &PriorUse) -> String {
    let count = |action| {
        let counted = prior.counts.iter().find(|(other, _)| *other == action);
        counted.map_or(0, |(_, count)| *count)
    };
    let grave = [(Action::Delete, "destroys"), (Action::Replace, "replaces")];
    let grave = grave.into_iter().filter_map(|(action, verb)| {
        Some(format!("{verb} {}", named(report, action, count(action))?))
    });
    let changes = report.changes.values();
    let others = [
        ("forgets", count(Action::Forget)),
        ("updates", count(Action::Update)),
        ("creates", count(Action::Create)),
        (
            "moves",
            changes.clone().filter(|it| it.moved_from.is_some()).count(),
        ),
        ("imports", changes.filter(|it| it.imported).count()),
    ];
    let others = others.into_iter().filter(|(_, count)| *count > 0);
    let others = others
        .enumerate()
        .map(|(position, (verb, count))| match (position, count) {
            (0, 1) => format!("{verb} 1 instance"),
            (0, _) => format!("{verb} {count} instances"),
            _ => format!("{verb} {count}"),
        });
    let undetermined = named(report, Action::Undetermined, count(Action::Undetermined));
    let mut sentence = match (in_a_row(grave.collect()), in_a_row(others.collect())) {
        (Some(grave), Some(others)) => format!("This plans, and {grave}. It also {others}."),
        (Some(all), None) | (None, Some(all)) => format!("This plans, and {all}."),
        (None, None) if undetermined.is_some() => "This plans.".into(),
        (None, None) => "This plans, and changes nothing.".into(),
    };
    if let Some(instances) = undetermined {
        sentence += &format!(" foreknown cannot tell what happens to {instances}.");
    }
    let (changes, roots) = (report.changes.len(), report.change_groups.len());
    if changes >= MIN_GROUPED && changes >= 2 * roots {
        let noun = if roots == 1 { "root" } else { "roots" };
        sentence += &format!(" {changes} changes follow from {roots} {noun}.");
    }
    sentence
}

/// The `count` instances with an action, those nearest a root first.
fn named(report: &Report, action: Action, count: usize) -> Option<String> {
    let groups = report.change_groups.iter();
    let mut addresses = groups
        .flat_map(|group| std::iter::once(&group.root).chain(&group.followers))
        .filter(|address| {
            report
                .changes
                .get(*address)
                .is_some_and(|it| it.action == action)
        });
    if count <= MAX_NAMED {
        return listed_code(addresses);
    }
    Some(format!(
        "{} and {} other instances",
        code(addresses.next()?),
        count - 1
    ))
}

/// Each may hold an "and" of its own.
fn in_a_row(mut clauses: Vec<String>) -> Option<String> {
    let last = clauses.pop()?;
    if clauses.is_empty() {
        return Some(last);
    }
    Some(format!("{}, and {last}", clauses.join(", ")))
}

/// To follow "That is".
pub(crate) fn against(prior: &PriorUse) -> String {
    let name = match prior.name.as_str() {
        "" => String::new(),
        name => format!(" {}", code(name)),
    };
    match prior.kind {
        PriorKind::State => {
            format!("against the state{name} (not refreshed, so drift is not seen)")
        }
        PriorKind::SavedPlan => format!("as the saved plan{name} has it"),
        PriorKind::PretendedApply if name.is_empty() => {
            "after a pretended apply (with no drift)".into()
        }
        PriorKind::PretendedApply => format!("after a pretended apply of{name} (with no drift)"),
    }
}
