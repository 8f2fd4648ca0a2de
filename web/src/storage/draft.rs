//! Version 1 of what is stored: one draft in localStorage, with its large parts in IndexedDB.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use foreknown_report::Workspace;
use serde::Deserialize;
use wasm_bindgen_futures::JsFuture;

use super::error::StorageError;
use super::workspaces::Write;
use super::{json, local};
use crate::glue;
use crate::model::{Document, Route, Tabs, WorkspaceId};

const KEY: &str = "foreknown.draft";
const STAMP_KEY: &str = "foreknown.draft.stamp";
const BULK_KEY: &str = "draft";

#[derive(Deserialize)]
struct Stored {
    version: u32,
    workspace: Workspace,
    #[serde(default)]
    tabs: Tabs,
    /// Whether the rest of the workspace is in IndexedDB.
    #[serde(default)]
    bulk: bool,
}

pub struct Draft {
    id: WorkspaceId,
    /// As localStorage has it.
    text: String,
    pub document: Document,
    /// The browser has dropped the part that was in IndexedDB.
    pub lacks_bulk: bool,
}

pub async fn read() -> Result<Option<Draft>, StorageError> {
    let Some(text) = local::read(KEY) else {
        return Ok(None);
    };
    let stored: Stored = json::from_text(&text)?;
    if stored.version > 1 {
        return Err(StorageError::Newer);
    }
    let mut workspace = stored.workspace;
    let mut lacks_bulk = false;
    if stored.bulk {
        let bulk = JsFuture::from(glue::database_get(BULK_KEY)).await?;
        match serde_wasm_bindgen::from_value(bulk)? {
            Some(bulk) => merge(&mut workspace, bulk),
            None => lacks_bulk = true,
        }
    }
    // From the text, so that two tabs that start at once make one copy between them.
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&text);
    let id = WorkspaceId(format!("{hash:x}"));
    let document = Document {
        route: Some(Route::Workspace(id.clone())),
        tabs: stored.tabs,
        ..Document::new("Draft", workspace)
    };
    Ok(Some(Draft {
        id,
        text,
        document,
        lacks_bulk,
    }))
}

impl Draft {
    /// Copies it among the workspaces, and removes it once the copy is on the disk.
    pub async fn migrate(&self) -> Result<(), StorageError> {
        let (write, _) = Write::of(&self.id, &self.document)?;
        // If this is overtaken, the copy was there already.
        write.send().await?;
        // An older page that is still open may have saved meanwhile.
        if local::read(KEY).as_ref() == Some(&self.text) {
            local::remove(KEY);
            local::remove(STAMP_KEY);
            _ = JsFuture::from(glue::database_remove(BULK_KEY)).await;
        }
        Ok(())
    }
}

fn merge(own: &mut Workspace, mut bulk: Workspace) {
    bulk.files.append(&mut own.files);
    own.files = bulk.files;
    own.binary_files = bulk.binary_files;
    own.schemas = bulk.schemas;
}
