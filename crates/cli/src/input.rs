//! What the user names: a folder, a file, standard input, a zip or a link.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use foreknown_analysis::paste;
use foreknown_exchange::{link, render};
use foreknown_report::{Diagnostic, Workspace};
use foreknown_sources::is_configuration;

use crate::disk;
use crate::settings::Settings;

#[derive(Default)]
pub struct Input {
    pub workspace: Workspace,
    /// The root module's folder, from which files are read as they are wanted. Nothing else may
    /// read the disk: a paste or a link is someone else's text.
    pub folder: Option<PathBuf>,
    /// What was mended or chosen in a paste.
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
        let is_url = text.starts_with("http://") || text.starts_with("https://");
        if !name.exists() && (is_url || text.contains("#v") || link::find(&text).is_some()) {
            refuse_paste_flags(settings, "this is a link")?;
            return Ok(link::decode(&text)?.into());
        }
        let (title, bytes) = match &*text {
            "-" => (
                "standard input",
                disk::read_all(io::stdin(), 0, disk::MAX_FILE),
            ),
            title => (title, disk::read(name, disk::MAX_FILE)),
        };
        let bytes = bytes.with_context(|| format!("cannot read {title}"))?;
        Input::from_bytes(&bytes, &text, settings).with_context(|| format!("cannot read {title}"))
    }

    fn from_bytes(bytes: &[u8], name: &str, settings: &Settings) -> Result<Input> {
        let mut input = Input::default();
        if bytes.starts_with(b"PK\x03\x04") {
            refuse_paste_flags(settings, "this is a zip")?;
            input.workspace = unzipped(bytes)?;
        } else {
            let options = paste::Options::default()
                .with_snippet(settings.snippet)
                .with_call(settings.call.clone())
                .with_file_name(name.to_owned());
            let paste = paste::read_bytes(bytes, &options)?;
            input.notes = paste.notes();
            (input.workspace, input.finding) = (paste.workspace, paste.finding);
        }
        Ok(input)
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

/// The root module is the one that `foreknown zip` marked, or else the one nearest the top.
fn unzipped(bytes: &[u8]) -> Result<Workspace> {
    let mut workspace = Workspace::default();
    for (path, bytes) in render::unzip(bytes).map_err(Error::msg)? {
        workspace.add_file(path, &bytes);
    }
    let paths = || {
        workspace
            .files
            .keys()
            .filter(|path| !workspace.is_published(path))
    };
    let marked = paths().find(|path| path.ends_with("FOREKNOWN.md"));
    let topmost = paths()
        .filter(|path| is_configuration(path))
        .min_by_key(|path| path.matches('/').count());
    let file = marked
        .or(topmost)
        .context("the zip has no .tf, .tf.json or .tofu files")?;
    workspace.root = file
        .rsplit_once('/')
        .map_or("", |(folder, _)| folder)
        .into();
    Ok(workspace)
}

impl From<link::Shared> for Input {
    fn from(link::Shared { workspace, finding }: link::Shared) -> Self {
        Input {
            workspace,
            finding,
            ..Input::default()
        }
    }
}
