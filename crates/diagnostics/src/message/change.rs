//! Planning against a prior.

use std::rc::Rc;

use foreknown_base::Code;
use foreknown_report::Action;

use super::table::messages;

const STALE: &str = "The saved plan is stale";

messages! {
    pub enum ChangeMessage(engine);

    CannotBeDestroyed { address: Rc<str>, action: Action } => Code::PreventDestroy,
        "Instance cannot be destroyed",
        format!("`{address}` has `prevent_destroy`, and the plan would {} it.", action.name());
    MayBeDestroyed { address: Rc<str> } => Code::PreventDestroy,
        "Cannot tell whether a protected instance is destroyed",
        format!("`{address}` has `prevent_destroy`, so the plan fails if it would destroy it.");
    CannotBeOrdered { dependent: Rc<str>, dependency: Rc<str> } => Code::Cycle,
        "Cycle",
        format!(
            "`{dependent}` has `create_before_destroy`, and depended on `{dependency}`, which does not have it. \
             No order suits both. Apply the two changes one after the other."
        );
    ProtectionNotABool => Code::InvalidArgumentValue,
        "Invalid value for prevent_destroy",
        "The plan would destroy an instance, so `prevent_destroy` must be known to be true or false.";
    NeedlessReplacement { address: Rc<str>, argument: Rc<str> } => Code::NeedlessReplacement,
        "Replaced only because a value is unknown",
        format!("`{argument}` may well be as it is now, but the plan cannot know that, and so replaces `{address}`.");
    BlockedMove { from: Rc<str>, to: Rc<str> } => Code::BlockedMove,
        "Unresolved resource instance address changes",
        format!("`{from}` cannot move to `{to}`, where another object exists.");
    ForeignState { name: Rc<str> } => Code::ForeignState,
        "The state may be another configuration's",
        format!("The configuration declares nothing that `{name}` holds, so a plan would destroy all of it.");
    FailsInFreshWorkspace => Code::FailsWhenFresh,
        "This would fail in a fresh workspace",
        "With nothing applied yet, as in a new environment, the plan stops at";
    EarlierCodeFails { headline: String, place: String } => Code::EarlierCodeFails,
        "The earlier configuration cannot be applied",
        format!("It stops at “{headline}”{place}, so foreknown cannot tell what exists.");

    PlanLacksInstance { address: Rc<str> } => Code::StalePlan,
        STALE,
        format!("It does not have `{address}`.");
    PlanHasOtherInstance { address: Rc<str> } => Code::StalePlan,
        STALE,
        format!("It has `{address}`, and the configuration does not.");
    PlanDeletesInstance { address: Rc<str> } => Code::StalePlan,
        "The saved plan is stale, or is one to destroy",
        format!("It removes `{address}`, which is in the configuration.");
    PlanHasOtherValue { address: Rc<str>, argument: Rc<str> } => Code::StalePlan,
        STALE,
        format!("It has another value for `{argument}` of `{address}`.");
    PlanLacksError => Code::StalePlan,
        "The saved plan does not have this error",
        "It is stale, or it was made with another release or other settings. Here foreknown finds:";
    ErroredPlan => Code::ErroredPlan,
        "The saved plan ended in an error",
        "Its JSON does not say which, and foreknown finds none. A provider may have refused: see what the plan printed.";
}

impl ChangeMessage {
    pub(super) fn obstacle(&self) -> Option<String> {
        match self {
            ChangeMessage::MayBeDestroyed { address } => {
                Some(format!("it fails if `{address}` is destroyed"))
            }
            ChangeMessage::EarlierCodeFails { .. } => {
                Some("the earlier configuration cannot be applied".into())
            }
            _ => None,
        }
    }
}
