//! The workspace's releases and assumptions, and the page's own settings.

use std::rc::Rc;

use foreknown_loader::Hosts;
use foreknown_protocol::Instances;
use foreknown_report::Assumed;

use crate::app::App;
use crate::model::{Dialog, Settings};
use crate::{network, storage};

impl App {
    /// An empty name leaves the choice to the configuration.
    pub fn pick_engine(&self, engine: String) {
        let engine = Some(engine).filter(|engine| !engine.is_empty());
        self.configure(|workspace| workspace.engine = engine);
    }

    /// An empty release leaves the choice to the configuration.
    pub fn pick_provider(&self, name: &str, release: String) {
        self.configure(|workspace| {
            match release.as_str() {
                "" => workspace.providers.remove(name),
                _ => workspace.providers.insert(name.into(), release),
            };
        });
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
            model.show_sensitive = !model.show_sensitive;
            // As a new workspace, so that every answer that is on its way counts as late.
            model.document.workspace = Rc::new(model.workspace().clone());
            (model.hovered, model.trial.result) = (None, None);
            model.plan.instances = Instances::default();
        });
        self.refresh();
    }

    pub fn set_theme(&self, theme: Option<&str>) {
        self.change_settings(|settings| settings.theme = theme.map(String::from), None);
    }

    pub fn set_hosts(&self, hosts: Hosts) {
        if let Some(origin) = hosts.origins().iter().find(|origin| !is_allowed(origin)) {
            let problem = format!(
                "Not saved: the page may ask only HTTPS hosts and this machine, and \
                 `{origin}` is neither."
            );
            return self.open_dialog(Dialog::Settings(Some(problem)));
        }
        let hosts = Some(hosts).filter(|hosts| *hosts != Hosts::default());
        let set = |settings: &mut Settings| settings.hosts.clone_from(&hosts);
        self.change_settings(set, Some("The hosts are saved."));
        self.retry();
    }

    /// Takes in the settings that another tab has saved.
    pub fn follow_settings(&self) {
        self.change(|model| model.settings = storage::settings::load());
    }

    fn change_settings(&self, change: impl Fn(&mut Settings), done: Option<&str>) {
        self.change(|model| change(&mut model.settings));
        let said = match storage::settings::update(change) {
            Ok(()) => done.map(String::from),
            Err(error) => Some(format!("This holds until the page is closed: {error}.")),
        };
        self.open_dialog(Dialog::Settings(said));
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
