//! From a call's `source` and `version` to a folder of the workspace.

use foreknown_base::{Constraint, Flavour, Remote, Source, Version, behaviour};
use foreknown_report::{ModuleUse, Need, PackageState};
use foreknown_value::Site;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::{Loader, early};
use crate::config::{self, Argument, Call};
use crate::files::Content;
use crate::run::Run;
use crate::{Problem, paths};

/// Why a call leads to no module.
pub(super) enum Unlocated {
    /// With a clause that says why.
    NotLoaded(String),
    /// The call is at fault. `None` if that has been reported.
    Refused(Option<Problem>),
}

impl Unlocated {
    pub fn refused(summary: &str, detail: String, site: Site) -> Unlocated {
        Unlocated::Refused(Some(Problem::error(summary.to_owned(), detail, site)))
    }
}

/// What `init` installed, by the names of the calls that lead to it: `gke.gcloud`.
#[derive(Default)]
pub(super) struct Manifest(FxHashMap<String, Installed>);

struct Installed {
    source: Option<Source>,
    version: Option<String>,
    folder: String,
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
    fn find(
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

impl Loader<'_> {
    /// The folder of the module.
    pub(super) fn locate(
        &mut self,
        parent: usize,
        call: &Call,
        usage: &mut ModuleUse,
    ) -> Result<String, Unlocated> {
        let (source, version) = (
            call.declared.argument("source"),
            call.declared.argument("version"),
        );
        let location = |argument: Option<Argument>| {
            argument.and_then(|argument| {
                Some(
                    self.run
                        .source(argument.file)?
                        .location(config::span(argument.site())),
                )
            })
        };
        (usage.source_location, usage.version_location) = (location(source), location(version));
        let Some(source) = source else {
            return Err(match call.declared.body().elided {
                true => Unlocated::NotLoaded("its `source` is left out".into()),
                false => Unlocated::Refused(None),
            });
        };
        let mut text =
            |argument| early::text(&self.tree, self.run, parent, argument, self.findings);
        (usage.source, usage.constraint) = (text(source)?, version.map(text).transpose()?);
        let refuse = |summary: &str, detail: String, argument: Argument| {
            Err(Unlocated::refused(summary, detail, argument.site()))
        };
        let parsed = usage.source.parse::<Source>();
        let is_registry =
            matches!(&parsed, Ok(Source::Remote(remote)) if remote.package.is_registry());
        if version.is_some() && !is_registry && !self.run.engine.has(behaviour::LOOSE_LANGUAGE) {
            let detail =
                "Only a registry module takes `version`, and this source is not one.".into();
            return refuse("Invalid registry module source address", detail, source);
        }
        let constraint = usage
            .constraint
            .as_deref()
            .map(|text| Constraint::parse(text, Flavour::Module));
        match (parsed, constraint.transpose()) {
            (Err(fault), _) => refuse(
                "Invalid module source address",
                format!("This source cannot be read: {fault}."),
                source,
            ),
            (_, Err(fault)) => refuse(
                "Invalid version constraint",
                fault.to_string(),
                version.unwrap_or(source),
            ),
            (Ok(Source::Local(path)), _) => {
                let folder = paths::join(&self.tree.nodes[parent].module.folder, &path);
                Ok(self.run.files.real_folder(folder))
            }
            (Ok(Source::Remote(remote)), Ok(constraint)) => {
                self.locate_remote(&remote, constraint.as_ref(), usage)
            }
        }
    }

    fn locate_remote(
        &mut self,
        remote: &Remote,
        constraint: Option<&Constraint>,
        usage: &mut ModuleUse,
    ) -> Result<String, Unlocated> {
        if !remote.package.is_registry() {
            usage.constraint.clone_from(&remote.reference);
        }
        let (address, wanted) = (
            remote.package.to_string(),
            usage.constraint.clone().unwrap_or_default(),
        );
        let package = self.run.workspace.package(&address, &wanted);
        let is_chosen_by_hand = package.is_some_and(|package| package.constraint.is_none());
        if let Some(installed) = self.manifest.find(&usage.address, remote, constraint)
            && !is_chosen_by_hand
            && !self.run.files.listing(&installed.folder).files.is_empty()
        {
            usage.version.clone_from(&installed.version);
            return Ok(installed.folder.clone());
        }
        match package.map(|package| &package.state) {
            Some(PackageState::Loaded { dir, version, .. }) => {
                usage.version.clone_from(version);
                Ok(paths::join(dir, &remote.subfolder))
            }
            Some(PackageState::Failed { reason }) => Err(Unlocated::NotLoaded(reason.clone())),
            None => {
                let reason = format!("`{address}` has not been fetched");
                let need = Need::Module {
                    address,
                    constraint: wanted,
                    subfolder: remote.subfolder.clone(),
                };
                if !self.tree.needs.contains(&need) {
                    self.tree.needs.push(need);
                }
                Err(Unlocated::NotLoaded(reason))
            }
        }
    }
}
