//! `TF_DATA_DIR`, which the analysis sees as `.terraform`.

use std::path::{Path, PathBuf};

use serde_json::Value;

const USUAL: &str = ".terraform";
const MANIFEST: &str = ".terraform/modules/modules.json";

/// Relative to the root module, or absolute.
pub struct DataFolder(PathBuf);

impl DataFolder {
    pub fn from_environment() -> Option<DataFolder> {
        let folder = std::env::var_os("TF_DATA_DIR").filter(|folder| !folder.is_empty())?;
        let folder = Path::new(&folder);
        Some(DataFolder(
            folder.strip_prefix(".").unwrap_or(folder).into(),
        ))
    }

    /// Where a path under `.terraform` really is.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        Some(self.0.join(Path::new(path).strip_prefix(USUAL).ok()?))
    }

    /// The list of installed modules with their folders under `.terraform`; `None` for another file.
    pub fn rewrite(&self, path: &str, text: &str) -> Option<String> {
        if path != MANIFEST {
            return None;
        }
        let mut manifest: Value = serde_json::from_str(text).ok()?;
        for module in manifest.get_mut("Modules")?.as_array_mut()? {
            let folder = Path::new(module["Dir"].as_str().unwrap_or_default());
            if let Ok(rest) = folder.strip_prefix(self.0.join("modules")) {
                module["Dir"] = format!("{USUAL}/modules/{}", rest.display()).into();
            }
        }
        Some(manifest.to_string())
    }
}
