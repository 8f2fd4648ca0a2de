//! One folder of a workspace, with all that is recorded about it.

use std::collections::BTreeMap;

use foreknown_base::paths;
use foreknown_report::{Skipped, Workspace};

/// `wanted`, with a number after it if that folder already holds anything.
pub fn free_folder(workspace: &Workspace, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    let free = names.find(|dir| !workspace.has_folder(dir) && !workspace.files.contains_key(dir));
    free.unwrap_or_default()
}

/// Copies a folder of one workspace into another, with its links and its record of what is skipped.
/// A file that is there already stays.
pub fn copy_files(source: &Workspace, from: &str, target: &mut Workspace, to: &str) {
    fn copy<T: Clone>(
        source: &BTreeMap<String, T>,
        target: &mut BTreeMap<String, T>,
        moved: impl Fn(&str) -> Option<String>,
    ) {
        for (path, value) in source {
            if let Some(path) = moved(path) {
                target.entry(path).or_insert_with(|| value.clone());
            }
        }
    }
    let moved = |path: &str| Some(paths::join(to, paths::inside(from, path)?));
    target.skipped.remove(to);
    copy(&source.files, &mut target.files, moved);
    copy(&source.binary_files, &mut target.binary_files, moved);
    copy(&source.skipped, &mut target.skipped, moved);
    for (link, real) in &source.linked_folders {
        match (moved(link), moved(real)) {
            (Some(link), Some(real)) => _ = target.linked_folders.insert(link, real),
            (Some(link), None) => _ = target.skipped.insert(link, Skipped::OuterLink),
            (None, _) => {}
        }
    }
}

/// Removes a folder, and every record of what was in it.
pub fn remove_folder(workspace: &mut Workspace, dir: &str) {
    let stays = |path: &str| !paths::is_inside(dir, path);
    workspace.files.retain(|path, _| stays(path));
    workspace.binary_files.retain(|path, _| stays(path));
    workspace.unfetched.retain(|path| stays(path));
    workspace.skipped.retain(|path, _| stays(path));
    workspace.linked_folders.retain(|path, _| stays(path));
    workspace.added_modules.retain(|path, _| stays(path));
    workspace
        .packages
        .retain(|package| package.supplied_dir().is_none_or(stays));
}
