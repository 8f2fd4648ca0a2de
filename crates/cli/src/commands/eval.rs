use std::path::Path;

use anyhow::{Result, ensure};
use foreknown_analysis::Options;
use foreknown_report::{Diagnostic, Sample, State, Workspace};

use crate::arguments::{Eval, TextOrJson};
use crate::disk;
use crate::output::{Output, Status};
use crate::session::Session;
use crate::target::Target;

const SCOPES_NAMED: usize = 20;

pub fn run(arguments: &Eval, output: &Output) -> Result<Status> {
    let here = Path::new(".");
    let (prior, flags) = (&arguments.prior, &arguments.flags);
    let mut session = match &arguments.input {
        Some(name) => Session::open(name, prior, flags)?,
        None if disk::has_configuration(here)? => Session::open(here, prior, flags)?,
        // As in `terraform console`, functions can be tried without a configuration.
        None => {
            let target = Target {
                folder: Some(here.into()),
                ..Target::made_up(Workspace::from_files([("main.tf", "")]))?
            };
            Session::new(target, prior, flags)?
        }
    };
    let analysis = session.analyze_remarking(Options::TRACED, output)?;
    session.name_local_state(output);
    let instance = arguments.instance.as_deref().unwrap_or_default();
    let mut scopes = analysis.module_instances();
    scopes.retain(|scope| !scope.is_empty());
    ensure!(
        instance.is_empty() || scopes.iter().any(|scope| scope == instance),
        "there is no module instance {instance}; there {}",
        match scopes.len() {
            0 => "is only the root module".into(),
            1 => format!("is only {}", scopes[0]),
            count => format!(
                "are {count}: {}",
                scopes[..count.min(SCOPES_NAMED)].join(", ")
            ),
        }
    );
    let evaluation = analysis.evaluate(&arguments.expression, instance);
    match arguments.format {
        TextOrJson::Json => output.json(&evaluation)?,
        TextOrJson::Text => {
            let workspace = analysis.shown_workspace();
            let terminal = output.terminal(&workspace);
            let diagnostics = evaluation
                .diagnostics
                .iter()
                .map(|diagnostic| terminal.diagnostic(diagnostic));
            let result = evaluation
                .result
                .iter()
                .map(|sample| terminal.sample(sample));
            output.print(&Vec::from_iter(diagnostics.chain(result)).join("\n"))?;
        }
    }
    if evaluation.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(Status::Fails);
    }
    let is_undetermined = |sample: &Sample| sample.state == State::Undetermined;
    if evaluation
        .diagnostics
        .iter()
        .any(|found| found.inconclusive)
        || evaluation.result.as_ref().is_some_and(is_undetermined)
    {
        return Ok(Status::CannotTell);
    }
    Ok(Status::Fine)
}
