//! The playground's page. It holds no evaluator: workers answer all of its questions.
//!
//! `view` draws the `model`, `actions` change it, `storage` keeps it, and `editor` keeps CodeMirror
//! in step with it.

mod actions;
mod app;
mod editor;
mod entries;
mod events;
mod glue;
mod model;
mod network;
mod root;
mod storage;
mod view;
mod worker;

use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use app::App;
use root::{Root, RootProps};

/// A running playground.
#[wasm_bindgen]
pub struct Playground {
    app: App,
    root: yew::AppHandle<Root>,
}

#[wasm_bindgen]
impl Playground {
    /// `light`, `dark`, or nothing for the reader's own preference.
    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(&self, theme: Option<String>) {
        self.app.change(|model| model.settings.theme = theme);
    }

    /// Empties its element and ends its workers.
    pub fn destroy(self) {
        self.app.stop();
        self.root.destroy();
    }
}

#[wasm_bindgen]
pub fn start(root: HtmlElement, embedding: JsValue) -> Result<Playground, JsError> {
    let embedding = serde_wasm_bindgen::from_value(embedding)?;
    let app = App::new();
    match embedding {
        Some(embedding) => app.begin_embedded(embedding),
        None => app.begin_page(root.offset_width()),
    }
    let props = RootProps { app: app.clone() };
    let root = yew::Renderer::<Root>::with_root_and_props(root.into(), props).render();
    Ok(Playground { app, root })
}
