//! What the list of workspaces offers besides opening: renaming and deleting.

use super::open::replace_route;
use crate::app::App;
use crate::model::{Dialog, Document, ListMode, WorkspaceId};
use crate::storage::workspaces;

impl App {
    pub fn show_list(&self, mode: ListMode) {
        self.open_dialog(Dialog::Workspaces(mode));
    }

    pub fn rename_workspace(&self, id: WorkspaceId, name: &str) {
        self.show_list(ListMode::Browsing);
        let name = name.trim().to_owned();
        if name.is_empty() {
            return;
        }
        self.change(|model| {
            if let Some(document) = model.document_mut(&id) {
                document.name.clone_from(&name);
            }
        });
        self.spawn(|app| async move {
            match workspaces::rename(&id, &name).await {
                Ok(()) => app.list_workspaces().await,
                Err(error) => app.warn(format!("The new name is not saved: {error}.")),
            }
        });
    }

    pub fn delete_workspace(&self, id: WorkspaceId) {
        self.show_list(ListMode::Browsing);
        let is_stored = self.model().shelf.entry(&id).is_some();
        self.spawn(move |app| async move {
            match workspaces::delete(&id).await {
                Err(error) if is_stored => app.warn(format!("It could not be deleted: {error}.")),
                _ => app.forget(&id).await,
            }
        });
    }

    async fn forget(self, id: &WorkspaceId) {
        let is_shown = self.model().document.id() == Some(id);
        self.change(|model| {
            if is_shown {
                model.turn_to(Document::default());
            }
            model.shelf.remove(id);
        });
        // There may be room now.
        self.retry_saving();
        if is_shown {
            replace_route(&self.model().latest_route());
            self.follow_route().await;
        }
    }
}
