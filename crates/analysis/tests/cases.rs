//! Every recorded case gives what the real engine gave. See `tests/README.md`.

mod recorded;

use std::collections::BTreeSet;

use foreknown_analysis::{Analyzer, Options};
use foreknown_report::{Diagnostic, Report, Severity, Workspace};
use serde_json::{Value as Json, json};

const PROVIDER_SETTINGS: [(&str, &str); 2] = [
    (
        "google",
        "project = \"example-project\"\nregion = \"europe-west1\"",
    ),
    (
        "aws",
        "region = \"eu-west-1\"\nskip_requesting_account_id = true",
    ),
];

/// As the real plans were run: with no prompts, and with each provider configured.
fn as_planned(mut workspace: Workspace) -> Workspace {
    workspace.strict = true;
    for (name, settings) in PROVIDER_SETTINGS {
        let header = format!("provider \"{name}\"");
        let is_configured = workspace
            .files
            .iter()
            .any(|(path, text)| !path.contains('/') && text.contains(&header));
        if workspace.providers.contains_key(name) && !is_configured {
            workspace.files.insert(
                format!("zz_{name}.tf"),
                format!("{header} {{\n{settings}\n}}\n").into(),
            );
        }
    }
    workspace
}

fn is_at(wanted: &Json, found: &Diagnostic) -> bool {
    let place = found.location.as_ref();
    wanted["summary"]
        .as_str()
        .is_none_or(|summary| summary == found.summary)
        && wanted["file"]
            .as_str()
            .is_none_or(|file| place.is_some_and(|place| place.file == file))
        && wanted["line"]
            .as_u64()
            .is_none_or(|line| place.is_some_and(|place| u64::from(place.line) == line))
}

fn diagnostic_faults(case: &Json, expected: &Json, report: &Report, faults: &mut Vec<String>) {
    if report.plans != expected["plans"].as_bool() {
        faults.push(format!("plans is {:?}", report.plans));
    }
    let wanted: Vec<&Json> = expected["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|one| one["severity"] == "error")
        .collect();
    let missing = wanted
        .iter()
        .filter(|one| !report.errors().any(|found| is_at(one, found)));
    faults.extend(missing.map(|one| format!("missing {one}")));
    let invented = report
        .errors()
        .filter(|found| !found.masked && !wanted.iter().any(|one| is_at(one, found)));
    faults.extend(invented.map(|found| format!("invented {found:?}")));
    if let Some(wanted) = case["warnings"].as_array() {
        let found: Vec<&Diagnostic> = report
            .diagnostics
            .iter()
            .filter(|found| found.severity == Severity::Warning)
            .collect();
        if found.len() != wanted.len()
            || !wanted
                .iter()
                .all(|one| found.iter().any(|found| is_at(one, found)))
        {
            faults.push(format!("the warnings are {found:?}"));
        }
    }
}

fn cause_faults(label: &Json, report: &Report, faults: &mut Vec<String>) {
    let plain = |address: &str| {
        address
            .replace("()", "")
            .split(['[', ']'])
            .step_by(2)
            .collect::<String>()
    };
    let causes = || {
        report
            .diagnostics
            .iter()
            .filter_map(|found| found.cause.as_ref())
    };
    let origins: BTreeSet<String> = causes()
        .flat_map(|cause| &cause.origins)
        .map(|origin| plain(origin))
        .collect();
    let through: BTreeSet<&str> = causes()
        .flat_map(|cause| &cause.through)
        .map(String::as_str)
        .collect();
    let has_step = label["through"]
        .as_str()
        .is_none_or(|step| through.contains(step));
    if !origins.contains(&plain(label["origin"].as_str().unwrap()))
        || !has_step
        || origins.len() > 4
        || through.len() > 6
    {
        faults.push(format!(
            "the cause is {origins:?} through {through:?}, not {label}"
        ));
    }
}

/// List positions are left out: a provider may reorder a set.
fn unknown_paths(value: &Json, path: &str) -> BTreeSet<String> {
    match value {
        _ if *value == json!({"$unknown": true}) => [path.to_string()].into(),
        Json::Object(entries) => entries
            .iter()
            .flat_map(|(key, member)| unknown_paths(member, &format!("{path}.{key}")))
            .collect(),
        Json::Array(members) => members
            .iter()
            .flat_map(|member| unknown_paths(member, &format!("{path}[]")))
            .collect(),
        _ => BTreeSet::new(),
    }
}

fn is_same(wanted: &Json, found: &Json, may_be_opaque: bool) -> bool {
    match (wanted, found) {
        _ if *found == json!({"$opaque": true}) => {
            may_be_opaque && unknown_paths(wanted, "").is_empty()
        }
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b, may_be_opaque)))
        }
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b, may_be_opaque))
        }
        _ if let (Some(a), Some(b)) = (wanted.as_f64(), found.as_f64()) => {
            (a - b).abs() <= a.abs() * 1e-15
        }
        _ => wanted == found,
    }
}

fn value_faults(expected: &Json, report: &Json, faults: &mut Vec<String>) {
    let has_providers = expected["providers"] != json!([]);
    for (name, wanted) in expected["outputs"].as_object().into_iter().flatten() {
        let found = report["outputs"].get(name);
        if !found.is_some_and(|found| is_same(wanted, found, has_providers)) {
            faults.push(format!("output {name} is {found:?}, not {wanted}"));
        }
    }
    let Some(instances) = expected["instances"].as_object() else {
        return;
    };
    let addresses = |instances: &Json| {
        instances
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<BTreeSet<_>>()
    };
    if addresses(&expected["instances"]) != addresses(&report["instances"]) {
        return faults.push(format!(
            "the instances are {:?}",
            addresses(&report["instances"])
        ));
    }
    for (address, attributes) in instances {
        for (name, wanted) in attributes.as_object().into_iter().flatten() {
            let found = &report["instances"][address][name];
            let is_empty = [Json::Null, json!([]), json!({})].contains(wanted);
            let is_scalar = !wanted.is_object() && !wanted.is_array();
            let is_right = match !is_empty && (is_scalar || !has_providers) {
                true => is_same(wanted, found, has_providers),
                false => unknown_paths(wanted, "") == unknown_paths(found, ""),
            };
            if !is_right {
                faults.push(format!("{address}.{name} is {found}, not {wanted}"));
            }
        }
    }
}

fn check(group: &str) {
    let (mut analyzer, mut all_faults) = (Analyzer::default(), Vec::new());
    for recorded in recorded::cases(group) {
        let (name, case, expected) = (recorded.name, recorded.settings, recorded.expected);
        let workspace = as_planned(recorded.workspace);
        let report = analyzer.analyze(&workspace, Options::QUICK).report();
        let mut faults = Vec::new();
        if analyzer.analyze(&workspace, Options::TRACED).report() != report {
            faults.push("tracing changes the report".into());
        }
        diagnostic_faults(&case, &expected, &report, &mut faults);
        value_faults(
            &expected,
            &serde_json::to_value(&report).unwrap(),
            &mut faults,
        );
        if case["cause"].is_object() && expected["plans"] == false {
            cause_faults(&case["cause"], &report, &mut faults);
        }
        all_faults.extend(faults.iter().map(|fault| format!("{name}: {fault}")));
    }
    assert!(all_faults.is_empty(), "{}", all_faults.join("\n"));
}

#[test]
fn expressions() {
    check("expressions");
}

#[test]
fn modules() {
    check("modules");
}

#[test]
fn versions() {
    check("versions");
}

#[test]
fn gke() {
    check("gke");
}

#[test]
fn reports() {
    check("reports");
}

#[test]
fn providers() {
    check("providers");
}
