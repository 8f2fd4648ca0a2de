//! A workspace as it may leave the user's machine, and the links, reports and zips made of it.

mod draft;
mod exports;
mod outcome;
mod pinning;
mod search;
mod shareable;
mod stand_in;
mod standalone;
mod tally;

pub use exports::{Export, ExportWarning, Zip};
pub use outcome::Difference;
pub use shareable::{Shareable, share, share_unanalysed};
