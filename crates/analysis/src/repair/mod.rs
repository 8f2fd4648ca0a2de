//! Changes that make a configuration plan. Each is analysed again, and compared through apply, before it is offered.

mod addresses;
mod attempt;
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
mod safety;
mod search;

use foreknown_report::{Need, Repair, Safety, Workspace};

pub use diff::hunks;
use fault::Identity;
use goal::Goal;
pub(crate) use memory::Memory;
use search::{Search, Wanted};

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
    /// For the errors that remain in `after`: the repairs that were not allowed, and what cannot be
    /// done in the user's own files. Each error's best is first.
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

/// Applies the best safe repair for each error to the user's own files, until none has one.
pub fn fix(analyzer: &mut Analyzer, workspace: &Workspace) -> Fixed {
    fix_allowing(analyzer, workspace, &[Safety::Safe])
}

/// As [`fix`], with repairs of these classes.
pub fn fix_allowing(analyzer: &mut Analyzer, workspace: &Workspace, allowed: &[Safety]) -> Fixed {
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
                if hopeless.contains(&identity) {
                    return None;
                }
                let best = best_own_repair(&mut search, goal, allowed);
                if best.is_none() {
                    hopeless.push(identity);
                }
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
    let mut repairs = search.by_editing(goal, Wanted::All);
    repairs.extend(releases::repairs(search, goal, false));
    if repairs.iter().all(|repair| repair.safety != Safety::Safe) {
        repairs.extend(last_resort::two_steps(goal));
    }
    repairs.sort_by_key(|repair| (repair.place, !repair.checked));
    repairs
}

fn best_own_repair(search: &mut Search, goal: Goal, allowed: &[Safety]) -> Option<Repair> {
    let mut edits = search.by_editing(goal, Wanted::Own).into_iter();
    let edit = edits.find(|repair| allowed.contains(&repair.safety));
    if edit.is_some() || !allowed.contains(&Safety::Unsafe) {
        return edit;
    }
    let mut upgrades = releases::repairs(search, goal, true).into_iter();
    upgrades.find(Repair::can_be_written)
}
