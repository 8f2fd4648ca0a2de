//! The JSON inside a link.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_report::Workspace;
use serde::{Deserialize, Serialize};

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
    #[serde(flatten)]
    settings: Settings,
}

impl From<Workspace> for StoredWorkspace {
    fn from(workspace: Workspace) -> Self {
        StoredWorkspace {
            settings: Settings::of(&workspace),
            files: workspace.files,
            binary_files: workspace.binary_files,
            schemas: workspace.schemas,
            pasted_error: workspace.pasted_error,
        }
    }
}

impl From<StoredWorkspace> for Workspace {
    fn from(stored: StoredWorkspace) -> Self {
        stored.settings.applied_to(Workspace {
            files: stored.files,
            binary_files: stored.binary_files,
            schemas: stored.schemas,
            pasted_error: stored.pasted_error,
            ..Workspace::default()
        })
    }
}
