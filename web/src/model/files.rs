//! The files of a workspace, as the page lists and names them.

use std::rc::Rc;

use foreknown_base::paths::{self, folder, is_configuration, name};
use foreknown_report::Workspace;

pub fn own_files(workspace: &Workspace) -> impl Iterator<Item = (&String, &Rc<str>)> {
    (workspace.files.iter()).filter(|(path, _)| !workspace.is_published(path))
}

/// The file to show first.
pub fn main_file(workspace: &Workspace) -> Option<&String> {
    let rank = |path: &&String| {
        let elsewhere = folder(path) != workspace.root;
        (elsewhere, !is_configuration(path), name(path) != "main.tf")
    };
    own_files(workspace).map(|(path, _)| path).min_by_key(rank)
}

#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("Write a path inside the workspace, such as `modules/db/main.tf`.")]
    Outside,
    #[error("That folder belongs to a published module.")]
    Published,
    #[error("`{0}` is already there.")]
    Taken(String),
}

/// The path that a user typed, if a new file can have it.
pub fn new_path(workspace: &Workspace, typed: &str) -> Result<String, PathError> {
    let path = typed.trim().replace('\\', "/");
    let path = path.trim_start_matches("./");
    if !paths::is_plain(path) {
        return Err(PathError::Outside);
    }
    if workspace.is_published(path) {
        return Err(PathError::Published);
    }
    let clashes = |other: &&String| paths::is_inside(other, path) || paths::is_inside(path, other);
    let mut taken = workspace.files.keys().chain(workspace.binary_files.keys());
    match taken.find(clashes) {
        Some(other) => Err(PathError::Taken(other.clone())),
        None => Ok(path.into()),
    }
}

/// Short enough for a tab, and with its module's name unless it is in the root module.
pub fn label<'a>(workspace: &Workspace, path: &'a str) -> &'a str {
    if folder(path) == workspace.root {
        return name(path);
    }
    paths::short(path)
}

/// The first few, for a notice.
pub fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    const MOST_NAMED: usize = 4;
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if names.len() <= MOST_NAMED {
        return names.join(", ");
    }
    let more = names.len() - MOST_NAMED;
    format!("{} and {more} more", names[..MOST_NAMED].join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_path_stays_inside_and_takes_nothing() {
        let workspace = Workspace::from_files([("a/main.tf", "")]);
        assert_eq!(new_path(&workspace, " ./a\\b.tf").unwrap(), "a/b.tf");
        let refused = [
            "",
            "../x.tf",
            "/x.tf",
            "a",
            "a/main.tf",
            "a/main.tf/x",
            ".terraform/x",
        ];
        for typed in refused {
            assert!(new_path(&workspace, typed).is_err(), "{typed}");
        }
    }
}
