//! The user's workspaces, apart from the one that is shown.

use super::document::{Document, WorkspaceEntry};
use super::route::WorkspaceId;

/// How many saved documents keep their undo history after the user has left them.
const MOST_PARKED: usize = 8;

#[derive(Default)]
pub struct Shelf {
    /// What storage holds, the latest change first.
    entries: Vec<WorkspaceEntry>,
    /// Documents that this tab has shown, the latest last.
    pub parked: Vec<Document>,
}

impl Shelf {
    pub fn entries(&self) -> &[WorkspaceEntry] {
        &self.entries
    }

    pub fn entry(&self, id: &WorkspaceId) -> Option<&WorkspaceEntry> {
        self.entries.iter().find(|entry| entry.id == *id)
    }

    /// Takes in what storage holds now, and drops the parked documents that it has overtaken.
    pub fn set_entries(&mut self, mut entries: Vec<WorkspaceEntry>) {
        entries.sort_by(|a, b| b.changed.total_cmp(&a.changed));
        self.parked.retain(|document| {
            let is_same =
                |entry: &WorkspaceEntry| document.stored_revision() == Some(&entry.revision);
            !document.is_saved() || entries.iter().any(is_same)
        });
        self.entries = entries;
    }

    pub fn put_entry(&mut self, entry: WorkspaceEntry) {
        self.entries.retain(|other| other.id != entry.id);
        self.entries.insert(0, entry);
    }

    /// One that is not saved is never dropped: this is its only copy.
    pub fn park(&mut self, document: Document) {
        if document.id().is_none() {
            return;
        }
        self.parked.push(document);
        if self.parked.len() > MOST_PARKED
            && let Some(oldest) = self.parked.iter().position(Document::is_saved)
        {
            self.parked.remove(oldest);
        }
    }

    pub fn unpark(&mut self, id: &WorkspaceId) -> Option<Document> {
        let index = (self.parked.iter()).position(|document| document.id() == Some(id))?;
        Some(self.parked.remove(index))
    }

    pub fn remove(&mut self, id: &WorkspaceId) {
        self.unpark(id);
        self.entries.retain(|entry| entry.id != *id);
    }

    /// `wanted`, with a number after it if another workspace has that name.
    pub fn free_name(&self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            self.entries.iter().any(|entry| entry.name == name)
                || self.parked.iter().any(|document| document.name == name)
        };
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while is_taken(&name) {
            number += 1;
            name = format!("{wanted} ({number})");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::super::route::Route;
    use super::*;

    fn document(name: &str) -> Document {
        Document {
            route: Some(Route::Workspace(WorkspaceId(name.into()))),
            name: name.into(),
            ..Document::default()
        }
    }

    #[test]
    fn a_document_that_is_not_saved_stays_parked() {
        let mut shelf = Shelf::default();
        let mut unsaved = document("unsaved");
        unsaved.saving.failure = Some("storage is full".into());
        shelf.park(unsaved);
        for number in 0..2 * MOST_PARKED {
            shelf.park(document(&number.to_string()));
        }
        assert_eq!(shelf.parked.len(), MOST_PARKED);
        shelf.set_entries(Vec::new());
        let names: Vec<_> = shelf.parked.iter().map(|parked| &parked.name).collect();
        assert_eq!(names, ["unsaved"]);
    }

    #[test]
    fn a_name_that_is_taken_gets_a_number() {
        let mut shelf = Shelf::default();
        shelf.park(document("Paste"));
        shelf.park(document("Paste (2)"));
        assert_eq!(shelf.free_name("Paste"), "Paste (3)");
        assert_eq!(shelf.free_name("Other"), "Other");
    }
}
