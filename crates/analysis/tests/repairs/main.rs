//! What repairs say, and where there is none. `fixes.rs` has the text before and after.

mod offers;
mod priors;
mod releases;
mod rewording;
mod spellings;
