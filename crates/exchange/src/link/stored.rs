//! The JSON inside a link.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_report::Workspace;
use serde::{Deserialize, Serialize};

use super::delta::{self, Piece};
use super::{LinkError, MAX_UNPACKED};
use crate::folding::{Fold, fold, take_folder};
use crate::settings::{Settings, is_default};

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub workspace: StoredWorkspace,
    #[serde(default, skip_serializing_if = "is_default")]
    pub finding: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredWorkspace {
    files: BTreeMap<String, Rc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    binary_files: BTreeMap<String, Rc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    schemas: Vec<Rc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    pasted_error: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    before: Option<Fold>,
    /// The text files of the fold's folder, each in pieces of the later file at its path.
    #[serde(skip_serializing_if = "is_default")]
    earlier_files: BTreeMap<String, Vec<Piece>>,
    #[serde(flatten)]
    settings: Settings,
}

impl From<Workspace> for StoredWorkspace {
    fn from(workspace: Workspace) -> Self {
        let (mut workspace, before) = fold(workspace);
        let mut earlier_files = BTreeMap::new();
        if let Some(before) = &before {
            for (path, text) in take_folder(&mut workspace.files, &before.folder) {
                let later = workspace.files.get(&path).map_or("", |text| text);
                earlier_files.insert(path, delta::pieces(&text, later));
            }
        }
        StoredWorkspace {
            settings: Settings::of(&workspace),
            files: workspace.files,
            binary_files: workspace.binary_files,
            schemas: workspace.schemas,
            pasted_error: workspace.pasted_error,
            before,
            earlier_files,
        }
    }
}

impl TryFrom<StoredWorkspace> for Workspace {
    type Error = LinkError;

    fn try_from(stored: StoredWorkspace) -> Result<Self, LinkError> {
        let mut workspace = stored.settings.applied_to(Workspace {
            files: stored.files,
            binary_files: stored.binary_files,
            schemas: stored.schemas,
            pasted_error: stored.pasted_error,
            ..Workspace::default()
        });
        let Some(before) = stored.before else {
            return Ok(workspace);
        };
        let (mut earlier, mut room) = (Vec::new(), MAX_UNPACKED);
        for (path, pieces) in stored.earlier_files {
            let later = workspace.files.get(&path).map_or("", |text| text);
            let text = delta::joined(&pieces, later, room).ok_or(LinkError::Damaged)?;
            room = room.checked_sub(text.len()).ok_or(LinkError::TooLarge)?;
            earlier.push((format!("{}/{path}", before.folder), text.into()));
        }
        workspace.files.extend(earlier);
        Ok(before.unfold(workspace))
    }
}
