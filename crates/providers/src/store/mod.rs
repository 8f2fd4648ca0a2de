//! The facts at hand. A type is decoded when it is first asked for, and kept.

use std::collections::HashMap;
use std::rc::Rc;

use foreknown_base::{Engine, Version, behaviour};

use crate::facts::{Index, Kind, Shard, TypeFacts};
use crate::schema_json::{self, Schemas};
use crate::{Fidelity, Release, ReleaseRequest, Schema, builtin};

const INDEX: &str = include_str!("../../facts/index.json");
#[cfg(feature = "builtin")]
static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
#[cfg(not(feature = "builtin"))]
static EMBEDDED: &[(&str, &[u8])] = &[];

/// The namespaces under which the measured providers are, or were, published.
const NAMESPACES: [&str; 4] = ["hashicorp", "opentofu", "terraform-providers", "-"];

pub struct Store {
    index: Index,
    embedded: &'static [(&'static str, &'static [u8])],
    /// What the host has answered: a file's bytes, or why there are none.
    files: HashMap<String, Result<Vec<u8>, String>>,
    decoded: HashMap<(Rc<str>, Option<Version>, String), Rc<Schema>>,
    /// By engine and type. All blocks of a type share one schema, as they do for other providers.
    built_in: HashMap<(String, String), Rc<Schema>>,
    added: Vec<(Rc<str>, Result<Schemas, String>)>,
}

#[derive(Clone, Debug)]
pub enum Lookup<T> {
    Found(T),
    /// The facts have no such type.
    Absent,
    /// The host should fetch this file, and pass it to [`Store::add_file`].
    Needs(String),
    /// A file could not be had, as this clause says.
    Failed(String),
    /// There are no facts for this provider.
    Unmeasured,
}

impl<T> Lookup<T> {
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Lookup<U> {
        match self {
            Lookup::Found(found) => Lookup::Found(change(found)),
            Lookup::Absent => Lookup::Absent,
            Lookup::Needs(file) => Lookup::Needs(file),
            Lookup::Failed(why) => Lookup::Failed(why),
            Lookup::Unmeasured => Lookup::Unmeasured,
        }
    }
}

impl Default for Store {
    fn default() -> Self {
        Store {
            index: serde_json::from_str(INDEX).unwrap_or_default(),
            embedded: EMBEDDED,
            files: HashMap::new(),
            decoded: HashMap::new(),
            built_in: HashMap::new(),
            added: Vec::new(),
        }
    }
}

impl Store {
    /// Answers [`Lookup::Needs`]. After `None` or a damaged file, that file is not asked for again.
    pub fn add_file(&mut self, file: &str, bytes: Option<&[u8]>) -> Result<(), String> {
        let checked = bytes.map(|bytes| Shard::read(bytes).map(|_| bytes.to_vec()));
        let outcome = checked
            .as_ref()
            .map_or(Ok(()), |read| read.as_ref().map(drop));
        let outcome = outcome.map_err(|why| format!("{file} cannot be read: {why}"));
        let kept = checked.unwrap_or_else(|| Err("it could not be fetched".into()));
        self.files.insert(file.into(), kept);
        outcome
    }

    /// Replaces the schemas that the user added. Says why each one that cannot be read cannot.
    pub fn set_schemas(&mut self, texts: &[Rc<str>]) -> Vec<String> {
        let is_same =
            |(old, new): (&(Rc<str>, _), &Rc<str>)| Rc::ptr_eq(&old.0, new) || old.0 == *new;
        if self.added.len() != texts.len() || !self.added.iter().zip(texts).all(is_same) {
            self.decoded.retain(|(_, version, _), _| version.is_some());
            self.added = (texts.iter())
                .map(|text| (text.clone(), schema_json::read(text)))
                .collect();
        }
        let failures = self
            .added
            .iter()
            .filter_map(|(_, read)| read.as_ref().err());
        failures.cloned().collect()
    }

    /// `source` is in lower case and without the default host, such as `hashicorp/aws`.
    pub fn release(&self, source: &str, request: &ReleaseRequest) -> Release {
        let published = source
            .split_once('/')
            .filter(|(space, _)| NAMESPACES.contains(space));
        let name = published.map_or(source, |(_, name)| name);
        if name == builtin::NAME || source.ends_with("builtin/terraform") {
            let release = Release::choose(builtin::NAME, Vec::new(), &ReleaseRequest::default());
            return Release {
                fidelity: Fidelity::Exact,
                ..release
            };
        }
        let stands_in = name == "google-beta" && !self.index.contains_key(name);
        let provider = if stands_in { "google" } else { name };
        let Some(listing) = self.index.get(provider) else {
            let release = Release::choose(source, Vec::new(), request);
            return match self.added_types(source) {
                Some(_) => Release {
                    fidelity: Fidelity::Schema,
                    ..release
                },
                None => release,
            };
        };
        let measured = listing.releases.iter().filter_map(|text| text.parse().ok());
        let release = Release::choose(provider, measured.collect(), request);
        if !stands_in {
            return release;
        }
        Release {
            fidelity: Fidelity::Subset,
            ..release
        }
    }

    pub fn schema(
        &mut self,
        release: &Release,
        kind: Kind,
        type_name: &str,
        engine: Engine,
    ) -> Lookup<Rc<Schema>> {
        if *release.provider == *builtin::NAME {
            // In 0.11 the outputs of a remote state are its own attributes, which no schema can list.
            if kind == Kind::Data && engine.has(behaviour::REMOTE_STATE_IS_FLAT) {
                return Lookup::Unmeasured;
            }
            return self.built_in_schema(kind, type_name, engine);
        }
        let key = (
            release.provider.clone(),
            release.facts.clone(),
            kind.key(type_name),
        );
        if let Some(schema) = self.decoded.get(&key) {
            return Lookup::Found(schema.clone());
        }
        let found = self.facts(release, &key.2);
        found.map(|facts| {
            self.decoded
                .entry(key)
                .or_insert(Schema::new(&facts))
                .clone()
        })
    }

    fn built_in_schema(
        &mut self,
        kind: Kind,
        type_name: &str,
        engine: Engine,
    ) -> Lookup<Rc<Schema>> {
        let key = (engine.to_string(), kind.key(type_name));
        if let Some(schema) = self.built_in.get(&key) {
            return Lookup::Found(schema.clone());
        }
        let Some(facts) = builtin::facts(kind, type_name, engine) else {
            return Lookup::Absent;
        };
        let schema = Schema::new(&facts);
        self.built_in.insert(key, schema.clone());
        Lookup::Found(schema)
    }

    /// The names of a release's types of one kind.
    pub fn type_names(&self, release: &Release, kind: Kind) -> Lookup<Vec<String>> {
        let keys = match self.added_types(&release.provider) {
            Some(types) => Lookup::Found(types.keys().cloned().collect::<Vec<_>>()),
            None => (self.facts(release, &Kind::Catalogue.key(""))).map(|facts| {
                facts
                    .block
                    .fields
                    .iter()
                    .map(|field| field.about.name.clone())
                    .collect()
            }),
        };
        let prefix = kind.key("");
        keys.map(|keys| {
            keys.iter()
                .filter_map(|key| Some(key.strip_prefix(&prefix)?.into()))
                .collect()
        })
    }

    fn added_types(&self, source: &str) -> Option<&std::collections::BTreeMap<String, TypeFacts>> {
        let mut newest_first = self.added.iter().rev();
        newest_first.find_map(|(_, schemas)| schemas.as_ref().ok()?.get(source))
    }

    fn facts(&self, release: &Release, key: &str) -> Lookup<TypeFacts> {
        let found = |facts: Option<TypeFacts>| facts.map_or(Lookup::Absent, Lookup::Found);
        let Some((listing, version)) = self
            .index
            .get(&*release.provider)
            .zip(release.facts.as_ref())
        else {
            let types = self.added_types(&release.provider);
            return types.map_or(Lookup::Unmeasured, |types| found(types.get(key).cloned()));
        };
        let file = listing.file(&release.provider, key);
        let embedded = self.embedded.iter().find(|(name, _)| *name == file);
        let bytes = match (embedded, self.files.get(&file)) {
            (Some((_, bytes)), _) => Ok(*bytes),
            (None, Some(answer)) => answer.as_deref().map_err(String::clone),
            (None, None) => return Lookup::Needs(file),
        };
        let read = bytes.and_then(Shard::read).and_then(|shard| {
            let version = version.to_string();
            let position = shard.releases.iter().position(|stored| **stored == version);
            let position = position.ok_or("it is from another build of foreknown")?;
            Ok(shard.history(key)?.and_then(|history| history.at(position)))
        });
        read.map_or_else(
            |why| Lookup::Failed(format!("`{file}` is of no use: {why}")),
            found,
        )
    }
}

#[cfg(test)]
mod tests;
