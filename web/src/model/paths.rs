//! Paths in a workspace.

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_report::Workspace;

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn join(folder: &str, rest: &str) -> String {
    match (folder, rest) {
        ("", path) | (path, "") => path.into(),
        _ => format!("{folder}/{rest}"),
    }
}

/// The rest of `path`, if it is `folder` or lies in it.
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// The `source` by which a module in `from` calls the one in `to`.
pub fn local_source(from: &str, to: &str) -> String {
    let (mut base, mut up) = (from, String::new());
    loop {
        match within(base, to) {
            Some(rest) if up.is_empty() => return format!("./{rest}"),
            Some(rest) => return up + rest,
            None => (base, up) = (folder(base), up + "../"),
        }
    }
}

pub fn is_configuration(path: &str) -> bool {
    let path = path.strip_suffix(".json").unwrap_or(path);
    path.ends_with(".tf") || path.ends_with(".tofu")
}

pub fn is_variables(path: &str) -> bool {
    path.ends_with(".tfvars") || path.ends_with(".tfvars.json")
}

pub fn own_files(workspace: &Workspace) -> impl Iterator<Item = (&String, &Rc<str>)> {
    (workspace.files.iter()).filter(|(path, _)| !workspace.is_published(path))
}

/// The user's folders that could be the root module.
pub fn module_folders(workspace: &Workspace) -> BTreeSet<&str> {
    let paths = own_files(workspace).map(|(path, _)| path.as_str());
    paths
        .filter(|path| is_configuration(path))
        .map(folder)
        .collect()
}

/// The file to show first.
pub fn main_file(workspace: &Workspace) -> Option<&String> {
    let rank = |path: &&String| {
        let elsewhere = folder(path) != workspace.root;
        (elsewhere, !is_configuration(path), name(path) != "main.tf")
    };
    own_files(workspace).map(|(path, _)| path).min_by_key(rank)
}

/// The path that a user typed, if a new file can have it.
pub fn new_path(workspace: &Workspace, typed: &str) -> Result<String, String> {
    let path = typed.trim().replace('\\', "/");
    let path = path.trim_start_matches("./");
    // A draft is a JavaScript object by path, and that cannot have the last of these keys.
    if path
        .split('/')
        .any(|part| matches!(part, "" | "." | ".." | "__proto__"))
    {
        return Err("Write a path inside the workspace, such as `modules/db/main.tf`.".into());
    }
    if workspace.is_published(path) {
        return Err("That folder belongs to a published module.".into());
    }
    let clashes = |other: &&String| within(other, path).or(within(path, other)).is_some();
    let mut taken = workspace.files.keys().chain(workspace.binary_files.keys());
    match taken.find(clashes) {
        Some(other) => Err(format!("`{other}` is already there.")),
        None => Ok(path.into()),
    }
}

/// `wanted`, with a number after it if that folder already holds anything.
pub fn free_folder(workspace: &Workspace, wanted: &str) -> String {
    let is_free = |dir: &String| {
        !workspace
            .files
            .keys()
            .any(|path| within(dir, path).is_some())
    };
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(is_free).unwrap_or_default()
}

/// Short enough for a tab, and with its folder unless it is in the root module.
pub fn short(workspace: &Workspace, path: &str) -> String {
    match folder(path) {
        folder if folder == workspace.root => name(path).into(),
        folder => join(name(folder), name(path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_sources_lead_from_the_caller() {
        assert_eq!(local_source("", "modules/a"), "./modules/a");
        assert_eq!(local_source("envs/dev", "modules/a"), "../../modules/a");
        assert_eq!(local_source("modules/ab", "modules/a"), "../a");
    }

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
