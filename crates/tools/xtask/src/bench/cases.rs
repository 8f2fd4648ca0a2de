//! `foreknown check` and `foreknown contract` against the real plan of each case.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use super::measure::median;
use super::{Arguments, print_heading};

/// A case on which foreknown and the real plan agree, and how long that plan takes.
pub struct Planned {
    pub folder: PathBuf,
    pub milliseconds: f64,
}

pub fn compare(program: &Path, arguments: &Arguments) -> Result<Vec<Planned>> {
    let mut planned = Vec::new();
    if !arguments.cases.is_empty() {
        print_heading(&[
            "Whole process",
            "Real plan",
            "foreknown",
            "Memory",
            "Times faster",
        ]);
    }
    for case in &arguments.cases {
        let name = case.file_name().unwrap_or_default().display();
        let flags = release_flags(case)?;
        let foreknown = |task: &str, folder: &Path| {
            let mut command = Command::new(program);
            command.arg(task).arg(folder).arg("--offline").args(&flags);
            command
        };
        let mut plan = Command::new("sh");
        plan.args(["-c", &arguments.plan]).current_dir(case);
        if let Some(difference) = disagreement(&mut foreknown("check", case), &mut plan)? {
            println!("| {name} | not timed: {difference} | | | |");
            continue;
        }

        let real = median(&mut plan, arguments.runs.get())?.milliseconds;
        let row = |work: &str, mut command: Command, runs: usize| -> Result<()> {
            let cost = median(&mut command, runs)?;
            let (time, memory, ratio) =
                (cost.milliseconds, cost.megabytes, real / cost.milliseconds);
            println!(
                "| {name}: {work} | {real:.0} ms | {time:.1} ms | {memory:.0} MB | {ratio:.1} |"
            );
            Ok(())
        };
        row("check", foreknown("check", case), arguments.own_runs())?;
        for module in arguments.contracts.iter().filter(|it| it.starts_with(case)) {
            row(
                "contract",
                foreknown("contract", module),
                arguments.runs.get(),
            )?;
        }
        planned.push(Planned {
            folder: case.clone(),
            milliseconds: real,
        });
    }
    Ok(planned)
}

fn release_flags(case: &Path) -> Result<Vec<String>> {
    let path = case.join("case.json");
    let Ok(bytes) = fs::read(&path) else {
        return Ok(Vec::new());
    };
    let record: Value =
        serde_json::from_slice(&bytes).with_context(|| path.display().to_string())?;
    let engine = record["engine"]
        .as_str()
        .map(|engine| format!("--engine={engine}"));
    let providers = record["providers"].as_array().into_iter().flatten();
    let providers = providers
        .filter_map(Value::as_str)
        .map(|release| format!("--provider={release}"));
    Ok(engine.into_iter().chain(providers).collect())
}

/// A ratio means nothing unless both did the same work. This also warms the disk's cache for both.
fn disagreement(check: &mut Command, plan: &mut Command) -> Result<Option<String>> {
    let checked = check
        .arg("--format=json")
        .stderr(Stdio::inherit())
        .output()?;
    let report: Value =
        serde_json::from_slice(&checked.stdout).context("foreknown gave no report")?;
    let real = plan.stdin(Stdio::null()).output()?;
    let said = String::from_utf8_lossy(&[real.stdout, real.stderr].concat()).into_owned();
    let headline = report["diagnostics"][0]["summary"]
        .as_str()
        .unwrap_or_default();
    let agree = match report["plans"].as_bool() {
        Some(true) => real.status.success(),
        Some(false) => !real.status.success() && said.contains(headline),
        None => false,
    };
    if agree {
        return Ok(None);
    }
    let lines: Vec<_> = said.lines().collect();
    eprintln!("{}", lines[lines.len().saturating_sub(15)..].join("\n"));
    Ok(Some(format!(
        "the plan ended with {}, but foreknown says {}",
        real.status, report["verdict"]
    )))
}
