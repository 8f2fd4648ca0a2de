//! Changes that make a configuration plan, each applied and analysed again before it is offered.

mod addresses;
mod code;
mod diff;
mod effects;
mod families;
mod fault;
mod format;
mod goal;
mod last_resort;
mod layout;
mod memory;
mod patch;
mod place;
mod releases;
mod search;

use foreknown_report::{Need, ReleaseOf, Repair, RepairPlace, Workspace};
use foreknown_syntax::ordering::sort_by_key;

pub use diff::hunks;
use fault::Identity;
use goal::Goal;
pub(crate) use memory::Memory;
use search::Search;

use crate::{Analysis, Analyzer, Options};

/// The findings that one call of [`find`] looks at. Repairing them shows the next.
const MAX_FINDINGS: usize = 25;

/// The repairs for every error, each error's best first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    pub repairs: Vec<Repair>,
    /// What the search by release wants to try. Load it and ask again, until nothing more loads.
    pub needs: Vec<Need>,
}

/// The outcome of repairing one error after another.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fixed {
    /// The workspace as it was, with every file that was read.
    pub before: Workspace,
    pub after: Workspace,
    /// In order: each one's edits are to the text that the one before it left.
    pub applied: Vec<Repair>,
    /// For the errors that remain in `after`: what cannot be done in the user's own files.
    pub advice: Vec<Repair>,
    /// As in [`Found`]. Ask again with the first workspace, not with `after`.
    pub needs: Vec<Need>,
}

/// Looks for repairs, and changes nothing.
pub fn find(analyzer: &mut Analyzer, workspace: &Workspace) -> Found {
    let mut search = Search::new(analyzer);
    let before = search.analyze(workspace, Options::TRACED);
    let workspace = before.workspace();
    let goals = goals(&before, &workspace).take(MAX_FINDINGS);
    let repairs = goals
        .flat_map(|goal| every_repair(&mut search, goal))
        .collect();
    Found {
        repairs,
        needs: search.finish(),
    }
}

/// Applies the best repair for each error to the user's own files, until none has one.
pub fn fix(analyzer: &mut Analyzer, workspace: &Workspace) -> Fixed {
    let mut search = Search::new(analyzer);
    let mut analysis = search.analyze(workspace, Options::TRACED);
    let before = analysis.workspace();
    let (mut after, mut applied) = (before.clone(), Vec::new());
    // Each repair removes a finding and adds none, so this ends.
    let mut hopeless = Vec::new();
    while !search.is_spent() {
        let best = goals(&analysis, &after)
            .filter(|goal| !goal.problem.inconclusive)
            .find_map(|goal| {
                let identity = Identity::of(&analysis.plan, goal.problem);
                let best =
                    (!hopeless.contains(&identity)).then(|| best_own_repair(&mut search, goal))?;
                hopeless.extend(best.is_none().then_some(identity));
                best
            });
        let Some((repaired, repair)) =
            best.and_then(|repair| Some((repair.apply(&after).ok()?, repair)))
        else {
            break;
        };
        analysis = search.analyze(&repaired, search::TRACED_TRIAL);
        after = repaired;
        applied.push(repair);
    }
    let remaining = goals(&analysis, &after)
        .filter(|goal| !goal.problem.inconclusive)
        .take(MAX_FINDINGS);
    let advice = remaining
        .flat_map(|goal| every_repair(&mut search, goal))
        .collect();
    Fixed {
        before,
        after,
        applied,
        advice,
        needs: search.finish(),
    }
}

fn goals<'a>(before: &'a Analysis, workspace: &'a Workspace) -> impl Iterator<Item = Goal<'a>> {
    let findings = before.findings.iter().enumerate();
    let goals = findings.filter_map(move |(diagnostic, finding)| {
        let problem = &before.plan.findings[(*finding)?].problem;
        Some(Goal {
            before,
            workspace,
            diagnostic,
            problem,
        })
    });
    goals.filter(|goal| families::may_apply(goal.problem))
}

fn every_repair(search: &mut Search, goal: Goal) -> Vec<Repair> {
    let mut repairs = search.by_editing(goal, true);
    repairs.extend(releases::repairs(search, goal, false));
    if !repairs
        .iter()
        .any(|repair| repair.place == RepairPlace::OwnFiles)
    {
        repairs.extend(last_resort::two_steps(goal));
    }
    sort_by_key(&mut repairs, |repair| (repair.place, !repair.checked));
    repairs
}

/// A module's release is written in the user's files; a provider's and the engine's are installed.
fn best_own_repair(search: &mut Search, goal: Goal) -> Option<Repair> {
    let is_enough = |repair: &Repair| {
        repair.checked
            && repair
                .releases
                .iter()
                .all(|change| change.of == ReleaseOf::Module)
    };
    let edit = search.by_editing(goal, false).into_iter().next();
    edit.or_else(|| {
        releases::repairs(search, goal, true)
            .into_iter()
            .find(is_enough)
    })
}
