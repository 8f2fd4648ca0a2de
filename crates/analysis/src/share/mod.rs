//! A workspace as it may leave the user's machine: without its secrets, but with its findings.

mod draft;
mod stand_in;

use foreknown_exchange::link;
use foreknown_report::{CauseKind, Diagnostic, LeftOut, Report, Severity, Workspace};

use crate::{Analyzer, Options};
use draft::{Draft, Treatment};
use stand_in::Likeness;

/// How many analyses may go into finding stand-ins that keep the findings.
const MAX_TRIALS: usize = 40;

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

/// Writes a stand-in over each secret, and analyses the result to see that the findings stay.
///
/// `finding` indexes the original's diagnostics. `put_back` names the [`LeftOut`] items to keep.
pub fn share(
    analyzer: &mut Analyzer,
    workspace: &Workspace,
    finding: Option<usize>,
    put_back: &[String],
) -> Shareable {
    let original = analyzer.analyze(workspace, Options::QUICK.showing_sensitive());
    let draft = Draft::new(original.workspace(), Some(&original.plan), put_back);
    // The host would give back the very files that are left out.
    let host = analyzer.session.files.take();
    let mut search = Search {
        analyzer,
        draft: &draft,
        wanted: outcome(original.summary()),
        trials: 0,
    };
    let best = search.run();
    let workspace = draft.write(&best.chosen);
    let analysis = analyzer.analyze(&workspace, Options::QUICK.showing_sensitive());
    analyzer.session.files = host;
    let mut shareable = Shareable {
        report: analysis.summary().clone(),
        finding: finding
            .and_then(|index| same_finding(original.summary(), index, analysis.summary())),
        reproduces: Some(best.distance == 0),
        ..Shareable::unanalysed(workspace, draft)
    };
    shareable.report.diagnostics.extend(shareable.note());
    shareable
}

/// As [`share`], for a workspace that cannot be analysed. It evaluates nothing, and so leaves out
/// every variable's value and every data file.
pub fn share_unanalysed(workspace: &Workspace, put_back: &[String]) -> Shareable {
    let draft = Draft::new(workspace.clone(), None, put_back);
    Shareable::unanalysed(draft.write(&plainest(&draft)), draft)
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
            "Secrets are left out",
            detail,
        ))
    }
}

fn plainest(draft: &Draft) -> Vec<Treatment> {
    draft.items.iter().map(|item| item.treatments[0]).collect()
}

/// What makes two findings the same, whatever values they quote and whichever line they are on.
#[derive(PartialEq)]
struct Identity {
    severity: Severity,
    summary: String,
    file: Option<String>,
    masked: bool,
    cause: Option<(CauseKind, Vec<String>)>,
}

impl Identity {
    fn of(finding: &Diagnostic) -> Identity {
        let cause = finding.cause.as_ref();
        Identity {
            severity: finding.severity,
            summary: finding.summary.clone(),
            file: finding.location.as_ref().map(|place| place.file.clone()),
            masked: finding.masked,
            cause: cause.map(|cause| (cause.kind, cause.through.clone())),
        }
    }
}

/// The findings that decide the verdict.
fn outcome(report: &Report) -> Vec<Identity> {
    let deciding = |finding: &&Diagnostic| finding.is_error() || finding.inconclusive;
    let findings = report.diagnostics.iter().filter(deciding);
    findings.map(Identity::of).collect()
}

fn same_finding(original: &Report, index: usize, shared: &Report) -> Option<usize> {
    let wanted = Identity::of(original.diagnostics.get(index)?);
    let is_alike = |finding: &Diagnostic| Identity::of(finding) == wanted;
    let earlier = original.diagnostics[..index].iter();
    let earlier = earlier.filter(|finding| is_alike(finding)).count();
    let indices = 0..shared.diagnostics.len();
    indices
        .filter(|&index| is_alike(&shared.diagnostics[index]))
        .nth(earlier)
}

struct Search<'a> {
    analyzer: &'a mut Analyzer,
    draft: &'a Draft,
    wanted: Vec<Identity>,
    trials: usize,
}

struct Trial {
    chosen: Vec<Treatment>,
    /// How many findings it lacks or adds.
    distance: usize,
}

impl Search<'_> {
    fn run(&mut self) -> Trial {
        let (draft, chosen) = (self.draft, plainest(self.draft));
        let is_untouched = chosen.iter().all(|one| *one == Treatment::PutBack);
        if is_untouched {
            return Trial {
                chosen,
                distance: 0,
            };
        }
        let mut best = self.trial(chosen);
        if best.distance == 0 {
            return best;
        }
        // Several items may each need the same, before any one of them shows a gain.
        for wanted in [
            Treatment::Replaced(Likeness::Shape),
            Treatment::Renamed,
            Treatment::Opaque,
        ] {
            let mut chosen = best.chosen.clone();
            for (treatment, item) in chosen.iter_mut().zip(&draft.items) {
                if item.treatments.contains(&wanted) {
                    *treatment = wanted;
                }
            }
            let trial = self.trial(chosen);
            if trial.distance < best.distance {
                best = trial;
            }
            if best.distance == 0 {
                break;
            }
        }
        for (index, item) in draft.items.iter().enumerate() {
            // What keeps less is taken if it is no worse, and what keeps more only if it is better.
            let mut keeps_less = true;
            for &treatment in &item.treatments {
                if treatment == best.chosen[index] {
                    keeps_less = false;
                    continue;
                }
                if self.trials >= MAX_TRIALS || (!keeps_less && best.distance == 0) {
                    break;
                }
                let mut chosen = best.chosen.clone();
                chosen[index] = treatment;
                let trial = self.trial(chosen);
                if trial.distance < best.distance || (keeps_less && trial.distance == best.distance)
                {
                    (best, keeps_less) = (trial, false);
                }
            }
        }
        best
    }

    fn trial(&mut self, chosen: Vec<Treatment>) -> Trial {
        self.trials += 1;
        let workspace = self.draft.write(&chosen);
        let analysis = self.analyzer.analyze(&workspace, Options::UNSCREENED);
        let mut added = outcome(analysis.summary());
        let mut lost = 0;
        for wanted in &self.wanted {
            match added.iter().position(|found| found == wanted) {
                Some(index) => _ = added.swap_remove(index),
                None => lost += 1,
            }
        }
        Trial {
            chosen,
            distance: lost + added.len(),
        }
    }
}
