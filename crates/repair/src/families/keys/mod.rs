//! Keys that the configuration knows, with the unknown as the value.

mod choice;
mod maps;
mod rekeying;
mod route;
mod sets;

use crate::candidate::Candidate;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    if trail.for_each().is_none() {
        return found;
    }
    for code in trail.spreading() {
        found.extend(maps::with_known_keys(trail, code).unwrap_or_default());
    }
    for code in trail.expressions() {
        found.extend(sets::as_map(trail, *code).unwrap_or_default());
    }
    found.extend(sets::by_position_in_set(trail));
    found
}
