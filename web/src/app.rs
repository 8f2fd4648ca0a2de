//! The handle through which views and actions reach the model and the workers.

use std::cell::{Ref, RefCell};
use std::future::Future;
use std::ops::Deref;
use std::pin::Pin;
use std::rc::Rc;

use futures::lock::Mutex;
use gloo::events::EventListener;
use yew::prelude::*;

use crate::editor::EditorLink;
use crate::model::Model;
use crate::storage::journal::Journal;
use crate::worker::Worker;

/// Far above what the engine's own limits allow, even on a slow machine.
const ANALYSIS_PATIENCE_SECONDS: u32 = 20;
const SEARCH_PATIENCE_SECONDS: u32 = 180;

#[derive(Clone)]
pub struct App(Rc<Parts>);

pub struct Parts {
    model: RefCell<Model>,
    redraw: RefCell<Callback<()>>,
    /// Answers what follows the keys: colours, the verdict, hovers.
    pub engine: Worker,
    /// Looks for repairs, so that they never delay the colours.
    pub searcher: Worker,
    /// Does the long jobs that the user asks for: a contract, or minimising.
    pub labourer: Worker,
    pub editor: EditorLink,
    pub repairs_section: NodeRef,
    pub journal: Journal,
    /// Held while the changes of other tabs are taken in.
    pub following: Mutex<()>,
    pub listeners: RefCell<Vec<EventListener>>,
}

impl App {
    pub fn new() -> Self {
        App(Rc::new(Parts {
            model: RefCell::default(),
            redraw: RefCell::default(),
            engine: Worker::new("engine", ANALYSIS_PATIENCE_SECONDS),
            searcher: Worker::new("repairs", SEARCH_PATIENCE_SECONDS),
            labourer: Worker::new("jobs", SEARCH_PATIENCE_SECONDS),
            editor: EditorLink::new(),
            repairs_section: NodeRef::default(),
            journal: Journal::new(),
            following: Mutex::new(()),
            listeners: RefCell::default(),
        }))
    }

    pub fn model(&self) -> Ref<'_, Model> {
        self.model.borrow()
    }

    pub fn change<R>(&self, change: impl FnOnce(&mut Model) -> R) -> R {
        let result = change(&mut self.model.borrow_mut());
        self.redraw();
        result
    }

    pub fn draw_with(&self, redraw: Callback<()>) {
        self.redraw.replace(redraw);
    }

    pub fn redraw(&self) {
        let redraw = self.redraw.borrow().clone();
        redraw.emit(());
    }

    pub fn spawn<F: Future<Output = ()> + 'static>(&self, task: impl FnOnce(App) -> F) {
        // Boxed, so that the page holds one copy of the executor's code.
        let task: Pin<Box<dyn Future<Output = ()>>> = Box::pin(task(self.clone()));
        wasm_bindgen_futures::spawn_local(task);
    }

    pub fn on<E: 'static>(&self, act: impl Fn(&App, E) + 'static) -> Callback<E> {
        let app = self.clone();
        Callback::from(move |event| act(&app, event))
    }

    pub fn click(&self, act: impl Fn(&App) + 'static) -> Callback<MouseEvent> {
        self.on(move |app, _| act(app))
    }

    pub fn stop(&self) {
        self.change(|model| model.stopped = true);
        self.listeners.take();
        self.editor.destroy();
        for worker in [&self.engine, &self.searcher, &self.labourer] {
            worker.stop();
        }
    }
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
