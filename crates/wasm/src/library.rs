//! What `analyze()` of the npm package calls.
//!
//! Both ways go as JSON text, so that a report is exactly the command line's, whatever its keys.

use foreknown_analysis::{Analyzer, Options, paste};
use foreknown_report::{Report, Workspace};
use wasm_bindgen::prelude::*;

/// Keeps parsed files and provider facts from one analysis to the next.
#[wasm_bindgen]
#[derive(Default)]
pub struct Library {
    analyzer: Analyzer,
    #[wasm_bindgen(js_name = showSensitive)]
    pub show_sensitive: bool,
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

    #[wasm_bindgen(js_name = analyzeWorkspace)]
    pub fn analyze_workspace(&mut self, json: &str) -> Result<String, String> {
        let workspace = serde_json::from_str(json).map_err(|error| error.to_string())?;
        to_json(&self.report(&workspace))
    }

    /// Takes a paste, a share link or a copied report.
    #[wasm_bindgen(js_name = analyzeText)]
    pub fn analyze_text(&mut self, text: &str) -> Result<String, String> {
        let paste =
            paste::read(text, &paste::Options::default()).map_err(|error| error.to_string())?;
        let mut report = self.report(&paste.workspace);
        report.diagnostics.extend(paste.notes());
        to_json(&report)
    }
}

impl Library {
    fn report(&mut self, workspace: &Workspace) -> Report {
        let mut options = Options::QUICK;
        options.show_sensitive = self.show_sensitive;
        self.analyzer.analyze(workspace, options).report()
    }
}

fn to_json(report: &Report) -> Result<String, String> {
    serde_json::to_string(report).map_err(|error| error.to_string())
}
