//! localStorage. gloo's own wrapper panics where it is switched off.

use web_sys::Storage;

use super::error::StorageError;

fn storage() -> Result<Storage, StorageError> {
    let storage = gloo::utils::window().local_storage()?;
    storage.ok_or(StorageError::SwitchedOff)
}

pub fn read(key: &str) -> Option<String> {
    storage().ok()?.get_item(key).ok()?
}

pub fn write(key: &str, text: &str) -> Result<(), StorageError> {
    Ok(storage()?.set_item(key, text)?)
}

pub fn remove(key: &str) {
    if let Ok(storage) = storage() {
        _ = storage.remove_item(key);
    }
}

pub fn keys() -> Vec<String> {
    let Ok(storage) = storage() else {
        return Vec::new();
    };
    let indices = 0..storage.length().unwrap_or(0);
    indices
        .filter_map(|index| storage.key(index).ok()?)
        .collect()
}
