//! Declarations for what a paste refers to and leaves out, so that the real engine can plan it.

use std::collections::BTreeMap;
use std::fmt::Write;

use foreknown_report::{Assumption, AssumptionState, Report, Workspace};

#[derive(Default)]
pub(super) struct StandIns<'a> {
    /// The text of a file that declares them.
    pub text: String,
    /// The names that the user must still give a value to.
    pub missing: Vec<&'a str>,
}

/// A plain variable or local is declared. Any other reference becomes a new local, and the root
/// module's files are changed to use it.
pub(super) fn add<'a>(own: &mut Workspace, report: &'a Report) -> StandIns<'a> {
    let in_root = |path: &&String| {
        path.ends_with(".tf") && path.rsplit_once('/').map_or("", |(dir, _)| dir) == own.root
    };
    let paths: Vec<String> = own.files.keys().filter(in_root).cloned().collect();
    let mut stand_ins = StandIns::default();
    for assumption in &report.assumptions {
        let name = assumption.name.as_str();
        let mut lines = paths.iter().flat_map(|path| own.files[path].lines());
        if !own.paste || lines.any(|line| declares(line, name)) {
            // The engine reads a declared data source for itself.
            let is_data = name.split('.').any(|part| part == "data");
            stand_ins.missing.extend((!is_data).then_some(name));
            continue;
        }
        let mut references = BTreeMap::new();
        for path in &paths {
            let text = replace(&own.files[path], name, |reference| {
                let stand_in = stand_in_for(reference, assumption);
                references.insert(reference.to_owned(), stand_in.clone());
                stand_in
            });
            own.files.insert(path.clone(), text.into());
        }
        for (reference, stand_in) in references {
            let value = value(&reference, assumption);
            _ = match stand_in.split_once('.') {
                Some(("var", name)) => writeln!(
                    stand_ins.text,
                    "variable \"{name}\" {{\n  default = {value}\n}}\n"
                ),
                _ => writeln!(
                    stand_ins.text,
                    "# For {reference}\nlocals {{\n  {} = {value}\n}}\n",
                    &stand_in["local.".len()..]
                ),
            };
        }
    }
    if !stand_ins.text.is_empty() {
        let heading =
            "# Made-up values for what the paste left out. uuid() is unknown until apply.\n\n";
        stand_ins.text.insert_str(0, heading);
    }
    stand_ins
}

/// Whether a line is the header of the block that a name such as `data.a.b.c` refers to.
fn declares(line: &str, name: &str) -> bool {
    let header = line
        .split(|c: char| c == '"' || c == '{' || c.is_whitespace())
        .filter(|word| !word.is_empty());
    let header: Vec<&str> = header.take(3).collect();
    let parts: Vec<&str> = name.split(['.', '[']).collect();
    match (&header[..], &parts[..]) {
        (["variable", label, ..], ["var", name, ..])
        | (["module", label, ..], ["module", name, ..]) => label == name,
        (["data", kind, label], ["data", a, b, ..]) | (["resource", kind, label], [a, b, ..]) => {
            (kind, label) == (a, b)
        }
        _ => false,
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Replaces each reference that starts with `name`, with the attributes that follow it.
fn replace(text: &str, name: &str, mut with: impl FnMut(&str) -> String) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(name) {
        let rest = &text[at + name.len()..];
        if at < done
            || text[..at].ends_with(|c| is_name_part(c) || c == '.')
            || rest.starts_with(is_name_part)
        {
            continue;
        }
        let attributes = &rest[..rest
            .find(|c| !is_name_part(c) && c != '.')
            .unwrap_or(rest.len())];
        let end = at + name.len() + attributes.trim_end_matches('.').len();
        out += &text[done..at];
        out += &with(&text[at..end]);
        done = end;
    }
    out + &text[done..]
}

fn stand_in_for(reference: &str, assumption: &Assumption) -> String {
    match reference.split_once('.') {
        Some(("local", name)) if !name.contains('.') => reference.into(),
        Some(("var", name))
            if !name.contains('.') && assumption.assumed != AssumptionState::Unknown =>
        {
            reference.into()
        }
        _ => format!(
            "local.assumed_{}",
            reference.replace(|c| !is_name_part(c), "_")
        ),
    }
}

fn value(reference: &str, assumption: &Assumption) -> String {
    let attributes = &reference[assumption.name.len()..];
    let last = reference.rsplit('.').next().unwrap_or_default();
    match (assumption.assumed, &assumption.value) {
        (AssumptionState::Unknown, _) => "uuid()".into(),
        (_, Some(value)) => format!("{value}{attributes}"),
        (_, None) => format!("\"{}\"", last.replace(|c: char| !c.is_alphanumeric(), "-")),
    }
}
