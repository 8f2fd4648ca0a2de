//! What the page keeps in the browser: the workspaces and the settings.

pub mod draft;
mod error;
pub mod journal;
pub mod json;
mod local;
pub mod parts;
pub mod settings;
pub mod workspaces;

pub use error::StorageError;
