//! What the user names: a folder, a file, standard input, a zip or a link.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foreknown_analysis::{self as analysis, paste};
use foreknown_base::paths::is_configuration;
use foreknown_exchange::link;
use foreknown_folders::limits::MAX_ZIP_BYTES;
use foreknown_report::{Diagnostic, Workspace};

use crate::disk;
use crate::settings::Settings;

#[derive(Default)]
pub struct Input {
    pub workspace: Workspace,
    /// The root module's folder, from which files are read as they are wanted. Nothing else may
    /// read the disk: a paste or a link is someone else's text.
    pub folder: Option<PathBuf>,
    /// What was skipped, mended or chosen.
    pub notes: Vec<Diagnostic>,
    /// The diagnostic that a link selects.
    pub finding: Option<usize>,
}

impl Input {
    pub fn read(name: &Path, settings: &Settings) -> Result<Input> {
        if let Some(folder) = root_module(name) {
            let why = format!(
                "{} is read as a root module; give a paste on standard input, with -",
                name.display()
            );
            refuse_paste_flags(settings, &why)?;
            let folder = &match &settings.root {
                Some(root) => folder.join(root),
                None => folder.into(),
            };
            ensure!(
                disk::has_configuration(folder)?,
                "{} has no .tf, .tf.json or .tofu files",
                folder.display()
            );
            return Ok(Input {
                folder: Some(folder.into()),
                ..Input::default()
            });
        }
        let text = name.to_string_lossy();
        let root = settings.root.as_deref();
        let is_url = text.starts_with("http://") || text.starts_with("https://");
        if !name.exists() && (is_url || text.contains("#v") || link::find(&text).is_some()) {
            refuse_paste_flags(settings, "this is a link")?;
            let shared = link::decode(&text)?;
            let mut input = analysis::Input::from_workspace(shared.workspace, root)
                .context("cannot read the link")?;
            input.finding = shared.finding;
            return Ok(input.into());
        }
        let (title, bytes) = match &*text {
            "-" => (
                "standard input",
                disk::read_all(io::stdin(), 0, MAX_ZIP_BYTES),
            ),
            title => (title, disk::read(name, MAX_ZIP_BYTES)),
        };
        let bytes = bytes.with_context(|| format!("cannot read {title}"))?;
        let options = paste::Options::default()
            .with_snippet(settings.snippet)
            .with_call(settings.call.clone())
            .with_file_name(text.to_string());
        let input = analysis::Input::from_bytes(&bytes, &options, root);
        Ok(input
            .with_context(|| format!("cannot read {title}"))?
            .into())
    }
}

/// The root module that a name stands for: a folder, or the folder of a configuration file.
fn root_module(name: &Path) -> Option<&Path> {
    if name.is_dir() {
        return Some(name);
    }
    if !name.is_file() || !is_configuration(&name.to_string_lossy()) {
        return None;
    }
    let folder = name.parent().filter(|folder| *folder != Path::new(""));
    Some(folder.unwrap_or(Path::new(".")))
}

/// The inputs with each root module once, however many of its files are named.
pub fn distinct(names: &[PathBuf]) -> Vec<PathBuf> {
    let mut inputs: Vec<PathBuf> = Vec::new();
    for name in names {
        let input = root_module(name).unwrap_or(name);
        if !inputs.iter().any(|earlier| earlier == input) {
            inputs.push(input.into());
        }
    }
    inputs
}

fn refuse_paste_flags(settings: &Settings, why: &str) -> Result<()> {
    ensure!(
        settings.snippet.is_none() && settings.call.is_none(),
        "--snippet and --call are for a paste, and {why}"
    );
    Ok(())
}

impl From<analysis::Input> for Input {
    fn from(input: analysis::Input) -> Self {
        Input {
            workspace: input.workspace,
            folder: None,
            notes: input.notes,
            finding: input.finding,
        }
    }
}
