//! What a diagnostic's code means, with an example of it.

use foreknown_base::Code;
use foreknown_report::Explanation;
use yew::prelude::*;

use super::parts::{self, block, button, paragraph};
use crate::app::App;
use crate::glue;
use crate::model::{Dialog, Model, Route};

/// For a finding's card.
pub fn link(app: &App, code: Code) -> Html {
    let onclick = app.click(move |app| app.open_dialog(Dialog::Explanation(code)));
    html! {
        <p>
            <button class="link" aria-haspopup="dialog" {onclick}>
                { "About " }<code>{ code.as_str() }</code>
            </button>
        </p>
    }
}

pub fn view(app: &App, model: &Model, code: Code) -> Html {
    let explanation = Explanation::of(code);
    html! {
        <>
            { for explanation.paragraphs().map(|text| paragraph("", &text)) }
            if !explanation.example.is_empty() {
                { parts::title("Example") }
                { block("value listing", explanation.example.trim_end().into()) }
            }
            <p>{ way_to_try(app, model, &explanation) }</p>
            if let Some(corrected) = explanation.corrected {
                { parts::title("Corrected") }
                { block("value listing", corrected.trim_end().into()) }
            }
        </>
    }
}

fn way_to_try(app: &App, model: &Model, explanation: &Explanation) -> Html {
    const LABEL: &str = "Open the example";
    if explanation.workspace().is_none() {
        return parts::prose(&format!("On the command line: `{}`", explanation.command));
    }
    let route = Route::Code(explanation.code.to_string());
    if model.embedded {
        let href = format!("{}{route}", glue::page_url("./"));
        return html! { <a class="button" {href} target="_blank" rel="noopener">{ LABEL }</a> };
    }
    let open = app.click(move |app| {
        app.close_dialog();
        app.visit(&route);
    });
    button("button", LABEL, open)
}
