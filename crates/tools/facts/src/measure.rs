//! Everything about one release.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use foreknown_providers::facts::{Kind, TypeFacts};

use crate::provider::Provider;
use crate::settings;
use crate::survey::Survey;

/// A release's facts by key.
pub type Release = BTreeMap<String, TypeFacts>;

/// With `only`, it measures those resource types alone.
pub fn release(
    name: &str,
    binary: &Path,
    scratch: &Path,
    only: &[String],
    verbose: bool,
) -> Result<Release> {
    let mut provider = Provider::start(binary, scratch)?;
    let mut schemas = provider.schemas()?;
    let own_schema = schemas[&(Kind::Settings, String::new())].clone();
    if !only.is_empty() {
        schemas.retain(|(kind, type_name), _| *kind == Kind::Resource && only.contains(type_name));
    }
    if let Some(settings) = settings::offline(name, &own_schema, false) {
        provider.configure(settings)?;
    }
    let tokens = settings::tokens(name);
    let mut surveyed = BTreeMap::new();
    for ((kind, type_name), block) in &mut schemas {
        if *kind != Kind::Resource {
            continue;
        }
        settings::prepare(type_name, block, scratch)?;
        let mut survey = Survey::new(&mut provider, type_name, block, tokens);
        match survey.run()? {
            Some(baseline) => drop(surveyed.insert(type_name.clone(), (baseline, survey.legacy))),
            None if verbose => eprintln!("{type_name}: {}", survey.refusal.escape_debug()),
            None => {}
        }
    }
    if let Some(((setting, _), settings)) =
        settings::inherited(name).zip(settings::offline(name, &own_schema, true))
    {
        provider.configure(settings)?;
        for (type_name, (baseline, _)) in &surveyed {
            if let Some(block) = schemas.get_mut(&(Kind::Resource, type_name.clone())) {
                Survey::new(&mut provider, type_name, block, tokens).setting(baseline, setting)?;
            }
        }
    }
    let resources = schemas.keys().filter(|(kind, _)| *kind == Kind::Resource);
    eprintln!(
        "planned {} of {} resource types",
        surveyed.len(),
        resources.count()
    );

    let facts = schemas.into_iter().map(|((kind, type_name), block)| {
        let legacy = match surveyed.get(&type_name) {
            Some((_, legacy)) if kind == Kind::Resource => *legacy,
            _ => block.has_implied_id(),
        };
        let block = Rc::new(block);
        (kind.key(&type_name), TypeFacts { legacy, block })
    });
    Ok(facts.collect())
}
