//! A first plan of a configuration: modules, dependency order, expansion, the one evaluator and its trace.

pub mod apply;
pub mod config;
mod expr;
pub mod files;
mod findings;
mod graph;
mod inputs;
pub mod limits;
mod plan;
mod problem;
mod reference;
mod resource;
mod run;
mod secrecy;
mod setup;
mod source;
pub mod trace;
mod tree;
mod walk;

pub use findings::Finding;
pub use foreknown_base::paths;
pub use plan::{Plan, Session};
pub use problem::{Blame, Problem};
pub use resource::Facts;
pub use secrecy::{Read, Secrecy};
pub use source::SourceFile;
pub use tree::Node;
pub use walk::{Guess, Tested};
