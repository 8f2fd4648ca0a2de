//! What the user does with a module call: another release, a folder of their own, or a copy.

use foreknown_base::paths;
use foreknown_folders::{Called, Folder, FolderError};
use foreknown_ide::{calls, copies};
use foreknown_report::{AddedModule, Need, Workspace};

use crate::app::App;
use crate::model::Answer;
use crate::network::{Network, Waiting};

const NOT_REWRITTEN: &str = "The call of this module could not be rewritten.";

impl App {
    pub fn pick_release(&self, module: &str, release: &str) {
        let Some(answer) = self.model().answer.clone() else {
            return;
        };
        let mut workspace = self.model().workspace().clone();
        let mut calls = answer.report.modules.iter();
        let Some(call) = calls.find(|call| call.address == module) else {
            return;
        };
        // The call's offsets are those of the text that was analysed.
        let file = &call.location.file;
        if workspace.files.get(file) != answer.workspace.files.get(file) {
            return;
        }
        if calls::set_release(&mut workspace, call, release).is_some() {
            let notice = format!("`{module}` now calls release {release}.");
            self.commit(workspace, notice);
        }
    }

    /// Makes a folder answer a call, in place of whatever did.
    pub fn supply_module(
        &self,
        name: &str,
        folder: &Folder,
        called: &Called,
    ) -> Result<(), FolderError> {
        let mut workspace = self.model().workspace().clone();
        folder.supply(called, &mut workspace)?;
        self.commit(workspace, format!("`{called}` now comes from `{name}`."));
        self.change(|model| model.seeks_failure = true);
        Ok(())
    }

    /// Removes a supplied or copied module. The call of a copy gets its old source back.
    pub fn remove_module(&self, dir: &str) {
        let Some(answer) = self.model().fresh_answer() else {
            return;
        };
        let mut workspace = (*answer.workspace).clone();
        let mut notice = format!("Removed `{}`.", calls::added_name(&workspace, dir));
        if let Some(AddedModule::Copy { source, .. }) = answer.workspace.added_modules.get(dir) {
            if copies::restore_calls(&mut workspace, &answer.report, dir).is_none() {
                return self.warn(NOT_REWRITTEN);
            }
            notice += &format!(" What called it now calls `{source}`.");
        }
        foreknown_folders::remove_module(&mut workspace, dir);
        self.commit(workspace, notice);
    }

    /// Copies the published module that holds `path` among the user's files.
    pub fn edit_a_copy(&self, path: &str) {
        let Some(answer) = self.model().fresh_answer() else {
            return;
        };
        let (path, edition) = (path.to_owned(), self.model().edition);
        self.spawn(|app| async move {
            let mut workspace = app.with_files_to_copy(&answer, &path).await;
            if app.model().edition != edition {
                return app.warn("No copy was made, as the workspace changed meanwhile.");
            }
            let Some(copy) = copies::copy_module(&mut workspace, &answer.report, &path) else {
                return app.warn(NOT_REWRITTEN);
            };
            let notice = format!("The call now uses a copy, in `{}`.", paths::folder(&copy));
            app.commit_renaming(workspace, notice, &path, &copy);
            app.show_offset(&copy, 0);
        });
    }

    /// An edit may make a copy read a template that nothing has read so far.
    async fn with_files_to_copy(&self, answer: &Answer, path: &str) -> Workspace {
        let mut workspace = (*answer.workspace).clone();
        let paths = copies::unfetched_files(&workspace, &answer.report, path);
        if paths.is_empty() {
            return workspace;
        }
        self.tell("Fetching the rest of the module…");
        let network = Network::new(self, Waiting::InBackground);
        let needs = [Need::Files { paths }];
        let delivery = self.loader().load(&network, &workspace, &needs).await;
        delivery.apply(&mut workspace);
        // A file that cannot be had fails its package, but the copy only records it as skipped.
        workspace.packages.clone_from(&answer.workspace.packages);
        workspace
    }
}
