//! The one table of behaviours in which releases differ, a file for each part of the language.
//!
//! No other code compares an engine's version or asks which product it is: it asks
//! [`Engine::has`](crate::Engine::has).

mod configuration;
mod expressions;
mod functions;
mod legacy;
mod releases;
mod resources;
mod terraform_0_11;

pub use configuration::*;
pub use expressions::*;
pub use functions::*;
pub use legacy::*;
pub use releases::Behaviour;
pub use resources::*;
pub use terraform_0_11::*;
