//! What ten times the instances, files or text costs, on generated configurations.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::measure::{Cost, median};
use super::print_heading;
use crate::shell;

type Generator = fn(usize) -> Vec<String>;

/// Each smaller size is large enough that starting the process is a small part of its time.
const SERIES: [(&str, usize, Generator); 3] = [
    ("instances", 2_000, instances),
    ("files", 500, files),
    ("locals in one file", 2_000, text),
];

fn instances(count: usize) -> Vec<String> {
    vec![
        include_str!("../../../../../tests/bench/instances.tf")
            .replace("20000", &count.to_string()),
    ]
}

fn files(count: usize) -> Vec<String> {
    let file = |n| {
        format!(
            "resource \"terraform_data\" \"r{n}\" {{\n  input = upper(\"file {n}\")\n}}\n\n\
             output \"o{n}\" {{\n  value = [terraform_data.r{n}.id, {n}]\n}}\n"
        )
    };
    (0..count).map(file).collect()
}

fn text(count: usize) -> Vec<String> {
    let line =
        |n| format!("  l{n} = {{ for k in [\"a\", \"b\"] : k => \"${{k}}-${{{n} + 1}}\" }}\n");
    vec![format!(
        "locals {{\n{}}}\n",
        (0..count).map(line).collect::<String>()
    )]
}

pub fn print(program: &Path, runs: usize) -> Result<()> {
    print_heading(&["Ten times as many", "Time", "Ratio", "Memory", "Ratio"]);
    for (what, count, generate) in SERIES {
        let small = cost(program, generate(count), runs)?;
        let large = cost(program, generate(count * 10), runs)?;
        let cells = |small: f64, large: f64, unit| {
            format!("{small:.0} to {large:.0} {unit} | {:.1}", large / small)
        };
        println!(
            "| {count} to {} {what} | {} | {} |",
            count * 10,
            cells(small.milliseconds, large.milliseconds, "ms"),
            cells(small.megabytes, large.megabytes, "MB")
        );
    }
    Ok(())
}

fn cost(program: &Path, texts: Vec<String>, runs: usize) -> Result<Cost> {
    let folder = shell::target_dir().join("bench");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for (index, text) in texts.into_iter().enumerate() {
        fs::write(folder.join(format!("{index}.tf")), text)?;
    }
    let mut check = Command::new(program);
    check.arg("check").arg(&folder).arg("--offline");

    let cost = median(&mut check, runs)?;

    // A run that stops at a limit would look quick. The JSON is only searched: a child's peak
    // memory is never less than its parent's, so this process must stay small.
    let report = folder.join("report");
    check
        .arg("--format=json")
        .stdout(File::create(&report)?)
        .status()?;
    let mut lines = BufReader::new(File::open(report)?)
        .lines()
        .map_while(Result::ok);
    let plans = lines.any(|line| line.contains(r#""plans": true"#));
    ensure!(plans, "{} does not plan", folder.display());
    Ok(cost)
}
