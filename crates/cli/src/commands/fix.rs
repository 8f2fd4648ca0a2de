use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foreknown_analysis::Options;
use foreknown_analysis::repair::{self, Fixed};
use foreknown_report::render::Paint;
use foreknown_report::{Repair, RepairPlace, Report};
use serde::Serialize;

use crate::arguments::{Fix, TextOrJson};
use crate::atomic::{self, Staged};
use crate::output::{Output, Status};
use crate::session::Session;

#[derive(Serialize)]
struct Outcome<'a> {
    version: u32,
    written: bool,
    applied: &'a [Repair],
    advice: &'a [Repair],
    /// With the repairs applied.
    report: &'a Report,
}

pub fn run(arguments: &Fix, output: &Output) -> Result<Status> {
    let mut session = Session::open(&arguments.input, &arguments.settings)?;
    let before = session.analyze_remarking(Options::QUICK, output)?;
    let (fixed, after) = loop {
        let fixed = repair::fix(&mut session.analyzer, &session.workspace);
        if session.load(&fixed.needs)? {
            continue;
        }
        let after = session.analyzer.analyze(&fixed.after, Options::QUICK);
        // No need brings the tags of a git source, and only an error that remains calls for them.
        if after.summary().plans != Some(false) || !session.list_releases() {
            break (fixed, after);
        }
    };
    let folder = session
        .folder()
        .filter(|_| !arguments.diff)
        .map(Path::to_owned);
    if let Some(folder) = &folder {
        write(&changes(&fixed, folder))?;
    }
    let outcome = Outcome {
        version: 1,
        written: folder.is_some() && !fixed.applied.is_empty(),
        applied: &fixed.applied,
        advice: &fixed.advice,
        report: after.summary(),
    };
    match arguments.format {
        TextOrJson::Json => output.json(&outcome)?,
        TextOrJson::Text => describe(&outcome, &fixed, output)?,
    }
    Ok(Status::of(if outcome.written {
        after.summary()
    } else {
        before.summary()
    }))
}

fn describe(outcome: &Outcome, fixed: &Fixed, output: &Output) -> Result<()> {
    let terminal = output.terminal(&fixed.after);
    let mut sections = Vec::new();
    let verb = if outcome.written {
        "fixed"
    } else {
        "would fix"
    };
    sections.extend(
        outcome
            .applied
            .iter()
            .map(|repair| terminal.repair(verb, repair)),
    );
    for (index, error) in outcome
        .report
        .diagnostics
        .iter()
        .enumerate()
        .filter(|(_, found)| found.is_error())
    {
        sections.push(terminal.diagnostic(error));
        for repair in outcome
            .advice
            .iter()
            .filter(|repair| repair.diagnostic == index)
        {
            let label = match repair.place {
                RepairPlace::OwnFiles | RepairPlace::Release => "you could",
                RepairPlace::Upstream => "to send upstream",
                RepairPlace::LastResort => "last resort",
            };
            sections.push(terminal.repair(label, repair));
        }
    }
    let state = match (outcome.applied.is_empty(), outcome.written) {
        (true, _) if outcome.report.errors().next().is_none() => "There is no error to repair.",
        (true, _) => "No checked repair was found in your own files, and nothing was changed.",
        (false, true) => "With these changes:",
        (false, false) => "Nothing was written. With these changes:",
    };
    sections.push(format!(
        "{}\n{}",
        terminal.paint(Paint::Strong, state),
        terminal.verdict(outcome.report)
    ));
    output.print(&sections.join("\n"))
}

struct Change<'a> {
    path: PathBuf,
    /// `None` for a new file.
    old: Option<&'a str>,
    new: &'a str,
}

fn changes<'a>(fixed: &'a Fixed, folder: &Path) -> Vec<Change<'a>> {
    let own = fixed
        .after
        .files
        .iter()
        .filter(|(path, _)| !fixed.after.is_published(path));
    let all = own.map(|(path, new)| Change {
        path: folder.join(path),
        old: fixed.before.files.get(path).map(|old| &**old),
        new,
    });
    all.filter(|change| change.old != Some(change.new))
        .collect()
}

/// All of the changes, or none.
fn write(changes: &[Change]) -> Result<()> {
    let failure = |change: &Change| {
        format!(
            "cannot write {}, so nothing was changed",
            change.path.display()
        )
    };
    let mut staged = Vec::new();
    for change in changes {
        let is_read_only =
            fs::metadata(&change.path).is_ok_and(|metadata| metadata.permissions().readonly());
        ensure!(!is_read_only, "{}: it is read-only", failure(change));
        ensure!(
            fs::read(&change.path).ok().as_deref() == change.old.map(str::as_bytes),
            "{}: it was edited meanwhile",
            failure(change)
        );
        staged.push(
            Staged::new(&change.path, change.new.as_bytes()).with_context(|| failure(change))?,
        );
    }
    for (index, staged) in staged.into_iter().enumerate() {
        if let Err(error) = staged.commit() {
            changes[..index].iter().try_for_each(undo)?;
            return Err(error).with_context(|| failure(&changes[index]));
        }
    }
    Ok(())
}

fn undo(change: &Change) -> Result<()> {
    let undone = match change.old {
        Some(old) => atomic::write(&change.path, old.as_bytes()),
        None => fs::remove_file(&change.path),
    };
    undone.with_context(|| {
        format!(
            "only a part of the repair was written, and {} cannot be put back",
            change.path.display()
        )
    })
}
