//! Gives each build a folder of its own, `assets/BUILD/`, named after its content.
//!
//! Only the pages and two small scripts keep their addresses. A page names one build's folder, and
//! each script finds the rest beside itself, so no cache or deployment can mix two builds.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::examples::list;

const PAGES: [&str; 3] = ["index.html", "guide.html", "embed.html"];
const SERVICE_WORKER: &str = "service-worker.js";
const LOADER: &str = "embed.js";
const POINTER: &str = "build.json";

/// Rearranges a site whose files are all at the top.
pub fn arrange(dist: &Path) -> Result<()> {
    let assets = format!("assets/{:016x}/", fingerprint(dist)?);
    let mut moved = Vec::new();
    for entry in fs::read_dir(dist)? {
        moved.push(entry?.file_name().to_string_lossy().into_owned());
    }
    moved
        .retain(|name| !PAGES.contains(&name.as_str()) && name != SERVICE_WORKER && name != LOADER);
    let folder = dist.join(&assets);
    fs::create_dir_all(&folder)?;
    for name in &moved {
        fs::rename(dist.join(name), folder.join(name))?;
    }

    for page in PAGES.map(|page| dist.join(page)) {
        let mut html = fs::read_to_string(&page)?;
        for name in &moved {
            html = html.replace(&format!("=\"{name}\""), &format!("=\"{assets}{name}\""));
        }
        fs::write(page, html)?;
    }
    let mut files = BTreeMap::new();
    for path in list(&folder)? {
        let hash = STANDARD.encode(Sha256::digest(fs::read(folder.join(&path))?));
        files.insert(path, format!("sha256-{hash}"));
    }
    let build = json!({ "assets": assets, "pages": PAGES, "files": files });
    let worker = dist.join(SERVICE_WORKER);
    let script = fs::read_to_string(&worker)?;
    fs::write(worker, format!("const BUILD = {build};\n{script}"))?;
    let pointer = json!({ "assets": assets }).to_string();
    Ok(fs::write(dist.join(POINTER), pointer)?)
}

/// The build's folder in an arranged site, with its last `/`.
pub fn assets(dist: &Path) -> Result<String> {
    let pointer: Value = serde_json::from_slice(&fs::read(dist.join(POINTER))?)?;
    let assets = pointer["assets"].as_str();
    Ok(assets.context("build.json names no folder")?.to_owned())
}

fn fingerprint(dist: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for path in list(dist)? {
        (&path, fs::read(dist.join(&path))?).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The folder and the first page of a site with these facts.
    fn arranged(facts: &str) -> (String, String) {
        let dist = std::env::temp_dir().join(format!("foreknown-layout-{}", std::process::id()));
        fs::create_dir_all(dist.join("facts")).unwrap();
        for name in PAGES.into_iter().chain([SERVICE_WORKER, "main.js"]) {
            fs::write(dist.join(name), r#"src="main.js" href="guide.html""#).unwrap();
        }
        fs::write(dist.join("facts/aws.facts"), facts).unwrap();
        arrange(&dist).unwrap();
        let page = fs::read_to_string(dist.join("index.html")).unwrap();
        let assets = assets(&dist).unwrap();
        fs::remove_dir_all(dist).unwrap();
        (assets, page)
    }

    #[test]
    fn the_folder_changes_with_any_file_and_only_then() {
        let (assets, page) = arranged("old");
        assert_eq!(page, format!(r#"src="{assets}main.js" href="guide.html""#));
        assert_eq!(arranged("old").0, assets);
        assert_ne!(arranged("new").0, assets);
    }
}
