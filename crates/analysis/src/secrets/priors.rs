//! The secrets that reach a plan from its prior with no mark on them.

use foreknown_exchange::link;
use foreknown_plan::Plan;
use foreknown_report::{LeftOutReason, PriorKind};

use super::inventory::Secrets;
use super::lookalikes::is_secret_name;
use super::secret::{Form, Purpose, Secret};

/// What would be hidden if the configuration itself had it: the passwords of the earlier code, and
/// those among a saved plan's variables.
pub(super) fn unmarked_texts(plan: &Plan) -> Vec<String> {
    let Some(prior) = &plan.prior else {
        return Vec::new();
    };
    if let Some(saved) = &prior.saved {
        let named = saved
            .variables
            .iter()
            .filter(|(name, _)| is_secret_name(name));
        return named
            .filter_map(|(_, value)| Some(value.as_str()?.to_owned()))
            .collect();
    }
    let (PriorKind::PretendedApply, Some(before)) = (prior.kind, &plan.workspace().before) else {
        return Vec::new();
    };
    let earlier = link::carried(&before.workspace);
    let secrets = Secrets::find(&earlier, None, Purpose::Listing);
    let is_sought = |secret: &&Secret| {
        matches!(
            secret.reason,
            LeftOutReason::Sensitive | LeftOutReason::Credential
        ) && matches!(secret.form, Form::String(_) | Form::Text)
    };
    let sought = secrets.list.iter().filter(is_sought);
    sought
        .map(|secret| secret.text(&earlier).to_owned())
        .collect()
}
