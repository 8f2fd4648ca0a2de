//! Where secrets are written: the text that marked values are read from, and what looks like a key.
//!
//! Marks say which values are secret. This says which text is, for the [`Screen`] and for sharing.

mod both_sides;
mod constant;
mod demand;
mod files;
mod inventory;
mod lookalikes;
mod priors;
mod repairs;
mod screen;
mod secret;
mod sources;
mod starts;
mod text;
mod tracing;
mod variables;

pub(crate) use both_sides::{Side, find_in_both};
pub(crate) use inventory::Secrets;
pub(crate) use lookalikes::has_credential;
pub(crate) use screen::Screen;
pub(crate) use secret::{Form, Place, Purpose, Secret};
pub(crate) use text::is_word_part;
