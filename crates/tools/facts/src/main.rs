//! Measures provider facts by asking real provider binaries to plan, offline.

mod datum;
mod folder;
mod infer;
mod install;
mod measure;
mod placeholder;
mod plugin;
mod provider;
mod settings;
mod survey;
mod wire;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Error, Result, bail, ensure};
use foreknown_base::Version;
use foreknown_providers::facts::Block;

const USAGE: &str = "\
usage: cargo xtask facts [OPTIONS] [NAME@VERSION[=BINARY]]...

Measures these releases and merges them into the stored facts. With none, it measures every
stored release again. Without BINARY, micromamba installs the release from conda-forge.

  --out DIR    the folder of facts (default: crates/providers/facts)
  --cache DIR  where providers are installed (default: target/providers)
  --only TYPES measure only these resource types again, with commas between them
  --show KEY   measure nothing, and print what is stored: resource.random_id, or resource.*
  --verbose    say why a resource type could not be planned";

struct Options {
    out: PathBuf,
    cache: PathBuf,
    only: Vec<String>,
    show: Option<String>,
    verbose: bool,
    releases: Vec<String>,
}

fn main() -> ExitCode {
    match options().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn options() -> Result<Options> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut options = Options {
        out: crates.join("providers/facts"),
        cache: crates.join("../target/providers"),
        only: Vec::new(),
        show: None,
        verbose: false,
        releases: Vec::new(),
    };
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        let mut value = || words.next().context(format!("{word} needs a value"));
        match word.as_str() {
            "--out" => options.out = value()?.into(),
            "--cache" => options.cache = std::path::absolute(value()?)?,
            "--only" => options.only = value()?.split(',').map(String::from).collect(),
            "--show" => options.show = Some(value()?),
            "--verbose" => options.verbose = true,
            "--help" | "-h" => {
                println!("{USAGE}");
                std::process::exit(0);
            }
            _ if word.starts_with('-') => bail!("there is no option {word}\n\n{USAGE}"),
            _ => options.releases.push(word),
        }
    }
    if options.releases.is_empty() {
        for (name, listing) in folder::index(&options.out)? {
            let releases = listing.releases.iter();
            options
                .releases
                .extend(releases.map(|version| format!("{name}@{version}")));
        }
    }
    Ok(options)
}

fn run(options: Options) -> Result<()> {
    let mut failures = 0;
    for release in &options.releases {
        eprintln!("{release}");
        if let Err(error) = handle(release, &options) {
            eprintln!("error: {release}: {error:#}");
            failures += 1;
        }
    }
    ensure!(
        failures == 0,
        "{failures} of {} releases failed",
        options.releases.len()
    );
    Ok(())
}

fn handle(release: &str, options: &Options) -> Result<()> {
    let (release, binary) = match release.split_once('=') {
        Some((release, binary)) => (release, Some(binary)),
        None => (release, None),
    };
    let (name, version) = release.split_once('@').context("write NAME@VERSION")?;
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
    ensure!(
        !name.is_empty() && name.chars().all(is_name),
        "{name:?} is no provider name"
    );
    let version: Version = version.parse().map_err(Error::msg)?;
    if let Some(key) = &options.show {
        return show_stored(&options.out, name, &version, key);
    }
    let binary = match binary {
        Some(path) => std::fs::canonicalize(path).with_context(|| format!("cannot find {path}"))?,
        None => install::binary(&options.cache, name, &version)?,
    };
    let scratch = std::env::temp_dir().join(format!("foreknown-facts-{}", std::process::id()));
    std::fs::create_dir(&scratch)?;
    let measured = measure::release(name, &binary, &scratch, &options.only, options.verbose);
    std::fs::remove_dir_all(&scratch)?;
    folder::add(
        &options.out,
        name,
        version,
        measured?,
        !options.only.is_empty(),
    )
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
        if let Some(body) = &field.body {
            show(body, indent + 4);
        }
    }
}
