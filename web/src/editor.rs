//! Keeps CodeMirror in step with the model, and passes on what the user does in it.

use std::cell::RefCell;
use std::rc::Rc;

use foreknown_protocol::STATES;
use js_sys::{Promise, Uint32Array};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::NodeRef;

use crate::actions::Extent;
use crate::app::App;
use crate::glue::Editor;
use crate::model::highlights::{self, Marks};
use crate::model::{Colouring, Grouping, Model, offsets};
use crate::view::state_class;

pub struct EditorLink {
    /// The element that holds the editor.
    pub host: NodeRef,
    /// The element that the editor shows as its hover.
    pub card: Element,
    editor: RefCell<Option<Editor>>,
    shown: RefCell<Shown>,
    wanted: RefCell<Option<Wanted>>,
}

/// How a place is brought into view.
#[derive(Clone, Copy, PartialEq)]
pub enum Reveal {
    /// Only the editor moves, as when the user did not ask.
    Scroll,
    /// The cursor goes there too.
    Select,
    /// And the editor takes the focus.
    Focus,
}

/// A place to bring into view once its file is shown.
struct Wanted {
    file: String,
    offset: u32,
    reveal: Reveal,
}

/// What the editor has been given.
#[derive(Default)]
struct Shown {
    file: Option<(String, Rc<str>, bool)>,
    colouring: Option<Rc<Colouring>>,
    marks: Option<Marks>,
}

impl EditorLink {
    pub fn new() -> Self {
        EditorLink {
            host: NodeRef::default(),
            card: gloo::utils::document().create_element("div").unwrap_throw(),
            editor: RefCell::default(),
            shown: RefCell::default(),
            wanted: RefCell::default(),
        }
    }

    pub fn reveal(&self, file: &str, offset: u32, reveal: Reveal) {
        self.wanted.replace(Some(Wanted {
            file: file.into(),
            offset,
            reveal,
        }));
    }

    pub fn forget(&self) {
        self.shown.take();
        if let Some(editor) = &*self.editor.borrow() {
            editor.forget();
        }
    }

    pub fn destroy(&self) {
        if let Some(editor) = self.editor.take() {
            editor.destroy();
        }
    }

    pub fn sync(&self, app: &App) {
        let model = app.model();
        let (Some(host), Some((path, text))) = (self.host.cast::<Element>(), model.open_file())
        else {
            return;
        };
        let create = || Editor::new(&host, &self.card, EditorEvents(app.clone()));
        let editor = self.editor.borrow_mut().get_or_insert_with(create).clone();
        let mut shown = self.shown.borrow_mut();

        let read_only = !model.can_edit(path);
        let is_shown = |(old_path, old_text, was_read_only): &(String, Rc<str>, bool)| {
            old_path == path && Rc::ptr_eq(old_text, text) && *was_read_only == read_only
        };
        if !shown.file.as_ref().is_some_and(is_shown) {
            editor.show(path, text, read_only);
            *shown = Shown {
                file: Some((path.clone(), text.clone(), read_only)),
                ..Shown::default()
            };
        }
        shown.decorate(&editor, &model, path, text);
        if let Some(wanted) = self.wanted.take()
            && wanted.file == *path
        {
            let offset = offsets::to_editor(text, wanted.offset);
            match wanted.reveal {
                Reveal::Scroll => editor.scroll_to(offset),
                Reveal::Select | Reveal::Focus => editor.select(offset),
            }
            if wanted.reveal == Reveal::Focus {
                editor.focus();
            }
        }
    }
}

impl Shown {
    /// What was worked out for an older text is dropped: the editor moves its own marks along.
    fn decorate(&mut self, editor: &Editor, model: &Model, path: &str, text: &Rc<str>) {
        if let Some(colouring) = &model.colouring
            && colouring.file == path
            && Rc::ptr_eq(&colouring.text, text)
            && !self
                .colouring
                .as_ref()
                .is_some_and(|old| Rc::ptr_eq(old, colouring))
        {
            let classes = STATES
                .iter()
                .map(|&state| JsValue::from(state_class(state)));
            editor.set_colours(
                &offsets::colour_runs(text, &colouring.colours),
                classes.collect(),
            );
            self.colouring = Some(colouring.clone());
        }
        let marks = match &model.answer {
            None => Marks::default(),
            Some(answer)
                if answer
                    .workspace
                    .files
                    .get(path)
                    .is_some_and(|old| Rc::ptr_eq(old, text)) =>
            {
                highlights::marks(model, answer, path, text)
            }
            Some(_) => return,
        };
        if self.marks.as_ref() != Some(&marks) {
            editor.set_highlights(serde_wasm_bindgen::to_value(&marks).unwrap_throw());
            self.marks = Some(marks);
        }
    }
}

/// What the editor tells the page.
#[wasm_bindgen]
pub struct EditorEvents(App);

#[wasm_bindgen]
impl EditorEvents {
    /// `continues` says that this edit and the last are undone together.
    pub fn edited(&self, path: String, text: String, continues: bool) {
        let text: Rc<str> = text.into();
        let mut shown = self.0.editor.shown.borrow_mut();
        shown.file = Some((path.clone(), text.clone(), false));
        shown.marks = None;
        drop(shown);
        let grouping = if continues {
            Grouping::SameStep
        } else {
            Grouping::NewStep
        };
        self.0.edit_file(&path, text, grouping);
    }

    /// Follows an edit that was a paste.
    pub fn pasted(&self, text: String, is_whole_file: bool) {
        let extent = if is_whole_file {
            Extent::WholeFile
        } else {
            Extent::Part
        };
        self.0.offer_paste(text.into(), extent);
    }

    /// Resolves to the start and end of the expression that the hover card now shows, if any.
    pub fn hover(&self, offset: u32) -> Promise {
        let app = self.0.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            let range = app.hover(offset).await;
            Ok(range.map(|range| Uint32Array::from(&range[..])).into())
        })
    }

    pub fn explain(&self, offset: u32) {
        self.0.explain(offset);
    }

    pub fn undo(&self) {
        self.0.undo();
    }

    pub fn redo(&self) {
        self.0.redo();
    }

    #[wasm_bindgen(js_name = pickVersion)]
    pub fn pick_version(&self, module: &str, version: &str) {
        self.0.pick_release(module, version);
    }
}
