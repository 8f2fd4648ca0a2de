//! The workspace's releases and assumptions, and the page's own settings.

use std::rc::Rc;

use foreknown_loader::Hosts;
use foreknown_protocol::Instances;
use foreknown_report::{Assumed, Workspace};

use crate::app::App;
use crate::model::{Dialog, Origin};
use crate::network;

impl App {
    /// Changes anything but the files.
    pub fn configure(&self, change: impl FnOnce(&mut Workspace)) {
        self.change(|model| change(model.workspace_mut()));
        // Trying an example with another release is no reason to save over a draft.
        let is_example = self.model().origin == Origin::Example;
        match is_example && self.drafts.exists() {
            true => self.refresh(),
            false => self.edited(),
        }
    }

    /// An empty name leaves the choice to the configuration.
    pub fn pick_engine(&self, engine: String) {
        let engine = Some(engine).filter(|engine| !engine.is_empty());
        self.change(|model| model.picked_engine = engine.clone());
        self.configure(|workspace| workspace.engine = engine);
    }

    /// An empty release leaves the choice to the configuration.
    pub fn pick_provider(&self, name: &str, release: String) {
        let pick =
            |releases: &mut std::collections::BTreeMap<String, String>| match release.as_str() {
                "" => releases.remove(name),
                _ => releases.insert(name.into(), release.clone()),
            };
        self.change(|model| pick(&mut model.picked_providers));
        self.configure(|workspace| _ = pick(&mut workspace.providers));
    }

    pub fn assume(&self, name: &str, assumed: Option<Assumed>) {
        self.configure(|workspace| {
            match assumed {
                Some(assumed) => workspace.assumptions.insert(name.into(), assumed),
                None => workspace.assumptions.remove(name),
            };
        });
    }

    pub fn toggle_sensitive(&self) {
        self.change(|model| {
            model.inputs.show_sensitive = !model.inputs.show_sensitive;
            // As a new workspace, so that every answer that is on its way counts as late.
            model.inputs.workspace = Rc::new(model.workspace().clone());
            (model.hovered, model.trial.result) = (None, None);
            model.plan.instances = Instances::default();
        });
        self.refresh();
    }

    pub fn set_theme(&self, theme: Option<&str>) {
        self.change(|model| model.settings.theme = theme.map(String::from));
        self.save_settings("");
    }

    pub fn set_hosts(&self, hosts: Hosts) {
        if let Some(origin) = hosts.origins().iter().find(|origin| !is_allowed(origin)) {
            let problem = format!(
                "Not saved: the page may ask only HTTPS hosts and this machine, and \
                 `{origin}` is neither."
            );
            return self.open_dialog(Dialog::Settings(Some(problem)));
        }
        self.change(|model| model.settings.hosts = (hosts != Hosts::default()).then_some(hosts));
        self.save_settings("The hosts are saved.");
        self.retry();
    }

    fn save_settings(&self, done: &str) {
        let saved = self.model().settings.save();
        let said = saved.map_or_else(
            |reason| format!("This holds until the page is closed: {reason}."),
            |()| done.into(),
        );
        self.open_dialog(Dialog::Settings((!said.is_empty()).then_some(said)));
    }

    pub fn clear_module_cache(&self) {
        self.spawn(|app| async move {
            let said = network::clear_cache()
                .await
                .map(|()| "The module cache is empty.".into());
            app.open_dialog(Dialog::Settings(Some(said.unwrap_or_else(|reason| reason))));
        });
    }
}

/// As `connect-src` in `index.html` has it.
fn is_allowed(origin: &str) -> bool {
    let without_port = origin.rsplit_once(':').map_or("", |(start, _)| start);
    let is_local = |local| local == origin || local == without_port;
    origin.starts_with("https://") || is_local("http://localhost") || is_local("http://127.0.0.1")
}
