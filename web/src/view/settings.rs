//! The Settings dialog.

use foreknown_loader::Hosts;
use yew::prelude::*;

use super::parts::{self, button, choice, paragraph};
use super::widgets;
use crate::app::App;
use crate::model::{HOST_FIELDS, Model};

pub fn view(app: &App, model: &Model, said: Option<&str>) -> Html {
    let theme = |label, theme: Option<&'static str>| {
        let is_chosen = model.settings.theme.as_deref() == theme;
        choice(label, is_chosen, app.click(move |app| app.set_theme(theme)))
    };
    let is_paste = model.workspace().paste;
    let undeclared = |label, paste| {
        let set = app.click(move |app| app.configure(|workspace| workspace.paste = paste));
        choice(label, is_paste == paste, set)
    };
    let hosts = model.settings.hosts.clone().unwrap_or_default();
    let use_public = app.click(|app| app.set_hosts(Hosts::default()));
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
                    { undeclared("An error", false) }{ undeclared("An assumption", true) }
                </div>
            </div>
            { parts::title("Module hosts") }
            { paragraph(
                "muted",
                "Published modules come from public hosts, which hear only a module's address. \
                 One mirror can stand in for them all.",
            ) }
            { mirror(app, &hosts) }
            { each_host(app, hosts) }
            <div class="row">
                { button("button", "Use the public hosts", use_public) }
                { button("button push", "Empty the module cache", app.click(App::clear_module_cache)) }
            </div>
            { parts::alert(said) }
        </>
    }
}

fn mirror(app: &App, hosts: &Hosts) -> Html {
    let onsubmit = app.on(|app, event| app.set_mirror(&parts::submitted(&event)("mirror")));
    let url = hosts.mirror().unwrap_or_default();
    html! {
        <form class="row tight" {onsubmit}>
            { widgets::field("mirror", "Mirror", url, "https://mirror.example.com") }
            <button class="button primary">{ "Use this mirror" }</button>
        </form>
    }
}

fn each_host(app: &App, mut hosts: Hosts) -> Html {
    let onsubmit = app.on(|app, event| app.set_each_host(parts::submitted(&event)));
    let is_custom = hosts != Hosts::default() && hosts.mirror().is_none();
    let fields = HOST_FIELDS.map(|field| {
        let input = widgets::field(field.name, field.label, (field.url)(&mut hosts), "not used");
        html! { <label class="field host">{ field.label }{ input }</label> }
    });
    html! {
        <details open={is_custom}>
            <summary>{ "Each host by itself" }</summary>
            <form class="stack" {onsubmit}>
                { paragraph("muted", "Empty a field to leave that host out.") }
                { for fields }
                <p><button class="button primary">{ "Save hosts" }</button></p>
            </form>
        </details>
    }
}
