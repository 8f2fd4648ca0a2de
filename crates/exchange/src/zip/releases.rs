//! The files that make the real engine take the releases which were analysed.

use std::fmt::Write;

use foreknown_base::{Source, paths};
use foreknown_report::{ModuleUse, Package, Report, Workspace};
use serde_json::json;

/// The name and text of the file that tenv, tfenv and tofuenv read.
pub(super) fn version_file(report: &Report) -> Option<(&'static str, String)> {
    let (product, version) = report.engine.split_once('@')?;
    let name = match product {
        "opentofu" => ".opentofu-version",
        _ => ".terraform-version",
    };
    Some((name, format!("{version}\n")))
}

/// Pins the root module's calls and providers. Empty if there is nothing to pin.
pub(super) fn override_file(own: &Workspace, report: &Report) -> String {
    let mut out = String::new();
    for module in report
        .modules
        .iter()
        .filter(|module| is_from_registry(module))
    {
        if let Some(name) = module.address.strip_prefix("module.")
            && let Some(version) = &module.version
            && is_name(name)
            && module.constraint.as_ref() != Some(version)
        {
            _ = writeln!(
                out,
                "module \"{name}\" {{\n  version = {}\n}}\n",
                quoted(version)
            );
        }
    }
    let mut required = String::new();
    for provider in &report.providers {
        // An override replaces the source too, and only those with facts are surely HashiCorp's.
        if let Some(version) = own.providers.get(&provider.name)
            && provider.facts.is_some()
            && is_name(&provider.name)
        {
            _ = writeln!(required, "    {} = {}", provider.name, quoted(version));
        }
    }
    if !required.is_empty() && !report.engine.starts_with("terraform@0.11.") {
        _ = writeln!(
            out,
            "terraform {{\n  required_providers {{\n{required}  }}\n}}"
        );
    }
    out
}

/// Overrides any backend, so that applying the earlier configuration cannot touch a real state.
pub(super) fn local_backend(folder: &str) -> String {
    let [path, workspaces] =
        ["terraform.tfstate", "terraform.tfstate.d"].map(|name| quoted(&paths::join(folder, name)));
    format!(
        "terraform {{\n  backend \"local\" {{\n    path          = {path}\n    workspace_dir = {workspaces}\n  }}\n}}\n"
    )
}

/// Makes `init` keep the folders that the user supplied in place of published modules.
///
/// The report's folders are those of `workspace`, and in `own` they may have moved.
pub(super) fn module_manifest(
    workspace: &Workspace,
    own: &Workspace,
    report: &Report,
) -> Option<String> {
    let moved = |dir: &str| {
        let old = workspace.packages.iter().filter_map(Package::supplied_dir);
        let new = own.packages.iter().filter_map(Package::supplied_dir);
        old.zip(new)
            .find_map(|(old, new)| Some(paths::join(new, paths::inside(old, dir)?)))
    };
    let mut entries = Vec::new();
    for module in &report.modules {
        let Some(dir) = module.dir.as_deref().and_then(moved) else {
            continue;
        };
        let key: Vec<&str> = module.address.split('.').skip(1).step_by(2).collect();
        let dir = paths::relative(&own.root, &dir);
        let mut entry = json!({"Key": key.join("."), "Source": module.source, "Dir": dir});
        if is_from_registry(module) {
            entry["Version"] = json!(
                module
                    .version
                    .as_deref()
                    .unwrap_or_else(|| lowest_allowed(module))
            );
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        return None;
    }
    Some(json!({"Modules": entries}).to_string())
}

/// For a supplied folder, whose release is not known.
fn lowest_allowed(module: &ModuleUse) -> &str {
    let first = module
        .constraint
        .as_deref()
        .and_then(|text| text.split(',').next());
    first.map_or("0.0.0", |text| {
        text.trim_start_matches(['~', '>', '=', ' ']).trim()
    })
}

fn is_from_registry(module: &ModuleUse) -> bool {
    matches!(module.source.parse(), Ok(Source::Remote(remote)) if remote.package.is_registry())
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
