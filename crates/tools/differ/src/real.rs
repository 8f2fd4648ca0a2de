//! A real Terraform or OpenTofu as a planner. The plans need no provider and no network.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use foreknown_base::{Engine, Product};
use serde_json::{Value, json};

use crate::fixture::{Fixture, output_name};
use crate::outcome::{Outcome, Planner, failures};

pub struct RealEngine {
    program: PathBuf,
    pub engine: Engine,
}

impl RealEngine {
    /// Asks the program which release it is.
    pub fn at(program: &Path) -> Result<RealEngine> {
        let program = if program.exists() {
            program.canonicalize()?
        } else {
            program.to_owned()
        };
        let banner = String::from_utf8(run(&program, Path::new("."), &["version"])?.stdout)?;
        let mut lines = banner
            .lines()
            .filter(|line| line.starts_with("Terraform v") || line.starts_with("OpenTofu v"));
        let line = lines
            .next()
            .with_context(|| format!("{} is not Terraform or OpenTofu", program.display()))?;
        let engine = line
            .replace(" v", "@")
            .parse()
            .map_err(anyhow::Error::msg)?;
        Ok(RealEngine { program, engine })
    }

    /// Installs the release from conda-forge into `target/engines`, unless it is there.
    pub fn installed(engine: Engine) -> Result<RealEngine> {
        let (package, version) = (engine.product.id(), engine.version());
        let prefix = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("../../../target/engines/{package}-{version}"));
        let program = prefix.join(match engine.product {
            Product::Terraform => "bin/terraform",
            Product::OpenTofu => "bin/tofu",
        });
        if !program.exists() {
            let status = Command::new("micromamba")
                .args(["create", "-qy", "--no-deps", "-c", "conda-forge", "-p"])
                .arg(&prefix)
                .arg(format!("{package}={version}"))
                .status()
                .context("install micromamba, or name an engine's program with --program")?;
            ensure!(
                status.success(),
                "conda-forge did not give {engine}; name its program with --program"
            );
        }
        RealEngine::at(&program)
    }
}

fn run(program: &Path, folder: &Path, arguments: &[&str]) -> Result<Output> {
    Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("HOME", folder)
        .env("CHECKPOINT_DISABLE", "1")
        .env("GOGC", "400")
        .output()
        .with_context(|| format!("cannot run {}", program.display()))
}

impl Planner for RealEngine {
    fn plan_once(&self, expressions: &[(usize, &str)]) -> Result<BTreeMap<usize, Outcome>> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("files"))?;
        for (path, text) in Fixture::default().files(expressions.iter().copied()) {
            fs::write(folder.path().join(path), text)?;
        }
        let plan = run(
            &self.program,
            folder.path(),
            &["plan", "-json", "-input=false", "-out=plan.bin"],
        )?;
        if !plan.status.success() {
            let lines = plan.stdout.split(|byte| *byte == b'\n');
            let messages: Vec<Value> = lines
                .filter_map(|line| serde_json::from_slice(line).ok())
                .collect();
            let errors = messages
                .iter()
                .map(|message| &message["diagnostic"])
                .filter(|found| found["severity"] == "error");
            return Ok(failures(errors.filter_map(|error| {
                Some((
                    error["range"]["filename"].as_str()?,
                    error["summary"].as_str()?,
                ))
            })));
        }
        let shown = run(&self.program, folder.path(), &["show", "-json", "plan.bin"])?;
        let Ok(saved) = serde_json::from_slice::<Value>(&shown.stdout) else {
            return Ok(BTreeMap::new());
        };
        let outcome = |index: usize| {
            let change = &saved["output_changes"][output_name(index)];
            (
                index,
                Outcome::Value(with_unknowns(&change["after"], &change["after_unknown"])),
            )
        };
        Ok(expressions
            .iter()
            .map(|(index, _)| outcome(*index))
            .collect())
    }
}

/// A saved plan has the known parts of a value in one tree, and where it is unknown in another.
fn with_unknowns(known: &Value, mask: &Value) -> Value {
    match mask {
        Value::Bool(true) => json!({"$unknown": true}),
        Value::Array(masks) => masks
            .iter()
            .enumerate()
            .map(|(index, mask)| with_unknowns(&known[index], mask))
            .collect(),
        Value::Object(masks) => {
            let mut entries = known.as_object().cloned().unwrap_or_default();
            entries.extend(
                masks
                    .iter()
                    .map(|(key, mask)| (key.clone(), with_unknowns(&known[key], mask))),
            );
            Value::Object(entries)
        }
        _ => known.clone(),
    }
}
