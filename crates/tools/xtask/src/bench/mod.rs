//! `cargo xtask bench`: foreknown beside a real plan, natively and in Chromium.
//!
//! `docs/performance.md` gives the method.

mod cases;
mod measure;
mod scaling;

use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::build::{self, Profile};
use crate::chromium;
use crate::shell::{self, cargo};

const USAGE: &str = "\
usage: cargo xtask bench [OPTIONS] [CASE]...

  CASE            a root module in which `terraform init` has been run; its case.json
                  may name an `engine` and `providers`
  --plan COMMAND  what the shell runs in each case (default: terraform plan -input=false)
  --contract DIR  also time the contract of this module, which lies inside a case
  --runs N        real plans for each case (default: 3); foreknown runs five times as often
  --program FILE  time this build of foreknown, and do not make one
  --native        leave out the browser
  --dev           skip optimisation, to try the benchmark itself";

struct Settings {
    cases: Vec<PathBuf>,
    contracts: Vec<PathBuf>,
    plan: String,
    program: Option<PathBuf>,
    plan_runs: usize,
    is_native_only: bool,
    profile: Profile,
}

impl Settings {
    fn parse(options: &[String]) -> Result<Self> {
        let mut settings = Settings {
            cases: Vec::new(),
            contracts: Vec::new(),
            plan: "terraform plan -input=false".into(),
            program: None,
            plan_runs: 3,
            is_native_only: false,
            profile: Profile::Web,
        };
        let mut options = options.iter();
        while let Some(option) = options.next() {
            let mut value = || {
                options
                    .next()
                    .with_context(|| format!("{option} takes a value"))
            };
            match option.as_str() {
                "--plan" => settings.plan = value()?.clone(),
                "--contract" => settings.contracts.push(folder(value()?)?),
                "--runs" => {
                    let runs = value()?
                        .parse()
                        .ok()
                        .filter(|runs| (1..=1000).contains(runs));
                    settings.plan_runs = runs.context("--runs takes a number from 1 to 1000")?;
                }
                "--program" => settings.program = Some(path::absolute(value()?)?),
                "--native" => settings.is_native_only = true,
                "--dev" => settings.profile = Profile::Dev,
                _ if option.starts_with('-') => bail!("bench does not take {option}\n\n{USAGE}"),
                _ => settings.cases.push(folder(option)?),
            }
        }
        for module in &settings.contracts {
            let is_inside = settings.cases.iter().any(|case| module.starts_with(case));
            ensure!(is_inside, "{} is in none of the cases", module.display());
        }
        Ok(settings)
    }

    fn own_runs(&self) -> usize {
        self.plan_runs * 5
    }
}

fn folder(name: &str) -> Result<PathBuf> {
    let folder = path::absolute(name)?;
    ensure!(folder.is_dir(), "{name} is not a folder");
    Ok(folder)
}

pub fn run(options: &[String]) -> Result<()> {
    let settings = Settings::parse(options)?;
    let program = match &settings.program {
        Some(program) => program.clone(),
        None => build_program(settings.profile)?,
    };
    ensure!(program.is_file(), "{} is not a file", program.display());

    let cores = std::thread::available_parallelism()?;
    println!("Medians, on {cores} cores.");
    let planned = cases::compare(&program, &settings)?;
    scaling::print(&program, settings.plan_runs)?;
    if settings.is_native_only {
        return Ok(());
    }

    // Only now: it makes this process larger, and a child's peak memory is never below its parent's.
    build::site(settings.profile)?;
    build::test_programs()?;
    let browser = chromium::find_or_install()?;
    let case =
        |case: &cases::Planned| json!({ "folder": case.folder, "planMs": case.milliseconds });
    let cases: Vec<Value> = planned.iter().map(case).collect();
    let job = json!({ "cases": cases, "runs": settings.own_runs() }).to_string();
    shell::run(shell::command("node", &["tests/bench/browser.mjs", &job]).env("CHROMIUM", browser))
}

fn build_program(profile: Profile) -> Result<PathBuf> {
    let (profile, folder) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Web => ("release", "release"),
    };
    shell::run(&mut cargo(&[
        "build",
        "-p",
        "foreknown",
        "--profile",
        profile,
    ]))?;
    Ok(shell::target_dir().join(folder).join("foreknown"))
}

fn print_heading(columns: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}
