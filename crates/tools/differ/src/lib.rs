//! Differential testing: seeded expressions, planned by foreknown and by a real engine, and compared.

mod fixture;
mod generate;
mod grammar;
mod outcome;
mod planner;
mod shrink;

pub use fixture::{Fixture, record};
pub use generate::{Generator, Node};
pub use outcome::Outcome;
pub use planner::{Model, Planner};
pub use shrink::shrink;
