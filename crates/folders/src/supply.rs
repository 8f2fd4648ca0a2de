//! A folder in place of a module that a workspace lacks, and taking it out again.

use foreknown_base::paths;
use foreknown_report::{AddedModule, Package, PackageState, Workspace};

use crate::error::FolderError;
use crate::folder::Folder;
use crate::placement::{Called, Placement};
use crate::root::module_folders;
use crate::subtree::{copy_files, free_folder, remove_folder};

impl Folder {
    /// Whether the names of its folders say that it holds the called module.
    pub fn is_named_as(&self, called: &Called) -> bool {
        called.is_named_by(&self.name, &self.modules())
    }

    pub fn place(&self, called: &Called) -> Result<Placement, FolderError> {
        called.place(&self.name, &self.modules())
    }

    fn modules(&self) -> Vec<&str> {
        module_folders(&self.contents).into_iter().collect()
    }

    /// Makes this folder answer a call, in place of whatever did. Gives the module's new folder.
    pub fn supply(
        &self,
        called: &Called,
        workspace: &mut Workspace,
    ) -> Result<String, FolderError> {
        let Placement { from, to } = self.place(called)?;
        let module = match called {
            Called::Local(dir) => {
                if paths::inside(dir, &workspace.root).is_some() {
                    return Err(FolderError::HoldsRoot);
                }
                let rest = paths::inside(&to, called.path()).unwrap_or_default();
                let added = workspace.added_modules.get(dir).cloned();
                if added.is_some() {
                    remove_folder(workspace, dir);
                }
                copy_files(&self.contents, &paths::join(&from, rest), workspace, dir);
                let added = added.unwrap_or(AddedModule::Local);
                workspace.added_modules.insert(dir.clone(), added);
                dir.clone()
            }
            Called::Published {
                package,
                constraint,
                subfolder,
            } => {
                let dir = make_room(workspace, &package.to_string(), constraint, &to);
                copy_files(&self.contents, &from, workspace, &paths::join(&dir, &to));
                paths::join(&dir, subfolder)
            }
        };
        workspace.may_lack_links |= self.contents.may_lack_links;
        Ok(module)
    }
}

/// The folder of a supplied repository, with `part` of it cleared. Its other parts stay.
fn make_room(workspace: &mut Workspace, address: &str, constraint: &str, part: &str) -> String {
    let dir = match workspace
        .package(address, constraint)
        .and_then(Package::supplied_dir)
    {
        Some(dir) => dir.to_owned(),
        None => {
            let name = address.replace(|c: char| !c.is_alphanumeric(), "-");
            free_folder(workspace, &format!(".modules/{name}"))
        }
    };
    let mut parts = match workspace.added_modules.get(&dir) {
        Some(AddedModule::Supplied { parts, .. }) => parts.clone(),
        _ => Vec::new(),
    };
    parts.retain(|old| paths::inside(part, old).is_none());
    parts.push(part.into());
    remove_folder(workspace, &paths::join(&dir, part));
    workspace.packages.retain(|package| {
        let has_failed = matches!(package.state, PackageState::Failed { .. });
        !(has_failed && package.address == address) && package.supplied_dir() != Some(&dir)
    });
    workspace.packages.push(Package::supplied(address, &dir));
    let constraint = Some(constraint.into());
    let added = AddedModule::Supplied { constraint, parts };
    workspace.added_modules.insert(dir.clone(), added);
    dir
}
