//! What the page does, as methods of [`crate::app::App`].

mod analyse;
mod begin;
pub mod examples;
mod files;
mod history;
mod import;
mod inspect;
mod jobs;
mod load;
mod paste;
mod repair;
mod saving;
mod settings;
mod share;

pub use import::Destination;
pub use inspect::INSTANCES_PER_PAGE;
