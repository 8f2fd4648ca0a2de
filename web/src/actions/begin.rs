//! The first workspace: an embedding's, a link's, the draft, or the opening example.

use foreknown_loader::Hosts;
use foreknown_protocol::{Pasted, Question};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event, EventTarget};

use crate::Embedding;
use crate::app::App;
use crate::model::Origin;
use crate::storage::Settings;
use crate::worker::Inputs;

/// The width in pixels from which the file tree leaves room enough for code.
const ROOMY: i32 = 1200;

impl App {
    pub fn begin(&self, embedding: Option<Embedding>, width: i32) {
        match embedding {
            Some(mut embedding) => {
                // At once: if the whole page were drawn first, the editor could be left behind in it.
                self.change(|model| {
                    model.origin = Origin::Embedded;
                    model.read_only = embedding.read_only;
                    model.settings.theme = embedding.theme.take();
                    model.settings.hosts = embedding.mirror.as_deref().map(Hosts::under);
                });
                self.spawn(|app| app.begin_embedded(embedding));
            }
            None => {
                self.change(|model| {
                    model.settings = Settings::load();
                    model.tree_shown = width >= ROOMY;
                });
                self.listen_to_page();
                self.spawn(App::begin_page);
            }
        }
    }

    async fn begin_embedded(self, embedding: Embedding) {
        if !(embedding.link.is_some() && self.open_link(embedding.link.unwrap_or_default()).await) {
            self.open(embedding.workspace.unwrap_or_default(), Origin::Embedded);
        }
        if let Some(path) = embedding.open {
            self.show_file(&path);
        }
    }

    async fn begin_page(self) {
        let opened = match fragment() {
            Some(link) => self.open_link(link).await,
            None => false,
        } || self.open_draft().await;
        self.list_examples().await;
        if !opened {
            self.load_example(0).await;
        }
        self.change(|model| model.history.clear());
    }

    async fn open_link(&self, link: String) -> bool {
        let question = Question::OpenLink(link);
        match self.engine.ask::<Pasted>(Inputs::default(), question).await {
            Ok(shared) => {
                self.open(shared.workspace, Origin::Link);
                self.change(|model| model.finding = shared.finding.unwrap_or(0));
                true
            }
            Err(failure) => {
                self.change(|model| model.warn(failure));
                false
            }
        }
    }

    /// Takes a link out of the address, once the page shows something else.
    pub fn leave_link(&self) {
        if !self.model().is_embedded() && fragment().is_some() {
            let (none, page) = (wasm_bindgen::JsValue::NULL, self.page_address());
            let _ = gloo::utils::history().replace_state_with_url(&none, "", Some(&page));
        }
    }

    /// The address that share links start with.
    pub fn page_address(&self) -> String {
        if self.model().is_embedded() {
            return crate::glue::page_url("./");
        }
        let address = window().location().href().unwrap_or_default();
        address.split('#').next().unwrap_or_default().into()
    }

    fn listen_to_page(&self) {
        self.listen(&window(), "hashchange", |app, _| {
            if let Some(link) = fragment() {
                app.change(|model| model.notice = None);
                app.spawn(|app| async move { _ = app.open_link(link).await });
            }
        });
        self.listen(&window(), "storage", |app, _| app.check_other_tabs());
        self.listen(&window(), "pagehide", |app, _| app.save_now());
        self.listen(&window(), "beforeunload", |app, event| {
            app.save_now();
            if app.drafts.unsaved.get() {
                event.prevent_default();
            }
        });
        self.listen(&document(), "paste", |app, event| {
            let target = event
                .target()
                .and_then(|target| target.dyn_into::<Element>().ok());
            let field = target
                .and_then(|target| target.closest("input, textarea, .cm-editor, dialog").ok()?);
            let clipboard = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
            let text = clipboard.and_then(|data| data.get_data("text/plain").ok());
            if let Some(text) = text.filter(|text| {
                field.is_none() && !event.default_prevented() && !text.trim().is_empty()
            }) {
                app.paste(text.into());
            }
        });
    }

    fn listen(&self, target: &EventTarget, name: &'static str, act: fn(&App, &Event)) {
        let (app, options) = (self.clone(), EventListenerOptions::enable_prevent_default());
        let listener =
            EventListener::new_with_options(target, name, options, move |event| act(&app, event));
        self.listeners.borrow_mut().push(listener);
    }
}

fn fragment() -> Option<String> {
    window()
        .location()
        .hash()
        .ok()
        .filter(|hash| hash.len() > 1)
}
