//! A workspace as files that the real engine can plan, and those as a zip.

mod instructions;
mod releases;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use ::zip::write::SimpleFileOptions;
use ::zip::{CompressionMethod, ZipWriter};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foreknown_base::paths;
use foreknown_report::{Report, VariableSetting, Workspace};
use foreknown_syntax::stray_bytes;

use crate::link::portable;
use crate::settings::Settings;

/// What foreknown needs to open the zip as it was, in the root module's folder.
const SETTINGS_FILE: &str = "foreknown.json";

/// Contents by path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The user's files, with the releases pinned and the commands in `FOREKNOWN.md`.
/// `remarks` are sentences for that file.
pub fn files(workspace: &Workspace, report: &Report, remarks: &[String]) -> Files {
    let own = portable(workspace);
    let mut files = contents(&own);
    let in_root = |name: &str| paths::join(&own.root, name);
    let settings =
        serde_json::to_string_pretty(&Settings::of(&own)).expect("every key is a string");
    // These may be there from an earlier zip.
    let mut added = vec![
        ("FOREKNOWN.md", instructions::write(&own, report, remarks)),
        (SETTINGS_FILE, settings + "\n"),
        (
            "foreknown_override.tf",
            releases::override_file(&own, report),
        ),
    ];
    added.extend(releases::version_file(report));
    for (name, text) in added {
        if !text.is_empty() {
            files.insert(in_root(name), text.into());
        }
    }
    if let Some(manifest) = releases::module_manifest(workspace, &own, report) {
        let path = in_root(".terraform/modules/modules.json");
        files.entry(path).or_insert(manifest.into());
    }
    files.retain(|path, _| paths::is_plain(path));
    files
}

fn contents(own: &Workspace) -> Files {
    let mut files = Files::new();
    for (path, text) in &own.files {
        files.insert(path.clone(), stray_bytes::to_bytes(text).into());
    }
    for (path, encoded) in &own.binary_files {
        let bytes = STANDARD.decode(&**encoded).unwrap_or_default();
        files.insert(path.clone(), bytes);
    }
    // Not every program unpacks a symbolic link, so a linked folder is copied.
    for (link, real) in &own.linked_folders {
        let copy = |(path, bytes): (&String, &Vec<u8>)| {
            Some((paths::join(link, paths::inside(real, path)?), bytes.clone()))
        };
        let copies: Vec<_> = files.iter().filter_map(copy).collect();
        files.extend(copies);
    }
    files
}

/// The same files always give the same bytes.
pub fn pack(files: &Files) -> std::io::Result<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// If a workspace was read from a zip of foreknown's, gives it the settings that it had.
pub fn restore_settings(workspace: &mut Workspace) {
    let text = workspace
        .files
        .get(&paths::join(&workspace.root, SETTINGS_FILE));
    let Some(settings) = text.and_then(|text| serde_json::from_str::<Settings>(text).ok()) else {
        return;
    };
    // The rest is about folders, and reading the files has settled those.
    workspace.engine = settings.engine;
    workspace.providers = settings.providers;
    workspace.pins = settings.pins;
    workspace.selected_workspace = settings.selected_workspace;
    workspace.assumptions = settings.assumptions;
    workspace.strict = settings.strict;
    workspace.plan_time = settings.plan_time;
    workspace.paste = settings.paste;
    workspace.partial_calls = settings.partial_calls;
    workspace.variables = settings.variables;
    for setting in &mut workspace.variables {
        if let VariableSetting::File(path) = setting {
            *path = paths::join(&workspace.root, &paths::relative(&settings.root, path));
        }
    }
}
