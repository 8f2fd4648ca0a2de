//! Keeps storage up with the documents, and the document that is shown up with other tabs.

use std::mem::{replace, take};
use std::rc::Rc;

use gloo::utils::document;

use super::open::replace_route;
use crate::app::App;
use crate::model::{Document, Model, Route, Saving, WorkspaceId};
use crate::storage::StorageError;
use crate::storage::workspaces::{self, Outcome, Write};

impl App {
    /// Saves the document that is shown, if it is one of the user's own.
    pub fn save(&self) {
        if self.model().document.id().is_some() {
            self.change(|model| model.document.saving.is_due = true);
            self.write_what_is_due();
        }
    }

    /// Tries again whatever could not be saved.
    pub fn retry_saving(&self) {
        self.change(|model| {
            for document in model.documents_mut() {
                document.saving.is_due |= document.saving.failure.is_some();
            }
        });
        self.write_what_is_due();
    }

    /// One write at a time: what is typed during one goes into the next.
    fn write_what_is_due(&self) {
        if self.change(|model| replace(&mut model.is_saving, true)) {
            return;
        }
        self.spawn(|app| async move {
            while let Some(id) = app.change(Model::take_due) {
                let failure = app.write(&id).await.err();
                app.change_document(&id, |document| {
                    document.saving.writing = None;
                    document.saving.failure = failure.map(|error| error.to_string());
                });
            }
            app.change(|model| model.is_saving = false);
            if app.model().documents().all(Document::is_saved) {
                app.journal.clear();
            }
        });
    }

    async fn write(&self, id: &WorkspaceId) -> Result<(), StorageError> {
        let Some(prepared) = self.change_document(id, |document| Write::of(id, document)) else {
            return Ok(());
        };
        let (write, snapshot) = prepared?;
        if write.parts.is_empty() {
            return workspaces::set_tabs(id, &write.entry.tabs).await;
        }
        let snapshot = Some(Rc::new(snapshot));
        self.change_document(id, |document| document.saving.writing = snapshot.clone());
        match write.send().await? {
            Outcome::Written => self.change(|model| {
                // It may have been renamed or deleted meanwhile.
                if let Some(document) = model.document_mut(id) {
                    document.saving.stored = snapshot;
                    let mut entry = write.entry;
                    entry.name.clone_from(&document.name);
                    model.shelf.put_entry(entry);
                }
            }),
            Outcome::Overtaken => self.keep_as_copy(id).await,
        }
        Ok(())
    }

    /// Two tabs have changed one workspace, and each keeps its own snapshot.
    async fn keep_as_copy(&self, id: &WorkspaceId) {
        let route = Route::Workspace(WorkspaceId(workspaces::random_name()));
        let Some(name) = self.change_document(id, |document| document.name.clone()) else {
            return;
        };
        let name = self.model().shelf.free_name(&name);
        self.change_document(id, |document| {
            document.route = Some(route.clone());
            document.name.clone_from(&name);
            document.saving = Saving {
                is_due: true,
                ..Saving::default()
            };
        });
        if self.model().document.route.as_ref() == Some(&route) {
            replace_route(&route);
        }
        self.tell(format!(
            "Another tab changed or deleted this workspace, so your changes went into a copy, \
             “{name}”."
        ));
        self.list_workspaces().await;
    }

    /// Puts what is not saved yet into the journal. Gives whether closing now loses nothing.
    pub fn prepare_to_close(&self) -> bool {
        let model = self.model();
        let mut writes = Vec::new();
        for document in model.documents().filter(|document| !document.is_saved()) {
            let Some(Ok((write, _))) = document.id().map(|id| Write::of(id, document)) else {
                return false;
            };
            if !write.parts.is_empty() {
                writes.push(write);
            }
        }
        if writes.is_empty() {
            return true;
        }
        let has_failed = |document: &Document| document.saving.failure.is_some();
        self.journal.keep(&writes).is_ok() && !model.documents().any(has_failed)
    }

    /// Where storage is switched off the list stays empty, and the first write says why.
    pub async fn list_workspaces(&self) {
        if let Ok(entries) = workspaces::list().await {
            self.change(|model| model.set_entries(entries));
        }
    }

    /// Takes in what other tabs have saved. A tab that is out of sight waits until it is seen.
    pub fn follow_other_tabs(&self) {
        if document().hidden() {
            return;
        }
        self.spawn(|app| async move {
            // One at a time, so that a burst of changes reads a large workspace only once or twice.
            let _turn = app.following.lock().await;
            app.list_workspaces().await;
            app.catch_up().await;
        });
    }

    async fn catch_up(&self) {
        let Some(id) = self.model().overtaken().cloned() else {
            return;
        };
        let Ok(Some(mut newer)) = workspaces::read(&id).await else {
            return;
        };
        // A key pressed meanwhile must not be lost.
        if self.model().overtaken() != Some(&id) {
            return;
        }
        // The history starts afresh: an undo here should not take back what was typed there.
        self.change(|model| {
            newer.tabs = take(&mut model.document.tabs);
            newer.prior = model.document.prior.take();
            model.document = newer;
            model.edition += 1;
            (model.notice, model.offer) = (None, None);
        });
        self.refresh();
    }

    fn change_document<R>(
        &self,
        id: &WorkspaceId,
        change: impl FnOnce(&mut Document) -> R,
    ) -> Option<R> {
        self.change(|model| model.document_mut(id).map(change))
    }
}

impl Model {
    fn take_due(&mut self) -> Option<WorkspaceId> {
        let document = self.documents_mut().find(|it| it.saving.is_due)?;
        document.saving.is_due = false;
        document.id().cloned()
    }

    /// The workspace that is shown, if storage has a newer revision and nothing here is unsaved.
    fn overtaken(&self) -> Option<&WorkspaceId> {
        let id = self.document.id()?;
        let stored = &self.shelf.entry(id)?.revision;
        if !self.document.is_saved() || self.document.stored_revision() == Some(stored) {
            return None;
        }
        Some(id)
    }
}
