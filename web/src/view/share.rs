//! The Share dialog: a link, an issue's text, a zip.

use foreknown_protocol::Sharing;
use foreknown_report::LeftOut;
use yew::prelude::*;

use super::parts::{self, button, copy_button, paragraph};
use crate::app::App;
use crate::model::Model;

/// Some chat programs and issue trackers cut a longer link.
const LONG_LINK: usize = 8000;
/// Up to this many are listed without a click.
const FEW_FILES: usize = 12;

pub fn view(app: &App, model: &Model, sharing: &Sharing) -> Html {
    let link = match &sharing.link {
        Ok(link) => html! {
            <>
                <div class="row tight">
                    <input type="text" readonly=true aria-label="Link" value={link.clone()} />
                    { copy_button(app, model, "button primary", "Copy link", link) }
                </div>
                if link.len() > LONG_LINK {
                    { paragraph(
                        "muted",
                        &format!(
                            "At {} characters, some programs will cut this link. Minimise \
                             makes it shorter.",
                            link.len()
                        ),
                    ) }
                }
            </>
        },
        Err(problem) => paragraph("problem-text", problem),
    };
    let can_minimise = model
        .selected_finding()
        .is_some_and(|finding| finding.is_error());
    let option = |control: Html, about| {
        html! {
            <li class="share-option">{ control }{ paragraph("muted", about) }</li>
        }
    };
    let issue = |markdown: &String| {
        html! {
            <>
                { option(
                    copy_button(app, model, "button", "Copy as issue", markdown),
                    "Markdown with the error, its chain and the files. Pasting it here \
                     restores the workspace.",
                ) }
                if model.copied == Some(("Copy as issue", false)) {
                    <li>
                        <textarea
                            class="text"
                            readonly=true
                            aria-label="Issue"
                            rows="6"
                            value={markdown.clone()}
                        />
                    </li>
                }
            </>
        }
    };
    let selection = sharing.selection.clone();
    let download = app.click(move |app| app.download_zip(selection.clone()));
    let ways = html! {
        <>
            { link }
            <ul class="list">
                { for sharing.markdown.iter().map(issue) }
                if can_minimise {
                    { option(
                        button("button", "Minimise", app.click(App::minimise)),
                        "Removes all that the selected error and its cause do not need, in \
                         a new workspace.",
                    ) }
                }
                { option(
                    button("button", "Download zip", download),
                    "The same files, ready for a real plan.",
                ) }
            </ul>
        </>
    };
    html! {
        <>
            { paragraph(
                "",
                "The link holds these files, with your releases and assumptions. No server \
                 stores it: anyone who has it can read them.",
            ) }
            { with_contents(app, model, sharing, ways) }
        </>
    }
}

/// What goes and what is left out, above the `ways` of sharing it.
pub fn with_contents(app: &App, model: &Model, sharing: &Sharing, ways: Html) -> Html {
    // Until the next answer, they may hold something that the user has just taken out.
    let is_stale = sharing.selection.put_back != model.put_back;
    let file = |path: &String| html! { <li><code>{ path }</code></li> };
    let item = |item| left_out(app, model, item);
    html! {
        <>
            <details class="going" open={sharing.files.len() <= FEW_FILES}>
                <summary>{ format!("Files that go ({})", sharing.files.len()) }</summary>
                <ul>{ for sharing.files.iter().map(file) }</ul>
            </details>
            if !sharing.left_out.is_empty() {
                { parts::title("Left out") }
                <ul class="list left-out">{ for sharing.left_out.iter().map(item) }</ul>
            }
            if sharing.reproduces == Some(false) {
                <p class="problem-text" role="alert">
                    { "Without what is left out, the reader will not get the same finding." }
                </p>
            }
            <div class="stack ways" inert={is_stale}>{ ways }</div>
        </>
    }
}

fn left_out(app: &App, model: &Model, item: &LeftOut) -> Html {
    let name = item.name.clone();
    let onchange = app.on(move |app, _| app.toggle_put_back(&name));
    html! {
        <li>
            <span><code>{ &item.name }</code>{ " " }{ parts::span("muted", item.reason.words()) }</span>
            <label>
                <input
                    type="checkbox"
                    aria-label={format!("Put back {}", item.name)}
                    checked={model.put_back.contains(&item.name)}
                    {onchange}
                />
                { "Put back" }
            </label>
        </li>
    }
}
