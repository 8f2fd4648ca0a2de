//! Validations, preconditions, postconditions and assertions, and how each fares.

use std::cmp::Reverse;

use foreknown_report::{Condition, ConditionStatus, Report};
use yew::prelude::*;

use super::parts::{self, paragraph, span};
use crate::app::App;
use crate::model::Model;

const MOST_CONDITIONS: usize = 100;

/// Those of most concern come first.
pub fn all(app: &App, model: &Model, report: &Report) -> Html {
    let mut conditions: Vec<_> = report.conditions.iter().collect();
    conditions.sort_by_key(|condition| Reverse(condition.status));
    list(app, model, "Conditions", &conditions)
}

/// The plan passes these in silence, and the apply can still fail on them.
pub fn waiting(app: &App, model: &Model, report: &Report) -> Html {
    let waits = |condition: &&Condition| condition.status == ConditionStatus::Waits;
    let conditions: Vec<_> = report.conditions.iter().filter(waits).collect();
    list(app, model, "Left for apply", &conditions)
}

fn list(app: &App, model: &Model, title: &str, conditions: &[&Condition]) -> Html {
    let shown = conditions.iter().take(MOST_CONDITIONS);
    html! {
        if !conditions.is_empty() {
            { parts::title(title) }
            <ul class="list">{ for shown.map(|condition| row(app, model, condition)) }</ul>
        }
    }
}

fn row(app: &App, model: &Model, condition: &Condition) -> Html {
    let status = match condition.status {
        ConditionStatus::Passes => span("tag good", "passes"),
        ConditionStatus::Assumed => span("tag", "assumed to pass"),
        ConditionStatus::Undetermined => span("tag", "cannot tell"),
        ConditionStatus::Waits => span("tag warn", "waits for apply"),
        ConditionStatus::Fails => span("tag bad", "fails"),
    };
    html! {
        <li class="condition">
            <div class="row">
                { status }
                <span>
                    { parts::prose(&format!("{} of `{}`", condition.kind, condition.owner)) }
                </span>
                { parts::place_link(app, model, Some(&condition.location)) }
            </div>
            { for condition.cause.iter().map(|cause| paragraph("muted", &cause.explanation)) }
        </li>
    }
}
