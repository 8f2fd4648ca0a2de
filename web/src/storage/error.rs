use std::fmt;

use wasm_bindgen::{JsCast, JsValue};
use web_sys::DomException;

use crate::glue;

#[derive(Debug)]
pub enum StorageError {
    SwitchedOff,
    Full,
    /// What is stored is in a later format.
    Newer,
    /// In the browser's own words.
    Other(String),
}

impl fmt::Display for StorageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            StorageError::SwitchedOff => "this browser's storage is switched off",
            StorageError::Full => "this browser's storage is full",
            StorageError::Newer => "a newer foreknown wrote it",
            StorageError::Other(reason) => reason,
        })
    }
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
