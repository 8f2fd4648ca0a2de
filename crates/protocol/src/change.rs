use std::collections::BTreeMap;
use std::mem::take;
use std::rc::Rc;

use foreknown_report::Workspace;
use serde::{Deserialize, Serialize};

type Files = BTreeMap<String, Rc<str>>;
/// New contents by path, or `None` for a file that is gone.
type FileChanges = Vec<(String, Option<Rc<str>>)>;

/// What turns one workspace into another, so that a key press sends only the file it changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Change {
    files: FileChanges,
    binary_files: FileChanges,
    /// Everything but the files, if any of that differs.
    settings: Option<Box<Workspace>>,
}

impl Change {
    pub fn between(old: &Workspace, new: &Workspace) -> Self {
        let settings = without_files(new);
        Change {
            files: changes(&old.files, &new.files),
            binary_files: changes(&old.binary_files, &new.binary_files),
            settings: (settings != without_files(old)).then(|| Box::new(settings)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.binary_files.is_empty() && self.settings.is_none()
    }

    pub fn apply(self, workspace: &mut Workspace) {
        if let Some(settings) = self.settings {
            *workspace = Workspace {
                files: take(&mut workspace.files),
                binary_files: take(&mut workspace.binary_files),
                ..*settings
            };
        }
        apply(self.files, &mut workspace.files);
        apply(self.binary_files, &mut workspace.binary_files);
    }
}

fn changes(old: &Files, new: &Files) -> FileChanges {
    let gone = old.keys().filter(|path| !new.contains_key(*path));
    let mut changes: FileChanges = gone.map(|path| (path.clone(), None)).collect();
    for (path, text) in new {
        let is_same = |old: &Rc<str>| Rc::ptr_eq(old, text) || old == text;
        if !old.get(path).is_some_and(is_same) {
            changes.push((path.clone(), Some(text.clone())));
        }
    }
    changes
}

fn apply(changes: FileChanges, files: &mut Files) {
    for (path, text) in changes {
        match text {
            Some(text) => files.insert(path, text),
            None => files.remove(&path),
        };
    }
}

fn without_files(workspace: &Workspace) -> Workspace {
    Workspace {
        files: Files::new(),
        binary_files: Files::new(),
        ..workspace.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_only_what_differs() {
        let old = Workspace::from_files([("a.tf", "a"), ("b.tf", "b"), ("c.tf", "c")]);
        let new = Workspace::from_files([("a.tf", "a"), ("b.tf", "B"), ("d.tf", "d")]);
        let change = Change::between(&old, &new);
        let paths: Vec<_> = change.files.iter().map(|(path, _)| path).collect();
        assert_eq!(paths, ["c.tf", "b.tf", "d.tf"]);
        assert!(change.settings.is_none());
        assert!(Change::between(&new, &new.clone()).is_empty());
    }

    #[test]
    fn applied_to_the_old_it_gives_the_new() {
        let mut old = Workspace::from_files([("a.tf", "a"), ("b.tf", "b")]);
        let mut new = Workspace::from_files([("a.tf", "a"), ("c.tf", "c")]);
        new.add_file("d.bin".into(), b"\xff");
        new.engine = Some("opentofu@1.9.1".into());
        Change::between(&old, &new).apply(&mut old);
        assert_eq!(old, new);
    }
}
