//! `foreknown explain`.

use anyhow::{Result, anyhow};
use foreknown_report::{Code, Explanation, Workspace};

use crate::output::{Output, Status};

pub fn run(code: Option<&str>, output: &Output) -> Result<Status> {
    let text = match code {
        Some(written) => output
            .terminal(&Workspace::default())
            .explanation(&Explanation::of(parse(written)?)),
        None => Code::ALL.iter().map(|code| format!("{code}\n")).collect(),
    };
    output.print(&text)?;
    Ok(Status::Fine)
}

/// Takes the brackets too, as a code is copied from a report.
fn parse(written: &str) -> Result<Code> {
    let name = written.trim_matches(['[', ']']);
    name.parse()
        .map_err(|error| anyhow!("{error}. `foreknown explain` lists them all"))
}
