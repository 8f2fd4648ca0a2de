mod address;
mod instances;

use std::path::Path;

use anyhow::{Context, Result, bail};
use foreknown_analysis::Options;
use foreknown_report::Workspace;

use crate::arguments::{TextOrJson, Why};
use crate::disk;
use crate::output::{Output, Status};
use crate::session::Session;
use address::Address;

pub fn run(arguments: &Why, output: &Output) -> Result<Status> {
    let subject = &arguments.subject;
    if let Some(place) = parse(subject) {
        return at_place(place, arguments, output);
    }
    let address = Address::parse(subject).with_context(|| expected(subject))?;
    instances::run(&address, arguments, output)
}

fn expected(subject: &str) -> String {
    format!(
        "write a place such as main.tf:12, or an address such as aws_instance.web, not {subject:?}"
    )
}

/// A file's name, a line, and perhaps a column.
type Place<'a> = (&'a str, u32, Option<u32>);

fn at_place((name, line, column): Place, arguments: &Why, output: &Output) -> Result<Status> {
    let here = Path::new(".");
    let input = match &arguments.input {
        Some(input) => input,
        None if disk::has_configuration(here)? => here,
        None => Path::new(name)
            .parent()
            .filter(|folder| folder.is_dir())
            .unwrap_or(here),
    };
    let mut session = Session::open(input, &arguments.prior, &arguments.flags)?;
    let analysis = session.analyze_remarking(Options::TRACED, output)?;
    session.name_local_state(output);
    let workspace = analysis.workspace();
    let file = find_file(&workspace, name, session.folder())?;
    let inspection = match column {
        Some(column) => {
            offset(&workspace.files[&file], line, column).and_then(|at| analysis.inspect(&file, at))
        }
        None => analysis.why(&file, line),
    };
    let inspection = inspection
        .with_context(|| format!("no expression is evaluated at {}", arguments.subject))?;
    match arguments.format {
        TextOrJson::Json => output.json(&inspection)?,
        TextOrJson::Text => output.print(
            &output
                .terminal(&analysis.shown_workspace())
                .inspection(&inspection),
        )?,
    }
    Ok(Status::Fine)
}

fn parse(place: &str) -> Option<Place<'_>> {
    fn number_at_end(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once(':')?;
        Some((rest, number.parse().ok().filter(|&number| number > 0)?))
    }
    let (rest, last) = number_at_end(place)?;
    Some(match number_at_end(rest) {
        Some((name, line)) => (name, line, Some(last)),
        None => (rest, last, None),
    })
}

/// By its path from here, its path in the workspace, or the end of that.
fn find_file(workspace: &Workspace, name: &str, folder: Option<&Path>) -> Result<String> {
    let from_here = folder.and_then(|folder| disk::relative(Path::new(name), folder).ok());
    let mut exact = from_here.into_iter().chain([name.to_owned()]);
    if let Some(path) = exact.find(|path| workspace.files.contains_key(path)) {
        return Ok(path);
    }
    let ending = format!("/{name}");
    let paths = workspace
        .files
        .keys()
        .filter(|path| path.ends_with(&ending));
    match &Vec::from_iter(paths.cloned())[..] {
        [path] => Ok(path.clone()),
        [] => {
            bail!("{name} is not part of this configuration; name its root module after the place")
        }
        several => bail!("{name} could be any of {}", several.join(", ")),
    }
}

fn offset(text: &str, line: u32, column: u32) -> Option<u32> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line as usize - 1).map(str::len).sum();
    let (within, _) = lines.next()?.char_indices().nth(column as usize - 1)?;
    u32::try_from(start + within).ok()
}
