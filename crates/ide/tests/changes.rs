//! The margin's marks and the outline of changes, for the reports of real analyses.

use std::rc::Rc;

use foreknown_analysis::{Analyzer, Options};
use foreknown_ide::margin;
use foreknown_ide::outline::{self, Outline, Query};
use foreknown_report::{Action, Before, Report, Workspace};

/// The plan of `files` after they were applied with `"old"` in place of each `"new"`.
fn after_edit(files: &[(&str, &str)]) -> Report {
    let earlier = files
        .iter()
        .map(|(path, text)| (*path, text.replace("\"new\"", "\"old\"")));
    let before = Before {
        name: String::new(),
        workspace: Workspace::from_files(earlier),
    };
    let workspace = Workspace {
        before: Some(Rc::new(before)),
        ..Workspace::from_files(files.iter().copied())
    };
    let analysis = Analyzer::default().analyze(&workspace, Options::QUICK);
    analysis.summary().clone()
}

fn marks(report: &Report, file: &str) -> Vec<String> {
    let marks = margin::of_file(report, file).into_iter();
    let line = |mark: margin::Mark| {
        let label = mark.label.unwrap_or_default();
        format!("{} {}: {label}", mark.line, mark.action.name())
    };
    marks.map(line).collect()
}

/// Each address, with a space for each level.
fn lines(outline: &Outline) -> Vec<String> {
    let trees = outline.trees.iter();
    let entries = trees.flat_map(|tree| tree.own.iter().chain(&tree.followers));
    let line = |entry: &outline::Entry| " ".repeat(entry.depth) + &entry.address;
    entries.map(line).collect()
}

#[test]
fn a_block_its_arguments_and_the_calls_around_it_are_marked() {
    let main = r#"resource "terraform_data" "same" {}
module "m" {
  source   = "./m"
  for_each = toset(["a.b", "new"])
}"#;
    let module = r#"resource "terraform_data" "a" {
  input            = "new"
  triggers_replace = "new"
}"#;
    let report = after_edit(&[("main.tf", main), ("m/main.tf", module)]);
    assert_eq!(
        marks(&report, "main.tf"),
        ["2 delete: inside: 1 destroyed, 1 replaced, 1 created"]
    );
    assert_eq!(
        marks(&report, "m/main.tf")[1..],
        ["2 update: ", "3 replace: forces replacement"]
    );
}

const CASCADE: &str = r#"resource "terraform_data" "root" { triggers_replace = "new" }
resource "terraform_data" "many" {
  count = 300
  input = terraform_data.root.id
}
resource "terraform_data" "via" { input = terraform_data.root.id }
resource "terraform_data" "worst" { triggers_replace = terraform_data.via.output }"#;

#[test]
fn the_gravest_branch_is_on_the_first_page() {
    let report = after_edit(&[("main.tf", CASCADE)]);
    let outline = outline::of(&report, &Query::default());
    assert_eq!(
        lines(&outline)[..4],
        [
            "terraform_data.root",
            " terraform_data.via",
            "  terraform_data.worst",
            " terraform_data.many[0]"
        ]
    );
    let tree = &outline.trees[0];
    assert_eq!(tree.followers.len() + tree.more, 302);
    assert_eq!(marks(&report, "main.tf")[1], "2 update: 300 updated");
}

#[test]
fn a_filter_keeps_the_root_of_what_it_finds() {
    let report = after_edit(&[("main.tf", CASCADE)]);
    let by_address = Query {
        filter: " many[299]".into(),
        ..Query::default()
    };
    assert_eq!(
        lines(&outline::of(&report, &by_address)),
        ["terraform_data.root", " terraform_data.many[299]"]
    );
    let by_action = Query {
        action: Some(Action::Delete),
        ..Query::default()
    };
    assert_eq!(outline::of(&report, &by_action), Outline::default());
}
