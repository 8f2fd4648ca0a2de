//! Reads what an engine prints: its diagnostics, and a saved plan as JSON.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use foreknown_fixtures::{Answer, Message, Place, RealChange, Values, unknown};
use foreknown_report::ActionReason;
use serde::Deserialize;
use serde_json::Value as Json;

/// A line of `plan -json` that has a diagnostic.
#[derive(Deserialize)]
struct DiagnosticLine {
    diagnostic: Diagnostic,
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: String,
    summary: String,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedPlan {
    output_changes: BTreeMap<String, Change>,
    resource_changes: Vec<ResourceChange>,
}

#[derive(Deserialize)]
struct ResourceChange {
    address: String,
    previous_address: Option<String>,
    deposed: Option<String>,
    action_reason: Option<ActionReason>,
    change: Change,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Change {
    actions: Vec<String>,
    replace_paths: Vec<Vec<Json>>,
    importing: Option<Json>,
    after: Json,
    after_unknown: Json,
}

/// The errors and warnings in the output of `plan -json`.
pub fn json_diagnostics(text: &str) -> Answer {
    let mut answer = Answer::default();
    for line in text.lines() {
        let Ok(DiagnosticLine { diagnostic }) = serde_json::from_str(line) else {
            continue;
        };
        let place = diagnostic.range.map(|range| Place {
            file: range.filename,
            line: range.start.line,
        });
        let message = message(place, &diagnostic.summary);
        match diagnostic.severity.as_str() {
            "error" => answer.errors.push(message),
            _ => answer.warnings.push(message),
        }
    }
    answer.errors.sort();
    answer.warnings.sort();
    answer
}

/// Errors as Terraform prints them for people, from 0.12 on.
pub fn text_errors(text: &str) -> Vec<Message> {
    let mut errors = Vec::new();
    for error in format!("\n{text}").split("\nError: ").skip(1) {
        let mut lines = error.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut summary = lines.next().unwrap_or_default();
        // The old plugin SDK wraps its errors in a list.
        if summary == "1 error occurred:" {
            summary = lines.next().unwrap_or_default().trim_start_matches("* ");
        }
        errors.push(message(lines.next().and_then(place), summary));
    }
    errors
}

/// Reads `on main.tf line 7, in resource ...`.
fn place(line: &str) -> Option<Place> {
    let (file, rest) = line.strip_prefix("on ")?.split_once(" line ")?;
    Some(Place {
        file: file.into(),
        line: rest.split([',', ':']).next()?.parse().ok()?,
    })
}

/// Errors as Terraform 0.11 prints them: nested lists, whose innermost items end with the message.
pub fn listed_errors(text: &str) -> Vec<Message> {
    text.lines()
        .filter_map(|line| line.trim().strip_prefix("* "))
        .filter(|item| !item.ends_with(':'))
        .map(|item| message(None, item.rsplit(": ").next().unwrap_or(item)))
        .collect()
}

fn message(place: Option<Place>, summary: &str) -> Message {
    let summary = if summary.starts_with("Cycle: ") {
        // Its members come in any order.
        "Cycle"
    } else {
        summary.lines().next().unwrap_or_default()
    };
    Message {
        place,
        summary: summary.into(),
    }
}

/// The outputs and instances in the output of `show -json`.
pub fn values(json: &[u8]) -> serde_json::Result<Values> {
    let plan: SavedPlan = serde_json::from_slice(json)?;
    let mut values = Values::default();
    for (name, change) in plan.output_changes {
        if change.actions == ["delete"] {
            continue;
        }
        let value = with_unknowns(&change.after, &change.after_unknown);
        values.outputs.insert(name, value.into());
    }
    for ResourceChange {
        address, change, ..
    } in plan.resource_changes
    {
        if change.actions == ["delete"] || change.actions == ["forget"] {
            continue;
        }
        let attributes = values.instances.entry(address).or_default();
        if let Json::Object(object) = with_unknowns(&change.after, &change.after_unknown) {
            attributes.extend(object.into_iter().map(|(name, value)| (name, value.into())));
        }
    }
    Ok(values)
}

/// The change to each instance and deposed object in the output of `show -json`.
pub fn changes(json: &[u8]) -> Result<BTreeMap<String, RealChange>> {
    let plan: SavedPlan = serde_json::from_slice(json)?;
    let mut changes = BTreeMap::new();
    for listed in plan.resource_changes {
        let actions = &listed.change.actions;
        let name = match &actions[..] {
            [only] => only,
            _ => "replace",
        };
        let plain = RealChange::named(name).with_context(|| format!("{name} is no action"))?;
        let paths = listed.change.replace_paths.iter();
        let forced_by: BTreeSet<&str> = paths.filter_map(|path| path.first()?.as_str()).collect();
        let change = RealChange {
            reason: listed.action_reason,
            forced_by: forced_by.into_iter().map(String::from).collect(),
            moved_from: listed.previous_address,
            is_imported: listed.change.importing.is_some(),
            creates_first: *actions == ["create", "delete"],
            ..plain
        };
        let address = match listed.deposed {
            Some(key) => format!("{} (deposed object {key})", listed.address),
            None => listed.address,
        };
        changes.insert(address, change);
    }
    Ok(changes)
}

/// A saved plan has the known parts of a value in one tree, and where it is unknown in another.
fn with_unknowns(known: &Json, mask: &Json) -> Json {
    match mask {
        Json::Bool(true) => unknown(),
        Json::Array(masks) => masks
            .iter()
            .enumerate()
            .map(|(index, mask)| with_unknowns(&known[index], mask))
            .collect(),
        Json::Object(masks) => {
            let mut entries = known.as_object().cloned().unwrap_or_default();
            for (key, mask) in masks {
                entries.insert(key.clone(), with_unknowns(&known[key], mask));
            }
            Json::Object(entries)
        }
        _ => known.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(errors: Vec<Message>) -> String {
        let answer = Answer {
            errors,
            ..Answer::default()
        };
        answer.to_string()
    }

    #[test]
    fn errors_are_read_in_each_form() {
        let json = r#"{"type":"version"}
{"diagnostic":{"severity":"error","summary":"Bad","range":{"filename":"a.tf","start":{"line":7}}}}
{"diagnostic":{"severity":"warning","summary":"Old"}}
{"diagnostic":{"severity":"error","summary":"Cycle: b, a"}}"#;
        let wanted = "error: Cycle\nerror a.tf:7: Bad\n";
        assert_eq!(spelled(json_diagnostics(json).errors), wanted);

        let text = "Error: Cycle: a, b\n\nError: 1 error occurred:\n\t* Bad\n\n  on a.tf line 7:\n";
        assert_eq!(spelled(text_errors(text)), wanted);

        let list = "Error: 1 error occurred:\n\t* a.b: 1 error occurred:\n\t* a.b: Bad\n";
        assert_eq!(spelled(listed_errors(list)), "error: Bad\n");
    }

    #[test]
    fn unknowns_are_put_into_a_plans_values() {
        let plan = br#"{
            "output_changes": {"o": {"after": [1, null], "after_unknown": [false, true]}},
            "resource_changes": [
                {"address": "a.b", "change": {"after": {"n": 1}, "after_unknown": {"id": true}}}
            ]
        }"#;
        let answer = Answer {
            values: values(plan).ok(),
            ..Answer::default()
        };
        let wanted = "output o: [1, ?]\ninstance: a.b\n  id: ?\n  n: 1\n";
        assert_eq!(answer.to_string(), wanted);
    }
}
