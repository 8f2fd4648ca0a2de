//! What a walk leaves behind. Expressions read it while the walk is still filling it in.

mod expansion;
mod guesses;
mod records;
mod store;

pub(crate) use expansion::{Existence, Expansion, RepetitionData, Shape};
pub(crate) use guesses::Unseen;
pub use records::{CheckResult, Guess};
pub(crate) use records::{ExpandedCall, ModuleInstance, PlannedInstance};
pub(crate) use store::Results;
