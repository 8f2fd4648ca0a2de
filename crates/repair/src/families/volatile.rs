//! Functions whose result differs from call to call, and so is unknown in a plan.

use foreknown_value::{Origin, StepKind};

use crate::build::call;
use crate::candidate::{Candidate, Rank};
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

/// `uuid()` has no such twin: a constant in its place could be guessed.
pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut patch = Patch::default();
    for code in trail.code_of(|kind| matches!(kind, StepKind::Origin(Origin::Operation(_)))) {
        if code.function() == Some("timestamp") {
            patch.replace(code, call!("plantimestamp"));
        }
    }
    let candidate = Candidate::new(
        Kind::PlanTime,
        Rank::Simpler,
        "Use `plantimestamp()`",
        "The time of the plan is known during the plan; that of the apply is not.",
        patch,
    );
    let note = "It is the time of the plan, not of the apply, and still differs from run to run.";
    vec![candidate.noting(note)]
}
