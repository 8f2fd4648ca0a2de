//! A workspace as a zip that the real engine can plan.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foreknown_syntax::stray_bytes;
use serde_json::json;

use super::escape::{fence, markdown_code, printable};
use super::stand_ins::{self, StandIns};
use super::zip::zip;
use crate::link::{is_plain_path, portable};
use foreknown_report::{Package, PackageState, Report, VariableSetting, Workspace};

/// [`terraform_files`] in a zip.
pub fn terraform_zip(workspace: &Workspace, report: &Report) -> Vec<u8> {
    let files = terraform_files(workspace, report);
    zip(files
        .iter()
        .map(|(path, bytes)| (path.as_str(), bytes.as_slice())))
}

/// The user's files, with what the engine needs to see the same: an override file that pins the
/// releases, declarations for what a paste leaves out, and the commands in `FOREKNOWN.md`.
pub fn terraform_files(workspace: &Workspace, report: &Report) -> BTreeMap<String, Vec<u8>> {
    let mut own = portable(workspace);
    let StandIns { text, missing } = stand_ins::add(&mut own, report);
    let mut files: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for (path, text) in &own.files {
        files.insert(path.clone(), stray_bytes::to_bytes(text).into());
    }
    for (path, encoded) in &own.binary_files {
        files.insert(
            path.clone(),
            STANDARD.decode(&**encoded).unwrap_or_default(),
        );
    }
    // These zips hold no links.
    for (link, real) in &own.linked_folders {
        let prefix = format!("{real}/");
        let copy = |(path, bytes): (&String, &Vec<u8>)| {
            let rest = path.strip_prefix(&prefix)?;
            Some((format!("{link}/{rest}"), bytes.clone()))
        };
        let copies: Vec<_> = files.iter().filter_map(copy).collect();
        files.extend(copies);
    }
    for (name, text) in [
        ("foreknown_override.tf", pins(&own, report)),
        ("foreknown_assumptions.tf", text),
        (
            ".terraform/modules/modules.json",
            manifest(workspace, &own, report),
        ),
        ("FOREKNOWN.md", instructions(&own, report, &missing)),
    ] {
        let path = format!("{}/{name}", own.root)
            .trim_start_matches('/')
            .to_owned();
        if !text.is_empty() {
            files.entry(path).or_insert(text.into());
        }
    }
    files.retain(|path, _| is_plain_path(path));
    files
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

fn quoted(text: &str) -> String {
    json!(text)
        .to_string()
        .replace("${", "$${")
        .replace("%{", "%%{")
}

fn pins(own: &Workspace, report: &Report) -> String {
    let mut out = String::new();
    for module in &report.modules {
        let name = module
            .address
            .strip_prefix("module.")
            .filter(|name| is_name(name));
        let is_registry =
            !module.source.contains([':', '?']) && !module.source.starts_with("github.com/");
        if let (Some(name), Some(version), true) = (name, &module.version, is_registry)
            && module.constraint.as_ref() != Some(version)
        {
            _ = writeln!(
                out,
                "module \"{name}\" {{\n  version = {}\n}}\n",
                quoted(version)
            );
        }
    }
    // An override replaces the provider's source too, and only those with facts are surely HashiCorp's.
    let chosen = report
        .providers
        .iter()
        .filter(|used| used.facts.is_some() && is_name(&used.name));
    let mut required = String::new();
    for (name, version) in chosen.filter_map(|used| own.providers.get_key_value(&used.name)) {
        _ = writeln!(required, "    {name} = {}", quoted(version));
    }
    if !required.is_empty() && !report.engine.starts_with("terraform@0.11.") {
        _ = writeln!(
            out,
            "terraform {{\n  required_providers {{\n{required}  }}\n}}"
        );
    }
    out
}

/// Makes `init` keep the folders that the user supplied in place of published modules.
fn manifest(workspace: &Workspace, own: &Workspace, report: &Report) -> String {
    fn top(package: &Package) -> Option<&str> {
        match &package.state {
            PackageState::Loaded { dir, .. } if package.constraint.is_none() => Some(dir),
            _ => None,
        }
    }
    // The report's folders are those of `workspace`, and in `own` they may have moved.
    let supplied = |dir: &str| {
        let mut tops = workspace
            .packages
            .iter()
            .filter_map(top)
            .zip(own.packages.iter().filter_map(top));
        tops.find_map(|(old, new)| {
            let rest = dir
                .strip_prefix(old)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(format!("{new}{rest}"))
        })
    };
    let up = "../".repeat(own.root.split('/').filter(|part| !part.is_empty()).count());
    let entries = report.modules.iter().filter_map(|module| {
        let dir = supplied(module.dir.as_deref()?)?;
        let key: Vec<&str> = module.address.split('.').skip(1).step_by(2).collect();
        let mut entry =
            json!({"Key": key.join("."), "Source": module.source, "Dir": format!("{up}{dir}")});
        if !module.source.contains([':', '?']) && !module.source.starts_with('.') {
            // The release of a folder is not known, so name the lowest that the call allows.
            let lowest = module
                .constraint
                .as_deref()
                .and_then(|text| text.split(',').next());
            let lowest = lowest.map(|text| text.trim_start_matches(['~', '>', '=', ' ']).trim());
            entry["Version"] = json!(module.version.as_deref().or(lowest).unwrap_or("0.0.0"));
        }
        Some(entry)
    });
    let entries: Vec<_> = entries.collect();
    match entries.is_empty() {
        true => String::new(),
        false => json!({"Modules": entries}).to_string(),
    }
}

fn instructions(own: &Workspace, report: &Report, missing: &[&str]) -> String {
    let program = if report.engine.starts_with("opentofu") {
        "tofu"
    } else {
        "terraform"
    };
    let word = |text: String| format!("'{}'", text.replace('\'', r"'\''"));
    let up = "../".repeat(own.root.split('/').filter(|part| !part.is_empty()).count());
    let (mut environment, mut flags) = (String::new(), String::new());
    for setting in &own.variables {
        _ = match setting {
            VariableSetting::Value { name, value } => {
                write!(flags, " -var {}", word(format!("{name}={value}")))
            }
            VariableSetting::File(path) => {
                write!(flags, " -var-file {}", word(format!("{up}{path}")))
            }
            VariableSetting::Environment { name, value } => {
                write!(
                    environment,
                    "env {} ",
                    word(format!("TF_VAR_{name}={value}"))
                )
            }
        };
    }
    let commands = format!("{program} init\n{environment}{program} plan{flags}");
    let fence = fence(&commands, 3);
    let mut out = format!(
        "# A reproduction from foreknown\n\nWith {}, in this folder:\n\n{fence}sh\n{}\n{fence}\n",
        markdown_code(&report.engine),
        printable(&commands),
    );
    if !missing.is_empty() {
        out.push_str("\nforeknown assumed these, and the engine will need them from you:\n\n");
    }
    for name in missing {
        _ = writeln!(out, "- {}", markdown_code(name));
    }
    out
}
