//! Changes that make a configuration plan. Each is analysed again, and compared through apply, before it is offered.

use std::rc::Rc;

use foreknown_plan::files::Files;
use foreknown_repair::{Against, Planner, Purpose};
pub use foreknown_repair::{Fixed, Found, hunks};
use foreknown_report::{Safety, Workspace};

use crate::{Analyzer, Options};

/// Looks for repairs, and changes nothing.
pub fn find(analyzer: &mut Analyzer, workspace: &Workspace) -> Found {
    let mut memory = std::mem::take(&mut analyzer.repairs);
    let found = foreknown_repair::find(analyzer, &mut memory, workspace);
    analyzer.repairs = memory;
    found
}

/// Applies the best safe repair for each error to the user's own files, until none has one.
pub fn fix(analyzer: &mut Analyzer, workspace: &Workspace) -> Fixed {
    fix_allowing(analyzer, workspace, &[Safety::Safe])
}

/// As [`fix`], with repairs of these classes.
pub fn fix_allowing(analyzer: &mut Analyzer, workspace: &Workspace, allowed: &[Safety]) -> Fixed {
    let mut memory = std::mem::take(&mut analyzer.repairs);
    let fixed = foreknown_repair::fix(analyzer, &mut memory, workspace, allowed);
    analyzer.repairs = memory;
    fixed
}

impl Planner for Analyzer {
    fn analyze(
        &mut self,
        workspace: &Workspace,
        purpose: Purpose,
        against: Against,
    ) -> foreknown_repair::Analysis {
        let options = match purpose {
            Purpose::Baseline => Options::TRACED,
            Purpose::Edit => Options {
                trace: true,
                ..Options::UNSCREENED
            },
            Purpose::Release => Options::TRIAL,
            Purpose::Comparison => Options::UNSCREENED,
        };
        let analysis = match against {
            Against::Prior => Analyzer::analyze(self, workspace, options),
            Against::Nothing => self.analyze_fresh(workspace, options),
        };
        foreknown_repair::Analysis {
            plan: analysis.plan,
            summary: analysis.summary,
            findings: analysis.findings,
        }
    }

    fn files(&self) -> Option<Rc<dyn Files>> {
        self.session.files.clone()
    }
}
