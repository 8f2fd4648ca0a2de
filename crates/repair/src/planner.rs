//! How the search has a workspace analysed.

use std::rc::Rc;

use foreknown_plan::Plan;
use foreknown_plan::files::Files;
use foreknown_report::{Report, Workspace};

pub trait Planner {
    fn analyze(&mut self, workspace: &Workspace, purpose: Purpose, against: Against) -> Analysis;

    /// Where the files that a workspace does not hold are read from.
    fn files(&self) -> Option<Rc<dyn Files>>;
}

/// What an analysis is for, which decides how much work it takes.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// The workspace as the user has it. It is traced, and its assumptions are settled.
    Baseline,
    /// An edited workspace. It is traced, since further edits may follow.
    Edit,
    /// Another release. Its errors are quoted, so they hide secrets.
    Release,
    /// A workspace that is only compared with another.
    Comparison,
}

/// What a workspace is planned against.
#[derive(Clone, Copy, PartialEq)]
pub enum Against {
    /// Whatever the user has given, which may be nothing.
    Prior,
    Nothing,
}

pub struct Analysis {
    pub plan: Plan,
    pub summary: Report,
    /// For each of the summary's diagnostics, its place among the plan's findings.
    pub findings: Vec<Option<usize>>,
}
