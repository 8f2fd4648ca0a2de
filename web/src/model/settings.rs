//! The page's own settings, which hold for every workspace.

use foreknown_loader::Hosts;
use serde::{Deserialize, Serialize};

/// Stored as it is: fields may be added, never renamed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `light` or `dark`; the system's if absent.
    pub theme: Option<String>,
    /// The public hosts if absent.
    pub hosts: Option<Hosts>,
}
