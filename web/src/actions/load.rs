//! Fetches what a report says it needs: provider facts from this site, modules from their hosts.

use std::rc::Rc;

use foreknown_ide::calls;
use foreknown_loader::{Delivery, Loader};
use foreknown_protocol::ByteBuf;
use foreknown_report::{Need, Workspace};
use futures::channel::oneshot;
use futures::future::{Either, join_all, select};
use gloo::timers::future::TimeoutFuture;

use crate::app::App;
use crate::model::Loading;
use crate::network::{self, Network, Waiting};
use crate::worker::Inputs;

/// Long enough that no host hears of a source that is still being typed.
const TYPING_PAUSE_MS: u32 = 400;

/// The needs that a module host could answer.
pub fn loadable(workspace: &Workspace, needs: &[Need]) -> Vec<Need> {
    let is_fetched = |path: &String| {
        let package = calls::package_of(workspace, path);
        package.is_some_and(|(package, _)| package.fetched_dir().is_some())
    };
    let mut needs = needs.to_vec();
    needs.retain_mut(|need| match need {
        Need::Module {
            address,
            constraint,
            ..
        } => workspace.package(address, constraint).is_none(),
        Need::Files { paths } => {
            paths.retain(is_fetched);
            !paths.is_empty()
        }
        Need::Facts { .. } => false,
    });
    needs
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

    /// Any other load that is under way ends.
    pub fn load_modules(&self, needs: Vec<Need>) {
        let is_under_way = |loading: &Loading| loading.needs == needs;
        if self.model().loading.as_ref().is_some_and(is_under_way) {
            return;
        }
        let (keep_going, ended) = oneshot::channel();
        let loading = Loading {
            needs: needs.clone(),
            progress: None,
            _keep_going: keep_going,
        };
        self.change(|model| model.loading = Some(loading));
        self.spawn(|app| async move {
            let Either::Right((delivery, _)) = select(ended, Box::pin(app.fetch(&needs))).await
            else {
                return;
            };
            app.deliver(delivery);
            app.list_releases().await;
        });
    }

    /// The modules count as failed, so that the user can try again or supply them.
    pub fn cancel_loading(&self) {
        let Some(loading) = self.change(|model| model.loading.take()) else {
            return;
        };
        let delivery = Delivery::cancelled(self.model().workspace(), &loading.needs);
        self.deliver(delivery);
    }

    async fn fetch(&self, needs: &[Need]) -> Delivery {
        let is_typing = !self.model().seeks_failure && matches!(needs[0], Need::Module { .. });
        if is_typing {
            TimeoutFuture::new(TYPING_PAUSE_MS).await;
        }
        let workspace = self.model().document.workspace.clone();
        let network = Network::new(self, Waiting::OnScreen);
        self.loader().load(&network, &workspace, needs).await
    }

    fn deliver(&self, delivery: Delivery) {
        self.change(|model| {
            delivery.apply(model.workspace_mut());
            // It stays on screen until the next answer, but the same needs again are a new load.
            if let Some(loading) = &mut model.loading {
                loading.needs.clear();
            }
        });
        self.refresh();
    }

    /// For the version picker, and so after the answer.
    async fn list_releases(&self) {
        let workspace = self.model().document.workspace.clone();
        let generation = self.model().generation;
        let network = Network::new(self, Waiting::InBackground);
        let releases = self.loader().list_releases(&network, &workspace).await;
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
        let network = Network::new(self, Waiting::InBackground);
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
