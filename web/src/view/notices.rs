//! Lines under the header: where the workspace is kept, how a paste was read, what just happened.

use std::rc::Rc;

use yew::prelude::*;

use super::parts::{self, button, icon_button, prose};
use super::{icons, widgets};
use crate::app::App;
use crate::model::{Model, Origin, Paste};
use crate::storage::Trouble;

pub fn view(app: &App, model: &Model) -> Html {
    html! {
        <div aria-live="polite">
            { keeping(app, model).unwrap_or_default() }
            { latest(app, model).unwrap_or_default() }
            { model.paste.as_ref().map(|paste| paste_choices(app, paste)).unwrap_or_default() }
        </div>
    }
}

fn line(is_problem: bool, text: &str, controls: &[Html]) -> Html {
    html! {
        <div class={classes!("notice", is_problem.then_some("problem"))}>
            <p>{ prose(text) }</p>
            { for controls.iter().cloned() }
        </div>
    }
}

fn keeping(app: &App, model: &Model) -> Option<Html> {
    let load = |label| button("button", label, app.click(App::return_to_draft));
    let keep = |label| button("button", label, app.click(App::keep_as_draft));
    let trouble = app.drafts.trouble.borrow();
    Some(match (model.origin, trouble.as_ref()) {
        (Origin::Embedded, _) => return None,
        (Origin::Link, _) if app.drafts.exists() => line(
            false,
            "This is a shared workspace. Your draft is untouched, and changes here are not saved.",
            &[load("Back to my draft"), keep("Replace my draft with this")],
        ),
        (Origin::Link, _) => line(
            false,
            "This is a shared workspace. Changes here are not saved.",
            &[keep("Keep as my draft")],
        ),
        (_, Some(Trouble::Unreadable(reason))) => line(
            true,
            &format!(
                "The saved draft could not be read ({reason}). It is left as it is, so this \
                 one is not saved."
            ),
            &[keep("Save over it")],
        ),
        (Origin::Example, _) if app.drafts.exists() => line(
            false,
            "This is an example. Editing it replaces your draft.",
            &[load("Back to my draft")],
        ),
        (_, Some(Trouble::OtherTab)) => line(
            true,
            "Another tab has changed the draft, so this one is not being saved.",
            &[load("Load that draft"), keep("Keep this one")],
        ),
        (_, Some(Trouble::Storage(reason))) => line(
            true,
            &format!("The draft is not saved: {reason}. Download it before you leave."),
            &[button(
                "button",
                "Download zip",
                app.click(App::download_backup),
            )],
        ),
        (_, None) => return None,
    })
}

fn latest(app: &App, model: &Model) -> Option<Html> {
    let notice = model.notice.as_ref()?;
    let undo = (!notice.is_problem && model.can_undo())
        .then(|| button("button", "Undo", app.click(|app| _ = app.undo())));
    let dismiss = icon_button(
        icons::CROSS,
        "Dismiss",
        app.click(|app| app.change(|model| model.notice = None)),
    );
    Some(line(
        notice.is_problem,
        &notice.text,
        &[undo.unwrap_or_default(), dismiss],
    ))
}

fn paste_choices(app: &App, paste: &Rc<Paste>) -> Html {
    let mut lines = Vec::new();
    if paste.snippets.len() > 1 {
        let option = |(index, title): (usize, &String)| {
            (
                index.to_string(),
                format!("{}. {}", index + 1, title.replace('`', "")),
            )
        };
        let options = paste.snippets.iter().enumerate().map(option).collect();
        let text = paste.text.clone();
        let onpick = app
            .on(move |app, index: String| app.read_paste(text.clone(), index.parse().ok(), None));
        let picker = widgets::select("Configuration", &paste.snippet.to_string(), options, onpick);
        lines.push(line(
            false,
            &format!("The paste holds {} configurations.", paste.snippets.len()),
            &[picker],
        ));
    }
    if paste.bare || paste.call.is_some() {
        let (text, snippet) = (paste.text.clone(), paste.snippet);
        let onsubmit = app.on(move |app, event| {
            let call = parts::submitted(&event)("call").trim().to_owned();
            app.read_paste(
                text.clone(),
                Some(snippet),
                (!call.is_empty()).then_some(call),
            );
        });
        let call = paste.call.as_deref().unwrap_or_default();
        let form = html! {
            <form class="row tight call" {onsubmit}>
                { widgets::field("call", "Module to call", call, "namespace/name/provider@1.2.3") }
                <button class="button">{ "Try as a call" }</button>
            </form>
        };
        lines.push(line(
            false,
            "The paste is arguments with no block. Which module are they for?",
            &[form],
        ));
    }
    lines.into_iter().collect()
}
