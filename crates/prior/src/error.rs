//! Why a file is no prior. No message quotes the file, which holds secrets.

use serde_json::error::Category;

/// That is 5 KB for each of 100,000 instances.
pub const MAX_PRIOR_BYTES: usize = 512 << 20;

/// Each displays as a clause, to follow the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PriorError {
    #[error("it is empty; if a command wrote it, that command found no state or failed")]
    Empty,
    #[error("it is over {} MB, the limit", MAX_PRIOR_BYTES >> 20)]
    TooLarge,
    #[error("it is a binary plan; make its JSON with `terraform show -json PLANFILE > plan.json`")]
    BinaryPlan,
    #[error(
        "it is encrypted; `tofu state pull` prints a state in the clear, and `tofu show -json` a plan"
    )]
    Encrypted,
    #[error("it is cut short: its JSON ends too early, at line {line}")]
    CutShort { line: usize },
    #[error(
        "it is not JSON, from line {line}, column {column}; `terraform state pull` prints a state, and `terraform show -json PLANFILE` a plan"
    )]
    NotJson { line: usize, column: usize },
    #[error("it is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")]
    OtherEncoding,
    #[error("it is a saved plan, and not a state")]
    PlanForState,
    #[error("it is a state, and not a saved plan")]
    StateForPlan,
    #[error(
        "it is what `terraform show -json` prints for a state; for a saved plan, name its file: `terraform show -json PLANFILE`"
    )]
    ShownStateForPlan,
    #[error(
        "it is the log of `plan -json`; save a plan with `-out=PLANFILE`, and make its JSON with `terraform show -json PLANFILE`"
    )]
    PlanLog,
    #[error("it only says which backend holds the state; get that with `terraform state pull`")]
    BackendSettings,
    #[error(
        "it is a state in format {0}, and foreknown reads format 4, which Terraform has written since 0.12"
    )]
    StateVersion(u64),
    #[error(
        "it is in format {0}, and foreknown reads formats 0.x and 1.x of `terraform show -json`"
    )]
    FormatVersion(String),
    #[error("it is JSON, but neither a state nor a saved plan")]
    Unrecognised,
    #[error("it is damaged: what stands at line {line}, column {column} does not belong there")]
    Misshapen { line: usize, column: usize },
    #[error("it is damaged: an address in it cannot be read")]
    Address,
}

impl From<serde_json::Error> for PriorError {
    fn from(error: serde_json::Error) -> PriorError {
        let (line, column) = (error.line(), error.column());
        match error.classify() {
            Category::Eof => PriorError::CutShort { line },
            Category::Data => PriorError::Misshapen { line, column },
            Category::Syntax | Category::Io => PriorError::NotJson { line, column },
        }
    }
}
