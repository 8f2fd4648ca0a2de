use std::borrow::Cow;

use foreknown_report::{CauseKind, Severity};
use foreknown_value::{Cause, Site, Value};

/// A finding, before it has lines, addresses and prose. `backticks` mark code in `detail`.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    /// The engine's own headline, where it has one.
    pub summary: Cow<'static, str>,
    pub detail: String,
    pub site: Option<Site>,
    /// It keeps foreknown from telling whether the configuration plans.
    pub inconclusive: bool,
    pub blame: Option<Box<Blame>>,
}

/// The value that is at fault for being unknown, undetermined or marked.
#[derive(Clone, Debug)]
pub struct Blame {
    pub kind: CauseKind,
    /// The main one first.
    pub causes: Vec<Cause>,
    pub value: Value,
}

impl Blame {
    /// For a value with unknown or undetermined parts.
    pub fn unknown(value: &Value) -> Blame {
        let is_undetermined = value.doubt() == Some(foreknown_value::Doubt::Undetermined);
        let kind = if is_undetermined {
            CauseKind::Undetermined
        } else {
            CauseKind::Unknown
        };
        Blame {
            kind,
            causes: value.causes(),
            value: value.clone(),
        }
    }

    pub fn sensitive(value: &Value) -> Blame {
        let causes = value
            .marks_deep()
            .sensitive_cause()
            .cloned()
            .into_iter()
            .collect();
        Blame {
            kind: CauseKind::Sensitive,
            causes,
            value: value.clone(),
        }
    }

    pub fn ephemeral(value: &Value) -> Blame {
        let causes = value
            .marks_deep()
            .ephemeral_cause()
            .cloned()
            .into_iter()
            .collect();
        Blame {
            kind: CauseKind::Ephemeral,
            causes,
            value: value.clone(),
        }
    }
}

impl Problem {
    pub fn error(
        summary: impl Into<Cow<'static, str>>,
        detail: impl Into<String>,
        site: impl Into<Option<Site>>,
    ) -> Problem {
        Problem::new(Severity::Error, summary.into(), detail.into(), site.into())
    }

    /// Keeps the generic constructors, which are called from hundreds of places, small.
    #[inline(never)]
    fn new(
        severity: Severity,
        summary: Cow<'static, str>,
        detail: String,
        site: Option<Site>,
    ) -> Problem {
        Problem {
            severity,
            summary,
            detail,
            site,
            inconclusive: false,
            blame: None,
        }
    }

    pub fn warning(
        summary: impl Into<Cow<'static, str>>,
        detail: impl Into<String>,
        site: impl Into<Option<Site>>,
    ) -> Problem {
        Problem::new(
            Severity::Warning,
            summary.into(),
            detail.into(),
            site.into(),
        )
    }

    /// What foreknown says about itself.
    pub fn note(
        summary: impl Into<Cow<'static, str>>,
        detail: impl Into<String>,
        site: impl Into<Option<Site>>,
    ) -> Problem {
        Problem::new(Severity::Note, summary.into(), detail.into(), site.into())
    }

    /// A warning that makes the verdict "cannot tell".
    pub fn inconclusive(
        summary: impl Into<Cow<'static, str>>,
        detail: impl Into<String>,
        site: impl Into<Option<Site>>,
    ) -> Problem {
        Problem {
            inconclusive: true,
            ..Problem::warning(summary, detail, site)
        }
    }

    /// `detail` names the limit and its size.
    pub fn limit(detail: impl Into<String>, site: impl Into<Option<Site>>) -> Problem {
        Problem::inconclusive("Past one of foreknown's limits", detail, site)
    }

    pub fn blaming(self, blame: Blame) -> Problem {
        Problem {
            blame: Some(Box::new(blame)),
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
