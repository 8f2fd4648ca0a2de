//! The earlier configuration of a pretended apply, from `--before` or `--since`.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use foreknown_analysis::{Analyzer, Content, Files, Options};
use foreknown_report::{Before, VariableSetting, Workspace};
use foreknown_syntax::stray_bytes;

use crate::disk::Disk;
use crate::flags::Flags;
use crate::local_state::selected_workspace;
use crate::revision::{Fetching, Revision};
use crate::session::Session;
use crate::target::Target;

/// `input` is a folder, or anything else that `check` takes.
pub fn from_input(input: &Path, later: &Session, flags: &Flags) -> Result<Before> {
    let target = Target::read(input, flags).context("--before")?;
    let mut earlier = Session::fresh(target, flags).context("--before")?;
    if let (Some(folder), Some(later_folder)) = (earlier.folder(), later.folder()) {
        let disk = Disk::new(folder);
        let workspace = &mut earlier.workspace;
        // The plan is in one workspace, whichever the earlier folder has selected.
        let selected = selected_workspace(&Disk::new(later_folder))?;
        if selected.is_some() || selected_workspace(&disk)?.is_some() {
            workspace.selected_workspace = Some(selected.unwrap_or("default".into()));
        }
        take_variable_files(workspace, &later.workspace, &disk);
    }
    let analysis = earlier.analyze(Options::TRIAL).context("--before")?;
    Ok(analysis.as_before(&input.display().to_string()))
}

pub fn from_git(reference: &str, later: &Session, flags: &Flags) -> Result<Before> {
    let folder = later
        .folder()
        .context("it needs a folder in a git repository, and this is a paste, a link or a zip")?;
    let fetching = if flags.offline {
        Fetching::Never
    } else {
        Fetching::AsNeeded
    };
    let revision = Rc::new(Revision::open(folder, reference, fetching)?);
    let mut earlier = Session::fresh(Target::folder(folder), flags)?;
    earlier.analyzer = Analyzer::with_files(revision.clone());
    take_variable_files(&mut earlier.workspace, &later.workspace, &*revision);
    let before = earlier.analyze(Options::TRIAL)?.as_before(reference);
    revision.check_readable()?;
    Ok(before)
}

/// An edit to a `--var-file` is a change too, so each is read as it was, if it was there.
fn take_variable_files(earlier: &mut Workspace, later: &Workspace, files: &dyn Files) {
    for (setting, given) in earlier.variables.iter_mut().zip(&later.variables) {
        let (VariableSetting::File(own), VariableSetting::File(name)) = (setting, given) else {
            continue;
        };
        let text = match files.read(name) {
            Content::Text(text) => text,
            Content::Binary(bytes) => stray_bytes::to_text(&bytes).into(),
            _ => continue,
        };
        earlier.files.remove(own);
        earlier.files.insert(name.clone(), text);
        own.clone_from(name);
    }
}
