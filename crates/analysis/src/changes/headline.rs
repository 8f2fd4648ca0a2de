//! The verdict on a plan against a prior. It leads with what is destroyed.

use foreknown_base::prose::{code, listed};
use foreknown_report::{Action, PriorKind, PriorUse, Report};

/// More instances than this are counted, and not named.
const MAX_NAMED: usize = 2;

pub(crate) fn headline(report: &Report, prior: &PriorUse) -> String {
    let count = |action| {
        let counted = prior.counts.iter().find(|(other, _)| *other == action);
        counted.map_or(0, |(_, count)| *count)
    };
    let subjects = |action: Action| {
        let changes = report.changes.iter();
        let with_action = changes.filter(|(_, change)| change.action == action);
        match count(action) {
            0 => None,
            1..=MAX_NAMED if action.destroys() => {
                listed(with_action.map(|(it, _)| code(it)).collect())
            }
            1 => Some("1 instance".to_string()),
            count => Some(format!("{count} instances")),
        }
    };
    let verbs = [
        (Action::Delete, "destroys"),
        (Action::Replace, "replaces"),
        (Action::Forget, "forgets"),
        (Action::Update, "updates"),
        (Action::Create, "creates"),
    ];
    let mut clauses: Vec<String> = (verbs.into_iter())
        .filter_map(|(action, verb)| Some(format!("{verb} {}", subjects(action)?)))
        .collect();
    match report
        .changes
        .values()
        .filter(|change| change.moved_from.is_some())
        .count()
    {
        0 => {}
        moved => clauses.push(format!("moves {moved}")),
    }
    let undetermined = subjects(Action::Undetermined);
    let mut sentence = match clauses.pop() {
        None if undetermined.is_some() => "This plans.".into(),
        None => "This plans, and changes nothing.".into(),
        Some(last) if clauses.is_empty() => format!("This plans, and {last}."),
        Some(last) => format!("This plans. It {}, and {last}.", clauses.join(", ")),
    };
    if let Some(instances) = undetermined {
        sentence += &format!(" foreknown cannot tell what happens to {instances}.");
    }
    let (changes, roots) = (report.changes.len(), report.change_groups.len());
    if changes > roots + 1 {
        let noun = if roots == 1 { "root" } else { "roots" };
        sentence += &format!(" {changes} changes follow from {roots} {noun}.");
    }
    sentence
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
        PriorKind::PretendedApply if name.is_empty() => "after a pretended apply".into(),
        PriorKind::PretendedApply => format!("after a pretended apply of{name}"),
    }
}
