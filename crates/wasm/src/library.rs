//! What `analyze()` of the npm package calls.
//!
//! Workspaces and reports go as JSON text, so that they are exactly the command line's, whatever
//! their keys.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use foreknown_analysis::{Analyzer, Input, Options, Prior, paste};
use foreknown_folders::{Folder, FolderError, Gathering};
use foreknown_protocol::ByteBuf;
use foreknown_report::{PriorKind, WorkspaceJson};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

/// Why an input cannot be read. It is thrown as a string, which is how `analyze()` tells it from
/// a panic.
pub struct Refusal(String);

impl<E: Display> From<E> for Refusal {
    fn from(error: E) -> Self {
        Refusal(error.to_string())
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(reason): Refusal) -> Self {
        reason.into()
    }
}

/// Keeps parsed files and provider facts from one analysis to the next.
#[wasm_bindgen]
#[derive(Default)]
pub struct Library {
    analyzer: Analyzer,
}

#[wasm_bindgen]
impl Library {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Library::default()
    }

    #[wasm_bindgen(js_name = addFacts)]
    pub fn add_facts(&mut self, file: &str, bytes: &[u8]) -> Result<(), Refusal> {
        Ok(self.analyzer.add_facts(file, Some(bytes))?)
    }

    pub fn analyze(
        &mut self,
        Opened(input): &Opened,
        Existing(prior): &Existing,
        show_sensitive: bool,
    ) -> Result<String, Refusal> {
        let mut options = Options::QUICK;
        options.show_sensitive = show_sensitive;
        self.analyzer.set_prior(prior.clone());
        let analysis = self.analyzer.analyze(&input.workspace, options);
        let mut report = analysis.report();
        report.diagnostics.extend(input.notes.iter().cloned());
        Ok(serde_json::to_string(&report)?)
    }
}

/// A state or a saved plan that has been read, or neither.
#[wasm_bindgen]
pub struct Existing(Option<Rc<Prior>>);

#[wasm_bindgen]
impl Existing {
    pub fn nothing() -> Existing {
        Existing(None)
    }

    pub fn state(bytes: &[u8]) -> Result<Existing, Refusal> {
        Existing::read(PriorKind::State, bytes)
    }

    pub fn plan(bytes: &[u8]) -> Result<Existing, Refusal> {
        Existing::read(PriorKind::SavedPlan, bytes)
    }

    fn read(kind: PriorKind, bytes: &[u8]) -> Result<Existing, Refusal> {
        Ok(Existing(Some(Rc::new(Prior::read_as(kind, "", bytes)?))))
    }
}

/// An input that has been read. `root` overrides its root module.
#[wasm_bindgen]
pub struct Opened(Input);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    File(ByteBuf),
    Link(String),
}

#[wasm_bindgen]
impl Opened {
    pub fn workspace(json: &str, root: Option<String>) -> Result<Opened, Refusal> {
        let given: WorkspaceJson = serde_json::from_str(json)?;
        Ok(Opened(Input::from_workspace(
            given.into(),
            root.as_deref(),
        )?))
    }

    /// A paste, a share link or a copied report.
    pub fn text(text: &str, root: Option<String>) -> Result<Opened, Refusal> {
        let paste = paste::read(text, &paste::Options::default())?;
        Ok(Opened(Input::from_paste(paste, root.as_deref())?))
    }

    pub fn zip(bytes: &[u8], root: Option<String>) -> Result<Opened, Refusal> {
        let folder = Folder::from_zip(bytes)?;
        Ok(Opened(Input::from_folder(folder, root.as_deref())?))
    }

    /// Takes pairs of a path and an entry.
    pub fn folder(entries: JsValue, root: Option<String>) -> Result<Opened, Refusal> {
        let folder = gather(serde_wasm_bindgen::from_value(entries)?)?;
        Ok(Opened(Input::from_folder(folder, root.as_deref())?))
    }
}

fn gather(entries: Vec<(String, Entry)>) -> Result<Folder, FolderError> {
    let (mut gathering, mut files) = (Gathering::default(), BTreeMap::new());
    for (name, entry) in entries {
        let path = Gathering::path(&name)?;
        match entry {
            Entry::Link(target) => gathering.list_link(&path, &target)?,
            Entry::File(bytes) => {
                gathering.list(&path, bytes.len() as u64)?;
                files.insert(path, bytes);
            }
        }
    }
    for path in gathering.wanted()? {
        gathering.add(&path, &files[&path]);
    }
    Ok(gathering.finish())
}
