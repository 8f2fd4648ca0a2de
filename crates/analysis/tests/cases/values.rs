//! Compares outputs and instances, and counts the values that foreknown does not have.

use std::collections::BTreeSet;

use foreknown_fixtures::{Values, unknown};
use foreknown_report::Report;
use serde_json::{Value as Json, json};

#[derive(Default)]
pub struct Comparison {
    pub faults: Vec<String>,
    /// How many recorded values are opaque. An opaque collection counts for all that is in it.
    pub opaque: usize,
}

pub fn compare(wanted: &Values, report: &Report, providers: &[String]) -> Comparison {
    let mut comparison = Comparison::default();
    let found = serde_json::to_value(report).unwrap();

    for (name, wanted) in &wanted.outputs {
        let output = found["outputs"].get(name);
        comparison.opaque += output.map_or(0, |found| opaque_count(wanted.json(), found));
        if !output.is_some_and(|found| is_same(wanted.json(), found)) {
            let fault = format!("output {name} is {output:?}, not {wanted}");
            comparison.faults.push(fault);
        }
    }
    for name in report.outputs.keys() {
        if !wanted.outputs.contains_key(name) {
            comparison.faults.push(format!("invented output {name}"));
        }
    }

    if !wanted.instances.keys().eq(report.instances.keys()) {
        let fault = format!("the instances are {:?}", report.instances.keys());
        comparison.faults.push(fault);
        return comparison;
    }
    for (address, attributes) in &wanted.instances {
        for (name, wanted) in attributes {
            let found = &found["instances"][address][name];
            comparison.opaque += opaque_count(wanted.json(), found);
            if !is_same_attribute(wanted.json(), found, providers) {
                let fault = format!("{address}.{name} is {found}, not {wanted}");
                comparison.faults.push(fault);
            }
        }
    }
    comparison
}

/// Providers reorder collections, fill them in, and mix up empty and null. Such values need only
/// be unknown in the same places.
fn is_same_attribute(wanted: &Json, found: &Json, providers: &[String]) -> bool {
    let is_empty = [Json::Null, json!([]), json!({})].contains(wanted);
    let is_collection = wanted.is_object() || wanted.is_array();
    if is_empty || (is_collection && !providers.is_empty()) {
        return unknown_paths(wanted, "") == unknown_paths(found, "");
    }
    is_same(wanted, found)
}

fn is_opaque(value: &Json) -> bool {
    *value == json!({"$opaque": true})
}

fn is_same(wanted: &Json, found: &Json) -> bool {
    if is_opaque(found) {
        return unknown_paths(wanted, "").is_empty();
    }
    if let (Some(a), Some(b)) = (as_double(wanted), as_double(found)) {
        return (a - b).abs() <= a.abs() * 1e-15;
    }
    match (wanted, found) {
        (Json::Object(a), Json::Object(b)) => {
            a.keys().eq(b.keys()) && a.iter().all(|(key, a)| is_same(a, &b[key]))
        }
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => wanted == found,
    }
}

fn as_double(value: &Json) -> Option<f64> {
    match value["$number"].as_str() {
        Some(digits) => digits.parse().ok(),
        None => value.as_f64(),
    }
}

/// List positions are left out, since a provider may reorder a set.
fn unknown_paths(value: &Json, path: &str) -> BTreeSet<String> {
    match value {
        _ if *value == unknown() => [path.to_owned()].into(),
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

fn opaque_count(wanted: &Json, found: &Json) -> usize {
    match found {
        _ if is_opaque(found) => scalar_count(wanted).max(1),
        Json::Object(entries) => entries
            .iter()
            .map(|(key, member)| opaque_count(&wanted[key], member))
            .sum(),
        Json::Array(members) => members
            .iter()
            .enumerate()
            .map(|(index, member)| opaque_count(&wanted[index], member))
            .sum(),
        _ => 0,
    }
}

fn scalar_count(value: &Json) -> usize {
    match value {
        Json::Object(entries) => entries.values().map(scalar_count).sum(),
        Json::Array(members) => members.iter().map(scalar_count).sum(),
        _ => 1,
    }
}
