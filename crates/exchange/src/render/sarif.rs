//! A report as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::fmt::Write;

use foreknown_base::paths;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::words;
use crate::escape::printable;
use foreknown_report::{Code, Diagnostic, Explanation, Location, Report, StepRole, Workspace};

/// `base` is the workspace's folder as seen from the top of the repository; empty for the top.
pub fn sarif(workspace: &Workspace, report: &Report, base: &str) -> String {
    let codes: BTreeSet<Code> = report
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.code)
        .collect();
    let result = |diagnostic| result(workspace, report, diagnostic, base);
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "foreknown",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(codes.into_iter().map(rule)),
            }},
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(report.diagnostics.iter().map(result)),
            "properties": {"plans": report.plans, "releases": words::releases(report)},
        }],
    });
    format!("{}\n", printable(&format!("{log:#}")))
}

fn rule(code: Code) -> Value {
    let text = Vec::from_iter(Explanation::of(code).paragraphs()).join(" ");
    json!({"id": code, "fullDescription": message(&text), "help": message(&text)})
}

fn result(workspace: &Workspace, report: &Report, diagnostic: &Diagnostic, base: &str) -> Value {
    let cause = diagnostic.cause.as_ref();
    let mut text = format!(
        "{}. {}",
        diagnostic.summary.trim_end_matches('.'),
        diagnostic.detail
    );
    for sentence in cause
        .iter()
        .flat_map(|cause| [Some(&cause.explanation), cause.reason.as_ref()])
        .flatten()
    {
        _ = write!(text, " {sentence}");
    }
    let own = own_location(workspace, report, diagnostic);
    let mut result = json!({
        "ruleId": diagnostic.code,
        "level": words::severity(diagnostic),
        "message": message(&text),
        "locations": Vec::from_iter(own.map(|own| place(own, base))),
        "properties": {"masked": diagnostic.masked},
    });
    let failing = diagnostic
        .location
        .iter()
        .filter(|failing| Some(*failing) != own);
    let labels = diagnostic
        .labels
        .iter()
        .map(|label| (&label.location, label.text.as_str()));
    let mut related = Vec::new();
    for (location, text) in failing
        .map(|failing| (failing, "The engine reports it here."))
        .chain(labels)
    {
        let mut location = place(location, base);
        location["message"] = message(text);
        related.push(location);
    }
    if !related.is_empty() {
        result["relatedLocations"] = related.into();
    }
    let steps = cause
        .iter()
        .flat_map(|cause| &cause.steps)
        .filter_map(|step| {
            let mut location = place(step.location.as_ref()?, base);
            location["message"] = message(&format!("{}: {}", words::role(step.role), step.text));
            let importance = if step.role == StepRole::Carries {
                "important"
            } else {
                "essential"
            };
            Some(json!({"location": location, "importance": importance}))
        });
    let steps: Vec<Value> = steps.collect();
    if !steps.is_empty() {
        result["codeFlows"] = json!([{"threadFlows": [{"locations": steps}]}]);
    }
    result
}

/// A code host shows only findings in its repository, so one in a published module is moved to
/// the argument or the call that leads there.
fn own_location<'a>(
    workspace: &Workspace,
    report: &'a Report,
    diagnostic: &'a Diagnostic,
) -> Option<&'a Location> {
    let entry = diagnostic
        .cause
        .as_ref()
        .and_then(|cause| cause.entry.as_ref());
    let calls = report.modules.iter().rev().filter(|module| {
        let within = |address: &String| {
            address
                .strip_prefix(&module.address)
                .is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        diagnostic.addresses.iter().any(within)
    });
    let mut candidates = diagnostic
        .location
        .iter()
        .chain(entry)
        .chain(calls.map(|call| &call.location));
    candidates
        .find(|location| !workspace.is_published(&location.file))
        .or(diagnostic.location.as_ref())
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let text = text
        .trim_end()
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn place(location: &Location, base: &str) -> Value {
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri(base, &location.file)},
        "region": {
            "startLine": location.line,
            "startColumn": location.column,
            "endLine": location.end_line,
            "endColumn": location.end_column,
        },
    }})
}

/// What stands for itself in the path of a URI.
const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

fn uri(base: &str, file: &str) -> String {
    let path = paths::join(&paths::join("", base), file);
    utf8_percent_encode(&path, UNRESERVED).to_string()
}
