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
    pub(crate) fn is_named_as(&self, called: &Called) -> bool {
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
        let placement = self.place(called)?;
        let Placement { from, to } = &placement;
        let module = match called {
            Called::Local(dir) => {
                if paths::is_inside(dir, &workspace.root) {
                    return Err(FolderError::HoldsRoot);
                }
                // Files that the user had there before are not this module's to remove.
                if workspace.added_modules.contains_key(dir) {
                    remove_folder(workspace, dir);
                }
                copy_files(&self.contents, &placement.find(called), workspace, dir);
                workspace
                    .added_modules
                    .insert(dir.clone(), AddedModule::Local);
                dir.clone()
            }
            Called::Copy { dir, subfolder, .. } => {
                let (record, part) = (workspace.added_modules.remove(dir), paths::join(dir, to));
                remove_folder(workspace, &part);
                copy_files(&self.contents, from, workspace, &part);
                if let Some(mut record) = record {
                    if let AddedModule::Copy { parts, .. } = &mut record {
                        add_part(parts, to);
                    }
                    workspace.added_modules.insert(dir.clone(), record);
                }
                paths::join(dir, subfolder)
            }
            Called::Published {
                package,
                constraint,
                subfolder,
            } => {
                let dir = make_room(workspace, &package.to_string(), constraint, to);
                copy_files(&self.contents, from, workspace, &paths::join(&dir, to));
                paths::join(&dir, subfolder)
            }
        };
        workspace.may_lack_links |= self.contents.may_lack_links;
        Ok(module)
    }
}

/// Takes out a module that the user supplied or copied.
pub fn remove_module(workspace: &mut Workspace, dir: &str) {
    remove_folder(workspace, dir);
    // Only its modules can have brought a browser's view of a folder into a paste.
    if workspace.paste && workspace.added_modules.is_empty() {
        workspace.may_lack_links = false;
    }
}

fn add_part(parts: &mut Vec<String>, part: &str) {
    parts.retain(|old| !paths::is_inside(part, old));
    if !parts.iter().any(|old| paths::is_inside(old, part)) {
        parts.push(part.into());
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
    add_part(&mut parts, part);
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
