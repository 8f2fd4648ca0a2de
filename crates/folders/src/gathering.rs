//! Which files of a folder are read. The host lists them, reads those that are wanted, and finishes.

use std::collections::BTreeMap;

use foreknown_base::paths::{self, is_source};
use foreknown_report::{Skipped, Workspace};
use foreknown_syntax::stray_bytes;

use crate::error::FolderError;
use crate::folder::Folder;
use crate::kinds::holds_state_or_plan;
use crate::limits::{MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES};
use crate::links;
use crate::root::MARKER;
use crate::states::States;
use crate::subtree::copy_files;

/// They hold no configuration, and can be huge.
const TOOL_FOLDERS: [&str; 5] = [
    ".git",
    "node_modules",
    ".terragrunt-cache",
    ".terraform/providers",
    ".terraform/plugins",
];
/// Where macOS puts attributes in a zip. It is not there once the zip is unpacked.
const RESOURCE_FORKS: &str = "__MACOSX";

#[derive(Default)]
pub struct Gathering {
    /// Of the files that have been listed and not yet read.
    sizes: BTreeMap<String, u64>,
    links: BTreeMap<String, String>,
    contents: Workspace,
    states: States,
}

impl Gathering {
    /// Whether a folder's entries are worth listing. If not, it is recorded as skipped.
    pub fn enters(&mut self, folder: &str) -> bool {
        if paths::is_inside(RESOURCE_FORKS, folder) {
            return false;
        }
        let is_tool_folder = |above: &&str| {
            let mut names = TOOL_FOLDERS.iter();
            names.any(|name| paths::ends_with(above, name))
        };
        let Some(skipped) = paths::ancestors(folder).filter(is_tool_folder).last() else {
            return true;
        };
        self.skip(skipped, Skipped::ToolFolder);
        false
    }

    /// Lists a file, by a path as [`Gathering::path`] gives it.
    pub fn list(&mut self, path: &str, size: u64) -> Result<(), FolderError> {
        if self.enters(paths::folder(path)) {
            self.sizes.insert(path.into(), size);
        }
        self.check_count()
    }

    pub fn list_link(&mut self, path: &str, target: &str) -> Result<(), FolderError> {
        if self.enters(paths::folder(path)) {
            self.links.insert(path.into(), target.into());
        }
        self.check_count()
    }

    pub fn skip(&mut self, path: &str, why: Skipped) {
        self.sizes.remove(path);
        self.contents.skipped.insert(path.into(), why);
    }

    /// An entry's name as a workspace spells it.
    pub fn path(name: &str) -> Result<String, FolderError> {
        let path = paths::join("", &name.replace('\\', "/"));
        if !paths::is_plain(&path) {
            return Err(FolderError::LeadsOutside(name.into()));
        }
        Ok(path)
    }

    fn check_count(&self) -> Result<(), FolderError> {
        if self.sizes.len() + self.links.len() + self.contents.skipped.len() > MAX_FILES {
            return Err(FolderError::TooManyFiles);
        }
        Ok(())
    }

    /// The files to read: the configuration, and of the others as many as fit, the smallest first.
    pub fn wanted(&mut self) -> Result<Vec<String>, FolderError> {
        let mut listed: Vec<_> = self.sizes.clone().into_iter().collect();
        listed.sort_by_key(|(path, size)| (!is_source(path), *size));
        let (mut wanted, mut total) = (Vec::new(), 0);
        for (path, size) in listed {
            if size > MAX_FILE_BYTES {
                self.skip(&path, Skipped::TooLarge);
            } else if total + size <= MAX_TOTAL_BYTES {
                total += size;
                wanted.push(path);
            } else if is_source(&path) {
                return Err(FolderError::TooMuchConfiguration);
            } else {
                self.skip(&path, Skipped::NoRoom);
            }
        }
        Ok(wanted)
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        self.sizes.remove(path);
        if is_source(path) {
            let text = stray_bytes::to_text(bytes);
            self.contents.files.insert(path.into(), text.into());
        } else if holds_state_or_plan(path, bytes) {
            self.states.add(path, bytes);
            self.skip(path, Skipped::StateOrPlan);
        } else {
            self.contents.add_file(path.into(), bytes);
        }
    }

    /// A file that was wanted and not added counts as unreadable.
    pub fn finish(mut self) -> Folder {
        for path in std::mem::take(&mut self.sizes).into_keys() {
            self.skip(&path, Skipped::Unreadable);
        }
        let name = self.wrapper().unwrap_or_default().to_owned();
        links::follow(&self.links, &name, &mut self.contents);
        let mut contents = Workspace::default();
        copy_files(&self.contents, &name, &mut contents, "");
        let states = self.states.inside(&name);
        Folder {
            name,
            contents,
            states,
        }
    }

    /// The one folder that holds everything, if its name means nothing to the configuration.
    fn wrapper(&self) -> Option<&str> {
        let contents = &self.contents;
        let links = self.links.keys().map(String::as_str);
        let mut all = contents.paths().chain(links);
        let (top, _) = all.clone().next()?.split_once('/')?;
        let prefix = paths::prefix(top);
        let is_export = contents
            .files
            .keys()
            .any(|path| paths::name(path) == MARKER);
        if is_export || top == ".terraform" || !all.all(|path| path.starts_with(&prefix)) {
            return None;
        }
        Some(top)
    }
}
