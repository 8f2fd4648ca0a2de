//! Planning against a prior: what exists, and what the plan does to it.

mod existing;
mod ignoring;
mod likeness;
mod moves;
mod record;
mod store;

pub(crate) use existing::{Existing, Found};
pub(crate) use ignoring::with_changes_ignored;
pub(crate) use likeness::{is_contained, look_alike};
pub use record::{ArgumentChange, Change, Root};
pub use store::Changes;
