//! The finding that a search is to remove, and what counts as having removed it.

use foreknown_plan::{Diagnostic, Plan};
use foreknown_report::{Need, Repair, RepairPlace, Safety, Workspace};

use crate::kind::Kind;
use crate::planner::Analysis;
use crate::trail::Identity;

/// An analysis, and the finding in it that is to go.
#[derive(Clone, Copy)]
pub(crate) struct Baseline<'a> {
    pub analysis: &'a Analysis,
    /// With every file that was read.
    pub workspace: &'a Workspace,
    pub diagnostic: usize,
    pub problem: &'a Diagnostic,
}

/// Whether a finding keeps the configuration from planning, or foreknown from telling.
fn is_obstacle(problem: &Diagnostic) -> bool {
    problem.is_error() || problem.inconclusive
}

impl Baseline<'_> {
    pub fn identity(&self) -> Identity {
        Identity::of(&self.analysis.plan, self.problem)
    }

    /// What a change makes it necessary to load.
    pub fn new_needs<'n>(&self, after: &'n Analysis) -> impl Iterator<Item = &'n Need> {
        let (needs, old) = (after.summary.needs.iter(), &self.analysis.summary.needs);
        needs.filter(|need| !old.contains(need))
    }

    /// The findings after a change that should not be there: this one, and any new obstacle.
    pub fn still_wrong<'p>(&self, after: &'p Plan) -> Vec<&'p Diagnostic> {
        let target = self.identity();
        let before = self.analysis.plan.diagnostics.iter();
        let mut tolerated: Vec<Identity> = before
            .filter(|problem| is_obstacle(problem) && !std::ptr::eq(*problem, self.problem))
            .map(|problem| Identity::of(&self.analysis.plan, problem))
            .collect();
        let mut wrong = Vec::new();
        for problem in after.diagnostics.iter() {
            let identity = Identity::of(after, problem);
            if let Some(index) = tolerated.iter().position(|other| *other == identity) {
                tolerated.remove(index);
            } else if is_obstacle(problem) || identity == target {
                wrong.push(problem);
            }
        }
        wrong
    }

    /// A repair of this finding, with nothing in it yet.
    pub fn repair(
        &self,
        kind: Kind,
        place: RepairPlace,
        title: String,
        explanation: String,
    ) -> Repair {
        Repair {
            kind: kind.name().into(),
            diagnostic: self.diagnostic,
            place,
            safety: Safety::Unsafe,
            risks: Vec::new(),
            title,
            explanation,
            edits: Vec::new(),
            diff: String::new(),
            releases: Vec::new(),
            consequences: Vec::new(),
            moved: None,
            commands: Vec::new(),
            plans: None,
            checked: false,
        }
    }
}
