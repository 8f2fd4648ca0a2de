use foreknown_report::{Package, Skipped, Workspace};

/// What the loader found. It is apart from the workspace, which may be edited meanwhile.
#[derive(Clone, Debug, Default)]
pub struct Delivery {
    pub(crate) packages: Vec<Package>,
    pub(crate) files: Vec<(String, Vec<u8>)>,
    pub(crate) listed: Vec<String>,
    /// Files that were asked for and cannot be had, so that no one asks again.
    pub(crate) lost: Vec<String>,
}

impl Delivery {
    /// Whether applying it would change nothing, so that there is no use in analysing again.
    pub fn is_empty(&self) -> bool {
        self.packages.is_empty() && self.files.is_empty() && self.lost.is_empty()
    }

    pub fn apply(self, workspace: &mut Workspace) {
        for package in self.packages {
            let key = (&package.address, &package.constraint);
            workspace
                .packages
                .retain(|old| (&old.address, &old.constraint) != key);
            workspace.packages.push(package);
        }
        for path in self.listed {
            if !workspace.files.contains_key(&path) && !workspace.binary_files.contains_key(&path) {
                workspace.unfetched.insert(path);
            }
        }
        for path in self.lost {
            if workspace.unfetched.remove(&path) {
                workspace.skipped.insert(path, Skipped::Unreadable);
            }
        }
        for (path, bytes) in self.files {
            workspace.add_file(path, &bytes);
        }
    }

    pub(crate) fn merge(mut self, other: Delivery) -> Delivery {
        self.packages.extend(other.packages);
        self.files.extend(other.files);
        self.listed.extend(other.listed);
        self.lost.extend(other.lost);
        self
    }
}
