//! A test of how a computed name starts, which the resource's own prefix can answer.

use foreknown_providers::computed;

use super::reading::{Reading, readings};
use super::{Candidate, Rank};
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    readings(trail).iter().filter_map(test_the_prefix).collect()
}

fn test_the_prefix(reading: &Reading) -> Option<Candidate> {
    let prefix = computed::prefix_argument(reading.type_name(), reading.attribute)?;
    let ("startswith", arguments) = reading.code.taker()?.as_call()? else {
        return None;
    };
    if reading.is_splat() || !arguments.first()?.bare().is(reading.code) {
        return None;
    }
    let mut patch = Patch::default();
    let holder = reading.code.before(reading.step);
    reading.replace(&mut patch, &format!("{holder}.{prefix}"));
    let attribute = reading.attribute;
    let title = format!("Test `{prefix}` in place of `{attribute}`");
    let explanation =
        format!("`{attribute}` starts with `{prefix}`, which is known during the plan.");
    let candidate = Candidate::new(
        "test-the-prefix",
        Rank::KnownParts,
        title,
        explanation,
        patch,
    );
    Some(candidate.assuming(format!(
        "It assumes that the test looks no further than `{prefix}`."
    )))
}
