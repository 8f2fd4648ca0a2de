//! Reading files: the workspace's own, and behind them the host's, if it has any.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foreknown_report::Workspace;
use foreknown_syntax::ordering::inserted;

/// Files that a workspace does not hold, read only when they are wanted. Paths are the workspace's,
/// but may be absolute or start with `../`.
pub trait Files {
    fn read(&self, path: &str) -> Content;

    /// The paths of the files in a folder, and with `deep` in its sub-folders too.
    fn list(&self, folder: &str, deep: bool) -> Vec<String>;
}

/// The names in one folder. A symbolic link counts as what it leads to.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
    /// Symbolic links that lead nowhere.
    pub broken_links: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    Text(Rc<str>),
    /// Not UTF-8.
    Binary(Rc<[u8]>),
    Missing,
    /// It may exist, but foreknown cannot have it, for this reason.
    Unavailable(String),
}

/// The files of one run, with a record of what was asked for.
pub(crate) struct Reader {
    workspace: Rc<Workspace>,
    host: Option<Rc<dyn Files>>,
    from_host: RefCell<BTreeMap<String, Content>>,
    unfetched: RefCell<BTreeSet<String>>,
}

impl Reader {
    pub fn new(workspace: Rc<Workspace>, host: Option<Rc<dyn Files>>) -> Reader {
        Reader {
            workspace,
            host,
            from_host: RefCell::default(),
            unfetched: RefCell::default(),
        }
    }

    /// Takes a workspace path.
    pub fn read(&self, path: &str) -> Content {
        if let Some(text) = self.workspace.files.get(path) {
            return Content::Text(text.clone());
        }
        if let Some(encoded) = self.workspace.binary_files.get(path) {
            return match STANDARD.decode(&**encoded) {
                Ok(bytes) => Content::Binary(bytes.into()),
                Err(_) => Content::Unavailable("its Base64 is damaged".into()),
            };
        }
        if self.workspace.unfetched.contains(path) {
            self.unfetched.borrow_mut().insert(path.into());
            return Content::Unavailable("it has not been fetched".into());
        }
        match &self.host {
            Some(host) => {
                let mut seen = self.from_host.borrow_mut();
                seen.entry(path.into())
                    .or_insert_with(|| host.read(path))
                    .clone()
            }
            None if path.starts_with(['/', '~']) || path.starts_with("../") => {
                Content::Unavailable("it is outside the workspace".into())
            }
            None if self.workspace.paste && !self.workspace.is_published(path) => {
                Content::Unavailable("it is not in the paste".into())
            }
            None => Content::Missing,
        }
    }

    /// The workspace paths of a folder's files, in order.
    pub fn list(&self, folder: &str, deep: bool) -> BTreeSet<String> {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let from = (Bound::Included(prefix.as_str()), Bound::Unbounded);
        let inside = |path: &&String| path.starts_with(&prefix);
        let Workspace {
            files,
            binary_files,
            unfetched,
            ..
        } = &*self.workspace;
        let own = (files
            .range::<str, _>(from)
            .map(|(path, _)| path)
            .take_while(inside))
        .chain(
            binary_files
                .range::<str, _>(from)
                .map(|(path, _)| path)
                .take_while(inside),
        )
        .chain(unfetched.range::<str, _>(from).take_while(inside))
        .filter(|path| deep || !path[prefix.len()..].contains('/'));
        let from_host = self.host.iter().flat_map(|host| host.list(folder, deep));
        inserted(own.cloned().chain(from_host))
    }

    /// Whether [`Reader::list`] sees all that the engine would.
    pub fn sees_all_of(&self, folder: &str) -> bool {
        let is_outside = folder.starts_with(['/', '~']) || folder.starts_with("..");
        let is_pasted = self.workspace.paste && !self.workspace.is_published(&format!("{folder}/"));
        self.host.is_some() || !(is_outside || is_pasted)
    }

    pub fn wanted_but_unfetched(&self) -> Vec<String> {
        self.unfetched.borrow().iter().cloned().collect()
    }

    /// The workspace, with every file that was read from the host.
    pub fn completed_workspace(&self) -> Workspace {
        let mut workspace = Workspace::clone(&self.workspace);
        for (path, content) in self.from_host.borrow().iter() {
            match content {
                Content::Text(text) => workspace.files.insert(path.clone(), text.clone()),
                Content::Binary(bytes) => workspace
                    .binary_files
                    .insert(path.clone(), STANDARD.encode(bytes).into()),
                _ => None,
            };
        }
        workspace
    }
}
