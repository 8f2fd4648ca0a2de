//! Changes that make a configuration plan. Each is analysed again, and compared through apply, before it is offered.

mod addresses;
mod attempt;
mod baseline;
mod bisection;
mod build;
mod candidate;
mod contents;
mod diff;
mod effects;
mod expression;
mod families;
mod format;
mod kind;
mod last_resort;
mod layout;
mod meaning;
mod memory;
mod module_file;
mod patch;
mod planner;
mod releases;
mod safety;
mod search;
mod start;
mod state;
mod trail;

use foreknown_report::{Need, Repair, Safety, Workspace};

use baseline::Baseline;
pub use diff::hunks;
pub use memory::Memory;
pub use planner::{Against, Analysis, Planner, Purpose};
use search::{Search, Wanted};
use start::Start;
use trail::Identity;

/// The diagnostics that one call of [`find`] looks at. Repairing them shows the next.
const MAX_DIAGNOSTICS: usize = 25;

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
pub fn find(planner: &mut dyn Planner, memory: &mut Memory, workspace: &Workspace) -> Found {
    let mut search = Search::new(planner, memory);
    let start = Start::new(&mut search, workspace, Purpose::Baseline);
    let baselines = start.baselines().take(MAX_DIAGNOSTICS);
    let repairs = baselines
        .flat_map(|baseline| every_repair(&mut search, baseline))
        .collect();
    Found {
        repairs,
        needs: search.finish(),
    }
}

/// Applies each error's best repair of an allowed class to the user's own files, until none has one.
pub fn fix(
    planner: &mut dyn Planner,
    memory: &mut Memory,
    workspace: &Workspace,
    allowed: &[Safety],
) -> Fixed {
    let mut search = Search::new(planner, memory);
    let mut start = Start::new(&mut search, workspace, Purpose::Baseline);
    let before = start.workspace.clone();
    let (mut applied, mut hopeless) = (Vec::new(), Vec::new());
    // Each repair removes a diagnostic and adds none, so this ends.
    while !search.is_spent()
        && let Some(repair) = next_repair(&mut search, &start, allowed, &mut hopeless)
        && let Ok(repaired) = repair.apply(&start.workspace)
    {
        start = Start::new(&mut search, &repaired, Purpose::Edit);
        applied.push(repair);
    }
    let remaining = start
        .baselines()
        .filter(|baseline| !baseline.diagnostic.inconclusive);
    let advice = remaining
        .take(MAX_DIAGNOSTICS)
        .flat_map(|baseline| every_repair(&mut search, baseline))
        .collect();
    Fixed {
        before,
        after: start.workspace,
        applied,
        advice,
        needs: search.finish(),
    }
}

/// The best allowed repair of the first error that has one. Those that have none are added to `hopeless`.
fn next_repair(
    search: &mut Search,
    start: &Start,
    allowed: &[Safety],
    hopeless: &mut Vec<Identity>,
) -> Option<Repair> {
    for baseline in start.baselines() {
        let identity = baseline.identity();
        if baseline.diagnostic.inconclusive || hopeless.contains(&identity) {
            continue;
        }
        match best_own_repair(search, baseline, allowed) {
            Some(repair) => return Some(repair),
            None => hopeless.push(identity),
        }
    }
    None
}

fn every_repair(search: &mut Search, baseline: Baseline) -> Vec<Repair> {
    let mut repairs = search.by_editing(baseline, Wanted::All);
    let upgrades = releases::offers(search, baseline);
    repairs.extend(upgrades.into_iter().map(|offer| offer.repair));
    if repairs
        .iter()
        .all(|repair| !repair.is_among(&[Safety::Safe]))
    {
        repairs.extend(last_resort::two_steps(baseline));
    }
    repairs.sort_by_key(|repair| (repair.place, !repair.checked));
    repairs
}

fn best_own_repair(search: &mut Search, baseline: Baseline, allowed: &[Safety]) -> Option<Repair> {
    let mut edits = search.by_editing(baseline, Wanted::Own).into_iter();
    let edit = edits.find(|repair| repair.is_among(allowed));
    if edit.is_some() || !allowed.contains(&Safety::Unsafe) {
        return edit;
    }
    let mut upgrades = releases::offers(search, baseline).into_iter();
    let upgrade = upgrades.find(|offer| offer.repair.can_be_written() && !offer.loses_instances)?;
    Some(upgrade.repair)
}
