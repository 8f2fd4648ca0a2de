//! A workspace as files that the real engine can plan, and those as a zip.

mod instructions;
mod releases;
mod restore;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use ::zip::write::SimpleFileOptions;
use ::zip::{CompressionMethod, ZipWriter};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foreknown_base::paths;
use foreknown_report::{Report, Workspace};
use foreknown_syntax::stray_bytes;
use serde::{Deserialize, Serialize};

pub use restore::restore_settings;

use crate::folding::earlier_folder;
use crate::link::portable;
use crate::settings::{Settings, is_default};

/// What foreknown needs to open the zip as it was, in the root module's folder.
const SETTINGS_FILE: &str = "foreknown.json";

const INSTRUCTIONS_FILE: &str = "FOREKNOWN.md";

/// Contents by path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The JSON of [`SETTINGS_FILE`].
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    settings: Settings,
    #[serde(default, skip_serializing_if = "is_default")]
    before: Option<Earlier>,
}

/// Where the whole configuration of a pretended apply is.
#[derive(PartialEq, Serialize, Deserialize)]
struct Earlier {
    name: String,
    /// At the top of the zip.
    folder: String,
    /// Its root module, within that folder.
    root: String,
}

/// The user's files, with the releases pinned and the commands in `FOREKNOWN.md`.
/// `remarks` are sentences for that file.
pub fn files(workspace: &Workspace, report: &Report, remarks: &[String]) -> Files {
    let earlier = Report {
        engine: report.engine.clone(),
        ..Report::default()
    };
    files_with_earlier(workspace, report, &earlier, remarks)
}

/// As [`files`]. `earlier_report` is that of the pretended apply's code, whose releases it pins.
pub fn files_with_earlier(
    workspace: &Workspace,
    report: &Report,
    earlier_report: &Report,
    remarks: &[String],
) -> Files {
    let own = portable(workspace);
    let later = Side {
        original: workspace,
        own: &own,
        report,
        folder: String::new(),
    };
    let earlier = workspace.before.as_ref().zip(own.before.as_ref());
    let earlier = earlier.map(|(original, before)| Side {
        original: &original.workspace,
        own: &before.workspace,
        report: earlier_report,
        folder: earlier_folder(&own),
    });
    let mut files = later.files(earlier.as_ref(), earlier.as_ref().map(|_| "."));
    if let Some(earlier) = &earlier {
        let state_folder = paths::relative(&earlier.root(), &own.root);
        files.extend(earlier.files(None, Some(&state_folder)));
    }
    let instructions = instructions::write(&later, earlier.as_ref(), remarks);
    files.insert(
        paths::join(&own.root, INSTRUCTIONS_FILE),
        instructions.into(),
    );
    files.retain(|path, _| paths::is_plain(path));
    files
}

/// One configuration in a zip.
struct Side<'a> {
    original: &'a Workspace,
    /// Its portable form.
    own: &'a Workspace,
    report: &'a Report,
    /// Where in the zip its files go.
    folder: String,
}

impl Side<'_> {
    fn root(&self) -> String {
        paths::join(&self.folder, &self.own.root)
    }

    /// `state_folder` is where its state is kept, from its root module.
    fn files(&self, earlier: Option<&Side>, state_folder: Option<&str>) -> Files {
        let Side { own, report, .. } = *self;
        let mut files = contents(own);
        let in_root = |name: &str| paths::join(&own.root, name);
        // It marks the root module, and may be there from another zip.
        files.remove(&in_root(INSTRUCTIONS_FILE));
        let stored = Stored {
            settings: Settings::of(own),
            before: earlier
                .zip(own.before.as_ref())
                .map(|(earlier, before)| Earlier {
                    name: before.name.clone(),
                    folder: earlier.folder.clone(),
                    root: earlier.own.root.clone(),
                }),
        };
        let settings = serde_json::to_string_pretty(&stored).expect("every key is a string");
        let mut overrides = releases::override_file(own, report);
        overrides.extend(state_folder.map(releases::local_backend));
        let mut added = vec![
            (SETTINGS_FILE, settings + "\n"),
            ("foreknown_override.tf", overrides),
        ];
        added.extend(releases::version_file(report));
        for (name, text) in added {
            if !text.is_empty() {
                files.insert(in_root(name), text.into());
            }
        }
        if let Some(manifest) = releases::module_manifest(self.original, own, report) {
            let path = in_root(".terraform/modules/modules.json");
            files.entry(path).or_insert(manifest.into());
        }
        let moved = |(path, bytes): (String, _)| (paths::prefix(&self.folder) + &path, bytes);
        files.into_iter().map(moved).collect()
    }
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
