//! Tables of calls and their results, one to a line: `upper("a") => "A"`.
//!
//! A line `@ 1.15.5 tofu@1.11.5` names the engines that the calls below it are tried on. An indented
//! line `1.5.7 => ?` gives the result of the call above on some of them. The tables in `recorded`
//! hold what real plans gave; those in `reasoned` are about what no engine can be asked.

mod garbling;
mod hiding;
mod inputs;
mod shown;

use std::fs;
use std::path::Path;

use foreknown_base::Engine;

struct Row<'a> {
    call: &'a str,
    usual: &'a str,
    engines: &'a str,
    exceptions: Vec<(&'a str, &'a str)>,
}

fn rows(table: &str) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    let mut engines = "terraform";
    for line in table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        if let Some(named) = line.strip_prefix("@ ") {
            engines = named;
            continue;
        }
        let (left, result) = line.split_once(" => ").expect(line);
        match left.strip_prefix("    ") {
            Some(some) => rows.last_mut().unwrap().exceptions.push((some, result)),
            None => rows.push(Row {
                call: left,
                usual: result,
                engines,
                exceptions: Vec::new(),
            }),
        }
    }
    rows
}

fn tables(folder: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/tables")
        .join(folder);
    let files = fs::read_dir(folder).unwrap();
    files
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect()
}

fn check(folder: &str) {
    let tables = tables(folder);
    assert!(!tables.is_empty());
    let mut faults = Vec::new();
    for row in tables.iter().flat_map(|table| rows(table)) {
        let mut wrong = String::new();
        for engine in row.engines.split(' ') {
            let applies = |(some, _): &&(&str, &str)| some.split(' ').any(|named| named == engine);
            let wanted = row
                .exceptions
                .iter()
                .find(applies)
                .map_or(row.usual, |(_, result)| result);
            let given = shown::result(inputs::evaluate(row.call, engine.parse().unwrap()));
            if given != wanted && wanted != "the engine crashes" {
                wrong += &format!("\n    {engine} gives {given} and not {wanted}");
            }
        }
        if !wrong.is_empty() {
            faults.push(format!("{}{wrong}", row.call));
        }
    }
    assert!(
        faults.is_empty(),
        "{} rows are wrong:\n{}",
        faults.len(),
        faults.join("\n")
    );
}

#[test]
fn results_are_those_of_real_plans() {
    check("recorded");
}

#[test]
fn opaque_values_limits_and_old_releases() {
    check("reasoned");
}

#[test]
fn every_function_is_in_a_recorded_table() {
    let text = tables("recorded").concat();
    let measured = Engine::all().filter(|each| *each <= Engine::newest_measured(each.product));
    for name in measured.flat_map(foreknown_functions::names) {
        assert!(text.contains(&format!("\n{name}(")), "{name}");
    }
}
