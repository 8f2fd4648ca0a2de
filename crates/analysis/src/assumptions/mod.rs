//! Finds which assumptions decide the verdict, and which one reproduces a pasted error.

mod pasted_error;

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_base::prose::joined;
use foreknown_report::{Assumed, Assumption, AssumptionState, Report, Workspace};

use pasted_error::{Likeness, PastedError};

/// Further analyses for one answer. Most pastes need one, since assumptions are tried in groups.
const MAX_TRIALS: usize = 48;

/// What the search learnt, to be written into the final report.
#[derive(Default)]
pub(crate) struct Outcome {
    /// To be taken as unknown, because that reproduces the pasted error.
    taken: Vec<String>,
    deciding: BTreeSet<String>,
    reproduces: Option<bool>,
    /// The pasted error is found, but only behind another.
    is_masked: bool,
    /// The pasted error lies in a downloaded module, and the paste calls none.
    lacks_call: bool,
}

struct Search<'a> {
    workspace: Workspace,
    analyze: &'a mut dyn FnMut(&Workspace) -> Report,
    trials: usize,
}

/// `report` is the workspace's own, and `analyze` gives another's, with no search.
pub(crate) fn search(
    workspace: &Workspace,
    report: &Report,
    file_text: &dyn Fn(&str) -> Option<Rc<str>>,
    analyze: &mut dyn FnMut(&Workspace) -> Report,
) -> Outcome {
    let mut outcome = Outcome::default();
    let pasted = workspace.pasted_error.as_deref();
    if pasted.is_none() && !workspace.paste && workspace.assumptions.is_empty() {
        return outcome;
    }
    let pasted = pasted.map(|text| PastedError::new(text, file_text));
    let mut search = Search {
        workspace: workspace.clone(),
        analyze,
        trials: 0,
    };
    let mut likeness = pasted.as_ref().map(|pasted| pasted.likeness(report));
    let known = report.assumptions.iter().filter(|assumption| {
        assumption.assumed == AssumptionState::Known && (assumption.doubtful || assumption.chosen)
    });
    let known: Vec<&Assumption> = known.collect();
    let unknown = blamed(report);
    let mut breaking = Vec::new();
    if report.plans != Some(false) || likeness.is_some_and(|found| found < Likeness::Place) {
        let has_new_error = |trial: &Report| has_new_error(report, trial);
        search.narrow(&known, &Assumed::Unknown, &has_new_error, &mut breaking);
    }
    let is_reached = |report: &Report| pasted.as_ref().map(|pasted| pasted.is_reached(report));
    outcome.reproduces = is_reached(report);
    for (group, trial) in &breaking {
        let found = pasted.as_ref().map(|pasted| pasted.likeness(trial));
        if found > likeness && group.iter().all(|assumption| !assumption.chosen) {
            likeness = found;
            outcome.reproduces = is_reached(trial);
            outcome.taken = group.iter().map(|each| each.name.clone()).collect();
        }
    }
    if !outcome.taken.is_empty() {
        // The plan now fails whatever the others are.
        breaking.clear();
    } else if report.plans == Some(false) {
        breaking.clear();
        let stops_failing = |trial: &Report| trial.plans != Some(false);
        search.narrow(&unknown, &Assumed::Known, &stops_failing, &mut breaking);
    }
    let deciding = breaking.iter().flat_map(|(group, _)| group.iter());
    outcome.deciding = deciding.map(|each| each.name.clone()).collect();
    outcome.is_masked = outcome.reproduces == Some(false) && likeness > Some(Likeness::None);
    let is_in_module = pasted.is_some_and(|pasted| pasted.is_only_in_downloaded_modules());
    outcome.lacks_call = is_in_module && report.modules.is_empty();
    outcome
}

fn has_new_error(before: &Report, after: &Report) -> bool {
    let old = before.errors().map(|error| (error.code, &error.location));
    let old: Vec<_> = old.take(200).collect();
    (after.errors().take(200)).any(|error| !old.contains(&(error.code, &error.location)))
}

/// The assumptions of an unknown value that a failure may rest on.
fn blamed(report: &Report) -> Vec<&Assumption> {
    let causes = report.errors().filter_map(|error| error.cause.as_ref());
    let names = causes.flat_map(|cause| cause.assumptions.iter().chain(&cause.origins));
    let names: BTreeSet<&str> = names.map(String::as_str).collect();
    let is_blamed = |assumption: &&Assumption| {
        assumption.assumed == AssumptionState::Unknown && names.contains(&*assumption.name)
    };
    report.assumptions.iter().filter(is_blamed).collect()
}

type Groups<'a> = Vec<(&'a [&'a Assumption], Report)>;

impl Search<'_> {
    /// Adds the smallest groups of `group` whose change to `state` matters, by halving.
    fn narrow<'a>(
        &mut self,
        group: &'a [&'a Assumption],
        state: &Assumed,
        matters: &dyn Fn(&Report) -> bool,
        found: &mut Groups<'a>,
    ) {
        if group.is_empty() || self.trials == MAX_TRIALS {
            return;
        }
        self.trials += 1;
        let before = self.workspace.assumptions.clone();
        let changes = group.iter().map(|each| (each.name.clone(), state.clone()));
        self.workspace.assumptions.extend(changes);
        let trial = (self.analyze)(&self.workspace);
        self.workspace.assumptions = before;
        if !matters(&trial) {
            return;
        }
        let count = found.len();
        if group.len() > 1 {
            let (first, second) = group.split_at(group.len() / 2);
            self.narrow(first, state, matters, found);
            self.narrow(second, state, matters, found);
        }
        // Neither half matters alone, so they matter together.
        if found.len() == count {
            found.push((group, trial));
        }
    }
}

impl Outcome {
    /// The workspace to analyse in place of the given one, if the search took an assumption.
    pub fn workspace(&self, given: &Workspace) -> Option<Workspace> {
        if self.taken.is_empty() {
            return None;
        }
        let mut workspace = given.clone();
        let taken = self
            .taken
            .iter()
            .map(|name| (name.clone(), Assumed::Unknown));
        workspace.assumptions.extend(taken);
        Some(workspace)
    }

    pub fn write_into(&self, report: &mut Report) {
        // What could not be told might reproduce it.
        report.reproduces = self.reproduces.filter(|&yes| yes || report.plans.is_some());
        for assumption in &mut report.assumptions {
            assumption.decides |= self.deciding.contains(&assumption.name);
            if self.taken.contains(&assumption.name) {
                (assumption.decides, assumption.doubtful) = (true, true);
                assumption.chosen = false;
                assumption.reason = "The paste does not say whether it is known at plan time; \
                                     taken as unknown, it reproduces the pasted error."
                    .into();
            }
        }
        if !self.taken.is_empty() {
            let names = named(self.taken.iter(), "and");
            report.verdict += &format!(" That takes {names} to be unknown until apply.");
        } else if report.plans != Some(false) && !self.deciding.is_empty() {
            let names = named(self.deciding.iter(), "or");
            report.verdict += &format!(" It fails if {names} is unknown until apply.");
        }
        if self.is_masked {
            report.verdict +=
                " The pasted error is here too, but the engine would stop at another error first.";
        }
        if self.lacks_call && report.plans == Some(true) {
            report.verdict += " The pasted error is in a module that the paste does not call.";
        }
    }
}

fn named<'a>(names: impl Iterator<Item = &'a String>, conjunction: &str) -> String {
    joined(names.map(|name| format!("`{name}`")).collect(), conjunction).unwrap_or_default()
}
