//! Which files of a folder are part of its module.

use std::collections::BTreeSet;

use foreknown_base::{Engine, behaviour, paths};

const EXTENSIONS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// Whether the engine reads a file, among these others. A `.tofu` file hides its `.tf` namesake.
pub(super) fn is_read(path: &str, others: &BTreeSet<String>, engine: Engine) -> bool {
    let Some((stem, extension)) = split_extension(path) else {
        return false;
    };
    let has_tofu = engine.has(behaviour::TOFU_FILES);
    match extension.strip_prefix(".tf") {
        Some(json) => !(has_tofu && others.contains(&format!("{stem}.tofu{json}"))),
        None => has_tofu,
    }
}

/// `None` for what is no configuration file: hidden files and editors' copies are passed over.
fn split_extension(path: &str) -> Option<(&str, &'static str)> {
    if paths::name(path).starts_with('.') {
        return None;
    }
    EXTENSIONS
        .iter()
        .find_map(|extension| Some((path.strip_suffix(extension)?, *extension)))
}

pub(super) fn is_override(path: &str) -> bool {
    split_extension(path)
        .is_some_and(|(stem, _)| paths::name(stem) == "override" || stem.ends_with("_override"))
}
