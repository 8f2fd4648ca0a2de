//! Copies the examples into the site. A static host lists no folders, so the index gains each
//! example's files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell::{self, root};

pub fn copy_into(dist: &Path) -> Result<()> {
    let (from, to) = (root().join("web/examples"), dist.join("examples"));
    shell::copy(&from, &to)?;
    let mut index: Vec<Value> = serde_json::from_slice(&fs::read(from.join("index.json"))?)?;
    for example in &mut index {
        let folder = example["folder"]
            .as_str()
            .context("an example names no folder")?;
        let files = list(&from.join(folder))
            .with_context(|| format!("could not list the example {folder}"))?;
        example["files"] = files.into();
    }
    Ok(fs::write(
        to.join("index.json"),
        serde_json::to_vec(&index)?,
    )?)
}

/// The paths of all files under a folder, in order, with `/`.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() {
            let inner = list(&entry.path())?;
            paths.extend(inner.iter().map(|path| format!("{name}/{path}")));
        } else {
            paths.push(name);
        }
    }
    paths.sort();
    Ok(paths)
}
