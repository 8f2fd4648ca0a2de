//! The planned instances, the outputs, and how each condition fares.

use yew::prelude::*;

use super::icons::{self, icon};
use super::parts::{self, block, button, flag, paragraph};
use super::{conditions, widgets};
use crate::actions::INSTANCES_PER_PAGE;
use crate::app::App;
use crate::model::{Answer, Model};

/// Up to this many instances start open.
const FEW: usize = 6;

pub fn view(app: &App, model: &Model, answer: &Answer) -> Html {
    let instances = &model.plan.instances;
    let oninput = app.on(|app, event: InputEvent| {
        app.change(|model| (model.plan.filter, model.plan.more_pages) = (parts::typed(&event), 0));
        app.refresh_panel();
    });
    let show_more = app.click(|app| {
        app.change(|model| model.plan.more_pages += 1);
        app.refresh_panel();
    });
    let hidden = instances.matching - instances.first.len();
    html! {
        <>
            { parts::title("Instances") }
            if answer.report.plans == Some(false) {
                { paragraph(
                    "muted",
                    "The plan fails, so these are only the instances that could be worked out.",
                ) }
            } else if answer.instance_count == 0 {
                { paragraph("muted", "There are no instances.") }
            }
            if answer.instance_count > FEW || !model.plan.filter.is_empty() {
                { widgets::live_field(
                    "filter",
                    "Filter by address",
                    &model.plan.filter,
                    "Filter by address",
                    oninput,
                ) }
            }
            { list(app, model, &instances.first) }
            if hidden > 0 {
                <p>
                    { button(
                        "button",
                        &format!("Show {} more of {hidden}", hidden.min(INSTANCES_PER_PAGE)),
                        show_more,
                    ) }
                </p>
            }
            if !instances.outputs.is_empty() {
                { parts::title("Outputs") }
                { list(app, model, &instances.outputs) }
            }
            { conditions::all(app, model, &answer.report) }
        </>
    }
}

/// Instances or outputs, each a name and a printed value.
fn list(app: &App, model: &Model, entries: &[(String, String)]) -> Html {
    let starts_open = entries.len() <= FEW;
    let row = |(name, value): &(String, String)| {
        let is_open = starts_open != model.plan.toggled.contains(name);
        html! {
            <li class="instance">
                <button class="disclosure" aria-expanded={flag(is_open)} onclick={toggle(app, name)}>
                    { icon(icons::DOWN) }<code>{ name }</code>
                </button>
                if is_open { { block("value", parts::value(value)) } }
            </li>
        }
    };
    html! { if !entries.is_empty() { <ul class="list">{ for entries.iter().map(row) }</ul> } }
}

fn toggle(app: &App, name: &str) -> Callback<MouseEvent> {
    let name = name.to_owned();
    app.click(move |app| {
        app.change(|model| {
            if !model.plan.toggled.remove(&name) {
                model.plan.toggled.insert(name.clone());
            }
        });
    })
}
