//! The list of workspaces, and the button in the header that names the open one.

use js_sys::{Date, Object, Reflect};
use yew::prelude::*;

use super::icons::{self, icon};
use super::parts::{self, button, flag, icon_button, paragraph, span};
use super::widgets;
use crate::app::App;
use crate::model::{Document, ListMode, Model, Route, WorkspaceId};

struct Row<'a> {
    id: &'a WorkspaceId,
    name: &'a str,
    /// When it was last saved, unless there is more to save.
    saved: Option<f64>,
}

pub fn opener(app: &App, model: &Model) -> Html {
    let name = &model.document.name;
    let is_saved = !model.is_saving && model.documents().all(Document::is_saved);
    html! {
        <button
            class="button workspace-name"
            aria-haspopup="dialog"
            aria-label={format!("Workspaces: {name}")}
            title="Your workspaces"
            data-saved={flag(is_saved)}
            onclick={app.click(|app| app.show_list(ListMode::Browsing))}
        >
            { icon(icons::LAYERS) }<span>{ name }</span>
        </button>
    }
}

pub fn view(app: &App, model: &Model, mode: &ListMode) -> Html {
    let rows = rows(model);
    let row = |row: &Row| {
        let content = match mode {
            ListMode::Renaming(id) if id == row.id => renaming(app, row),
            ListMode::Deleting(id) if id == row.id => deleting(app, row),
            _ => browsing(app, model, row),
        };
        html! { <li key={row.id.0.as_str()} class="workspace">{ content }</li> }
    };
    let open_empty = app.click(|app| {
        app.close_dialog();
        app.open_empty();
    });
    html! {
        <>
            { paragraph(
                "muted",
                "Each paste, folder and zip opens as a workspace of its own, and so does an \
                 example or a link once you change it. They are saved in this browser only.",
            ) }
            if rows.is_empty() {
                { paragraph("", "You have none yet.") }
            } else {
                <ul class="list workspaces">{ for rows.iter().map(row) }</ul>
            }
            <p class="row">
                { button("button", "New workspace", open_empty) }
                if model.document.paste.is_some() {
                    { button("button", "See the pasted text", app.click(App::show_paste)) }
                }
            </p>
        </>
    }
}

/// Those that could not be saved come first: they need the user most.
fn rows(model: &Model) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for document in model.documents() {
        if let Some(id) = document.id()
            && (document.saving.failure.is_some() || document.saving.stored.is_none())
        {
            rows.push(Row {
                id,
                name: &document.name,
                saved: None,
            });
        }
    }
    for entry in model.shelf.entries() {
        if rows.iter().all(|row| *row.id != entry.id) {
            rows.push(Row {
                id: &entry.id,
                name: &entry.name,
                saved: Some(entry.changed),
            });
        }
    }
    rows
}

fn browsing(app: &App, model: &Model, row: &Row) -> Html {
    let route = Route::Workspace(row.id.clone());
    let is_open = model.document.id() == Some(row.id);
    let open = app.click(move |app| {
        app.close_dialog();
        app.visit(&route);
    });
    let set_mode = |mode: ListMode| app.click(move |app| app.show_list(mode.clone()));
    let rename = set_mode(ListMode::Renaming(row.id.clone()));
    let delete = set_mode(ListMode::Deleting(row.id.clone()));
    html! {
        <div class="row tight">
            <button class="workspace-open" aria-current={flag(is_open)} onclick={open}>
                { span("name", row.name) }
                <span class="row">
                    { match row.saved {
                        Some(time) => span("muted", &date_and_time(time)),
                        None => span("tag warn", "not saved"),
                    } }
                    if is_open { { span("tag good", "open") } }
                </span>
            </button>
            { icon_button(icons::PENCIL, &format!("Rename {}", row.name), rename) }
            { icon_button(icons::BIN, &format!("Delete {}", row.name), delete) }
        </div>
    }
}

fn renaming(app: &App, row: &Row) -> Html {
    let id = row.id.clone();
    let onsubmit = app
        .on(move |app, event| app.rename_workspace(id.clone(), &parts::submitted(&event)("name")));
    html! {
        <widgets::Focused>
            <form class="row tight" {onsubmit}>
                { widgets::field("name", "Name", row.name, "") }
                <button class="button primary">{ "Rename" }</button>
                { cancel(app) }
            </form>
        </widgets::Focused>
    }
}

fn deleting(app: &App, row: &Row) -> Html {
    let id = row.id.clone();
    let delete = app.click(move |app| app.delete_workspace(id.clone()));
    html! {
        <widgets::Focused>
            <div class="row" role="group" aria-label={format!("Delete {}?", row.name)}>
                <p>{ format!("Delete “{}”? This cannot be undone.", row.name) }</p>
                <span class="row push">
                    { cancel(app) }
                    { button("button danger", "Delete", delete) }
                </span>
            </div>
        </widgets::Focused>
    }
}

fn cancel(app: &App) -> Html {
    let browse = app.click(|app| app.show_list(ListMode::Browsing));
    button("button", "Cancel", browse)
}

/// As the reader's language writes it.
fn date_and_time(milliseconds: f64) -> String {
    let options = Object::new();
    for (name, style) in [("dateStyle", "medium"), ("timeStyle", "short")] {
        _ = Reflect::set(&options, &name.into(), &style.into());
    }
    let date = Date::new(&milliseconds.into());
    date.to_locale_string("default", &options).into()
}
