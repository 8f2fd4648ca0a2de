//! Showing, adding, renaming and removing files.

use foreknown_report::{Location, Workspace};

use crate::app::App;
use crate::editor::Reveal;
use crate::model::{Dialog, Tabs, files};

impl App {
    pub fn show_file(&self, path: &str) {
        self.change(|model| {
            if model.workspace().files.contains_key(path) {
                model.document.tabs.show(path);
            }
        });
        self.colour_open_file();
        self.save();
    }

    pub fn close_file(&self, path: &str) {
        self.change(|model| model.document.tabs.close(path));
        self.colour_open_file();
        self.save();
    }

    pub fn go_to(&self, place: &Location) {
        self.change(|model| model.chosen = Some(place.clone()));
        self.show_offset(&place.file, place.start);
    }

    pub fn show_offset(&self, file: &str, offset: u32) {
        self.editor.reveal(file, offset, Reveal::Focus);
        self.show_file(file);
    }

    /// Makes another folder the root module, and shows that in place of the old root's files.
    pub fn pick_root(&self, root: String) {
        // What was applied is the old root, and says nothing about this one.
        self.configure(|workspace| (workspace.root, workspace.before) = (root, None));
        self.change(|model| {
            model.document.tabs = Tabs::default();
            (model.finding, model.seeks_failure) = (0, true);
        });
        self.refresh();
    }

    /// Adds an empty file, or renames the one given.
    pub fn name_file(&self, renaming: Option<String>, typed: &str) {
        let mut workspace = self.model().workspace().clone();
        let text = renaming
            .as_ref()
            .and_then(|old| workspace.files.remove(old));
        let path = match files::new_path(&workspace, typed) {
            Ok(path) => path,
            Err(problem) => {
                let problem = Some(problem.to_string());
                return self.open_dialog(Dialog::FileName { renaming, problem });
            }
        };
        workspace
            .files
            .insert(path.clone(), text.unwrap_or_default());
        self.close_dialog();
        match renaming {
            Some(old) => {
                let notice = format!("Renamed `{old}` to `{path}`.");
                self.commit_renaming(workspace, notice, &old, &path);
            }
            None => self.configure(|current| *current = workspace),
        }
        self.show_offset(&path, 0);
    }

    /// Commits a change after which the tab of `old` shows `new`.
    pub fn commit_renaming(&self, workspace: Workspace, notice: String, old: &str, new: &str) {
        let mut tabs = self.model().document.tabs.clone();
        tabs.rename(old, new);
        tabs.reconcile(&workspace);
        self.commit(workspace, notice);
        self.change(|model| model.document.tabs = tabs);
    }

    pub fn remove_file(&self, path: &str) {
        let mut workspace = self.model().workspace().clone();
        workspace.files.remove(path);
        self.commit(workspace, format!("Removed `{path}`."));
    }
}
