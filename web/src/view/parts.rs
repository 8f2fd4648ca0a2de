//! Small pieces that many views share.

use foreknown_base::paths;
use foreknown_ide::hover;
use foreknown_report::{Location, State};
use wasm_bindgen::JsCast;
use web_sys::{FormData, HtmlFormElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::icons::icon;
use crate::app::App;
use crate::editor::state_class;
use crate::model::{Copying, Model, files};

/// A longer value is cut: drawing all of it would stall the page.
const LONGEST_VALUE: usize = 20_000;

pub fn flag(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

pub fn span(class: &'static str, text: &str) -> Html {
    html! { <span {class}>{ text }</span> }
}

/// A sentence in which `backticks` mark code.
pub fn prose(text: &str) -> Html {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.into(),
        _ => html! { <code class="prose">{ piece }</code> },
    };
    text.split('`').enumerate().map(piece).collect()
}

pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{ prose(text) }</p> }
}

pub fn bullets(sentences: &[String]) -> Html {
    let item = |sentence: &String| html! { <li>{ prose(sentence) }</li> };
    html! {
        if !sentences.is_empty() { <ul class="bullets">{ for sentences.iter().map(item) }</ul> }
    }
}

/// The region is there before its text, so that a screen reader says the text when it comes.
pub fn alert(text: Option<&str>) -> Html {
    html! { <div role="alert">{ for text.map(|text| paragraph("problem-text", text)) }</div> }
}

pub fn title(text: &str) -> Html {
    html! { <h3 class="section-title">{ text }</h3> }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {class} {onclick}>{ label }</button> }
}

pub fn icon_button(path: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! {
        <button
            type="button"
            class="icon-button"
            aria-label={label.clone()}
            title={label}
            {onclick}
        >
            { icon(path) }
        </button>
    }
}

/// One choice of a `switch`.
pub fn choice(label: &'static str, is_chosen: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" aria-pressed={flag(is_chosen)} {onclick}>{ label }</button> }
}

pub fn copy_button(
    app: &App,
    model: &Model,
    class: &'static str,
    label: &'static str,
    text: &str,
) -> Html {
    let copied = text.to_owned();
    let onclick = app.click(move |app| app.copy(&copied));
    let select_all = |event: FocusEvent| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        area.select();
    };
    match &model.copying {
        Some(Copying::Done(done)) if done == text => button(class, "Copied", onclick),
        Some(Copying::Refused(refused)) if refused == text => html! {
            <>
                { button(class, label, onclick) }
                <label class="refused" role="alert">
                    { "The browser refused to copy. Copy it from here:" }
                    <textarea class="text" readonly=true rows="5" value={refused.clone()} onfocus={select_all} />
                </label>
            </>
        },
        _ => button(class, label, onclick),
    }
}

/// Shown beside a file or a folder that has an error in it.
pub fn fault_dot(model: &Model, path: &str) -> Html {
    let errors = model
        .report()
        .into_iter()
        .flat_map(|report| report.errors());
    let mut places = errors.filter_map(|error| error.location.as_ref());
    let has_error = places.any(|place| paths::is_inside(path, &place.file));
    html! { if has_error { <span class="fault-dot" role="img" aria-label="has an error" /> } }
}

pub fn place_text(model: &Model, place: &Location) -> String {
    format!(
        "{}:{}",
        files::label(model.workspace(), &place.file),
        place.line
    )
}

pub fn go_to(app: &App, place: &Location) -> Callback<MouseEvent> {
    let place = place.clone();
    app.click(move |app| app.go_to(&place))
}

pub fn place_link(app: &App, model: &Model, place: Option<&Location>) -> Html {
    let link = |place| button("link", &place_text(model, place), go_to(app, place));
    place.map(link).unwrap_or_default()
}

/// A block of code that the keyboard can scroll.
pub fn block(class: &'static str, content: Html) -> Html {
    html! { <pre {class} tabindex="0">{ content }</pre> }
}

/// A value as the engine prints it, with its unknown parts marked.
pub fn value(text: &str) -> Html {
    let shown = &text[..text.floor_char_boundary(LONGEST_VALUE)];
    let piece = |(state, text): (Option<State>, &str)| match state {
        Some(state) => span(state_class(state), text),
        None => text.into(),
    };
    html! {
        <>
            { for hover::pieces(shown).into_iter().map(piece) }
            if shown.len() < text.len() { { "\n… the rest is left out" } }
        </>
    }
}

/// What a form that is being submitted holds, by the names of its fields.
pub fn submitted(event: &SubmitEvent) -> impl Fn(&str) -> String + use<> {
    event.prevent_default();
    let form = event
        .target()
        .and_then(|target| target.dyn_into::<HtmlFormElement>().ok());
    let data = form.and_then(|form| FormData::new_with_form(&form).ok());
    move |name| {
        data.as_ref()
            .and_then(|data| data.get(name).as_string())
            .unwrap_or_default()
    }
}

pub fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}
