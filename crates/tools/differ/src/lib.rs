//! Differential testing: seeded expressions, planned by foreknown and by a real engine, and compared.

mod fixture;
mod generate;
mod grammar;
mod outcome;
mod real;
mod recorded;
mod shrink;

pub use fixture::{Fixture, output_name};
pub use generate::{Generator, Node};
pub use outcome::{Model, Outcome, Planner};
pub use real::RealEngine;
pub use recorded::Recorded;
pub use shrink::shrink;
