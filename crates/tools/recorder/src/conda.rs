//! Programs from conda-forge, which are kept in `target/conda`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The file of a package whose name starts with `program`. It is installed unless it is there.
pub fn program(package: &str, version: &str, program: &str) -> Result<PathBuf> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let folder = format!("target/conda/{package}-{version}");
    let prefix = checkout.canonicalize()?.join(folder);
    if let Some(path) = find(&prefix, program) {
        return Ok(path);
    }
    let installed = Command::new("micromamba")
        .args(["create", "--quiet", "--yes", "--no-deps"])
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .arg(format!("{package}=={version}"))
        .output()
        .with_context(|| format!("install micromamba, or give the path of {program} {version}"))?;
    ensure!(
        installed.status.success(),
        "conda-forge did not give {package} {version}: {}",
        String::from_utf8_lossy(&installed.stderr).trim()
    );
    find(&prefix, program).with_context(|| format!("{package} {version} holds no {program}"))
}

fn find(folder: &Path, program: &str) -> Option<PathBuf> {
    folder.read_dir().ok()?.flatten().find_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name());
        let name = name.to_string_lossy();
        if path.is_dir() {
            return find(&path, program);
        }
        (name.starts_with(program) && !name.ends_with(".json")).then_some(path)
    })
}
