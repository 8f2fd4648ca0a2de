//! One meaning gets one repair, however it is spelled.

use foreknown_analysis::{Analyzer, Options, repair};
use foreknown_report::{Safety, Workspace};

/// Puts each spelling for the `@` in the files, and expects the repair of this kind to make it plan.
#[track_caller]
fn check(files: &[(&str, &str)], kind: &str, spellings: &[&str]) {
    let mut analyzer = Analyzer::default();
    for spelling in spellings {
        let files = files
            .iter()
            .map(|(path, text)| (*path, text.replace('@', spelling)));
        let every_class = [Safety::Safe, Safety::Moves, Safety::Unsafe];
        let fixed =
            repair::fix_allowing(&mut analyzer, &Workspace::from_files(files), &every_class);
        let kinds: Vec<&str> = fixed.applied.iter().map(|each| &*each.kind).collect();
        assert_eq!(kinds, [kind], "{spelling}");
        let after = analyzer.analyze(&fixed.after, Options::QUICK);
        assert_eq!(after.summary().plans, Some(true), "{spelling}");
    }
}

const CALLER: &str = r#"
resource "terraform_data" "key" {}
module "m" {
  source = "./m"
  key    = terraform_data.key.id
}
"#;

fn module_with(count: &str) -> String {
    format!(
        r#"
variable "key" {{ default = "" }}
locals {{ size = length(var.key) }}
resource "terraform_data" "r" {{ count = {count} }}
"#
    )
}

#[test]
fn a_test_that_a_value_is_given() {
    check(
        &[
            ("main.tf", CALLER),
            ("m/main.tf", &module_with("@ ? 1 : 0")),
        ],
        "boolean-beside-value",
        &[
            "length(var.key) >= 1",
            "1 <= length(var.key)",
            "0 < length(var.key)",
            "0 != (length((var.key)))",
            "core::length(var.key) > 0",
            "local.size > 0",
            r#""" != var.key"#,
            r#""${var.key}" != """#,
            r#"!(var.key == "")"#,
            r#"!contains([null, ""], var.key)"#,
        ],
    );
}

#[test]
fn a_test_that_it_is_not() {
    check(
        &[
            ("main.tf", CALLER),
            ("m/main.tf", &module_with("@ ? 0 : 1")),
        ],
        "boolean-beside-value",
        &[
            "length(var.key) == 0",
            "length(var.key) <= 0",
            "0 >= length(var.key)",
            "length(var.key) < 1",
            "1 > length(var.key)",
        ],
    );
}

#[test]
fn a_set_of_ids() {
    let text = r#"
resource "terraform_data" "a" {}
resource "terraform_data" "r" {
  for_each = @
  input    = each.key
}
"#;
    check(
        &[("main.tf", text)],
        "known-keys",
        &[
            "toset([terraform_data.a.id])",
            "(toset(([terraform_data.a.id])))",
            r#""${toset([(terraform_data.a)["id"]])}""#,
            r#"core::toset(["${terraform_data.a.id}"])"#,
        ],
    );
}

#[test]
fn a_computed_attribute() {
    let text = r#"
resource "terraform_data" "a" {
  count = 1
  input = "x"
}
resource "terraform_data" "r" { count = @ == "x" ? 1 : 0 }
"#;
    check(
        &[("main.tf", text)],
        "known-attribute",
        &[
            "terraform_data.a[0].output",
            r#"terraform_data.a.0["output"]"#,
            r#""${(terraform_data.a[0].output)}""#,
        ],
    );
}

#[test]
fn a_list_that_is_joined_and_split() {
    let text = r#"
resource "terraform_data" "a" {}
locals { comma = "," }
resource "terraform_data" "r" { count = length(@) }
"#;
    check(
        &[("main.tf", text)],
        "pass-the-structure",
        &[
            r#"split(",", join(",", [terraform_data.a.id]))"#,
            r#"split(local.comma, (join("\u002c", [terraform_data.a.id])))"#,
        ],
    );
}
