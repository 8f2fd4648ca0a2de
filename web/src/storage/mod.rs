//! What the page keeps in the browser: the draft and the settings.

mod draft;

use foreknown_loader::Hosts;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::Storage;

pub use draft::{DraftStore, Trouble};

use crate::glue::words;

const SETTINGS_KEY: &str = "foreknown.settings";

/// Fields may be added, never renamed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `light` or `dark`; the system's if absent.
    pub theme: Option<String>,
    /// The public hosts if absent.
    pub hosts: Option<Hosts>,
}

impl Settings {
    pub fn load() -> Self {
        let stored = read(SETTINGS_KEY).and_then(|text| from_json(&text).ok());
        stored.unwrap_or_default()
    }

    pub fn save(&self) -> Result<(), String> {
        write(SETTINGS_KEY, &to_json(self)?)
    }
}

/// gloo's own wrapper panics where storage is disabled.
fn local() -> Result<Storage, String> {
    let storage = gloo::utils::window().local_storage().ok().flatten();
    storage.ok_or_else(|| "this browser's storage is switched off".into())
}

fn read(key: &str) -> Option<String> {
    local().ok()?.get_item(key).ok()?
}

fn write(key: &str, text: &str) -> Result<(), String> {
    let written = local()?.set_item(key, text);
    written.map_err(|_| "this browser's storage is full".into())
}

// The browser's JSON, so that the page holds each type's code for one format only.

fn to_plain(value: &impl Serialize) -> Result<JsValue, String> {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    value
        .serialize(&serializer)
        .map_err(|error| error.to_string())
}

fn to_json(value: &impl Serialize) -> Result<String, String> {
    let json = js_sys::JSON::stringify(&to_plain(value)?);
    Ok(json.map_err(|error| words(&error))?.into())
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let value = js_sys::JSON::parse(text).map_err(|error| words(&error))?;
    serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())
}
