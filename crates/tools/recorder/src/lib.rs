//! Real engines and providers: installing them, and asking them for a plan.

mod conda;
mod engine;
mod isolation;
mod output;
mod provider;
mod sandbox;

pub use engine::{Applied, RealEngine};
pub use isolation::{Network, command};
pub use provider::ProviderRelease;
