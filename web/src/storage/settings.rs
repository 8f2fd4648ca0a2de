use super::error::StorageError;
use super::{json, local};
use crate::model::Settings;

const KEY: &str = "foreknown.settings";

pub fn load() -> Settings {
    let stored = local::read(KEY).and_then(|text| json::from_text(&text).ok());
    stored.unwrap_or_default()
}

/// Changes what is stored, and not this tab's copy of it, which another tab may have overtaken.
pub fn update(change: impl FnOnce(&mut Settings)) -> Result<(), StorageError> {
    let mut settings = load();
    change(&mut settings);
    local::write(KEY, &json::to_text(&settings)?)
}
