//! A contract as a table for a README, and its comparison with one that was recorded.

use std::collections::BTreeMap;
use std::fmt::Write;

use foreknown_report::{CONTRACT_VERSION, Contract, ContractFailure, ContractRow, MustBeKnown};

use crate::render::{markdown_code, markdown_prose};

const MARKER: &str = "<!-- foreknown contract, format 1 -->";
const END_MARKER: &str = "<!-- end of foreknown contract -->";

/// Why a text is no recorded contract.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ContractError {
    #[error("its JSON is no contract: {0}")]
    Json(serde_json::Error),
    #[error("it is not a contract in format {CONTRACT_VERSION}")]
    Version,
    #[error("it holds no contract: no line is {MARKER}")]
    NoTable,
}

pub fn to_markdown(contract: &Contract) -> String {
    let releases: Vec<String> = contract
        .releases
        .iter()
        .map(|release| markdown_code(release))
        .collect();
    let mut out = format!(
        "{MARKER}\nWhat must be known at plan time, with {}. Other inputs have their defaults, unless a row says otherwise.\n\n",
        releases.join(", ")
    );
    match contract.requirements().next() {
        Some(_) => out.push_str("| Input | Must be known | Otherwise |\n|---|---|---|\n"),
        None => out.push_str("No input was found that must be known.\n"),
    }
    for row in contract.requirements() {
        let extent = contract
            .extent(row)
            .map(|words| format!(" ({words})"))
            .unwrap_or_default();
        let otherwise = row.failure.as_ref().map(failure).unwrap_or_default();
        let [path, when, otherwise] = [
            markdown_code(&row.path),
            markdown_prose(&row.when()),
            otherwise,
        ]
        .map(cell);
        _ = writeln!(out, "| {path}{extent} | {when} | {otherwise} |");
    }
    for (kind, title) in [
        (MustBeKnown::No, "May be unknown"),
        (MustBeKnown::CannotTell, "Cannot tell"),
    ] {
        let rows = contract
            .inputs
            .iter()
            .filter(|row| row.must_be_known == kind);
        let paths: Vec<String> = rows.map(|row| markdown_code(&row.path)).collect();
        if !paths.is_empty() {
            _ = writeln!(out, "\n**{title}:** {}", paths.join(", "));
        }
    }
    for note in &contract.notes {
        _ = writeln!(out, "\n{}", markdown_prose(note));
    }
    out + END_MARKER + "\n"
}

/// The rows that ask more than a recorded contract does. That is JSON, or any text that holds
/// the output of [`to_markdown`]. Where a plan would fail is not compared.
pub fn stricter_than<'a>(
    contract: &'a Contract,
    recorded: &str,
) -> Result<Vec<&'a ContractRow>, ContractError> {
    let recorded = read(recorded)?;
    let is_recorded = |row: &ContractRow| {
        let paths = [Some(row.path.clone()), row.any_key()]
            .into_iter()
            .flatten();
        let allowed: Vec<&str> = paths
            .filter_map(|path| recorded.get(&path))
            .flat_map(|when| when.split(ContractRow::OR))
            .collect();
        // A condition with a further clause is a narrower one.
        let covers = |old: &str, new: &str| {
            old.split(", ")
                .all(|clause| new.split(", ").any(|other| other == clause))
        };
        row.when().split(ContractRow::OR).all(|new| {
            allowed
                .iter()
                .any(|old| *old == ContractRow::ALWAYS || covers(old, new))
        })
    };
    Ok(contract
        .requirements()
        .filter(|row| !is_recorded(row))
        .collect())
}

fn failure(failure: &ContractFailure) -> String {
    let place = markdown_code(&format!("{}:{}", failure.file, failure.line));
    let steps: Vec<String> = failure
        .through
        .iter()
        .map(|step| markdown_code(step))
        .collect();
    let through = if steps.is_empty() { "" } else { ", through " };
    format!(
        "{} at {place}{through}{}",
        markdown_prose(&failure.summary),
        steps.join(", ")
    )
}

/// A table ends a cell at a bar even inside a code span.
fn cell(markdown: String) -> String {
    markdown.replace("\\|", "|").replace('|', "\\|")
}

/// When each path must be known.
fn read(text: &str) -> Result<BTreeMap<String, String>, ContractError> {
    if text.trim_start().starts_with('{') {
        let contract: Contract = serde_json::from_str(text).map_err(ContractError::Json)?;
        if contract.version != CONTRACT_VERSION {
            return Err(ContractError::Version);
        }
        let rows = contract.inputs.iter().filter(|row| row.is_required());
        return Ok(rows.map(|row| (row.path.clone(), row.when())).collect());
    }
    let (_, table) = text.split_once(MARKER).ok_or(ContractError::NoTable)?;
    let row = |line: &str| {
        let line = line.replace("\\|", "\0");
        let mut cells = line
            .trim()
            .strip_prefix('|')?
            .split('|')
            .map(|cell| cell.trim().replace('\0', "|"));
        Some((cells.next()?.split('`').nth(1)?.to_owned(), cells.next()?))
    };
    Ok(table
        .lines()
        .take_while(|line| !line.contains(END_MARKER))
        .filter_map(row)
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contract(rows: &[(&str, &str)]) -> Contract {
        let row = |&(path, when): &(&str, &str)| ContractRow {
            path: path.into(),
            must_be_known: match when {
                ContractRow::ALWAYS => MustBeKnown::Always,
                "no" => MustBeKnown::No,
                _ => MustBeKnown::Sometimes,
            },
            conditions: when.split(ContractRow::OR).map(Into::into).collect(),
            failure: None,
        };
        Contract {
            version: CONTRACT_VERSION,
            inputs: rows.iter().map(row).collect(),
            ..Contract::default()
        }
    }

    #[test]
    fn only_asking_for_more_is_stricter() {
        let two = "with two or more members";
        let old = contract(&[
            ("a", ContractRow::ALWAYS),
            ("b", "when `x = true`"),
            ("c", "no"),
            ("p[*].*", two),
            ("p[*].k", two),
        ]);
        let readme = format!(
            "# Module\n\n{}\n| `c` | yes | another table |\n",
            to_markdown(&old)
        );
        assert!(!readme.contains("p[*].k"));
        for recorded in [readme, serde_json::to_string(&old).unwrap()] {
            assert!(stricter_than(&old, &recorded).unwrap().is_empty());
            for (path, when, is_stricter) in [
                ("a", "when `y = true`", false),
                ("b", "when `x = true`, with two or more members", false),
                ("b", "when `x = true`; or when `y = true`", true),
                ("b", ContractRow::ALWAYS, true),
                ("c", ContractRow::ALWAYS, true),
                ("new", ContractRow::ALWAYS, true),
                ("p[*].k", two, false),
                ("p[*].k", ContractRow::ALWAYS, true),
            ] {
                let new = contract(&[(path, when)]);
                assert_eq!(
                    stricter_than(&new, &recorded).unwrap().len() == 1,
                    is_stricter,
                    "{path} {when}"
                );
            }
        }
    }

    #[test]
    fn a_file_without_a_contract_is_an_error() {
        for text in ["# Module", "{}", "{"] {
            assert!(stricter_than(&Contract::default(), text).is_err(), "{text}");
        }
    }
}
