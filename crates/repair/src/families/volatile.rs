//! Functions whose result differs from call to call, and so is unknown in a plan.

use foreknown_value::{Origin, StepKind};

use super::{Candidate, Rank};
use crate::patch::Patch;
use crate::trail::Trail;

/// `uuid()` has no such twin: a constant in its place could be guessed.
pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let origins = trail.code_of(|kind| matches!(kind, StepKind::Origin(Origin::Operation(_))));
    let mut patch = Patch::default();
    for code in origins {
        if matches!(code.as_call(), Some(("timestamp", _))) {
            patch.replace(code, "plantimestamp()");
        }
    }
    let explanation = "The time of the plan is known during the plan; that of the apply is not.";
    let title = "Use `plantimestamp()`";
    let candidate = Candidate::new("plan-time", Rank::Simpler, title, explanation, patch);
    vec![
        candidate.noting(
            "It is the time of the plan, not of the apply, and still differs from run to run.",
        ),
    ]
}
