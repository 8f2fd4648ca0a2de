//! Answers a report's needs for published modules and their files.
//!
//! It does no I/O itself: the page and the program each supply a [`Transport`].

mod client;
mod delivery;
mod hosts;
mod listing;
mod loader;
mod repository;
#[cfg(test)]
mod tests;
mod tree;

pub use client::{MAX_REPLY, Progress, Reply, Transport};
pub use delivery::Delivery;
pub use hosts::Hosts;
pub use loader::Loader;
