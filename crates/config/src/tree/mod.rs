//! The tree of module calls, before `count` and `for_each`.

mod calls;
mod early;
mod loader;
mod locate;
mod manifest;
mod nodes;
mod passing;
mod providers;
mod root;

pub use nodes::{Node, Tree};
pub use providers::{ProviderChoice, ProviderRequirement};
