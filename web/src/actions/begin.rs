//! How the whole page starts, and what it hears from the browser afterwards.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event, EventTarget, KeyboardEvent};

use crate::app::App;
use crate::glue;
use crate::storage::{self, journal};

/// The width in pixels from which the file tree leaves room enough for code.
const ROOMY: i32 = 1200;

impl App {
    pub fn begin_page(&self, width: i32) {
        self.change(|model| {
            model.settings = storage::settings::load();
            model.tree_shown = width >= ROOMY;
        });
        self.listen_to_page();
        self.spawn(|app| async move {
            let problems = app.recover().await;
            futures::future::join(app.list_examples(), app.clone().follow_route()).await;
            if !problems.is_empty() {
                app.warn(problems.join(" "));
            }
        });
    }

    /// Lists the workspaces, with what earlier pages left outside them. Gives what went wrong.
    async fn recover(&self) -> Vec<String> {
        let in_copy = |name| {
            format!("Another tab had changed a workspace, so your last changes are in “{name}”.")
        };
        let mut problems = match journal::replay().await {
            Ok(copies) => copies.into_iter().map(in_copy).collect(),
            Err(error) => vec![format!(
                "The last changes of an earlier visit could not be saved: {error}. They are kept \
                 for the next visit."
            )],
        };
        problems.extend(self.migrate_draft().await);
        self.list_workspaces().await;
        problems
    }

    /// Gives what the user should know of it, if anything.
    async fn migrate_draft(&self) -> Option<String> {
        let mut draft = match storage::draft::read().await {
            Ok(draft) => draft?,
            Err(error) => {
                return Some(format!(
                    "The saved draft could not be read: {error}. It is left as it is."
                ));
            }
        };
        if let Err(error) = draft.migrate().await {
            draft.document.saving.failure = Some(error.to_string());
            self.change(|model| model.shelf.park(draft.document));
        }
        if !draft.lacks_bulk {
            return None;
        }
        Some(
            "The browser has dropped the draft's installed modules, schemas and large files. \
             Open them again."
                .into(),
        )
    }

    fn listen_to_page(&self) {
        self.listen(&window(), "hashchange", |app, _| {
            app.spawn(App::follow_route)
        });
        self.listen(&window(), "storage", |app, _| app.follow_settings());
        self.listen(&glue::watch_workspaces(), "message", |app, _| {
            app.follow_other_tabs()
        });
        self.listen(&document(), "visibilitychange", |app, _| {
            app.follow_other_tabs()
        });
        self.listen(&window(), "pagehide", |app, _| _ = app.prepare_to_close());
        self.listen(&window(), "beforeunload", |app, event| {
            if !app.prepare_to_close() {
                event.prevent_default();
            }
        });
        self.listen(&document(), "paste", paste_on_page);
        self.listen(&document(), "keydown", undo_on_page);
    }

    fn listen(&self, target: &EventTarget, name: &'static str, act: fn(&App, &Event)) {
        let (app, options) = (self.clone(), EventListenerOptions::enable_prevent_default());
        let listener =
            EventListener::new_with_options(target, name, options, move |event| act(&app, event));
        self.listeners.borrow_mut().push(listener);
    }
}

/// Whether an event is the business of the editor, a field or a dialog.
fn is_taken(event: &Event) -> bool {
    let Some(target) = event.target() else {
        return false;
    };
    let takers = "input, textarea, .cm-editor, dialog";
    let taker = target.dyn_ref::<Element>().map(|it| it.closest(takers));
    event.default_prevented() || matches!(taker, Some(Ok(Some(_))))
}

fn paste_on_page(app: &App, event: &Event) {
    let clipboard = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    let text = clipboard.and_then(|data| data.get_data("text/plain").ok());
    let text = text.unwrap_or_default();
    if !is_taken(event) && !text.trim().is_empty() {
        app.paste(text.into());
    }
}

/// The editor has the same keys, for when it has the focus.
fn undo_on_page(app: &App, event: &Event) {
    let Some(key) = event.dyn_ref::<KeyboardEvent>() else {
        return;
    };
    if is_taken(event) || key.alt_key() || !(key.ctrl_key() || key.meta_key()) {
        return;
    }
    match key.key().to_lowercase().as_str() {
        "z" if key.shift_key() => app.redo(),
        "z" => app.undo(),
        "y" if key.ctrl_key() => app.redo(),
        _ => return,
    }
    event.prevent_default();
}
