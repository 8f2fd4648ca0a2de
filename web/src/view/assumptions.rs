//! Every guess, each with a switch.

use foreknown_report::{Assumed, Assumption, AssumptionState, Report};
use yew::prelude::*;

use super::parts::{self, button, choice, paragraph, span};
use super::widgets;
use crate::app::App;
use crate::model::Model;

/// With more than this, those that change nothing are folded away.
const FEW: usize = 4;
const MOST_BESIDE_THE_VERDICT: usize = 3;
const MOST_ASSUMPTIONS: usize = 200;

pub fn view(app: &App, model: &Model, report: &Report) -> Html {
    if report.assumptions.is_empty() {
        return Html::default();
    }
    let matters = |assumption: &&Assumption| {
        report.assumptions.len() <= FEW
            || assumption.decides
            || assumption.doubtful
            || assumption.chosen
    };
    let (mut first, rest): (Vec<_>, Vec<_>) = report.assumptions.iter().partition(matters);
    first.sort_by_key(|assumption| !assumption.decides);
    let list = |assumptions: &[&Assumption]| {
        let rows = assumptions
            .iter()
            .take(MOST_ASSUMPTIONS)
            .map(|assumption| row(app, model, assumption));
        html! { if !assumptions.is_empty() { <ul class="list">{ for rows }</ul> } }
    };
    html! {
        <>
            { parts::title("Assumptions") }
            { list(&first) }
            if !rest.is_empty() {
                <details>
                    <summary class="muted">
                        { format!("{} taken to be known at plan time", rest.len()) }
                    </summary>
                    { list(&rest) }
                </details>
            }
        </>
    }
}

/// The guesses on which the verdict turns, with their switches, to stand beside it.
pub fn deciding(app: &App, report: &Report) -> Html {
    let deciding: Vec<_> = report.assumptions.iter().filter(|it| it.decides).collect();
    let row = |assumption: &&Assumption| {
        html! {
            <li class="row">
                <span>{ parts::prose(&format!("This depends on `{}`:", assumption.name)) }</span>
                <div class="switch" role="group" aria-label={format!("At plan time {} is", assumption.name)}>
                    { known_or_unknown(app, assumption) }
                </div>
            </li>
        }
    };
    let more = deciding.len().saturating_sub(MOST_BESIDE_THE_VERDICT);
    html! {
        if !deciding.is_empty() {
            <ul class="deciding aside">
                { for deciding.iter().take(MOST_BESIDE_THE_VERDICT).map(row) }
                if more > 0 { <li>{ format!("And on {more} more: see Assumptions, in Findings.") }</li> }
            </ul>
        }
    }
}

fn known_or_unknown(app: &App, assumption: &Assumption) -> Html {
    let option = |label, state, assumed| {
        let set = setter(app, assumption, Some(assumed));
        choice(label, assumption.assumed == state, set)
    };
    html! {
        <>
            { option("Known", AssumptionState::Known, Assumed::Known) }
            { option("Unknown", AssumptionState::Unknown, Assumed::Unknown) }
        </>
    }
}

fn setter(app: &App, assumption: &Assumption, assumed: Option<Assumed>) -> Callback<MouseEvent> {
    let name = assumption.name.clone();
    app.click(move |app| app.assume(&name, assumed.clone()))
}

fn row(app: &App, model: &Model, assumption: &Assumption) -> Html {
    let name = &assumption.name;
    let set = |assumed| setter(app, assumption, assumed);
    let value = match model.workspace().assumptions.get(name) {
        Some(Assumed::Value(value)) => Some(value.as_str()),
        _ => assumption.value.as_deref(),
    };
    let onsubmit = {
        let name = name.clone();
        app.on(move |app, event| {
            app.assume(
                &name,
                Some(Assumed::Value(parts::submitted(&event)("value"))),
            )
        })
    };
    let is = |state| assumption.assumed == state;
    html! {
        <li key={name.as_str()} class="assumption">
            <div class="row">
                <code>{ name }</code>
                if assumption.decides { { span("tag warn", "decides") } }
                <div class="switch push" role="group" aria-label={format!("Take {name} to be")}>
                    { known_or_unknown(app, assumption) }
                    { choice(
                        "Value",
                        is(AssumptionState::Value),
                        set(Some(Assumed::Value(value.unwrap_or("\"example\"").into()))),
                    ) }
                </div>
            </div>
            if is(AssumptionState::Value) {
                <form class="row tight" {onsubmit}>
                    { widgets::field(
                        "value",
                        &format!("Value of {name}"),
                        value.unwrap_or_default(),
                        "",
                    ) }
                    <button class="button">{ "Set" }</button>
                </form>
            }
            { paragraph("muted", &assumption.reason) }
            if assumption.chosen || assumption.location.is_some() {
                <div class="row">
                    { parts::place_link(app, model, assumption.location.as_ref()) }
                    if assumption.chosen { { button("link", "Reset", set(None)) } }
                </div>
            }
        </li>
    }
}
