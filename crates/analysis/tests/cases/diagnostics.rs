//! Compares errors, warnings and causes.

use std::collections::BTreeSet;

use foreknown_fixtures::{Expected, Message, Place};
use foreknown_report::{Diagnostic, Report, Severity};

/// A cause that names more than these explains nothing.
const MOST_ORIGINS: usize = 4;
const MOST_STEPS: usize = 6;

pub fn faults(expected: &Expected, report: &Report) -> Vec<String> {
    let mut faults = error_faults(expected, report);
    if let Some(places) = &expected.labels.warns_at {
        faults.extend(warning_fault(places, report));
    }
    if let Some(origin) = &expected.labels.origin {
        let through = expected.labels.through.as_deref();
        faults.extend(cause_fault(origin, through, report));
    }
    faults
}

fn is_at(place: &Place, found: &Diagnostic) -> bool {
    let location = found.location.as_ref();
    location.is_some_and(|at| at.file == place.file && at.line == place.line)
}

/// Where the engine gives no place, foreknown may give any.
fn is_same(wanted: &Message, found: &Diagnostic) -> bool {
    wanted.summary == found.summary && wanted.place.as_ref().is_none_or(|at| is_at(at, found))
}

fn error_faults(expected: &Expected, report: &Report) -> Vec<String> {
    let mut wanted = expected.answer.errors.clone();
    wanted.retain(|error| !expected.labels.omits.contains(error));
    let reached: Vec<_> = report.errors().filter(|error| !error.masked).collect();

    let mut faults = Vec::new();
    for error in &wanted {
        if !reached.iter().any(|found| is_same(error, found)) {
            faults.push(format!("missing {error:?}"));
        }
    }
    for found in reached {
        if !wanted.iter().any(|error| is_same(error, found)) {
            faults.push(format!("invented {found:?}"));
        }
    }
    faults
}

fn warning_fault(places: &[Place], report: &Report) -> Option<String> {
    let all = report.diagnostics.iter();
    let warnings: Vec<_> = all.filter(|it| it.severity == Severity::Warning).collect();
    let is_warned_at = |place| warnings.iter().any(|found| is_at(place, found));
    if warnings.len() == places.len() && places.iter().all(is_warned_at) {
        return None;
    }
    Some(format!("the warnings are {warnings:?}"))
}

fn cause_fault(origin: &str, step: Option<&str>, report: &Report) -> Option<String> {
    let (mut origins, mut steps) = (BTreeSet::new(), BTreeSet::new());
    for cause in report.diagnostics.iter().filter_map(|it| it.cause.as_ref()) {
        origins.extend(cause.origins.iter().map(|origin| without_keys(origin)));
        steps.extend(cause.through.iter().map(String::as_str));
    }
    let is_named =
        origins.contains(&without_keys(origin)) && step.is_none_or(|step| steps.contains(step));
    if is_named && origins.len() <= MOST_ORIGINS && steps.len() <= MOST_STEPS {
        return None;
    }
    Some(format!("the cause is {origins:?} through {steps:?}"))
}

pub fn without_keys(address: &str) -> String {
    let address = address.replace("()", "");
    address.split(['[', ']']).step_by(2).collect()
}
