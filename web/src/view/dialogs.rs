//! The dialogs that are small enough to need no file of their own.

use foreknown_loader::Hosts;
use std::rc::Rc;

use foreknown_protocol::Contract;
use yew::prelude::*;

use super::parts::{self, button, choice, copy_button, paragraph, prose};
use super::widgets::{self, Modal};
use super::{embed, repairs, share, workspaces};
use crate::app::App;
use crate::model::{Dialog, Model, Pending};

pub fn view(app: &App, model: &Model) -> Html {
    let Some(dialog) = &model.dialog else {
        return Html::default();
    };
    let (title, content) = match dialog {
        Dialog::Paste { text, problem } => ("Paste anything".into(), paste(app, text, problem)),
        Dialog::Workspaces(mode) => ("Workspaces".into(), workspaces::view(app, model, mode)),
        Dialog::FileName { renaming, problem } => {
            let title = if renaming.is_some() {
                "Rename the file"
            } else {
                "Add a file"
            };
            (title.into(), file_name(app, renaming, problem))
        }
        Dialog::Apply(repair) => (
            "Apply this repair?".into(),
            repairs::confirmation(app, repair),
        ),
        Dialog::Share(sharing) => (
            "Share".into(),
            pending(sharing, "Making the link…", |sharing| {
                share::view(app, model, sharing)
            }),
        ),
        Dialog::Embed(sharing) => (
            "Embed".into(),
            pending(sharing, "Making the link…", |sharing| {
                embed::view(app, model, sharing)
            }),
        ),
        Dialog::Contract(call, found) => (
            contract_title(call),
            pending(found, "Making each input unknown in turn…", |found| {
                contract(app, model, found)
            }),
        ),
        Dialog::Minimising => (
            "Minimise".into(),
            paragraph("busy", "Removing what the error does not need…"),
        ),
        Dialog::Settings(said) => ("Settings".into(), settings(app, model, said)),
    };
    let wide = matches!(dialog, Dialog::Contract(..));
    html! {
        <Modal {title} {wide} onclose={app.on(|app, ()| app.close_dialog())}>{ content }</Modal>
    }
}

fn pending<T>(outcome: &Pending<T>, meanwhile: &str, view: impl FnOnce(&T) -> Html) -> Html {
    match outcome {
        None => paragraph("busy", meanwhile),
        Some(Err(problem)) => paragraph("problem-text", problem),
        Some(Ok(done)) => view(done),
    }
}

fn alert(text: &Option<String>) -> Html {
    html! {
        <div role="alert">{ for text.iter().map(|text| paragraph("problem-text", text)) }</div>
    }
}

fn paste(app: &App, text: &Rc<str>, problem: &Option<String>) -> Html {
    let onsubmit = app.on(|app, event| {
        app.paste(parts::submitted(&event)("text").into());
    });
    html! {
        <form class="stack" {onsubmit}>
            { paragraph(
                "",
                "A module call, half a file, or a whole bug report with its prose and its \
                 error. It opens as a new workspace, and stays in this browser.",
            ) }
            <textarea
                class="text"
                name="text"
                aria-label="Text"
                rows="14"
                required=true
                spellcheck="false"
                wrap="off"
                defaultvalue={text.clone()}
            />
            { alert(problem) }
            <p><button class="button primary">{ "Analyse" }</button></p>
        </form>
    }
}

fn file_name(app: &App, renaming: &Option<String>, problem: &Option<String>) -> Html {
    let old = renaming.clone();
    let onsubmit =
        app.on(move |app, event| app.name_file(old.clone(), &parts::submitted(&event)("path")));
    html! {
        <form class="stack" {onsubmit}>
            <div class="row tight">
                { widgets::field(
                    "path",
                    "Path",
                    renaming.as_deref().unwrap_or_default(),
                    "modules/db/main.tf",
                ) }
                <button class="button primary">
                    { if renaming.is_some() { "Rename" } else { "Add" } }
                </button>
            </div>
            { alert(problem) }
        </form>
    }
}

pub fn contract_title(call: &str) -> String {
    match call {
        "" => "Contract of the root module".into(),
        _ => format!("Contract of `{call}`"),
    }
}

fn contract(app: &App, model: &Model, contract: &Contract) -> Html {
    let listed = |names: &[String]| format!("`{}`", names.join("`, `"));
    let cell = |text: &String| html! { <td>{ prose(text) }</td> };
    let row = |cells: &[String; 3]| html! { <tr>{ for cells.iter().map(cell) }</tr> };
    let headings = ["Input", "Must be known", "Otherwise"].map(|text| html! { <th>{ text }</th> });
    let others = |title, names: &[String]| {
        html! {
            if !names.is_empty() {
                <details>
                    <summary>{ format!("{title} ({})", names.len()) }</summary>
                    { paragraph("", &listed(names)) }
                </details>
            }
        }
    };
    html! {
        <>
            { paragraph(
                "",
                &format!(
                    "What must be known at plan time, with {}.",
                    listed(&contract.releases)
                ),
            ) }
            if contract.required.is_empty() {
                { paragraph("", "No input was found that must be known.") }
            } else {
                <div class="table-box" tabindex="0" role="group" aria-label="Inputs">
                    <table>
                        <thead><tr>{ for headings }</tr></thead>
                        <tbody>{ for contract.required.iter().map(row) }</tbody>
                    </table>
                </div>
            }
            { others("May be unknown", &contract.free) }
            { others("Cannot tell", &contract.undetermined) }
            { parts::bullets(&contract.notes) }
            <p>{ copy_button(app, model, "button", "Copy as Markdown", &contract.markdown) }</p>
        </>
    }
}

/// Each host's field in the form, its label, and its setting.
fn host_fields(hosts: &mut Hosts) -> [(&'static str, &'static str, &mut String); 6] {
    [
        ("jsdelivr_data", "jsDelivr index", &mut hosts.jsdelivr_data),
        ("jsdelivr_cdn", "jsDelivr files", &mut hosts.jsdelivr_cdn),
        ("opentofu", "OpenTofu registry", &mut hosts.opentofu),
        ("github_api", "GitHub API", &mut hosts.github_api),
        ("github_raw", "GitHub files", &mut hosts.github_raw),
        ("gitlab", "GitLab", &mut hosts.gitlab),
    ]
}

fn settings(app: &App, model: &Model, said: &Option<String>) -> Html {
    let theme = |label, theme: Option<&'static str>| {
        choice(
            label,
            model.settings.theme.as_deref() == theme,
            app.click(move |app| app.set_theme(theme)),
        )
    };
    let onsubmit = app.on(|app, event| {
        let (form, mut hosts) = (parts::submitted(&event), Hosts::default());
        for (name, _, setting) in host_fields(&mut hosts) {
            *setting = form(name).trim().to_owned();
            if !setting.is_empty() && !setting.contains("://") {
                setting.insert_str(0, "https://");
            }
        }
        app.set_hosts(hosts);
    });
    let mut hosts = model.settings.hosts.clone().unwrap_or_default();
    let fields = host_fields(&mut hosts).map(|(name, label, url)| html! {
        <label class="field host">{ label }{ widgets::field(name, label, url, "not used") }</label>
    });
    let is_paste = model.workspace().paste;
    let treat = |label, paste| {
        choice(
            label,
            is_paste == paste,
            app.click(move |app| app.configure(|workspace| workspace.paste = paste)),
        )
    };
    html! {
        <>
            <div class="row">
                { "Theme" }
                <div class="switch push" role="group" aria-label="Theme">
                    { theme("System", None) }
                    { theme("Light", Some("light")) }
                    { theme("Dark", Some("dark")) }
                </div>
            </div>
            <div class="row">
                { "What this workspace leaves undeclared is" }
                <div class="switch push" role="group" aria-label="What is undeclared">
                    { treat("An error", false) }{ treat("An assumption", true) }
                </div>
            </div>
            <form class="stack" {onsubmit}>
                { parts::title("Module hosts") }
                { paragraph(
                    "muted",
                    "Published modules are loaded from these, and they hear only the module's \
                     address. Name your mirror, or empty a field to leave that host out.",
                ) }
                { for fields }
                <div class="row">
                    <button class="button primary">{ "Save hosts" }</button>
                    { button(
                        "button",
                        "Use the public hosts",
                        app.click(|app| app.set_hosts(Hosts::default())),
                    ) }
                    { button(
                        "button push",
                        "Empty the module cache",
                        app.click(App::clear_module_cache),
                    ) }
                </div>
            </form>
            { alert(said) }
        </>
    }
}
