//! The workspaces in IndexedDB. A write names the revision that it builds on, and is refused if
//! another tab has written since.

use std::collections::BTreeSet;
use std::rc::Rc;

use js_sys::{Date, Math, Promise};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::JsFuture;

use super::error::StorageError;
use super::{json, parts};
use crate::glue;
use crate::model::{
    Document, Parts, Revision, Route, Saving, Snapshot, Tabs, WorkspaceEntry, WorkspaceId,
};

/// Version 1 was the single draft.
const VERSION: u32 = 2;

/// As `Write` in `glue/workspaces.ts`.
#[derive(Serialize, Deserialize)]
pub struct Write {
    pub entry: WorkspaceEntry,
    /// The revisions that it may go over; `None` stands for a workspace that is not there yet.
    pub over: Vec<Option<Revision>>,
    /// New texts by key, or `None` for one that is gone.
    pub parts: Vec<(String, Option<Rc<str>>)>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Written,
    /// Another tab has changed or deleted the workspace, and nothing was written.
    Overtaken,
}

/// 52 random bits.
pub fn random_name() -> String {
    format!("{:013x}", (Math::random() * 2f64.powi(52)) as u64)
}

impl Write {
    /// What brings storage up to `document`, whether or not a write that is under way succeeds.
    pub fn of(id: &WorkspaceId, document: &Document) -> Result<(Write, Snapshot), StorageError> {
        let snapshot = Snapshot {
            revision: Revision(random_name()),
            parts: parts::of(document)?,
        };
        let Saving {
            stored, writing, ..
        } = &document.saving;
        let nothing = Parts::new();
        let stored_parts = stored.as_ref().map_or(&nothing, |stored| &stored.parts);
        let mut keys: BTreeSet<_> = parts::differing(stored_parts, &snapshot.parts).collect();
        let mut over = vec![document.stored_revision().cloned()];
        if let Some(writing) = writing {
            keys.extend(parts::differing(&writing.parts, &snapshot.parts));
            over.push(Some(writing.revision.clone()));
        }
        let part = |key: &String| (key.clone(), snapshot.parts.get(key).cloned());
        let write = Write {
            entry: WorkspaceEntry {
                version: VERSION,
                id: id.clone(),
                name: document.name.clone(),
                changed: Date::now(),
                revision: snapshot.revision.clone(),
                tabs: document.tabs.clone(),
            },
            over,
            parts: keys.into_iter().map(part).collect(),
        };
        Ok((write, snapshot))
    }

    /// All of it is on the disk when this ends, or none.
    pub async fn send(&self) -> Result<Outcome, StorageError> {
        answer(glue::write_workspace(json::to_plain(self)?)).await
    }
}

pub async fn list() -> Result<Vec<WorkspaceEntry>, StorageError> {
    answer(glue::list_workspaces()).await
}

pub async fn read_parts(id: &WorkspaceId) -> Result<Option<(WorkspaceEntry, Parts)>, StorageError> {
    let stored: Option<(WorkspaceEntry, Parts)> = answer(glue::read_workspace(&id.0)).await?;
    if stored
        .as_ref()
        .is_some_and(|(entry, _)| entry.version > VERSION)
    {
        return Err(StorageError::Newer);
    }
    Ok(stored)
}

pub async fn read(id: &WorkspaceId) -> Result<Option<Document>, StorageError> {
    let Some((entry, parts)) = read_parts(id).await? else {
        return Ok(None);
    };
    let mut document = Document::new(&entry.name, parts::workspace(&parts)?);
    document.route = Some(Route::Workspace(entry.id));
    document.tabs = entry.tabs;
    document.paste = parts::paste(&parts);
    document.saving.stored = Some(Rc::new(Snapshot {
        revision: entry.revision,
        parts,
    }));
    Ok(Some(document))
}

/// Like the open files, a name is no part of a revision: changing it overtakes no other tab.
pub async fn rename(id: &WorkspaceId, name: &str) -> Result<(), StorageError> {
    answer(glue::amend_workspace(&id.0, "name", name.into())).await
}

pub async fn set_tabs(id: &WorkspaceId, tabs: &Tabs) -> Result<(), StorageError> {
    answer(glue::amend_workspace(&id.0, "tabs", json::to_plain(tabs)?)).await
}

pub async fn delete(id: &WorkspaceId) -> Result<(), StorageError> {
    answer(glue::delete_workspace(&id.0)).await
}

async fn answer<T: DeserializeOwned>(request: Promise) -> Result<T, StorageError> {
    Ok(serde_wasm_bindgen::from_value(
        JsFuture::from(request).await?,
    )?)
}
