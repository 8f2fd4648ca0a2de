//! foreknown's own limits. The engine might accept what is past them.

use foreknown_base::{Code, Engine};

use super::table::Entry;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LimitMessage {
    /// The parser or a function has a limit of its own, and names it in a sentence.
    Described {
        sentence: String,
    },
    Diagnostics {
        most: usize,
    },
    Steps {
        most: u64,
    },
    StepsInArgument {
        most: u64,
    },
    StepsInMoves,
    EvaluationDepth {
        most: usize,
    },
    EarlyReferences {
        most: usize,
    },
    ValueSize {
        most: u32,
    },
    ValueDepth {
        most: u8,
    },
    StringBytes {
        most: usize,
    },
    PrintedDigits {
        most: usize,
    },
    Instances {
        most: usize,
    },
    ModuleDepth {
        most: usize,
    },
    ModuleCalls {
        most: usize,
    },
    Items {
        most: usize,
    },
}

impl LimitMessage {
    /// As part of a sentence. A value that the limit leaves undetermined gives it as its reason.
    pub fn clause(&self) -> String {
        match self {
            LimitMessage::Described { sentence } => sentence.trim_end_matches('.').into(),
            LimitMessage::Diagnostics { most } => {
                format!("only the first {most} findings are shown")
            }
            LimitMessage::Steps { most } => {
                format!("foreknown stopped after {most} steps of evaluation")
            }
            LimitMessage::StepsInArgument { most } => {
                format!("foreknown's limit is {most} steps in one argument")
            }
            LimitMessage::StepsInMoves => {
                "foreknown ran out of steps before it had checked the `moved` blocks".into()
            }
            LimitMessage::EvaluationDepth { most } => {
                format!("foreknown's limit is {most} expressions inside each other")
            }
            LimitMessage::EarlyReferences { most } => format!(
                "what is read before the plan may lead through at most {most} locals and variables"
            ),
            LimitMessage::ValueSize { most } => {
                format!("foreknown's limit is {most} values inside one value")
            }
            LimitMessage::ValueDepth { most } => {
                format!("foreknown's limit is {most} collections inside each other")
            }
            LimitMessage::StringBytes { most } => {
                format!("foreknown's limit is {most} bytes in a string")
            }
            LimitMessage::PrintedDigits { most } => {
                format!("foreknown's limit is {most} binary digits in a number written out")
            }
            LimitMessage::Instances { most } => {
                format!("there would be more than {most} instances")
            }
            LimitMessage::ModuleDepth { most } => {
                format!("module calls nest more than {most} deep")
            }
            LimitMessage::ModuleCalls { most } => {
                format!("there are more than {most} module calls")
            }
            LimitMessage::Items { most } => {
                format!("the modules hold more than {most} blocks and locals")
            }
        }
    }
}

impl Entry for LimitMessage {
    /// One place says only once that it is past a limit.
    fn variant(&self) -> &'static str {
        "Limit"
    }

    fn code(&self) -> Code {
        Code::LimitExceeded
    }

    fn summary(&self, _: Engine) -> String {
        "Past one of foreknown's limits".into()
    }

    fn detail(&self, _: Engine) -> String {
        let clause = self.clause();
        match self {
            LimitMessage::ModuleDepth { .. }
            | LimitMessage::ModuleCalls { .. }
            | LimitMessage::Items { .. } => format!("This module is left out: {clause}."),
            LimitMessage::Instances { .. } => format!("With this block {clause}."),
            LimitMessage::Diagnostics { .. } | LimitMessage::EarlyReferences { .. } => {
                format!("{}{}.", clause[..1].to_uppercase(), &clause[1..])
            }
            _ => format!("{clause}."),
        }
    }
}
