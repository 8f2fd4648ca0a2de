//! Errors, warnings and notes as data.
//!
//! A [`Diagnostic`] holds a [`Message`]: a code and typed arguments, with no prose. Sentences come
//! only from a [`Wording`], when a report is written, so no decision can rest on one.

mod blame;
mod collector;
mod diagnostic;
mod identity;
mod message;
mod suggestion;
mod wording;

pub use blame::Blame;
pub use collector::{Diagnostics, MAX_DIAGNOSTICS, Occurrence, Stage};
pub use diagnostic::{Diagnostic, Label, LabelKind};
pub use identity::MessageIdentity;
pub use message::*;
pub use suggestion::{MAX_SUGGESTIONS, Suggestion};
pub use wording::{Rewording, Wording};
