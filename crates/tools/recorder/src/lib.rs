//! Real engines and providers: installing them, and asking them for a first plan.

mod conda;
mod engine;
mod isolation;
mod output;
mod provider;

pub use engine::RealEngine;
pub use isolation::{Network, command};
pub use provider::ProviderRelease;
