//! A report as SARIF 2.1.0, for code scanning.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use foreknown_base::paths;
use foreknown_base::prose::{listed_code, without_keys};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::outline::{self, is_grave};
use super::words;
use crate::escape::printable;
use foreknown_report::{
    Action, Change, Code, Diagnostic, Explanation, Location, Report, Step, StepRole, Workspace,
};

/// `base` is the workspace's folder as seen from the top of the repository; empty for the top.
pub fn sarif(workspace: &Workspace, report: &Report, base: &str) -> String {
    let codes: BTreeSet<Code> = report
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.code)
        .collect();
    let result = |diagnostic| result(workspace, report, diagnostic, base);
    let grave = report.changes.iter();
    let grave = Vec::from_iter(grave.filter(|(_, change)| is_grave(change.action)));
    let actions: BTreeSet<Action> = grave.iter().map(|(_, change)| change.action).collect();
    let rules = codes.into_iter().map(rule);
    let rules = rules.chain(actions.into_iter().map(rule_of_action));
    let anchors = Anchors::new(workspace, report);
    let changes = grave.into_iter();
    let changes =
        changes.map(|(address, change)| result_of_change(address, change, &anchors, base));
    let mut properties = json!({"plans": report.plans, "releases": words::releases(report)});
    if let Some(prior) = &report.prior {
        (properties["verdict"], properties["prior"]) = (json!(report.verdict), json!(prior));
    }
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "foreknown",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules),
            }},
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(report.diagnostics.iter().map(result).chain(changes)),
            "properties": properties,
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
    add_chain(&mut result, cause.map_or(&[], |cause| &cause.steps), base);
    result
}

fn add_chain(result: &mut Value, steps: &[Step], base: &str) {
    let steps = steps.iter().filter_map(|step| {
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
}

fn rule_id(action: Action) -> String {
    format!("change/{}", action.name())
}

fn rule_of_action(action: Action) -> Value {
    let text = match action {
        Action::Delete => "The plan destroys an instance.",
        Action::Replace => "The plan destroys an instance, and creates another in its place.",
        _ => "foreknown cannot tell what the plan does to an instance, which may be replaced.",
    };
    json!({"id": rule_id(action), "fullDescription": message(text), "help": message(text)})
}

fn result_of_change(address: &str, change: &Change, anchors: &Anchors, base: &str) -> Value {
    let mut text = format!("`{address}`: {}", change.explanation);
    let roots = Vec::from_iter(change.cause.iter().flat_map(|cause| &cause.roots));
    if let Some(others) = listed_code(roots.iter().filter(|root| **root != address)) {
        _ = write!(text, " That follows from {others}.");
    }
    let location = match anchors.of(address, change) {
        Some(location) => place(location, base),
        None => json!({"physicalLocation": {
            "artifactLocation": {"uri": uri(base, anchors.root_file)},
            "region": {"startLine": 1},
        }}),
    };
    let mut result = json!({
        "ruleId": rule_id(change.action),
        "level": if change.action.destroys() { "warning" } else { "note" },
        "message": message(&text),
        "locations": [location],
        "properties": {"address": address, "roots": roots},
    });
    add_chain(&mut result, outline::steps(change), base);
    result
}

/// Where in the user's own files to show a change. A code host drops a result that has no place.
struct Anchors<'a> {
    workspace: &'a Workspace,
    /// The user's own module calls, by address.
    calls: HashMap<&'a str, &'a Location>,
    /// For an instance whose block is gone.
    root_file: &'a str,
}

impl<'a> Anchors<'a> {
    fn new(workspace: &'a Workspace, report: &'a Report) -> Self {
        let calls = report.modules.iter();
        let calls = calls.filter(|call| !workspace.is_published(&call.location.file));
        let is_in_root =
            |path: &&str| paths::folder(path) == workspace.root && paths::is_configuration(path);
        let root_files = workspace.paths().filter(is_in_root);
        Anchors {
            workspace,
            calls: calls.map(|call| (&*call.address, &call.location)).collect(),
            root_file: root_files
                .min_by_key(|path| paths::name(path) != "main.tf")
                .unwrap_or("main.tf"),
        }
    }

    fn of(&self, address: &str, change: &'a Change) -> Option<&'a Location> {
        let forcing =
            (change.arguments.iter()).filter(|each| change.forced_by.contains(&each.name));
        let places = forcing.map(|each| &each.location).chain([&change.location]);
        let own = places
            .flatten()
            .find(|place| !self.workspace.is_published(&place.file));
        own.or_else(|| {
            let resource = without_keys(address);
            let mut ends = resource.rmatch_indices('.');
            ends.find_map(|(end, _)| self.calls.get(&resource[..end]).copied())
        })
    }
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
