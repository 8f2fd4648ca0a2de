use wasm_bindgen::{JsCast, JsValue};
use web_sys::DomException;

use crate::glue;

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("this browser's storage is switched off")]
    SwitchedOff,
    #[error("this browser's storage is full")]
    Full,
    #[error("a newer foreknown wrote it")]
    Newer,
    /// In the browser's own words.
    #[error("{0}")]
    Other(String),
}

impl From<JsValue> for StorageError {
    fn from(error: JsValue) -> Self {
        match error.dyn_ref().map(DomException::name).as_deref() {
            Some("SecurityError") => StorageError::SwitchedOff,
            Some("QuotaExceededError") => StorageError::Full,
            Some("VersionError") => StorageError::Newer,
            _ => StorageError::Other(glue::words(&error)),
        }
    }
}

impl From<serde_wasm_bindgen::Error> for StorageError {
    fn from(error: serde_wasm_bindgen::Error) -> Self {
        JsValue::from(error).into()
    }
}
