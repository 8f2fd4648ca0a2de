//! A report's needs, grouped by the package that answers them.

use std::collections::{BTreeMap, BTreeSet};

use foreknown_base::paths;
use foreknown_report::{Need, Package, Workspace};

/// Only what the workspace does not have yet.
#[derive(Default)]
pub(crate) struct Wanted<'a> {
    /// The sub-folders that are called, by a package's address and constraint.
    pub modules: BTreeMap<(&'a str, &'a str), BTreeSet<&'a str>>,
    /// Paths within a package, by the package's folder.
    pub files: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// Files that are in no fetched package, so that no host has them.
    pub lost: Vec<String>,
}

impl<'a> Wanted<'a> {
    pub fn new(workspace: &'a Workspace, needs: &'a [Need]) -> Self {
        let mut wanted = Wanted::default();
        for need in needs {
            match need {
                Need::Module {
                    address,
                    constraint,
                    subfolder,
                } if workspace.package(address, constraint).is_none() => {
                    let subfolders = wanted.modules.entry((address, constraint)).or_default();
                    subfolders.insert(subfolder);
                }
                Need::Files { paths } => {
                    for path in paths {
                        wanted.add_file(workspace, path);
                    }
                }
                _ => {}
            }
        }
        wanted
    }

    fn add_file(&mut self, workspace: &'a Workspace, path: &'a str) {
        if !workspace.unfetched.contains(path) {
            return;
        }
        let mut dirs = workspace.packages.iter().filter_map(Package::fetched_dir);
        match dirs.find_map(|dir| Some((dir, paths::inside(dir, path)?))) {
            Some((dir, rest)) => _ = self.files.entry(dir).or_default().insert(rest),
            None => self.lost.push(path.into()),
        }
    }
}
