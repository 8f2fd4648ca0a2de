//! Measures provider facts by asking real provider binaries to plan, offline.

mod coverage;
mod folder;
mod infer;
mod measure;
mod placeholder;
mod plugin;
mod protocol;
mod provider;
mod schema;
mod settings;
mod survey;
mod updates;
mod value;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use foreknown_base::Version;
use foreknown_providers::facts::{Block, Kind};
use foreknown_recorder::ProviderRelease;

use crate::coverage::Coverage;
use crate::folder::Extent;
use crate::measure::Release;

const BUILT_IN_FACTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../providers/facts");

/// Measures provider releases, and merges them into the stored facts
#[derive(Parser)]
#[command(bin_name = "cargo xtask facts")]
struct Arguments {
    /// Without PATH, micromamba installs it from conda-forge [default: every stored release]
    #[arg(value_name = "NAME@VERSION[=PATH]")]
    releases: Vec<ProviderRelease>,
    /// The folder of facts [default: crates/providers/facts]
    #[arg(long, value_name = "DIR", default_value = BUILT_IN_FACTS, hide_default_value = true)]
    out: PathBuf,
    /// Measure only these resource types again
    #[arg(long, value_name = "TYPE,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Measure only what updates do, for a release whose first plans are stored
    #[arg(long)]
    updates: bool,
    /// Measure nothing, and print what is stored: resource.random_id, or resource.*
    #[arg(long, value_name = "KEY")]
    show: Option<String>,
    /// Measure nothing, and print for how many types and arguments the effect of a change is stored
    #[arg(long, conflicts_with = "show")]
    coverage: bool,
    /// Say why a resource type could not be planned
    #[arg(long)]
    verbose: bool,
}

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    if arguments.releases.is_empty() {
        arguments.releases = stored_releases(&arguments.out)?;
    }
    let mut failures = 0;
    for release in &arguments.releases {
        eprintln!("{release}");
        let outcome = match &arguments.show {
            Some(key) => show_stored(&arguments.out, &release.name, &release.version, key),
            None if arguments.coverage => show_coverage(release, &arguments),
            None => gather(release, &arguments),
        };
        if let Err(error) = outcome {
            eprintln!("error: {release}: {error:#}");
            failures += 1;
        }
    }
    let count = arguments.releases.len();
    ensure!(failures == 0, "{failures} of {count} releases failed");
    Ok(())
}

fn stored_releases(folder: &Path) -> Result<Vec<ProviderRelease>> {
    let mut releases = Vec::new();
    for (name, listing) in folder::index(folder)? {
        for version in &listing.releases {
            releases.push(format!("{name}@{version}").parse()?);
        }
    }
    Ok(releases)
}

fn gather(release: &ProviderRelease, arguments: &Arguments) -> Result<()> {
    let (name, version, binary) = (&release.name, release.version.clone(), release.binary()?);
    let mut facts = if arguments.updates {
        stored_resources(release, arguments)?
    } else {
        let measured = measure::first_plans(name, &binary, &arguments.only)?;
        if arguments.verbose {
            for (type_name, why) in &measured.refusals {
                eprintln!("{type_name}: {}", why.escape_debug());
            }
        }
        measured.release
    };
    measure::second_plans(name, &binary, &mut facts)?;
    let extent = if arguments.only.is_empty() && !arguments.updates {
        Extent::Whole
    } else {
        Extent::SomeTypes
    };
    folder::add(&arguments.out, name, version, facts, extent)
}

fn stored_resources(release: &ProviderRelease, arguments: &Arguments) -> Result<Release> {
    let stored = folder::read(&arguments.out, &release.name)?.remove(&release.version);
    let mut facts = stored.context("measure the whole release first")?;
    let keys: Vec<_> = arguments
        .only
        .iter()
        .map(|name| Kind::Resource.key(name))
        .collect();
    facts.retain(|key, _| keys.is_empty() || keys.contains(key));
    Ok(facts)
}

fn show_coverage(release: &ProviderRelease, arguments: &Arguments) -> Result<()> {
    println!("{}", Coverage::of(&stored_resources(release, arguments)?));
    Ok(())
}

fn show_stored(out: &Path, name: &str, version: &Version, key: &str) -> Result<()> {
    let stored = folder::read(out, name)?;
    let matches = |stored: &str| {
        key.strip_suffix('*')
            .map_or(stored == key, |start| stored.starts_with(start))
    };
    let found: Vec<_> = stored
        .get(version)
        .into_iter()
        .flatten()
        .filter(|(key, _)| matches(key))
        .collect();
    ensure!(!found.is_empty(), "nothing is stored for {key}");
    for (key, facts) in found {
        println!("{key}");
        show(&facts.block, 4);
    }
    Ok(())
}

fn show(block: &Block, indent: usize) {
    for field in &block.fields {
        let about = &field.about;
        println!(
            "{:indent$}{}: {:?} {:?}",
            "", about.name, about.unset, about.rewrites
        );
        for case in &about.cases {
            println!(
                "{:indent$}  if {:?} is {:?}: {:?}",
                "", case.input, case.given, case.then
            );
        }
        if let Some(update) = &about.extensions.update {
            println!("{:indent$}  {update:?}", "");
        }
        if let Some(body) = &field.body {
            show(body, indent + 4);
        }
    }
}
