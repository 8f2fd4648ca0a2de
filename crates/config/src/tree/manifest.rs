//! `.terraform/modules/modules.json`.

use foreknown_base::{Constraint, Remote, Source, Version};
use foreknown_eval::Run;
use foreknown_eval::files::Content;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

/// What `init` installed, by the names of the calls that lead to it: `gke.gcloud`.
#[derive(Default)]
pub(super) struct Manifest(FxHashMap<String, Installed>);

pub(super) struct Installed {
    source: Option<Source>,
    pub version: Option<String>,
    pub folder: String,
}

impl Manifest {
    pub fn read(run: &Run) -> Manifest {
        let Content::Text(text) = run
            .files
            .read(&run.resolve(".terraform/modules/modules.json"))
        else {
            return Manifest::default();
        };
        let json: Json = serde_json::from_str(&text).unwrap_or_default();
        let entries = json["Modules"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|entry| {
                let installed = Installed {
                    source: entry["Source"]
                        .as_str()
                        .and_then(|source| source.parse().ok()),
                    version: entry["Version"].as_str().map(String::from),
                    folder: run.resolve(&entry["Dir"].as_str()?.replace('\\', "/")),
                };
                Some((entry["Key"].as_str()?.to_string(), installed))
            });
        Manifest(entries.collect())
    }

    /// Only if the call still asks for what was installed.
    pub fn find(
        &self,
        address: &str,
        remote: &Remote,
        constraint: Option<&Constraint>,
    ) -> Option<&Installed> {
        let key: Vec<&str> = address.split('.').skip(1).step_by(2).collect();
        self.0.get(&key.join(".")).filter(|installed| {
            let version = installed.version.as_deref().and_then(Version::from_tag);
            matches!(&installed.source, Some(Source::Remote(source)) if source == remote)
                && constraint
                    .zip(version)
                    .is_none_or(|(constraint, version)| constraint.allows(&version))
        })
    }
}
