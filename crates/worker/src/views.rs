//! As much of an analysis as the page shows.

use std::collections::BTreeSet;

use foreknown_analysis::Analysis;
use foreknown_analysis::repair::hunks;
use foreknown_ide::margin;
use foreknown_protocol::{Colours, Instances, Markup, Overview, STATES};
use foreknown_report::{Evaluation, Inspection, PlannedValue, Report, Sample, Step, Workspace};

/// The page shows no more of a value, so no more is sent.
const LONGEST_VALUE: usize = 24_000;
const MOST_OUTPUTS: usize = 300;
const MOST_SCOPES: usize = 500;
const MOST_MARKS: usize = 2_000;
const LONGEST_DIFF: usize = 100_000;

pub fn overview(analysis: &Analysis, file: Option<String>) -> Overview {
    let mut scopes = analysis.module_instances();
    scopes.truncate(MOST_SCOPES);
    let summary = analysis.summary();
    Overview {
        report: Report {
            changes: Default::default(),
            change_groups: Vec::new(),
            ..summary.clone()
        },
        change_count: summary.changes.len(),
        instance_count: analysis.instance_addresses().len(),
        scopes,
        markup: file.map(|file| markup(analysis, &file)).unwrap_or_default(),
    }
}

pub fn markup(analysis: &Analysis, file: &str) -> Markup {
    let mut margin = margin::of_file(analysis.summary(), file);
    margin.sort_by_key(|mark| mark.action);
    margin.truncate(MOST_MARKS);
    Markup {
        colours: colours(analysis, file),
        margin,
    }
}

fn colours(analysis: &Analysis, file: &str) -> Colours {
    let index = |state| STATES.iter().position(|each| *each == state).unwrap_or(0) as u32;
    let colours = analysis.colours(file).into_iter();
    colours
        .flat_map(|colour| [colour.start, colour.end, index(colour.state)])
        .collect()
}

pub fn inspection(analysis: &Analysis, file: &str, offset: u32) -> Option<Inspection> {
    let mut inspection = analysis.inspect(file, offset)?;
    inspection.samples.iter_mut().for_each(lighten);
    Some(inspection)
}

pub fn evaluation(analysis: &Analysis, expression: &str, scope: &str) -> Evaluation {
    let mut evaluation = analysis.evaluate(expression, scope);
    evaluation.result.iter_mut().for_each(lighten);
    evaluation
}

fn shortened(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(LONGEST_VALUE));
    text
}

/// The page shows a sample's text, and never its structure.
fn lighten(sample: &mut Sample) {
    sample.value = PlannedValue::Null;
    sample.text = shortened(std::mem::take(&mut sample.text));
}

pub fn instances(analysis: &Analysis, filter: &str, limit: usize) -> Instances {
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

pub fn chain(analysis: &Analysis, address: &str) -> Vec<Step> {
    let cause = analysis.change(address).and_then(|change| change.cause);
    cause.map(|cause| cause.steps).unwrap_or_default()
}

/// From the user's own files as they were pretended to be applied, to those that they are now.
pub fn edits(workspace: &Workspace) -> String {
    let Some(before) = &workspace.before else {
        return String::new();
    };
    let sides = [&before.workspace, workspace];
    let own_paths = sides.into_iter().flat_map(|side| {
        let paths = side.files.keys();
        paths.filter(|path| !side.is_published(path))
    });
    let mut diff = String::new();
    for path in own_paths.collect::<BTreeSet<_>>() {
        let [old, new] = sides.map(|side| side.files.get(path).map_or("", |text| text));
        if old != new {
            diff += &format!("--- a/{path}\n+++ b/{path}\n");
            diff += &String::from_utf8_lossy(&hunks(old.as_bytes(), new.as_bytes()));
        }
        if diff.len() > LONGEST_DIFF {
            diff.truncate(diff.floor_char_boundary(LONGEST_DIFF));
            return diff + "\n… the rest is left out";
        }
    }
    diff
}
