//! What a large state or saved plan costs, beside `terraform show -json`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::measure::{Cost, side_by_side};
use super::teams::{self, Size};
use super::{Arguments, print_heading};
use crate::shell;

const SMALL: Size = size(10, 33);
const LARGE: Size = size(100, 33);
/// More module instances, and more instances in each.
const STATES: [[Size; 2]; 3] = [
    [SMALL, LARGE],
    [LARGE, size(1000, 33)],
    [LARGE, size(100, 333)],
];
const WHY: &str = "module.team[7].terraform_data.record[7].input";

const fn size(teams: usize, members: usize) -> Size {
    Size { teams, members }
}

pub fn print(program: &Path, arguments: &Arguments) -> Result<()> {
    let runs = arguments.own_runs();
    let foreknown = |folder: &Path, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).arg("--offline").current_dir(folder);
        command
    };
    let checked = |folder: &Path, size: Size, flags: &[&str]| -> Result<Command> {
        let check = || foreknown(folder, &[&["check"], flags].concat());
        verify(check(), folder, size)?;
        Ok(check())
    };

    print_heading(&[
        "Ten times the instances",
        "CPU time",
        "Ratio",
        "Memory",
        "Ratio",
    ]);
    for sizes in STATES {
        let [small, large] = sizes.map(|size| checked(&with_state(size)?, size, &[]));
        print_ratios(
            "State",
            sizes,
            side_by_side([&mut small?, &mut large?], runs)?,
        );
    }
    let Some(engine) = &arguments.saved_plan else {
        return Ok(());
    };
    let flags = ["--plan", "plan.json"];
    let mut small = checked(&with_plan(engine, SMALL)?, SMALL, &flags)?;
    let folder = with_plan(engine, LARGE)?;
    let mut large = checked(&folder, LARGE, &flags)?;
    let costs = side_by_side([&mut small, &mut large], runs)?;
    print_ratios("Saved plan", [SMALL, LARGE], costs);

    let commands = [
        &mut show(engine, &folder),
        &mut large,
        &mut foreknown(&folder, &["check", "--plan", "plan.json", "--format=json"]),
        &mut foreknown(&folder, &["why", WHY, "--plan", "plan.json"]),
    ];
    let costs = side_by_side(commands, arguments.runs.get())?;
    let title = format!("A saved plan of {} instances", LARGE.instances());
    print_heading(&[&title, "Time", "CPU time", "Memory", "Times faster"]);
    let names = ["show -json", "check", "check --format json", "why"];
    for (name, cost) in names.into_iter().zip(costs) {
        println!(
            "| {name} | {:.0} ms | {:.0} ms | {:.0} MB | {:.1} |",
            cost.milliseconds,
            cost.cpu_milliseconds,
            cost.megabytes,
            costs[0].milliseconds / cost.milliseconds
        );
    }
    Ok(())
}

fn print_ratios(what: &str, [few, many]: [Size; 2], [small, large]: [Cost; 2]) {
    let cells = |small: f64, large: f64, unit| {
        format!("{small:.0} to {large:.0} {unit} | {:.1}", large / small)
    };
    println!(
        "| {what}, {} to {} in {} to {} modules | {} | {} |",
        few.instances(),
        many.instances(),
        few.teams,
        many.teams,
        cells(small.cpu_milliseconds, large.cpu_milliseconds, "ms"),
        cells(small.megabytes, large.megabytes, "MB")
    );
}

fn with_state(size: Size) -> Result<PathBuf> {
    let name = format!("{}-{}", size.teams, size.members);
    let folder = shell::target_dir().join("bench-priors").join(name);
    teams::write(&folder, size)?;
    Ok(folder)
}

/// The engine's own plan against that state. It is kept while the code and the engine are the same.
fn with_plan(engine: &Path, size: Size) -> Result<PathBuf> {
    let folder = with_state(size)?;
    let version = engine_command(engine, &folder, &["version"]).output();
    let version = version.with_context(|| format!("cannot run {}", engine.display()))?;
    let sources = [
        &version.stdout,
        teams::ROOT.as_bytes(),
        teams::TEAM.as_bytes(),
    ];
    let stamp = Sha256::digest(sources.concat()).to_vec();
    if fs::read(folder.join("stamp")).is_ok_and(|kept| kept == stamp) {
        return Ok(folder);
    }
    let plan = ["plan", "-input=false", "-refresh=false", "-out=tfplan"];
    for arguments in [&["init", "-input=false"][..], &plan] {
        shell::run(engine_command(engine, &folder, arguments).stdout(Stdio::null()))?;
    }
    shell::run(show(engine, &folder).stdout(File::create(folder.join("plan.json"))?))?;
    fs::write(folder.join("stamp"), stamp)?;
    Ok(folder)
}

fn show(engine: &Path, folder: &Path) -> Command {
    engine_command(engine, folder, &["show", "-json", "tfplan"])
}

fn engine_command(engine: &Path, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(engine);
    command.args(arguments).current_dir(folder);
    command.env("CHECKPOINT_DISABLE", "1");
    command
}

/// A run that stops at a limit, or traces nothing back, would look quick. The JSON is only
/// searched, since this process must stay small.
fn verify(mut check: Command, folder: &Path, size: Size) -> Result<()> {
    let report = folder.join("report");
    shell::run(check.arg("--format=json").stdout(File::create(&report)?))?;
    let sought = [
        r#""action": "replace""#,
        r#""action": "update""#,
        r#""follows": "#,
    ];
    let mut counts = [0; 3];
    for line in BufReader::new(File::open(report)?).lines() {
        let line = line?;
        if let Some(index) = sought.iter().position(|text| line.contains(text)) {
            counts[index] += 1;
        }
    }
    let expected = [
        size.replaced(),
        size.updated(),
        size.replaced() + size.updated() - 1,
    ];
    ensure!(
        counts == expected,
        "{} has {counts:?} of {sought:?}, and not {expected:?}",
        folder.display()
    );
    Ok(())
}
