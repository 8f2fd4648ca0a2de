//! Fetches what a report says it needs: provider facts from this site, modules from their hosts.

use std::rc::Rc;

use foreknown_loader::Loader;
use foreknown_protocol::ByteBuf;
use foreknown_report::{Need, Workspace};
use futures::future::join_all;
use gloo::timers::future::TimeoutFuture;

use crate::app::App;
use crate::model::{Loading, calls};
use crate::network::{self, Network};
use crate::worker::Inputs;

/// Long enough that no host hears of a source that is still being typed.
const TYPING_PAUSE_MS: u32 = 400;

/// The needs that a module host could answer.
pub fn loadable(workspace: &Workspace, needs: &[Need]) -> Vec<Need> {
    let is_fetched = |path: &&String| {
        let package = calls::package_of(workspace, path);
        package.is_some_and(|(package, _)| package.constraint.is_some())
    };
    let keep = |need: &Need| match need {
        Need::Module {
            address,
            constraint,
            ..
        } => workspace
            .package(address, constraint)
            .is_none()
            .then(|| need.clone()),
        Need::Files { paths } => {
            let paths: Vec<_> = paths.iter().filter(is_fetched).cloned().collect();
            (!paths.is_empty()).then_some(Need::Files { paths })
        }
        Need::Facts { .. } => None,
    };
    needs.iter().filter_map(keep).collect()
}

impl App {
    /// Whether there were any facts to load that had not been tried.
    pub async fn load_facts(&self, needs: &[Need]) -> bool {
        let had = self.model().facts.clone();
        let files = needs.iter().filter_map(|need| match need {
            Need::Facts { file } if !had.contains_key(file) => Some(file),
            _ => None,
        });
        let load = async |file: &String| {
            (
                file.clone(),
                network::site_file(&format!("facts/{file}")).await,
            )
        };
        let loaded = join_all(files.map(load)).await;
        let any = !loaded.is_empty();
        for (file, bytes) in loaded {
            if let Err(reason) = &bytes {
                self.warn(format!(
                    "Provider facts could not be loaded ({reason}), so foreknown has to guess."
                ));
            }
            self.change(|model| {
                let bytes = bytes.ok().map(|bytes| Rc::new(ByteBuf::from(bytes)));
                Rc::make_mut(&mut model.facts).insert(file, bytes);
            });
        }
        any
    }

    pub fn loader(&self) -> Loader {
        Loader::new(self.model().settings.hosts.clone().unwrap_or_default())
    }

    pub fn load_modules(&self, needs: Vec<Need>) {
        if self.is_loading(&needs) {
            return;
        }
        let is_typing = !self.model().seeks_failure && matches!(needs[0], Need::Module { .. });
        let loading = Loading {
            needs: needs.clone(),
            progress: None,
        };
        self.change(|model| model.loading = Some(loading));
        self.spawn(|app| async move {
            if is_typing {
                TimeoutFuture::new(TYPING_PAUSE_MS).await;
            }
            if app.is_loading(&needs) {
                app.fetch_modules(needs).await;
            }
        });
    }

    fn is_loading(&self, needs: &[Need]) -> bool {
        (self.model().loading.as_ref()).is_some_and(|loading| loading.needs == needs)
    }

    async fn fetch_modules(&self, needs: Vec<Need>) {
        let (loader, workspace) = (self.loader(), self.model().document.workspace.clone());
        let network = Network {
            app: self.clone(),
            awaited: true,
        };
        let delivery = loader.load(&network, &workspace, &needs).await;
        if !self.is_loading(&needs) {
            return;
        }
        self.change(|model| {
            delivery.apply(model.workspace_mut());
            // The same needs again would be a new load.
            model
                .loading
                .iter_mut()
                .for_each(|loading| loading.needs.clear());
        });
        self.refresh();

        // For the version picker, and so after the answer.
        let (workspace, generation) = (
            self.model().document.workspace.clone(),
            self.model().generation,
        );
        let releases = loader.list_releases(&network, &workspace).await;
        let is_current = self.model().generation == generation
            && self.model().workspace().packages == workspace.packages;
        if is_current && !releases.is_empty() {
            self.change(|model| releases.apply(model.workspace_mut()));
            self.analyse();
        }
    }

    /// Loads needs into a job's own copy of the inputs. Whether that brought anything new.
    pub async fn load_for_job(&self, inputs: &mut Inputs, needs: &[Need]) -> bool {
        self.load_facts(needs).await;
        let facts = self.model().facts.clone();
        let has_new_facts = facts.len() > inputs.facts.len();
        inputs.facts = facts;
        let network = Network {
            app: self.clone(),
            awaited: false,
        };
        let needs = loadable(&inputs.workspace, needs);
        let delivery = self
            .loader()
            .load(&network, &inputs.workspace, &needs)
            .await;
        let has_new_modules = !delivery.is_empty();
        delivery.apply(Rc::make_mut(&mut inputs.workspace));
        has_new_facts || has_new_modules
    }
}
