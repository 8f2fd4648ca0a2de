//! The last changes of a page that is closing. It cannot wait for IndexedDB, so it leaves them in
//! localStorage, and the next page to start writes them.

use super::error::StorageError;
use super::workspaces::{self, Outcome, Write};
use super::{json, local};
use crate::model::WorkspaceId;

const PREFIX: &str = "foreknown.unsaved.";

/// Each tab has its own.
pub struct Journal {
    key: String,
}

impl Journal {
    pub fn new() -> Journal {
        Journal {
            key: format!("{PREFIX}{}", workspaces::random_name()),
        }
    }

    pub fn keep(&self, writes: &[Write]) -> Result<(), StorageError> {
        local::write(&self.key, &json::to_text(&writes)?)
    }

    pub fn clear(&self) {
        local::remove(&self.key);
    }
}

/// Writes what closed pages have left, and gives the names of the copies that this took.
/// What cannot be written stays for the next start.
pub async fn replay() -> Result<Vec<String>, StorageError> {
    let mut copies = Vec::new();
    for key in local::keys() {
        if !key.starts_with(PREFIX) {
            continue;
        }
        let Some(text) = local::read(&key) else {
            continue;
        };
        for mut write in json::from_text::<Vec<Write>>(&text)? {
            // Another page that is starting may have done it already.
            write.over.push(Some(write.entry.revision.clone()));
            if write.send().await? == Outcome::Overtaken {
                copies.push(write_to_copy(write).await?);
            }
        }
        local::remove(&key);
    }
    Ok(copies)
}

/// For changes to a workspace that has moved on since. Gives the name of the copy.
async fn write_to_copy(mut write: Write) -> Result<String, StorageError> {
    let stored = workspaces::read_parts(&write.entry.id).await?;
    let kept = stored.into_iter().flat_map(|(_, parts)| parts);
    (write.parts).splice(..0, kept.map(|(key, text)| (key, Some(text))));
    write.entry.id = WorkspaceId(write.entry.revision.0.clone());
    write.entry.name += " (recovered)";
    write.over = vec![None];
    write.send().await?;
    Ok(write.entry.name)
}
