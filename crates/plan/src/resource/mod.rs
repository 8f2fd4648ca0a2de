//! The body of a resource or provider block, to the value that its provider would plan.
//!
//! The planner sees to `count`, `for_each`, `depends_on`, conditions, provisioners and references.
//! Errors and warnings go to the evaluator's `problems`.

mod arguments;
mod blocks;
mod decoder;
mod dynamic;
mod findings;
mod open;
mod planner;
mod providers;
mod releases;

use foreknown_providers::Store;

pub(crate) use planner::{Planned, Planner, Request};
pub(crate) use providers::{Providers, Requirement};

/// Provider facts that have been loaded. Kept from one run to the next.
#[derive(Default)]
pub struct Facts(Store);

impl Facts {
    /// Answers a [`foreknown_report::Need::Facts`]. `None` says that the file cannot be had, and ends the need.
    pub fn add(&mut self, file: &str, bytes: Option<&[u8]>) -> Result<(), String> {
        self.0.add_file(file, bytes)
    }
}
