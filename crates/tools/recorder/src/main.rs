//! `cargo xtask record`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use foreknown_base::Engine;
use foreknown_fixtures::{Answer, Case, Run, Section, Verdict, load, rewrite};
use foreknown_recorder::{Applied, Network, ProviderRelease, RealEngine};

/// Plans cases with real engines, and writes the answers into their fixture files
///
/// Engines and providers whose path is not given are installed from conda-forge with micromamba.
#[derive(Parser)]
#[command(bin_name = "cargo xtask record")]
struct Arguments {
    /// The cases in tests/cases, tests/rules and tests/second-plans whose names hold this text
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Record with this Terraform or OpenTofu alone [default: every engine that a case names]
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// Record with this release alone
    #[arg(long, value_name = "NAME@VERSION", conflicts_with = "program")]
    engine: Option<Engine>,
    /// Also add that engine to the cases that do not name it
    #[arg(long)]
    add: bool,
    /// The binary of a provider release that a case names
    #[arg(long = "provider", value_name = "NAME@VERSION=PATH")]
    providers: Vec<ProviderRelease>,
    /// Let engines and providers reach the network, where there are no network namespaces
    #[arg(long)]
    no_isolation: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let cases = chosen_cases(&arguments.names)?;
    let chosen = arguments.chosen_engine()?;
    ensure!(
        chosen.is_some() || !arguments.add,
        "--add needs --program or --engine"
    );
    let only = chosen.as_ref().map(|real| real.engine.to_string());

    let (mut count, mut failures) = (0, 0);
    for mut case in cases {
        if let Some(engine) = &only
            && arguments.add
        {
            add_engine(&mut case, engine);
        }
        for run in case.runs() {
            if only.is_some() && run.engine != only.as_deref() {
                continue;
            }
            count += 1;
            match record(run, chosen.as_ref(), &arguments) {
                Ok(outcome) => println!("{run}: {outcome}"),
                Err(error) => {
                    eprintln!("error: {run}: {error:#}");
                    failures += 1;
                }
            }
        }
    }
    ensure!(
        count > 0,
        "these cases name no such engine: list it after `>>>`, or use --add"
    );
    ensure!(failures == 0, "{failures} of {count} were not recorded");
    Ok(())
}

impl Arguments {
    fn network(&self) -> Network {
        if self.no_isolation {
            Network::Shared
        } else {
            Network::Isolated
        }
    }

    fn chosen_engine(&self) -> Result<Option<RealEngine>> {
        match (&self.program, self.engine) {
            (Some(program), _) => RealEngine::at(program, self.network()).map(Some),
            (None, Some(engine)) => RealEngine::installed(engine, self.network()).map(Some),
            (None, None) => Ok(None),
        }
    }

    fn given_provider(&self, release: &str) -> Option<&ProviderRelease> {
        self.providers.iter().find(|it| it.to_string() == release)
    }
}

fn chosen_cases(names: &[String]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for folder in ["cases", "rules", "second-plans"] {
        cases.extend(load(Path::new(folder))?);
    }
    for name in names {
        let is_found = cases.iter().any(|case| case.full_name().contains(name));
        ensure!(is_found, "no case has {name:?} in its name");
    }
    cases.retain(|case| names.iter().any(|name| case.full_name().contains(name)));
    Ok(cases)
}

/// It gets the providers of the case's first section.
fn add_engine(case: &mut Case, engine: &str) {
    if case.only_lends_files || case.runs().iter().any(|run| run.engine == Some(engine)) {
        return;
    }
    let first = case.sections.first();
    let providers = first.map(|it| it.providers.clone()).unwrap_or_default();
    case.sections.push(Section {
        engines: vec![engine.into()],
        providers,
        ..Section::default()
    });
}

/// Gives a word for what happened.
fn record(run: Run, chosen: Option<&RealEngine>, arguments: &Arguments) -> Result<&'static str> {
    let mut expected = run.expected.clone();
    let is_given = |release: &String| arguments.given_provider(release).is_some();
    if expected.labels.unrecorded.is_some() && !run.providers.iter().any(is_given) {
        return Ok("skipped, since it needs --provider");
    }
    if run.case.stand_in.is_some() {
        return Ok("skipped, since its apply needs a stand-in for the cloud");
    }
    let mut providers = Vec::new();
    for release in run.providers {
        let given = arguments.given_provider(release).cloned();
        providers.push(given.map_or_else(|| release.parse(), Ok)?);
    }
    let real = match chosen {
        Some(real) => real,
        None => {
            let engine = run.engine.context("its section names no engine")?;
            &RealEngine::installed(engine.parse()?, arguments.network())?
        }
    };

    expected.answer = answer(real, run, &providers)?;
    expected.labels.unrecorded = None;
    ensure!(
        expected.answer.verdict == Some(Verdict::Plans) || !expected.answer.errors.is_empty(),
        "the engine failed without an error"
    );
    if expected == *run.expected {
        return Ok("unchanged");
    }
    rewrite(run.case, |case| {
        case.expect(run.engine, run.providers, expected);
    })?;
    Ok("recorded")
}

fn answer(real: &RealEngine, run: Run, providers: &[ProviderRelease]) -> Result<Answer> {
    let workspace = run.workspace_as_planned();
    let Some(before) = &workspace.before else {
        return real.first_plan(&workspace, providers);
    };
    let commands: Vec<&str> = run.case.then.iter().flat_map(|it| it.split(';')).collect();
    match real.apply(&before.workspace, &commands, providers)? {
        Applied::State(state) => real.second_plan(&workspace, &state, providers),
        Applied::Failed(errors) => bail!("the earlier files do not apply: {errors:?}"),
    }
}
