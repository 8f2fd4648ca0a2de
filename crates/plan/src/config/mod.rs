//! Modules as they are declared: blocks read, checked and merged with their overrides.

mod assembly;
mod blocks;
mod call;
mod declared;
mod finder;
mod folder;
mod free_names;
mod item;
mod linking;
mod links;
mod module;
mod moves;
mod overrides;
mod provider;
mod reading;
mod requirements;
mod resource;
mod settings;
mod variable;

pub use blocks::{Check, Import, Local, Output};
pub use call::Call;
pub use declared::{Argument, Declared};
pub(crate) use finder::bad_references;
pub(crate) use folder::{FolderCache, Unloaded, grammar, not_text, syntax_problems};
pub use free_names::each_reference;
pub use item::Item;
pub use links::{Link, LinkRole, Links, PathStep};
pub use module::Module;
pub(crate) use moves::{Address, Move};
pub(crate) use provider::ProviderReference;
pub use provider::{ProviderBlock, ProviderName};
pub(crate) use reading::MAX_SUGGESTIONS;
pub use resource::{Mode, Resource};
pub(crate) use settings::Settings;
pub use variable::Variable;

use foreknown_syntax::Span;
use foreknown_value::Site;

pub(crate) fn site(file: u32, span: Span) -> Site {
    Site {
        file,
        start: span.start,
        end: span.end,
        module: 0,
    }
}

/// The span of a site, in its file.
pub fn span(site: Site) -> Span {
    Span {
        start: site.start,
        end: site.end,
    }
}
