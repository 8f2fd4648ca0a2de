//! What `analyze()` of the npm package calls.
//!
//! Workspaces and reports go as JSON text, so that they are exactly the command line's, whatever
//! their keys.

use std::collections::BTreeMap;

use foreknown_analysis::{Analyzer, Input, Options, paste};
use foreknown_folders::{Folder, FolderError, Gathering};
use foreknown_protocol::ByteBuf;
use foreknown_report::WorkspaceJson;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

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
    pub fn add_facts(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        self.analyzer.add_facts(file, Some(bytes))
    }

    pub fn analyze(
        &mut self,
        Opened(input): &Opened,
        show_sensitive: bool,
    ) -> Result<String, String> {
        let mut options = Options::QUICK;
        options.show_sensitive = show_sensitive;
        let analysis = self.analyzer.analyze(&input.workspace, options);
        let mut report = analysis.report();
        report.diagnostics.extend(input.notes.iter().cloned());
        serde_json::to_string(&report).map_err(words)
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
    pub fn workspace(json: &str, root: Option<String>) -> Result<Opened, String> {
        let given: WorkspaceJson = serde_json::from_str(json).map_err(words)?;
        let input = Input::from_workspace(given.into(), root.as_deref());
        input.map(Opened).map_err(words)
    }

    /// A paste, a share link or a copied report.
    pub fn text(text: &str, root: Option<String>) -> Result<Opened, String> {
        let paste = paste::read(text, &paste::Options::default()).map_err(words)?;
        let input = Input::from_paste(paste, root.as_deref());
        input.map(Opened).map_err(words)
    }

    pub fn zip(bytes: &[u8], root: Option<String>) -> Result<Opened, String> {
        let folder = Folder::from_zip(bytes).map_err(words)?;
        let input = Input::from_folder(folder, root.as_deref());
        input.map(Opened).map_err(words)
    }

    /// Takes pairs of a path and an entry.
    pub fn folder(entries: JsValue, root: Option<String>) -> Result<Opened, String> {
        let entries = serde_wasm_bindgen::from_value(entries).map_err(words)?;
        let input = Input::from_folder(gather(entries).map_err(words)?, root.as_deref());
        input.map(Opened).map_err(words)
    }
}

/// A refusal is thrown as a string, which is how `analyze()` tells it from a panic.
fn words(error: impl ToString) -> String {
    error.to_string()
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
