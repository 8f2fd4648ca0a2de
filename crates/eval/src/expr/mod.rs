//! Expressions, with a file for each kind. [`Evaluator::eval`] is the way in.
//!
//! An expression that fails gives an undetermined stand-in, of the type that the engine's has. Where
//! the engine drops errors (`try`, the other arm of a conditional), the expression is *attempted*.

mod access;
mod call;
mod conditional;
mod constraint;
mod constructors;
pub mod cost;
mod dispatch;
mod errors;
mod evaluator;
mod fallback;
mod host;
mod iteration;
mod legacy;
mod logic;
mod loops;
mod operators;
mod splat;
mod template;
#[cfg(test)]
mod tests;

pub use constraint::TypeConstraint;
pub use errors::stand_in;
pub use evaluator::Evaluator;
