//! The analyses that a search starts from, and the diagnostics in them that it can repair.

use foreknown_base::Code;
use foreknown_plan::Diagnostic;
use foreknown_report::Workspace;

use crate::baseline::Baseline;
use crate::families;
use crate::planner::{Against, Analysis, Purpose};
use crate::search::Search;

pub(crate) struct Start {
    /// With every file that was read.
    pub workspace: Workspace,
    /// The analysis that the user sees.
    shown: Analysis,
    /// A first plan, if that one is against a prior. What fails for an unknown is repaired here,
    /// since a repair must work for a new environment too.
    fresh: Option<Analysis>,
}

impl Start {
    pub fn new(search: &mut Search, workspace: &Workspace, purpose: Purpose) -> Start {
        let shown = search.analyze(workspace, purpose, Against::Prior);
        let mut workspace = shown.plan.completed_workspace();
        let mut fresh = None;
        if shown.plan.prior.is_some() {
            let analysis = search.analyze(&workspace, purpose, Against::Nothing);
            workspace = analysis.plan.completed_workspace();
            workspace.before.clone_from(&shown.plan.workspace().before);
            fresh = Some(analysis);
        }
        Start {
            workspace,
            shown,
            fresh,
        }
    }

    /// In the order of the report.
    pub fn baselines(&self) -> impl Iterator<Item = Baseline<'_>> {
        let places = self.shown.findings.iter().enumerate();
        let baselines = places.filter_map(|(position, place)| {
            self.baseline(position, &self.shown.plan.diagnostics[(*place)?])
        });
        baselines.filter(|baseline| families::may_apply(baseline.diagnostic))
    }

    fn baseline<'a>(&'a self, position: usize, shown: &'a Diagnostic) -> Option<Baseline<'a>> {
        let baseline = Baseline {
            analysis: &self.shown,
            against: Against::Prior,
            existing: self.fresh.is_some().then_some(&self.shown),
            workspace: &self.workspace,
            position,
            diagnostic: shown,
        };
        let Some(fresh) = &self.fresh else {
            return Some(baseline);
        };
        if shown.code() == Code::NeedlessReplacement {
            return Some(baseline);
        }
        let place = |diagnostic: &Diagnostic| diagnostic.site.map(|site| (site.file, site.span()));
        let mut twins = fresh.plan.diagnostics.iter();
        Some(Baseline {
            analysis: fresh,
            against: Against::Nothing,
            diagnostic: twins
                .find(|twin| place(twin) == place(shown) && families::may_apply(twin))?,
            ..baseline
        })
    }
}
