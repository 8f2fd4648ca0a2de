//! Everything about one release.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use foreknown_providers::facts::{Kind, TypeFacts};
use foreknown_providers::offline;
use tempfile::TempDir;

use crate::placeholder::MARK;
use crate::provider::Provider;
use crate::survey::Survey;
use crate::value::Value;
use crate::{settings, updates};

/// A release's facts by key.
pub type Release = BTreeMap<String, TypeFacts>;

pub struct Measurement {
    pub release: Release,
    /// Each resource type that could not be planned, and why.
    pub refusals: Vec<(String, String)>,
}

/// With `only`, it measures those resource types alone.
pub fn first_plans(name: &str, binary: &Path, only: &[String]) -> Result<Measurement> {
    let scratch = scratch_folder()?;
    let mut provider = Provider::start(binary, scratch.path())?;
    let mut schemas = provider.schemas()?;
    let own_schema = schemas[&(Kind::Settings, String::new())].clone();
    if !only.is_empty() {
        schemas.retain(|(kind, type_name), _| *kind == Kind::Resource && only.contains(type_name));
    }
    let setup = offline::setup(name);
    let mut configuration = settings::configuration(&setup, &own_schema);
    if setup.is_configurable {
        provider.configure(Value::Entries(configuration.clone()))?;
    }
    let tokens = &settings::tokens(&setup);
    let mut refusals = Vec::new();
    let mut surveyed = BTreeMap::new();
    for ((kind, type_name), block) in &mut schemas {
        if *kind != Kind::Resource {
            continue;
        }
        settings::write_needed_file(type_name, block, scratch.path())?;
        let mut survey = Survey::new(&mut provider, type_name, block, tokens);
        match survey.run()? {
            Some(baseline) => drop(surveyed.insert(type_name.clone(), (baseline, survey.legacy))),
            None => refusals.push((type_name.clone(), survey.refusal)),
        }
    }
    if let Some(inherited @ (setting, _)) = setup.inherited {
        settings::add_inherited(&mut configuration, &own_schema, inherited);
        provider.configure(Value::Entries(configuration))?;
        for (type_name, (baseline, _)) in &surveyed {
            if let Some(block) = schemas.get_mut(&(Kind::Resource, type_name.clone())) {
                Survey::new(&mut provider, type_name, block, tokens).setting(baseline, setting)?;
            }
        }
    }
    let total = surveyed.len() + refusals.len();
    eprintln!("planned {} of {total} resource types", surveyed.len());

    let facts = schemas.into_iter().map(|((kind, type_name), block)| {
        let legacy = match surveyed.get(&type_name) {
            Some((_, legacy)) if kind == Kind::Resource => *legacy,
            _ => block.has_implied_id(),
        };
        let block = Rc::new(block);
        (kind.key(&type_name), TypeFacts { legacy, block })
    });
    Ok(Measurement {
        release: facts.collect(),
        refusals,
    })
}

/// Adds what updates do to the facts of each resource type in `release`.
pub fn second_plans(name: &str, binary: &Path, release: &mut Release) -> Result<()> {
    let scratch = scratch_folder()?;
    let mut provider = Provider::start(binary, scratch.path())?;
    let own_schema = &provider.schemas()?[&(Kind::Settings, String::new())];
    let setup = offline::setup(name);
    if setup.is_configurable {
        provider.configure(Value::Entries(settings::configuration(&setup, own_schema)))?;
    }
    let (mut measured, mut total) = (0, 0);
    for (key, facts) in release {
        let Some(type_name) = key.strip_prefix(&Kind::Resource.key("")) else {
            continue;
        };
        total += 1;
        settings::write_needed_file(type_name, &facts.block, scratch.path())?;
        if updates::measure(&mut provider, type_name, Rc::make_mut(&mut facts.block))? {
            measured += 1;
        }
    }
    eprintln!("updated {measured} of {total} resource types");
    Ok(())
}

/// With the mark in its name, a path in this folder is never taken for a constant.
fn scratch_folder() -> std::io::Result<TempDir> {
    TempDir::with_prefix(format!("{MARK}_"))
}
