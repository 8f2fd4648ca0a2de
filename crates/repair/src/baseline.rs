//! The diagnostic that a search is to remove, and what counts as having removed it.

use foreknown_base::Code;
use foreknown_plan::{Diagnostic, Plan};
use foreknown_report::{Need, Repair, RepairPlace, Safety, Workspace};

use crate::kind::Kind;
use crate::planner::{Against, Analysis};
use crate::trail::Identity;

/// An analysis, and the diagnostic in it that is to go.
#[derive(Clone, Copy)]
pub(crate) struct Baseline<'a> {
    pub analysis: &'a Analysis,
    /// What that was planned against, and so what each trial is.
    pub against: Against,
    /// The analysis against the prior, if there is one.
    pub existing: Option<&'a Analysis>,
    /// With every file that was read.
    pub workspace: &'a Workspace,
    /// Its place in the report that the user sees.
    pub position: usize,
    pub diagnostic: &'a Diagnostic,
}

/// Whether a diagnostic keeps the configuration from planning, or foreknown from telling.
fn is_obstacle(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() || diagnostic.inconclusive
}

impl Baseline<'_> {
    pub fn identity(&self) -> Identity {
        Identity::of(&self.analysis.plan, self.diagnostic)
    }

    /// What a change makes it necessary to load.
    pub fn new_needs<'n>(&self, after: &'n Analysis) -> impl Iterator<Item = &'n Need> {
        let (needs, old) = (after.summary.needs.iter(), &self.analysis.summary.needs);
        needs.filter(|need| !old.contains(need))
    }

    /// The diagnostics after a change that should not be there: this one, and any new obstacle.
    pub fn still_wrong<'p>(&self, after: &'p Plan) -> Vec<&'p Diagnostic> {
        let target = self.identity();
        let before = self.analysis.plan.diagnostics.iter();
        let mut tolerated: Vec<Identity> = before
            .filter(|diagnostic| {
                is_obstacle(diagnostic) && !std::ptr::eq(*diagnostic, self.diagnostic)
            })
            .map(|diagnostic| Identity::of(&self.analysis.plan, diagnostic))
            .collect();
        let mut wrong = Vec::new();
        for diagnostic in after.diagnostics.iter() {
            let identity = Identity::of(after, diagnostic);
            if let Some(index) = tolerated.iter().position(|other| *other == identity) {
                tolerated.remove(index);
            } else if is_obstacle(diagnostic) || identity == target {
                wrong.push(diagnostic);
            }
        }
        wrong
    }

    /// Whether a change only shows that a replacement which seemed needless is needed.
    pub fn still_replaces(&self, after: &Plan) -> bool {
        let destroyed = |plan: &Plan| {
            let changes = plan.changes().all().iter();
            changes.filter(|change| change.action.destroys()).count()
        };
        self.diagnostic.code() == Code::NeedlessReplacement
            && destroyed(after) >= destroyed(&self.analysis.plan)
    }

    /// A repair of this diagnostic, with nothing in it yet.
    pub fn repair(
        &self,
        kind: Kind,
        place: RepairPlace,
        title: String,
        explanation: String,
    ) -> Repair {
        Repair {
            kind: kind.name().into(),
            diagnostic: self.position,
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
            moves_written: false,
            commands: Vec::new(),
            plans: None,
            checked: false,
        }
    }
}
