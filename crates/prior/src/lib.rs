//! What exists before a plan, read from a state or from a saved plan's JSON.
//!
//! A [`Prior`] holds secrets. It is no part of a workspace, and cannot be serialised, so nothing
//! that is saved or shared can hold it.

mod addresses;
mod error;
mod json;
mod model;
mod reading;
mod saved_plan;
mod secrets;
mod sensitive_paths;
mod state;
#[cfg(test)]
mod tests;
mod typing;

pub use addresses::parse_instance_address;
pub use error::{MAX_PRIOR_BYTES, PriorError};
pub use model::{Creation, Deposed, Object, Order, Prior, SavedChange, SavedPlan};
pub use sensitive_paths::SensitivePaths;
pub use typing::{Encoding, typed, without_schema};
