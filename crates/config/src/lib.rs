//! A configuration as it is declared, before anything is planned.
//!
//! The files of a folder are read as a [`Module`]. Following its calls gives the [`Tree`], and the
//! references between all their items give the [`Graph`], which is the order of evaluation.

mod graph;
mod inputs;
mod module;
mod reference;
mod tree;

pub use graph::{Graph, Vertex};
pub use inputs::{GivenValue, Inputs};
pub use module::*;
pub use reference::Subject;
pub use tree::{Node, ProviderChoice, ProviderRequirement, Tree};
