//! The bar across the top: what to open, which releases, and ways to share.

use foreknown_base::Engine;
use foreknown_report::ProviderUse;
use yew::prelude::*;

use super::parts::{button, icon_button};
use super::widgets::{Choosing, Menu, browse, file_input, menu_item, select};
use super::{icons, workspaces};
use crate::actions::Destination;
use crate::app::App;
use crate::glue;
use crate::model::{Address, Dialog, Model};

/// The rest are in the Modules panel.
const MOST_PROVIDERS: usize = 2;

pub fn view(app: &App, model: &Model) -> Html {
    let providers = model
        .report()
        .into_iter()
        .flat_map(|report| &report.providers);
    let mut providers: Vec<_> = providers
        .filter(|provider| provider.releases.len() > 1)
        .collect();
    providers.sort_by_key(|provider| std::cmp::Reverse(provider.releases.len()));
    let providers = providers.into_iter().take(MOST_PROVIDERS);
    html! {
        <div class="top">
            <div class="brand">
                <img src={glue::site_url("icon.svg")} alt="" width="26" height="26" />
                <div>
                    <h1>{ "foreknown" }</h1>
                    <p>{ "What Terraform knows at plan time" }</p>
                </div>
            </div>
            { workspaces::opener(app, model) }
            <div class="row opening">
                { button("button", "Paste…", app.click(open_paste_dialog)) }
                { open_menu(app) }
                { examples_menu(app, model) }
                <a class="button quiet" href={glue::page_url("guide.html")}>{ "Guide" }</a>
            </div>
            <div class="row releases">
                { engine_picker(app, model) }
                { for providers.map(|provider| provider_picker(app, model, provider)) }
            </div>
            <div class="row actions">
                { button("button quiet", "Embed", app.click(|app| app.share(Dialog::Embed(None)))) }
                { button(
                    "button primary",
                    "Share",
                    app.click(|app| app.share(Dialog::Share(None))),
                ) }
                { icon_button(
                    icons::SLIDERS,
                    "Settings",
                    app.click(|app| app.open_dialog(Dialog::Settings(None))),
                ) }
            </div>
        </div>
    }
}

fn open_paste_dialog(app: &App) {
    app.open_dialog(Dialog::Paste {
        text: "".into(),
        problem: None,
    });
}

fn open_menu(app: &App) -> Html {
    html! {
        <Menu label="Open">
            { menu_item("A folder…", "With its `.terraform/modules`, if it has any.", browse()) }
            { file_input(app, Choosing::Folder, Destination::Workspace) }
            { menu_item(
                "Files, a zip or a schema…",
                "A schema is the output of `terraform providers schema -json`.",
                browse(),
            ) }
            { file_input(app, Choosing::Files, Destination::Workspace) }
            { menu_item(
                "An empty workspace",
                "Start from nothing.",
                app.click(App::open_empty),
            ) }
        </Menu>
    }
}

fn examples_menu(app: &App, model: &Model) -> Html {
    let mut items = Vec::new();
    let mut group = "";
    for example in &model.examples {
        let address = Address::Example(example.folder.clone());
        if std::mem::replace(&mut group, &example.group) != example.group {
            items.push(html! { <p class="menu-heading">{ group }</p> });
        }
        items.push(menu_item(
            &example.title,
            &example.about,
            app.click(move |app| app.visit(&address)),
        ));
    }
    html! { <Menu label="Examples">{ for items }</Menu> }
}

pub fn engine_picker(app: &App, model: &Model) -> Html {
    let parse = |name: &String| name.parse::<Engine>().ok();
    let exact = |engine: Engine| format!("{} {}", engine.product.title(), engine.version());
    let picked = model.workspace().engine.as_ref().and_then(parse);
    let automatic = match model.report().and_then(|report| parse(&report.engine)) {
        Some(engine) if picked.is_none() => format!("{} (auto)", engine.title()),
        _ => "Engine (auto)".into(),
    };
    let mut engines: Vec<_> = Engine::all()
        .map(|engine| (engine, engine.title()))
        .collect();
    if let Some(picked) = picked
        && !engines.iter().any(|(engine, _)| *engine == picked)
    {
        engines.push((picked, exact(picked)));
    }
    engines.sort_by_key(|(engine, _)| (engine.product, std::cmp::Reverse(engine.release)));
    let mut options = vec![(String::new(), automatic)];
    options.extend(
        engines
            .into_iter()
            .map(|(engine, title)| (engine.to_string(), title)),
    );
    let value = picked.map(|engine| engine.to_string()).unwrap_or_default();
    select("Engine", &value, options, app.on(App::pick_engine))
}

pub fn provider_picker(app: &App, model: &Model, provider: &ProviderUse) -> Html {
    let name = provider.name.clone();
    let chosen = model.workspace().providers.get(&name);
    let automatic = match (
        chosen,
        provider.version.as_ref().or(provider.facts.as_ref()),
    ) {
        (None, Some(release)) => format!("{name} {release} (auto)"),
        _ => format!("{name} (auto)"),
    };
    let unlisted = chosen.filter(|release| !provider.releases.contains(release));
    let releases = unlisted.into_iter().chain(provider.releases.iter().rev());
    let mut options = vec![(String::new(), automatic)];
    options.extend(releases.map(|release| (release.clone(), format!("{name} {release}"))));
    let label = format!("Release of the {name} provider");
    let onpick = app.on(move |app, release| app.pick_provider(&name, release));
    select(&label, chosen.map_or("", String::as_str), options, onpick)
}
