use std::path::Path;

use anyhow::{Result, ensure};
use foreknown_analysis::Options;
use foreknown_report::render::{self, Paint};
use foreknown_report::{PackageState, Workspace};

use super::share;
use crate::arguments::{Check, Format};
use crate::disk;
use crate::output::{Output, Status};
use crate::session::Session;

pub fn run(arguments: &Check, output: &Output) -> Result<Status> {
    if let [input] = &arguments.inputs[..] {
        return check(input, arguments, output);
    }
    ensure!(
        arguments.format == Format::Text,
        "only --format text takes several inputs"
    );
    let mut worst = Status::Fine;
    for (index, input) in arguments.inputs.iter().enumerate() {
        let heading = output
            .terminal(&Workspace::default())
            .paint(Paint::Strong, &format!("== {}", input.display()));
        output.print(&format!(
            "{}{heading}\n",
            if index == 0 { "" } else { "\n" }
        ))?;
        worst =
            worst.max(check(input, arguments, output).unwrap_or_else(|error| output.error(&error)));
    }
    Ok(worst)
}

fn check(input: &Path, arguments: &Check, output: &Output) -> Result<Status> {
    let mut session = Session::open(input, &arguments.settings)?;
    let analysis = session.analyze(match arguments.format {
        Format::Html => Options::TRACED,
        _ => Options::QUICK,
    })?;
    let mut report = match arguments.format {
        Format::Json => analysis.report(),
        _ => analysis.summary().clone(),
    };
    report.diagnostics.extend(session.notes(analysis.summary()));
    match arguments.format {
        Format::Json => output.json(&report)?,
        Format::Text => {
            output.print(&output.terminal(&analysis.workspace()).report(&report))?;
            offer_folders(&session.workspace, output);
            if report.errors().any(|error| error.cause.is_some()) {
                output.remark(
                    "hint: `foreknown fix --diff`, with the same input, looks for a repair",
                );
            }
        }
        Format::Markdown => {
            let workspace = share::to_share(&analysis);
            share::markdown(
                &workspace,
                &report,
                session.finding,
                &arguments.site,
                output,
            )?;
        }
        Format::Html => output.print(&render::html(&analysis.workspace(), &report, &|file| {
            analysis.colours(file)
        }))?,
        Format::Sarif => {
            let base = session
                .folder()
                .map(|folder| disk::relative(folder, Path::new(".")))
                .transpose()?;
            output.print(&render::sarif(
                &analysis.workspace(),
                &report,
                &base.unwrap_or_default(),
            ))?;
        }
    }
    let status = Status::of(&report);
    if arguments.inputs.len() == 1 {
        // The process is about to end, and freeing every value first would take a while.
        std::mem::forget((session, analysis, report));
    }
    Ok(status)
}

fn offer_folders(workspace: &Workspace, output: &Output) {
    for package in &workspace.packages {
        if matches!(package.state, PackageState::Failed { .. }) {
            output.remark(&format!(
                "hint: if you have this module's repository, add --module {}=DIR",
                package.address
            ));
        }
    }
}
