//! The finding that a search is to remove, and what counts as having removed it.

use foreknown_plan::{Plan, Problem};
use foreknown_report::{Repair, RepairPlace, Safety, Workspace};

use crate::planner::Analysis;
use crate::trail::Identity;

/// An analysis, and the finding in it that is to go.
#[derive(Clone, Copy)]
pub(crate) struct Baseline<'a> {
    pub analysis: &'a Analysis,
    /// With every file that was read.
    pub workspace: &'a Workspace,
    pub diagnostic: usize,
    pub problem: &'a Problem,
}

/// Whether a finding keeps the configuration from planning, or foreknown from telling.
fn is_obstacle(problem: &Problem) -> bool {
    problem.is_error() || problem.inconclusive
}

impl Baseline<'_> {
    /// The findings after a change that should not be there: this one, and any new obstacle.
    pub fn still_wrong<'p>(&self, after: &'p Plan) -> Vec<&'p Problem> {
        let target = Identity::of(&self.analysis.plan, self.problem);
        let before = self
            .analysis
            .plan
            .findings
            .iter()
            .map(|finding| &finding.problem);
        let mut tolerated: Vec<Identity> = before
            .filter(|problem| is_obstacle(problem) && !std::ptr::eq(*problem, self.problem))
            .map(|problem| Identity::of(&self.analysis.plan, problem))
            .collect();
        let problems = after.findings.iter().map(|finding| &finding.problem);
        let wrong = problems.filter(|problem| {
            let identity = Identity::of(after, problem);
            match tolerated.iter().position(|other| *other == identity) {
                Some(index) => {
                    tolerated.remove(index);
                    false
                }
                None => is_obstacle(problem) || identity == target,
            }
        });
        wrong.collect()
    }

    /// A repair of this finding, with nothing in it yet.
    pub fn repair(
        &self,
        kind: &str,
        place: RepairPlace,
        title: String,
        explanation: String,
    ) -> Repair {
        Repair {
            kind: kind.into(),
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
