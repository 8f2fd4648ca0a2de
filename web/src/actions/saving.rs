//! When the draft is saved and loaded.

use gloo::timers::future::TimeoutFuture;

use crate::app::App;
use crate::model::Origin;
use crate::storage::Trouble;

const SAVE_DELAY_MS: u32 = 300;

impl App {
    pub fn save_soon(&self) {
        if self.model().is_embedded() {
            return;
        }
        self.drafts.unsaved.set(true);
        self.spawn(|app| async move {
            let workspace = app.model().inputs.workspace.clone();
            TimeoutFuture::new(SAVE_DELAY_MS).await;
            let is_latest = crate::model::paths::own_files(&workspace)
                .eq(crate::model::paths::own_files(app.model().workspace()));
            if is_latest {
                app.save_now();
            }
        });
    }

    pub fn save_now(&self) {
        let model = self.model();
        if model.origin != Origin::Draft || !self.drafts.unsaved.get() {
            return;
        }
        if let Some(bulk) = self.drafts.save(model.workspace(), &model.tabs) {
            self.spawn(|app| async move {
                app.drafts.save_bulk(bulk).await;
                app.redraw();
            });
        }
        drop(model);
        self.redraw();
    }

    pub async fn open_draft(&self) -> bool {
        let Some((workspace, tabs, is_whole)) = self.drafts.load().await else {
            return false;
        };
        // Opened as something that is not saved: writing it back would alarm other tabs.
        self.open(workspace, Origin::Example);
        self.change(|model| {
            model.origin = Origin::Draft;
            model.tabs = tabs;
            model.tabs.reconcile(&model.inputs.workspace);
            model.seeks_failure = false;
            if !is_whole {
                model.warn(
                    "The browser has dropped this draft's installed modules, schemas and \
                     large files. Open them again.",
                );
            }
        });
        true
    }

    pub fn return_to_draft(&self) {
        self.spawn(|app| async move {
            if app.open_draft().await {
                app.change(|model| {
                    // Going back to an example would save it over the draft.
                    model
                        .history
                        .pop_if(|before| before.origin == Origin::Example);
                    model.tell("This is the saved draft.");
                });
            }
            app.redraw();
        });
    }

    /// Saves what this tab shows, whatever was saved before.
    pub fn keep_as_draft(&self) {
        self.drafts.claim();
        self.drafts.unsaved.set(true);
        self.change(|model| model.origin = Origin::Draft);
        self.leave_link();
        self.save_now();
    }

    pub fn check_other_tabs(&self) {
        if self.model().origin == Origin::Draft && self.drafts.is_overtaken() {
            self.drafts.trouble.replace(Some(Trouble::OtherTab));
            self.redraw();
        }
    }
}
