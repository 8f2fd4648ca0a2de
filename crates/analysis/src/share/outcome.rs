//! Whether two reports have the same findings.

use foreknown_base::paths;
use foreknown_report::{CauseKind, Code, Diagnostic, Report, Severity};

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

/// The findings that decide a verdict.
#[derive(Clone)]
pub(super) struct Outcome {
    findings: Vec<Identity>,
    /// Each says "fails if", which real values may make an error.
    doubts: Vec<Identity>,
}

impl Outcome {
    pub fn of(report: &Report, root: &str) -> Outcome {
        let is_deciding = |finding: &&Diagnostic| finding.is_error() || finding.inconclusive;
        let findings = report.diagnostics.iter().filter(is_deciding);
        Outcome {
            findings: findings
                .map(|finding| Identity::of(finding, root))
                .collect(),
            doubts: Vec::new(),
        }
    }

    /// Without the warnings and the chains, which only foreknown has.
    pub fn errors(self) -> Outcome {
        let is_error = |finding: &Identity| finding.severity == Severity::Error;
        let (mut findings, doubts): (Vec<_>, _) = self.findings.into_iter().partition(is_error);
        for error in &mut findings {
            error.through.clear();
        }
        Outcome { findings, doubts }
    }

    /// What the real engine prints.
    pub fn reached(mut self) -> Outcome {
        self.findings.retain(|finding| !finding.masked);
        self.errors()
    }

    /// How many findings one has and the other lacks.
    pub fn distance(&self, other: Outcome) -> usize {
        let (mut added, mut lost) = (other.findings, 0);
        for wanted in &self.findings {
            match added.iter().position(|found| found == wanted) {
                Some(index) => _ = added.swap_remove(index),
                None => lost += 1,
            }
        }
        for doubt in self
            .doubts
            .iter()
            .filter(|doubt| doubt.cause == Some(CauseKind::Unknown))
        {
            added.retain(|found| (&found.file, found.cause) != (&doubt.file, doubt.cause));
        }
        lost + added.len()
    }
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
