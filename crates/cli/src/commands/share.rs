//! The ways in which a configuration leaves this machine. Each warns of secrets first.

use anyhow::{Context, Result};
use foreknown_analysis::{Analysis, Options};
use foreknown_report::render::{self, printable};
use foreknown_report::{Report, VariableSetting, Workspace, link};

use crate::arguments::{Link, Site, Zip};
use crate::atomic;
use crate::output::{Output, Status};
use crate::session::Session;

pub fn link(arguments: &Link, output: &Output) -> Result<Status> {
    let mut session = Session::open(&arguments.input, &arguments.settings)?;
    let workspace = to_share(&session.analyze_remarking(Options::QUICK, output)?);
    warn_of_secrets(&workspace, output);
    let url = url(&workspace, session.finding, &arguments.site)?;
    output.print(&format!("{}\n", printable(&url)))?;
    Ok(Status::Fine)
}

pub fn zip(arguments: &Zip, output: &Output) -> Result<Status> {
    let analysis = Session::open(&arguments.input, &arguments.settings)?
        .analyze_remarking(Options::QUICK, output)?;
    let workspace = to_share(&analysis);
    warn_of_secrets(&workspace, output);
    let bytes = render::terraform_zip(&workspace, analysis.summary());
    let written = atomic::write(&arguments.out, &bytes);
    written.with_context(|| format!("cannot write {}", arguments.out.display()))?;
    Ok(Status::Fine)
}

pub fn markdown(
    workspace: &Workspace,
    report: &Report,
    finding: Option<usize>,
    site: &Site,
    output: &Output,
) -> Result<()> {
    warn_of_secrets(workspace, output);
    let url = url(workspace, finding, site).unwrap_or_else(|error| {
        output.remark(&format!("warning: the report has no link. {error}"));
        String::new()
    });
    output.print(&render::markdown(workspace, report, &url))
}

fn url(workspace: &Workspace, finding: Option<usize>, site: &Site) -> Result<String> {
    let page = site.url.split('#').next().unwrap_or_default();
    Ok(format!("{page}#{}", link::encode(workspace, finding)?))
}

pub fn warn_of_secrets(workspace: &Workspace, output: &Output) {
    let secrets = link::secrets(workspace);
    for secret in &secrets {
        output.remark(&format!("warning: {secret}"));
    }
    if !secrets.is_empty() {
        output.remark("Whoever gets this can read all of it. Remove secrets before you share it.");
    }
}

/// The analysed workspace as it may leave this machine: without the time, and without
/// environment variables that are meant for other configurations.
pub fn to_share(analysis: &Analysis) -> Workspace {
    let mut workspace = analysis.workspace();
    workspace.plan_time = None;
    let in_root = workspace
        .files
        .iter()
        .filter(|(path, _)| !path.contains('/'));
    let texts: Vec<_> = in_root.map(|(_, text)| text.clone()).collect();
    workspace.variables.retain(|setting| match setting {
        VariableSetting::Environment { name, .. } => {
            let mentions = [
                format!("variable \"{name}\""),
                format!("variable {name} "),
                format!("\"{name}\":"),
            ];
            texts
                .iter()
                .any(|text| mentions.iter().any(|mention| text.contains(mention)))
        }
        _ => true,
    });
    workspace
}
