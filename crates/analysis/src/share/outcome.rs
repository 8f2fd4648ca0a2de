//! Whether two reports have the same findings and changes.

use foreknown_base::paths;
use foreknown_report::{CauseKind, Code, Diagnostic, Report, Severity};

use super::tally::Tally;

/// What makes two findings the same, whatever values they quote and whichever line they are on.
#[derive(Clone, PartialEq)]
struct Identity {
    severity: Severity,
    code: Code,
    /// From the root module, since sharing may move every file.
    file: Option<String>,
    masked: bool,
    cause: Option<CauseKind>,
    through: Vec<String>,
}

impl Identity {
    fn of(finding: &Diagnostic, root: &str) -> Identity {
        let (location, cause) = (finding.location.as_ref(), finding.cause.as_ref());
        Identity {
            severity: finding.severity,
            code: finding.code,
            file: location.map(|location| paths::relative(root, &location.file)),
            masked: finding.masked,
            cause: cause.map(|cause| cause.kind),
            through: cause.map(|cause| cause.through.clone()).unwrap_or_default(),
        }
    }
}

#[derive(Clone)]
struct Finding {
    identity: Identity,
    description: String,
}

impl Finding {
    fn of(diagnostic: &Diagnostic, root: &str) -> Finding {
        let mut description = format!("“{}”", diagnostic.summary);
        if let Some(location) = &diagnostic.location {
            description += &format!(" in `{}`, line {}", location.file, location.line);
        }
        Finding {
            identity: Identity::of(diagnostic, root),
            description,
        }
    }
}

/// A finding by its headline and place, or a change, that only one of two reports has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Added(String),
    Lost(String),
}

/// The findings that decide a verdict.
#[derive(Clone)]
pub(super) struct Outcome {
    findings: Vec<Finding>,
    /// Each says "fails if", which real values may make an error.
    doubts: Vec<Finding>,
    /// `None` where they are not compared.
    changes: Option<Tally>,
}

impl Outcome {
    pub fn of(report: &Report, root: &str) -> Outcome {
        let is_deciding = |finding: &&Diagnostic| {
            finding.is_error() || finding.inconclusive || is_about_prior(finding.code)
        };
        let findings = report.diagnostics.iter().filter(is_deciding);
        Outcome {
            findings: findings.map(|finding| Finding::of(finding, root)).collect(),
            doubts: Vec::new(),
            changes: Some(Tally::of(report)),
        }
    }

    /// Without the warnings and the chains, which only foreknown has.
    pub fn errors(mut self) -> Outcome {
        self.findings
            .retain(|finding| !is_about_prior(finding.identity.code));
        let is_error = |finding: &Finding| finding.identity.severity == Severity::Error;
        let (mut findings, doubts): (Vec<_>, _) = self.findings.into_iter().partition(is_error);
        for error in &mut findings {
            error.identity.through.clear();
        }
        // A plan that fails prints no changes.
        let plans = findings.is_empty() && doubts.is_empty();
        let changes = self.changes.filter(|_| plans).map(Tally::with_doubts_open);
        Outcome {
            findings,
            doubts,
            changes,
        }
    }

    /// What the real engine prints.
    pub fn reached(mut self) -> Outcome {
        self.findings.retain(|finding| !finding.identity.masked);
        self.errors()
    }

    /// How many findings one has and the other lacks.
    pub fn distance(&self, other: Outcome) -> usize {
        self.differences(other).len()
    }

    /// What `other` adds comes before what it lacks, since a new error may be what hides an old one.
    pub fn differences(&self, other: Outcome) -> Vec<Difference> {
        let (mut added, mut lost) = (other.findings, Vec::new());
        for wanted in &self.findings {
            match added
                .iter()
                .position(|found| found.identity == wanted.identity)
            {
                Some(index) => _ = added.remove(index),
                None => lost.push(Difference::Lost(wanted.description.clone())),
            }
        }
        for Finding {
            identity: doubt, ..
        } in &self.doubts
        {
            if doubt.cause == Some(CauseKind::Unknown) {
                added.retain(|found| {
                    (&found.identity.file, found.identity.cause) != (&doubt.file, doubt.cause)
                });
            }
        }
        let added = added
            .into_iter()
            .map(|found| Difference::Added(found.description));
        let changes = self.changes.iter().zip(&other.changes);
        let changes = changes.flat_map(|(wanted, found)| wanted.differences(found));
        added.chain(lost).chain(changes).collect()
    }
}

/// These warnings leave the verdict alone, and may be the very reason for sharing.
fn is_about_prior(code: Code) -> bool {
    matches!(code, Code::FailsWhenFresh | Code::NeedlessReplacement)
}

/// Where the original's diagnostic at `index` is among those of `shared`.
pub(super) fn same_finding(original: &Report, index: usize, shared: &Report) -> Option<usize> {
    let wanted = Identity::of(original.diagnostics.get(index)?, "");
    let is_alike = |finding: &Diagnostic| Identity::of(finding, "") == wanted;
    let earlier = original.diagnostics[..index].iter();
    let earlier = earlier.filter(|finding| is_alike(finding)).count();
    let indices = 0..shared.diagnostics.len();
    indices
        .filter(|&index| is_alike(&shared.diagnostics[index]))
        .nth(earlier)
}
