//! "Copy as issue": a report and its workspace as Markdown, and back.

mod layout;
mod loss;
mod restore;
mod scan;
#[cfg(test)]
mod tests;
mod write;

pub use loss::Loss;
pub use restore::{Restored, read};
pub use write::{MAX_ISSUE_CHARACTERS, write};
