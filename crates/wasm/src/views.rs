//! As much of an analysis as the page shows.

use foreknown_analysis::Analysis;
use foreknown_protocol::{Colours, Instances, Overview, STATES};
use foreknown_report::{Evaluation, Inspection, PlannedValue, Sample};

/// The page shows no more of a value, so no more is sent.
const LONGEST_VALUE: usize = 24_000;
const MOST_OUTPUTS: usize = 300;
const MOST_SCOPES: usize = 500;

pub fn overview(analysis: &Analysis, file: Option<String>) -> Overview {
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

pub fn colours(analysis: &Analysis, file: &str) -> Colours {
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
