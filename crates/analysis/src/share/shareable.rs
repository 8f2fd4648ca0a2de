//! A workspace without its secrets, but with its findings.

use foreknown_exchange::link;
use foreknown_report::{Code, Diagnostic, LeftOut, Report, Severity, Workspace};

use super::draft::Draft;
use super::outcome::{Outcome, same_finding};
use super::{pinning, search};
use crate::{Analyzer, Options};

/// What to make a link, a zip, an embed or a copied report from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shareable {
    pub workspace: Workspace,
    /// The summary of that workspace, with a note of what is left out. Empty if it was not analysed.
    pub report: Report,
    /// Where the selected finding is among that report's diagnostics.
    pub finding: Option<usize>,
    /// The paths of the files that go.
    pub files: Vec<String>,
    /// With the items that were put back.
    pub left_out: Vec<LeftOut>,
    /// Whether it has the findings of the original; `None` if it was not analysed.
    pub reproduces: Option<bool>,
}

/// Pins the releases, writes a stand-in over each secret, and analyses the result to see that the findings stay.
///
/// `finding` indexes the original's diagnostics. `put_back` names the [`LeftOut`] items to keep.
pub fn share(
    analyzer: &mut Analyzer,
    workspace: &Workspace,
    finding: Option<usize>,
    put_back: &[String],
) -> Shareable {
    let original = analyzer.analyze(workspace, Options::QUICK.showing_sensitive());
    let mut pinned = original.workspace();
    pinning::pin(&mut pinned, original.summary());
    let wanted = Outcome::of(original.summary(), &pinned.root);
    let draft = Draft::new(pinned, Some(&original.plan), put_back);
    // The host would give back the very files that are left out.
    let (workspace, analysis) = analyzer.without_host(|analyzer| {
        let workspace = draft.write(&search::treatments(analyzer, &draft, wanted.clone()));
        let analysis = analyzer.analyze(&workspace, Options::QUICK.showing_sensitive());
        (workspace, analysis)
    });
    let distance = wanted.distance(Outcome::of(analysis.summary(), &workspace.root));
    let mut shareable = Shareable {
        report: analysis.summary().clone(),
        finding: finding
            .and_then(|index| same_finding(original.summary(), index, analysis.summary())),
        reproduces: Some(distance == 0),
        ..Shareable::unanalysed(workspace, draft)
    };
    shareable.report.diagnostics.extend(shareable.note());
    shareable
}

/// As [`share`], for a workspace that cannot be analysed. It evaluates nothing, and so leaves out
/// every variable's value and every data file.
pub fn share_unanalysed(workspace: &Workspace, put_back: &[String]) -> Shareable {
    let draft = Draft::new(workspace.clone(), None, put_back);
    Shareable::unanalysed(draft.write(&draft.plainest()), draft)
}

impl Shareable {
    fn unanalysed(workspace: Workspace, draft: Draft) -> Shareable {
        let carried = link::carried(&workspace);
        let files = carried.files.into_keys();
        Shareable {
            files: files.chain(carried.binary_files.into_keys()).collect(),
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
