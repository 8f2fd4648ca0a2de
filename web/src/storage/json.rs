//! JSON through the browser, which has a reader and a writer already.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

use super::error::StorageError;

/// As objects, arrays and nulls, with no `Map` or `undefined`.
pub fn to_plain(value: &impl Serialize) -> Result<JsValue, StorageError> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

pub fn to_text(value: &impl Serialize) -> Result<String, StorageError> {
    Ok(js_sys::JSON::stringify(&to_plain(value)?)?.into())
}

pub fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, StorageError> {
    Ok(serde_wasm_bindgen::from_value(js_sys::JSON::parse(text)?)?)
}
