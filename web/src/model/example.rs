use std::collections::BTreeMap;

use serde::Deserialize;

/// An entry of `examples/index.json`, to which the build adds `files`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Example {
    pub folder: String,
    pub group: String,
    pub title: String,
    pub about: String,
    pub files: Vec<String>,
    pub engine: Option<String>,
    pub providers: BTreeMap<String, String>,
    pub paste: bool,
}
