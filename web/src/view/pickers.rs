//! The pickers of the engine and of a provider's release.

use foreknown_base::Engine;
use foreknown_report::ProviderUse;
use yew::prelude::*;

use super::widgets::select;
use crate::app::App;
use crate::model::Model;

pub fn engine(app: &App, model: &Model) -> Html {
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

pub fn provider(app: &App, model: &Model, provider: &ProviderUse) -> Html {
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
