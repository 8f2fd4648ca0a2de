//! Plans against what exists.
//!
//! Terraform 1.11.4 applied `applied.tf`, which left `state.json`, and saved `plan.json` with
//! another zone. `errored.json` is that plan with the network protected. OpenTofu 1.11.5 made its own.

mod bad_input;
mod flags;
mod local;
mod sharing;
mod since;
mod why;

use serde_json::Value;

use crate::sandbox::Sandbox;

const APPLIED: &str = include_str!("priors/applied.tf");
const STATE: &str = include_str!("priors/state.json");
const PLAN: &str = include_str!("priors/plan.json");
const REPLACED: [&str; 3] = [
    "replace terraform_data.network",
    "replace terraform_data.subnet[\"app\"]",
    "replace terraform_data.subnet[\"db\"]",
];

/// `applied.tf` in another zone.
fn edited() -> String {
    APPLIED.replace("zoné-a", "zone-b")
}

/// The edited code, with a state and a plan that are not found by their names.
fn project() -> Sandbox {
    Sandbox::new(&[
        ("main.tf", &edited()),
        ("saved/state.json", STATE),
        ("saved/plan.json", PLAN),
    ])
}

/// Each as `ACTION ADDRESS`, but for the `no-op`s.
#[track_caller]
fn changes(report: &Value) -> Vec<String> {
    let changes = report["changes"].as_object();
    let changes = changes.unwrap_or_else(|| panic!("{report:#}")).iter();
    changes
        .filter(|(_, change)| change["action"] != "no-op")
        .map(|(address, change)| format!("{} {address}", change["action"].as_str().unwrap()))
        .collect()
}

/// As Windows PowerShell's `>` writes it.
fn from_powershell(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}\r\n", text.trim_end().replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    use std::io::{Cursor, Write};
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// It has the files of a real one.
fn binary_plan() -> Vec<u8> {
    zip(&[
        ("tfplan", b"\x08\x03"),
        ("tfstate", STATE.as_bytes()),
        ("tfconfig/m-/main.tf", APPLIED.as_bytes()),
    ])
}
