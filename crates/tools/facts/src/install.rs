//! Provider binaries from conda-forge.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use foreknown_base::Version;

/// The binary of a release, which is installed under `cache` unless it is there.
pub fn binary(cache: &Path, name: &str, version: &Version) -> Result<PathBuf> {
    let package = format!("terraform-provider-{name}");
    let prefix = cache.join(format!("{package}-{version}"));
    if let Some(binary) = find(&prefix, &package) {
        return Ok(binary);
    }
    let done = Command::new("micromamba")
        .args([
            "create",
            "--quiet",
            "--yes",
            "--no-deps",
            "--channel",
            "conda-forge",
            "--prefix",
        ])
        .arg(&prefix)
        .arg(format!("{package}=={version}"))
        .output()
        .context("cannot run micromamba: install it, or name a binary with NAME@VERSION=PATH")?;
    let complaint = String::from_utf8_lossy(&done.stderr);
    ensure!(
        done.status.success(),
        "cannot install it: {}",
        complaint.trim()
    );
    find(&prefix, &package).context("its package holds no provider")
}

fn find(folder: &Path, package: &str) -> Option<PathBuf> {
    folder.read_dir().ok()?.flatten().find_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name());
        let name = name.to_string_lossy();
        if path.is_dir() {
            return find(&path, package);
        }
        (name.starts_with(package) && !name.ends_with(".json")).then_some(path)
    })
}
