//! What the reader of a shared workspace is told of the prior that did not come with it.

use foreknown_plan::Plan;
use foreknown_report::{Code, Diagnostic, PriorKind, Severity};

/// `None` once the reader has given a state or a plan of their own.
pub(crate) fn withheld_note(plan: &Plan) -> Option<Diagnostic> {
    let noun = plan.workspace().withheld_prior?.noun();
    let instead = match plan.prior.as_ref().map(|prior| prior.kind) {
        None => "a first plan",
        Some(PriorKind::PretendedApply) => "a plan after a pretended apply",
        Some(PriorKind::State | PriorKind::SavedPlan) => return None,
    };
    Some(Diagnostic::new(
        Severity::Note,
        Code::SecretsLeftOut,
        format!("The {noun} is not included"),
        format!(
            "Whoever shared this had a {noun}, which holds secrets. This is {instead}, and may differ from what they saw."
        ),
    ))
}
