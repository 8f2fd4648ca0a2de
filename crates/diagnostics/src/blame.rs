//! The value behind a diagnostic.

use foreknown_report::CauseKind;
use foreknown_value::{Cause, Doubt, Value};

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
        let kind = match value.doubt() {
            Some(Doubt::Undetermined) => CauseKind::Undetermined,
            _ => CauseKind::Unknown,
        };
        Blame {
            kind,
            causes: value.causes(),
            value: value.clone(),
        }
    }

    pub fn sensitive(value: &Value) -> Blame {
        Blame {
            kind: CauseKind::Sensitive,
            causes: Vec::from_iter(value.marks_deep().sensitive_cause().cloned()),
            value: value.clone(),
        }
    }

    pub fn ephemeral(value: &Value) -> Blame {
        Blame {
            kind: CauseKind::Ephemeral,
            causes: Vec::from_iter(value.marks_deep().ephemeral_cause().cloned()),
            value: value.clone(),
        }
    }

    /// Whether the value only stands in for one that an earlier error took away.
    pub fn follows_error(&self) -> bool {
        self.causes.first().is_some_and(Cause::follows_error)
    }
}
