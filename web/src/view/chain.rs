//! A cause, drawn from its origin to the place that was asked about.

use foreknown_report::{Cause, Step, StepRole};
use yew::prelude::*;

use super::parts::{self, flag, paragraph, prose, span};
use crate::app::App;
use crate::model::Model;

pub fn view(app: &App, model: &Model, cause: &Cause) -> Html {
    html! {
        <>
            { paragraph("explanation", &cause.explanation) }
            { steps(app, model, &cause.steps) }
            { for cause
                .reason
                .iter()
                .filter(|reason| cause.steps.iter().all(|step| step.text != **reason))
                .map(|reason| paragraph("detail", reason)) }
        </>
    }
}

pub fn steps(app: &App, model: &Model, steps: &[Step]) -> Html {
    html! {
        <ol class="chain" aria-label="Chain of causes">
            { for steps.iter().map(|step| row(app, model, step)) }
        </ol>
    }
}

fn row(app: &App, model: &Model, step: &Step) -> Html {
    let role = match step.role {
        StepRole::Defers => "defers",
        StepRole::Origin => "origin",
        StepRole::Carries => "carries",
        StepRole::Spreads => "spreads",
        StepRole::Fails => "fails",
        StepRole::Root => "root",
        StepRole::Changes => "changes",
        StepRole::Replaces => "replaces",
    };
    let place = step.location.as_ref();
    let is_chosen = place.is_some() && place == model.chosen.as_ref();
    html! {
        <li class={classes!("step", role)}>
            <button
                disabled={place.is_none()}
                aria-current={flag(is_chosen)}
                onclick={place.map(|place| parts::go_to(app, place))}
            >
                <span class="step-head">
                    { span("step-role", role) }{ " " }
                    <code>{ &step.label }</code>{ " " }
                    { span(
                        "step-place",
                        &place
                            .map(|place| parts::place_text(model, place))
                            .unwrap_or_default(),
                    ) }
                </span>
                <span class="step-text">
                    <span>{ prose(&step.text) }{ " " }</span>
                    <code class="step-value" title={step.value.clone()}>
                        { parts::value(&step.value) }
                    </code>
                </span>
            </button>
        </li>
    }
}
