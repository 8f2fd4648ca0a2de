//! A worker's side of the conversation with the page.

use foreknown_analysis::{Analysis, Analyzer, Options};
use foreknown_folders::Folder;
use foreknown_protocol::{Colours, Instances, Overview, Question, Request, STATES};
use foreknown_report::Workspace;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{jobs, sharing, texts};

/// The page shows no more of a value, so no more is sent.
const LONGEST_VALUE: usize = 24_000;
const MOST_OUTPUTS: usize = 300;
const MOST_SCOPES: usize = 500;

/// A copy of the page's workspace, and its analysis once a question has needed one.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    analyzer: Analyzer,
    workspace: Workspace,
    show_sensitive: bool,
    analysis: Option<Analysis>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Session::default()
    }

    /// Takes a `Request` of `foreknown-protocol`.
    pub fn answer(&mut self, request: JsValue) -> Result<JsValue, JsValue> {
        let Request {
            change,
            facts,
            show_sensitive,
            question,
        } = serde_wasm_bindgen::from_value(request)?;
        if !change.is_empty() || !facts.is_empty() || show_sensitive != self.show_sensitive {
            self.analysis = None;
        }
        self.show_sensitive = show_sensitive;
        change.apply(&mut self.workspace);
        for (file, bytes) in facts {
            // A damaged file counts as one that cannot be had, which the report then says.
            if self
                .analyzer
                .add_facts(&file, bytes.as_ref().map(|bytes| &bytes[..]))
                .is_err()
            {
                self.analyzer.add_facts(&file, None)?;
            }
        }
        self.reply_to(question)
    }
}

impl Session {
    fn analysis(&mut self) -> &Analysis {
        let mut options = Options::TRACED;
        options.show_sensitive = self.show_sensitive;
        let analyse = || self.analyzer.analyze(&self.workspace, options);
        self.analysis.get_or_insert_with(analyse)
    }

    fn reply_to(&mut self, question: Question) -> Result<JsValue, JsValue> {
        match question {
            Question::Analyse(file) => reply(Ok(overview(self.analysis(), file))),
            Question::Colours(file) => reply(Ok(colours(self.analysis(), &file))),
            Question::Inspect { file, offset } => {
                let mut inspection = self.analysis().inspect(&file, offset);
                inspection
                    .iter_mut()
                    .flat_map(|found| &mut found.samples)
                    .for_each(lighten);
                reply(Ok(inspection))
            }
            Question::Evaluate { expression, scope } => {
                let mut evaluation = self.analysis().evaluate(&expression, &scope);
                evaluation.result.iter_mut().for_each(lighten);
                reply(Ok(evaluation))
            }
            Question::Instances { filter, limit } => {
                reply(Ok(instances(self.analysis(), &filter, limit)))
            }
            Question::Repairs => {
                let mut found = jobs::repairs(&mut self.analyzer, &self.workspace);
                for repair in &mut found.repairs {
                    self.analysis().hide_in_repair(repair);
                }
                reply(Ok(found))
            }
            Question::Contract(call) => {
                reply(jobs::contract(&mut self.analyzer, &self.workspace, &call))
            }
            Question::Minimise(finding) => {
                reply(jobs::minimise(&mut self.analyzer, &self.workspace, finding))
            }
            Question::Paste {
                text,
                snippet,
                call,
            } => reply(texts::paste(&text, snippet, call)),
            Question::OpenLink(link) => reply(texts::open_link(&link)),
            Question::Share { page, selection } => reply(Ok(sharing::texts(
                &mut self.analyzer,
                &self.workspace,
                &page,
                selection,
            ))),
            Question::Zip(selection) => {
                let zip = sharing::zip(&mut self.analyzer, &self.workspace, &selection);
                reply(zip.map_err(|error| error.to_string()))
            }
            Question::Backup { with_report } => {
                let report = with_report.then(|| self.analysis().summary().clone());
                let zip = sharing::backup(&self.workspace, &report.unwrap_or_default());
                reply(zip.map_err(|error| error.to_string()))
            }
            Question::Unzip(zip) => reply(Folder::from_zip(&zip).map_err(|it| it.to_string())),
            Question::Recognise(folder) => {
                let calls = self.analysis().summary().modules.clone();
                let call = folder.missing_call(&self.workspace, &calls);
                reply(Ok(call.map(|call| &call.address)))
            }
        }
    }
}

fn reply(answer: Result<impl Serialize, String>) -> Result<JsValue, JsValue> {
    Ok(serde_wasm_bindgen::to_value(&answer)?)
}

fn overview(analysis: &Analysis, file: Option<String>) -> Overview {
    let mut scopes = analysis.module_instances();
    scopes.truncate(MOST_SCOPES);
    Overview {
        report: analysis.summary().clone(),
        instance_count: analysis.instance_addresses().len(),
        scopes,
        colours: file
            .map(|file| colours(analysis, &file))
            .unwrap_or_default(),
    }
}

fn colours(analysis: &Analysis, file: &str) -> Colours {
    let index = |state| STATES.iter().position(|each| *each == state).unwrap_or(0) as u32;
    let colours = analysis.colours(file).into_iter();
    colours
        .flat_map(|colour| [colour.start, colour.end, index(colour.state)])
        .collect()
}

fn shortened(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(LONGEST_VALUE));
    text
}

/// The page shows a sample's text, and never its structure.
fn lighten(sample: &mut foreknown_report::Sample) {
    sample.value = foreknown_report::PlannedValue::Null;
    sample.text = shortened(std::mem::take(&mut sample.text));
}

fn instances(analysis: &Analysis, filter: &str, limit: usize) -> Instances {
    let mut addresses = analysis.instance_addresses();
    addresses.retain(|address| address.contains(filter.trim()));
    let printed = |address: String| {
        let text = analysis.instance(&address)?.to_text();
        Some((address, shortened(text)))
    };
    let outputs = analysis.outputs().into_iter().take(MOST_OUTPUTS);
    Instances {
        matching: addresses.len(),
        first: addresses
            .into_iter()
            .take(limit)
            .filter_map(printed)
            .collect(),
        outputs: outputs
            .map(|(name, value)| (name, shortened(value.to_text())))
            .collect(),
    }
}
