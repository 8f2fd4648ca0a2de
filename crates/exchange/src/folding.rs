//! A workspace and its pretended apply as one set of files, which is how links and copied reports
//! store them. The earlier files that differ go into a folder of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_base::paths;
use foreknown_report::{Before, Workspace};
use serde::{Deserialize, Serialize};

use crate::settings::{Settings, is_default};

/// How to get the pretended apply back. These names are a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fold {
    #[serde(skip_serializing_if = "is_default")]
    name: String,
    /// Holds the earlier files that the later configuration lacks, or has with other contents.
    pub folder: String,
    /// The later files that the earlier configuration does not have.
    #[serde(skip_serializing_if = "is_default")]
    lacks: BTreeSet<String>,
    /// `None` if they are the later configuration's.
    #[serde(skip_serializing_if = "is_default")]
    settings: Option<Settings>,
}

/// A name that nothing in the workspace has, for a folder at its top.
pub(crate) fn earlier_folder(workspace: &Workspace) -> String {
    let links = workspace.linked_folders.keys().map(String::as_str);
    let all = workspace.paths().chain(links);
    let taken: BTreeSet<&str> = all.filter_map(|path| path.split('/').next()).collect();
    let numbered = (2..).map(|number| format!("before-{number}"));
    let mut names = std::iter::once("before".to_owned()).chain(numbered);
    names
        .find(|name| !taken.contains(name.as_str()))
        .unwrap_or_default()
}

/// The workspace that comes of it has no `before`.
pub(crate) fn fold(mut later: Workspace) -> (Workspace, Option<Fold>) {
    fn add_differing<T: Clone + PartialEq>(
        later: &mut BTreeMap<String, T>,
        earlier: &BTreeMap<String, T>,
        folder: &str,
    ) {
        for (path, contents) in earlier {
            let moved = format!("{folder}/{path}");
            if paths::is_inside(folder, path) || later.get(path) != Some(contents) {
                later.insert(moved, contents.clone());
            }
        }
    }
    let Some(before) = later.before.take() else {
        return (later, None);
    };
    let earlier = &before.workspace;
    let had: BTreeSet<&str> = earlier.paths().collect();
    let lacks = later.paths().filter(|path| !had.contains(path));
    let fold = Fold {
        name: before.name.clone(),
        folder: earlier_folder(&later),
        lacks: lacks.map(String::from).collect(),
        settings: Some(own_settings(earlier)).filter(|own| *own != own_settings(&later)),
    };
    add_differing(&mut later.files, &earlier.files, &fold.folder);
    add_differing(&mut later.binary_files, &earlier.binary_files, &fold.folder);
    add_differing(&mut later.skipped, &earlier.skipped, &fold.folder);
    (later, Some(fold))
}

/// Without those that go with the files, or that only the later configuration has.
fn own_settings(workspace: &Workspace) -> Settings {
    Settings {
        skipped: BTreeMap::new(),
        withheld_prior: None,
        ..Settings::of(workspace)
    }
}

impl Fold {
    /// Takes the earlier files out of a folded workspace, and makes them its `before`.
    pub fn unfold(self, mut later: Workspace) -> Workspace {
        let own = Workspace {
            files: take_folder(&mut later.files, &self.folder),
            binary_files: take_folder(&mut later.binary_files, &self.folder),
            skipped: take_folder(&mut later.skipped, &self.folder),
            ..Workspace::default()
        };
        let mut settled = self.lacks;
        settled.extend(own.paths().map(String::from));
        let settings = self.settings.unwrap_or_else(|| own_settings(&later));
        let earlier = Workspace {
            files: with_shared(own.files, &later.files, &settled),
            binary_files: with_shared(own.binary_files, &later.binary_files, &settled),
            skipped: with_shared(own.skipped, &later.skipped, &settled),
            schemas: later.schemas.clone(),
            ..settings.applied_to(Workspace::default())
        };
        later.before = Some(Rc::new(Before {
            name: self.name,
            workspace: earlier,
        }));
        later
    }
}

/// By their paths within the folder.
pub(crate) fn take_folder<T>(files: &mut BTreeMap<String, T>, folder: &str) -> BTreeMap<String, T> {
    let prefix = format!("{folder}/");
    let inside = files.extract_if(.., |path, _| path.starts_with(&prefix));
    inside
        .map(|(path, contents)| (path[prefix.len()..].into(), contents))
        .collect()
}

fn with_shared<T: Clone>(
    mut own: BTreeMap<String, T>,
    later: &BTreeMap<String, T>,
    settled: &BTreeSet<String>,
) -> BTreeMap<String, T> {
    let shared = later.iter().filter(|(path, _)| !settled.contains(*path));
    own.extend(shared.map(|(path, contents)| (path.clone(), contents.clone())));
    own
}
