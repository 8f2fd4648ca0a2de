//! The Changes panel. It holds a page of the changes and one chain, however large the plan.

use foreknown_ide::outline::Query;
use foreknown_protocol::Question;
use gloo::timers::future::TimeoutFuture;
use web_sys::HtmlElement;

use crate::app::App;
use crate::model::{OpenChange, Panel};

impl App {
    pub fn query_changes(&self, change: impl FnOnce(&mut Query)) {
        self.change(|model| change(&mut model.changes.query));
        self.refresh_panel();
    }

    pub(super) async fn list_changes(self) {
        let question = Question::Changes(self.model().changes.query.clone());
        if let Some(Ok(outline)) = self.ask_now(question).await {
            self.change(|model| model.changes.outline = Some(outline));
            self.fetch_chain().await;
        }
    }

    async fn fetch_chain(self) {
        let Some(address) = (self.model().changes.open.as_ref()).map(|it| it.address.clone())
        else {
            return;
        };
        let Some(Ok(steps)) = self.ask_now(Question::Chain(address.clone())).await else {
            return;
        };
        self.change(|model| match &mut model.changes.open {
            Some(open) if open.address == address => open.steps = Some(steps),
            _ => {}
        });
    }

    pub fn toggle_chain(&self, address: &str) {
        self.change(|model| {
            let was_open = (model.changes.open.take()).is_some_and(|it| it.address == address);
            if !was_open {
                model.changes.open = Some(OpenChange {
                    address: address.into(),
                    steps: None,
                });
            }
        });
        self.spawn(App::fetch_chain);
    }

    /// From a mark in the margin to its change.
    pub fn go_to_change(&self, address: String) {
        self.change(|model| {
            (model.panel, model.seeks_changes) = (Panel::Changes, false);
            model.changes.open = Some(OpenChange {
                address: address.clone(),
                steps: None,
            });
        });
        self.spawn(|app| async move {
            app.clone().list_changes().await;
            let is_listed = (app.model().changes.outline.iter()).any(|it| it.has(&address));
            if !is_listed {
                app.change(|model| {
                    model.changes.query = Query {
                        filter: address,
                        ..Query::default()
                    }
                });
                app.clone().list_changes().await;
            }
            // Once the panel is drawn.
            TimeoutFuture::new(0).await;
            if let Some(change) = app.open_change.cast::<HtmlElement>() {
                _ = change.focus();
            }
        });
    }

    pub fn go_to_finding(&self, index: usize) {
        self.change(|model| model.finding = index);
        self.show_panel(Panel::Findings);
    }
}
