//! Candidates made one after another, and the repair that they come to.

use std::rc::Rc;

use foreknown_report::{Action, PackageState, Repair, RepairPlace, Safety, Workspace};

use crate::baseline::Baseline;
use crate::candidate::{Approach, Candidate};
use crate::planner::Analysis;
use crate::safety::Risks;
use crate::{addresses, diff};

pub(crate) struct Attempt {
    pub steps: Vec<Rc<Candidate>>,
    pub workspace: Workspace,
    pub after: Analysis,
}

/// An attempt after which the error is gone, and which is not wrong.
pub(crate) struct Finished {
    pub attempt: Attempt,
    pub risks: Risks,
}

impl Attempt {
    pub fn approach(&self) -> Approach {
        self.steps[0].approach()
    }

    pub fn is_upstream(&self) -> bool {
        self.steps[0].patch.touches_published
    }

    /// How many existing instances its plan destroys, or may.
    fn endangered(&self) -> usize {
        let actions = self.after.plan.changes().all().iter().map(|it| it.action);
        let grave = actions.filter(|action| action.destroys() || *action == Action::Undetermined);
        grave.count()
    }

    /// The first step of each kind.
    fn telling_steps(&self) -> Vec<&Candidate> {
        let mut telling: Vec<&Candidate> = Vec::new();
        for step in &self.steps {
            if telling.iter().all(|other| other.kind != step.kind) {
                telling.push(step);
            }
        }
        telling
    }
}

impl Finished {
    pub fn safety(&self) -> Safety {
        self.risks.safety()
    }

    /// Least first. Among repairs of equal risk, one in the caller beats one in a module.
    pub fn preference(&self) -> impl Ord + use<> {
        let steps = &self.attempt.steps;
        (
            self.attempt.is_upstream(),
            self.safety(),
            self.attempt.endangered(),
            self.risks.count(),
            !self.risks.has_written_moves(),
            steps.iter().any(|step| step.patch.touches_module),
            steps.iter().map(|step| step.rank).max(),
            steps.len(),
        )
    }

    pub fn repair(&self, baseline: Baseline) -> Repair {
        let Attempt {
            steps,
            workspace,
            after,
        } = &self.attempt;
        let telling = self.attempt.telling_steps();
        let mut title = telling[0].title.clone();
        for later in &telling[1..] {
            let (initial, rest) = later.title.split_at(1);
            title += &format!(", then {}{rest}", initial.to_lowercase());
        }
        let explanations: Vec<&str> = telling.iter().map(|step| &*step.explanation).collect();

        let mut risks = Vec::new();
        if self.risks.is_unproved() {
            risks.extend(steps.iter().flat_map(|step| step.assumptions.clone()));
        }
        risks.extend(self.risks.sentences());
        let mut consequences: Vec<String> = (steps.iter())
            .flat_map(|step| step.consequences.clone())
            .collect();
        let mut moved = None;
        if self.safety() != Safety::Safe && !self.risks.has_written_moves() {
            let rekeyed = steps.iter().flat_map(|step| &step.rekeyed);
            let (blocks, advice) = addresses::moves(&baseline.analysis.plan, &after.plan, rekeyed);
            moved = blocks;
            consequences.extend(advice);
        }
        let place = if self.attempt.is_upstream() {
            RepairPlace::Upstream
        } else {
            RepairPlace::OwnFiles
        };
        Repair {
            safety: self.safety(),
            risks: without_repeats(risks),
            edits: diff::edits(baseline.workspace, workspace),
            diff: diff::diff_naming(baseline.workspace, workspace, |file| {
                name_in_package(baseline.workspace, file)
            }),
            consequences: without_repeats(consequences),
            moved,
            moves_written: self.risks.has_written_moves(),
            plans: after.summary.plans,
            checked: true,
            ..baseline.repair(telling[0].kind, place, title, explanations.join(" "))
        }
    }
}

fn without_repeats(sentences: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    for sentence in sentences {
        if !kept.contains(&sentence) {
            kept.push(sentence);
        }
    }
    kept
}

/// A patch for a published module names its files as its own repository does.
fn name_in_package<'a>(workspace: &Workspace, file: &'a str) -> &'a str {
    let installed = file
        .split_once(".terraform/modules/")
        .and_then(|(_, rest)| Some(rest.split_once('/')?.1));
    let loaded = workspace
        .packages
        .iter()
        .find_map(|package| match &package.state {
            PackageState::Loaded { dir, .. } => file.strip_prefix(dir.as_str())?.strip_prefix('/'),
            PackageState::Failed { .. } => None,
        });
    loaded.or(installed).unwrap_or(file)
}
