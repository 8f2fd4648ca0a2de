//! Pasted text as workspaces.

mod assemble;
mod bare;
mod brackets;
mod chunk;
mod error;
mod item;
mod labels;
mod lines;
mod mend;
mod modules;
mod options;
mod pasted;
mod pasted_error;
mod read;
mod releases;
mod scan;
mod snippet;
mod snippets;

pub use error::PasteError;
pub use options::Options;
pub use pasted::{Origin, Paste};
pub use read::{read, read_bytes};
