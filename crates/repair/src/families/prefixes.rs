//! A test of how a computed name starts, which the resource's own prefix can answer.

use foreknown_providers::computed;

use super::reading::{Reading, readings};
use crate::candidate::{Candidate, Rank};
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    readings(trail).iter().filter_map(test_the_prefix).collect()
}

fn test_the_prefix(reading: &Reading) -> Option<Candidate> {
    let attribute = reading.attribute;
    let prefix = computed::prefix_argument(reading.type_name(), attribute)?;
    let ("startswith", arguments) = reading.code.taker()?.as_call()? else {
        return None;
    };
    if reading.is_splat() || !arguments.first()?.is(reading.code) {
        return None;
    }
    let mut patch = Patch::default();
    patch.replace_prefix(reading.taken(), reading.holder().attribute(prefix));
    let candidate = Candidate::new(
        Kind::TestThePrefix,
        Rank::KnownParts,
        format!("Test `{prefix}` in place of `{attribute}`"),
        format!("`{attribute}` starts with `{prefix}`, which is known during the plan."),
        patch,
    );
    Some(candidate.assuming(format!(
        "It assumes that the test looks no further than `{prefix}`."
    )))
}
