//! A workspace without its secrets, but with its findings.

use std::rc::Rc;

use foreknown_exchange::link;
use foreknown_report::{Before, Code, Diagnostic, LeftOut, Report, Severity, Workspace};

use super::draft::{Draft, Plans};
use super::outcome::{Outcome, same_finding};
use super::{pinning, search};
use crate::{Analysis, Analyzer, Options, pretending};

/// What to make a link, a zip, an embed or a copied report from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shareable {
    pub workspace: Workspace,
    /// The summary of that workspace, with a note of what is left out. Empty if it was not analysed.
    pub report: Report,
    /// Where the selected finding is among that report's diagnostics.
    pub finding: Option<usize>,
    /// The paths of the files that go. Those of a pretended apply that differ are under `before/`.
    pub files: Vec<String>,
    /// With the items that were put back.
    pub left_out: Vec<LeftOut>,
    /// Whether it has the findings of the original; `None` if it was not analysed.
    pub reproduces: Option<bool>,
}

/// Pins the releases, writes a stand-in over each secret, and analyses the result to see that the findings stay.
///
/// A state or a saved plan has no part in it: the findings to keep are those without one.
///
/// `finding` indexes the original's diagnostics. `put_back` names the [`LeftOut`] items to keep.
pub fn share(
    analyzer: &mut Analyzer,
    workspace: &Workspace,
    finding: Option<usize>,
    put_back: &[String],
) -> Shareable {
    let options = Options::QUICK.showing_sensitive();
    let original = analyzer.without_prior(|analyzer| analyzer.analyze(workspace, options));
    let mut pinned = original.workspace();
    pinning::pin(&mut pinned, original.summary());
    let earlier = analyse_earlier(analyzer, &pinned);
    if let (Some(before), Some(earlier)) = (&mut pinned.before, &earlier) {
        let mut workspace = earlier.workspace();
        pinning::pin(&mut workspace, earlier.summary());
        *before = with_public_name(before, workspace);
    }
    if let Some(prior) = analyzer.prior() {
        pinned.withheld_prior = Some(prior.kind);
    }
    let wanted = Outcome::of(original.summary(), &pinned.root);
    let plans = Plans {
        later: Some(&original.plan),
        earlier: earlier.as_ref().map(|earlier| &earlier.plan),
    };
    let draft = Draft::new(pinned, plans, put_back);
    // The host would give back the very files that are left out.
    let (shared, analysis) = analyzer.without_host(|analyzer| {
        let shared = draft.write(&search::treatments(analyzer, &draft, wanted.clone()));
        let analysis = analyzer.analyze(&shared, options);
        (shared, analysis)
    });
    let distance = wanted.distance(Outcome::of(analysis.summary(), &shared.root));
    let mut with_prior = None;
    if finding.is_some() && analyzer.prior().is_some() {
        with_prior = Some(analyzer.analyze(workspace, options));
    }
    let shown = with_prior.as_ref().unwrap_or(&original).summary();
    let mut shareable = Shareable {
        report: analysis.summary().clone(),
        finding: finding.and_then(|index| same_finding(shown, index, analysis.summary())),
        reproduces: Some(distance == 0),
        ..Shareable::unanalysed(shared, draft)
    };
    shareable.report.diagnostics.extend(shareable.note());
    shareable
}

/// The code of a workspace's pretended apply, by itself.
pub(super) fn analyse_earlier(analyzer: &mut Analyzer, workspace: &Workspace) -> Option<Analysis> {
    let earlier = earlier_workspace(workspace)?;
    let analysis =
        analyzer.without_host(|analyzer| analyzer.analyze(&earlier, Options::UNSCREENED));
    // Only an apply reads the files of the data sources that a plan puts off.
    _ = analysis.plan.pretend_to_apply("");
    Some(analysis)
}

fn earlier_workspace(later: &Workspace) -> Option<Workspace> {
    Some(Workspace {
        pasted_error: None,
        ..pretending::with_published_modules(&later.before.as_ref()?.workspace, later)
    })
}

/// An absolute path tells of the sender's machine.
fn with_public_name(before: &Before, workspace: Workspace) -> Rc<Before> {
    let mut name = before.name.as_str();
    if name.starts_with(['/', '\\']) || name.contains(":\\") {
        name = name
            .rsplit(['/', '\\'])
            .find(|part| !part.is_empty())
            .unwrap_or_default();
    }
    let name = name.into();
    Rc::new(Before { name, workspace })
}

/// As [`share`], for a workspace that cannot be analysed. It evaluates nothing, and so leaves out
/// every variable's value and every data file.
pub fn share_unanalysed(workspace: &Workspace, put_back: &[String]) -> Shareable {
    let before = workspace.before.as_ref().zip(earlier_workspace(workspace));
    let workspace = Workspace {
        before: before.map(|(before, earlier)| with_public_name(before, earlier)),
        ..workspace.clone()
    };
    let draft = Draft::new(workspace, Plans::default(), put_back);
    Shareable::unanalysed(draft.write(&draft.plainest()), draft)
}

impl Shareable {
    fn unanalysed(workspace: Workspace, draft: Draft) -> Shareable {
        Shareable {
            files: link::carried_paths(&workspace),
            left_out: draft.items.into_iter().map(|item| item.left_out).collect(),
            workspace,
            report: Report::default(),
            finding: None,
            reproduces: None,
        }
    }

    pub(super) fn is_analysed(&self) -> bool {
        self.reproduces.is_some()
    }

    /// For whoever reads the report.
    fn note(&self) -> Option<Diagnostic> {
        let gone = self.left_out.iter().filter(|item| !item.is_put_back);
        let names: Vec<String> = gone.map(|item| format!("`{}`", item.name)).collect();
        let names = foreknown_base::prose::joined(names, "and")?;
        let mut detail = format!("These are left out, or have made-up values: {names}.");
        if self.reproduces == Some(false) {
            detail += " Without them, the findings are not those of the original.";
        }
        Some(Diagnostic::new(
            Severity::Note,
            Code::SecretsLeftOut,
            "Secrets are left out",
            detail,
        ))
    }
}
