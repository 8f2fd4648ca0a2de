//! The line under the verdict: what the plan is made against, and how to change that.

use foreknown_base::prose::code;
use foreknown_report::{Before, PriorKind};
use yew::prelude::*;

use super::parts::{button, paragraph};
use super::widgets::{Choosing, browse, file_input};
use crate::actions::Destination;
use crate::app::App;
use crate::model::{GivenPrior, Model};

pub fn view(app: &App, model: &Model) -> Html {
    let (kind, text, controls) = match (&model.document.prior, &model.workspace().before) {
        (Some(prior), _) => {
            let remove = button("button", "Remove", app.click(App::remove_prior));
            ("given", format!("Against {}", name(prior)), remove)
        }
        (None, Some(before)) => ("pretended", after(before), pretending(app, model)),
        (None, None) => ("none", "In a fresh workspace".into(), fresh(app, model)),
    };
    let has_nothing_to_say = kind == "none" && model.read_only;
    html! {
        <div
            class="prior"
            role="group"
            aria-label="What exists"
            data-prior={kind}
            hidden={has_nothing_to_say || model.unopened.is_some()}
        >
            { paragraph("", &text) }
            <div class="row">{ controls }</div>
        </div>
    }
}

/// Such as "the state `prod.tfstate`".
fn name(prior: &GivenPrior) -> String {
    let noun = match prior.kind {
        PriorKind::SavedPlan => "saved plan",
        PriorKind::State | PriorKind::PretendedApply => "state",
    };
    match prior.file.name.as_str() {
        "" => format!("the pasted {noun}"),
        name => format!("the {noun} {}", code(name)),
    }
}

fn after(before: &Before) -> String {
    match before.name.as_str() {
        "" => "After a pretended apply".into(),
        name => format!("After a pretended apply of {}", code(name)),
    }
}

fn fresh(app: &App, model: &Model) -> Html {
    html! {
        <>
            { apply_button(app, model, "Pretend to apply") }
            if !model.embedded {
                { button("button", "Use a state or plan…", browse()) }
                { file_input(app, Choosing::Files, Destination::Prior) }
            }
        </>
    }
}

fn pretending(app: &App, model: &Model) -> Html {
    html! {
        <>
            if !model.read_only { { apply_button(app, model, "Apply again") } }
            { button("button", "See the edits", app.click(App::show_edits)) }
            if !model.read_only { { button("button", "Start fresh", app.click(App::forget_apply)) } }
        </>
    }
}

fn apply_button(app: &App, model: &Model, label: &'static str) -> Html {
    html! {
        <button
            type="button"
            class="button"
            ref={app.prior_button.clone()}
            title="Takes the code as it is now to be running, so that each edit shows what it would change. Nothing is really applied."
            disabled={model.loading.is_some() || model.answer.is_none()}
            onclick={app.click(App::pretend_to_apply)}
        >
            { label }
        </button>
    }
}
