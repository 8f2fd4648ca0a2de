//! How a playground inside another page starts. It leaves that page's address and storage alone.

use foreknown_base::{Version, paths};
use foreknown_loader::Hosts;
use foreknown_protocol::{Overview, Pasted, Question};
use foreknown_report::{Report, Workspace};
use serde::Deserialize;

use crate::app::App;

/// As `Embedding` in `glue/mount.ts`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Embedding {
    workspace: Option<Workspace>,
    link: Option<String>,
    open: Option<String>,
    read_only: bool,
    theme: Option<String>,
    mirror: Option<String>,
}

impl App {
    pub fn begin_embedded(&self, mut embedding: Embedding) {
        // At once: if the whole page were drawn first, the editor could be left behind in it.
        self.change(|model| {
            model.embedded = true;
            model.read_only = embedding.read_only;
            model.settings.theme = embedding.theme.take();
            model.settings.hosts = embedding.mirror.as_deref().map(Hosts::under);
        });
        self.spawn(|app| app.show_embedding(embedding));
    }

    async fn show_embedding(self, embedding: Embedding) {
        let has_attributes = embedding.link.is_none();
        let shared = match embedding.link {
            Some(link) => match self.read_link(link).await {
                Ok(shared) => shared,
                Err(failure) => return self.show_unopened(failure),
            },
            None => Pasted {
                workspace: embedding.workspace.unwrap_or_default(),
                ..Pasted::default()
            },
        };
        if let Some(problem) = problem(&shared.workspace) {
            return self.show_unopened(problem);
        }
        self.show_shared(None, shared);
        if let Some(path) = embedding.open {
            self.show_file(&path);
            if !self.model().workspace().files.contains_key(&path) {
                self.warn(format!(
                    "`show` names `{path}`, which is not among the files."
                ));
            }
        }
        if has_attributes {
            self.check_providers().await;
        }
    }

    /// A misspelt provider would leave the release to chance.
    async fn check_providers(&self) {
        let inputs = self.model().inputs();
        let workspace = inputs.workspace.clone();
        if workspace.providers.is_empty() {
            return;
        }
        let Ok(Overview { report, .. }) = self
            .analysis_worker
            .ask(inputs, Question::Analyse(None))
            .await
        else {
            return;
        };
        for (name, version) in &workspace.providers {
            if version.parse::<Version>().is_err() {
                self.warn(format!(
                    "`providers` gives `{name}` the release `{version}`, which is no version."
                ));
            } else if !may_use(&report, name) {
                self.warn(format!(
                    "`providers` names `{name}`, which this configuration does not use."
                ));
            }
        }
    }
}

/// Why a workspace is no example: its verdict would be about no code.
fn problem(workspace: &Workspace) -> Option<String> {
    let root = &workspace.root;
    let files = workspace.files.iter();
    let mut own = files
        .filter(|(path, _)| paths::is_configuration(path) && paths::folder(path) == root)
        .peekable();
    if own.peek().is_none() {
        let folder = if root.is_empty() {
            "the top folder".into()
        } else {
            format!("`{root}`")
        };
        return Some(format!(
            "There is no .tf file in {folder}. `root` must name the root module's folder."
        ));
    }
    if own.all(|(_, text)| text.trim().is_empty()) {
        return Some("The root module's files are empty.".into());
    }
    None
}

fn may_use(report: &Report, provider: &str) -> bool {
    let name = paths::name(provider);
    // A module that is still to be loaded may use any.
    report.modules.iter().any(|module| module.dir.is_none())
        || report
            .providers
            .iter()
            .any(|used| used.name == name || used.name.strip_suffix("-beta") == Some(name))
}
