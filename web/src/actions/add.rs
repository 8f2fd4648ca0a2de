//! Single files that are dropped or chosen. They join the root module, and overwrite nothing.

use std::rc::Rc;

use foreknown_base::paths;
use foreknown_report::Workspace;

use super::paste::Extent;
use crate::app::App;
use crate::model::Route;
use crate::model::files::listed;

impl App {
    /// `added` holds the files, by their names. `name` is for a workspace made of them alone.
    pub fn add_files(&self, name: &str, added: Workspace) {
        let has_configuration = added.files.keys().any(|path| paths::is_configuration(path));
        let route = self.model().document.route.clone();
        // No one means their own configuration to be part of an example.
        if has_configuration && matches!(route, None | Some(Route::Example(_) | Route::Code(_))) {
            self.open_new(name, added);
            return self.tell("Opened as a new workspace.");
        }
        let mut workspace = self.model().workspace().clone();
        let first = (added.files.keys().next()).map(|path| paths::join(&workspace.root, path));
        let clashes = join_root(&mut workspace, &added);
        if clashes.is_empty() {
            let names = added.files.keys().chain(added.binary_files.keys());
            let names = listed(names);
            self.commit(workspace, format!("Added {names} to the root module."));
            if let Some(text) = lone_note(&added) {
                self.offer_paste(text, Extent::Part);
            }
        } else {
            let original = self.model().document.name.clone();
            self.open_new(&original, workspace);
            self.tell(format!(
                "“{original}” already has {}, so it is left as it was. This is a copy of it, \
                 with the new text.",
                listed(clashes.iter())
            ));
        }
        if let Some(path) = first {
            self.show_file(&path);
        }
    }
}

/// Puts files into the root module. Gives the names of those that took the place of something.
fn join_root(workspace: &mut Workspace, added: &Workspace) -> Vec<String> {
    let mut clashes = Vec::new();
    for name in added.files.keys().chain(added.binary_files.keys()) {
        let path = paths::join(&workspace.root, name);
        let (text, base64) = (added.files.get(name), added.binary_files.get(name));
        let old = (workspace.files.remove(&path)).or(workspace.binary_files.remove(&path));
        if old.is_some_and(|old| !old.trim().is_empty() && Some(&old) != text.or(base64)) {
            clashes.push(name.clone());
        }
        workspace.unfetched.remove(&path);
        workspace.skipped.remove(&path);
        if let Some(text) = text {
            workspace.files.insert(path, text.clone());
        } else if let Some(base64) = base64 {
            workspace.binary_files.insert(path, base64.clone());
        }
    }
    clashes
}

/// The text of the only file, if that is no configuration and so may be a bug report.
fn lone_note(added: &Workspace) -> Option<Rc<str>> {
    let (path, text) = added.files.first_key_value()?;
    if added.files.len() > 1 || paths::is_configuration(path) {
        return None;
    }
    Some(text.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_other_text_is_a_clash() {
        let mut workspace = Workspace {
            root: "dev".into(),
            ..Workspace::from_files([("dev/a.tf", "a"), ("dev/b.tf", "b"), ("dev/c.tf", "\n")])
        };
        let added = [("a.tf", "a"), ("b.tf", "B"), ("c.tf", "c"), ("d.tf", "d")];
        let clashes = join_root(&mut workspace, &Workspace::from_files(added));
        assert_eq!(clashes, ["b.tf"]);
        assert_eq!(&*workspace.files["dev/d.tf"], "d");
    }
}
