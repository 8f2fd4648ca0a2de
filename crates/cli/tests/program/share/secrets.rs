//! What is hidden, what is left out, and what is not.

use foreknown_exchange::link;
use foreknown_report::Workspace;
use serde_json::json;

use super::leaks::unzipped;
use crate::sandbox::Sandbox;

const FAILING: &str = r#"
resource "terraform_data" "first" {}
resource "terraform_data" "second" {
  for_each = toset([terraform_data.first.id, "k"])
}
"#;

fn shop() -> Sandbox {
    let main = r#"variable "db_pass" {
  type      = string
  sensitive = true
}
variable "app" {
  type      = string
  sensitive = true
}
variable "pin" {
  type      = string
  ephemeral = true
}
locals {
  settings = yamldecode(file("${path.module}/../home/settings.yaml"))
  dotenv   = file("${path.module}/.env")
  keystore = filebase64("${path.module}/client.p12")
}
resource "terraform_data" "db" {
  input = { a = var.db_pass, b = var.app, c = sensitive(local.settings.password), d = sensitive(local.dotenv), e = sensitive(local.keystore) }
}
output "pass" {
  value     = var.db_pass
  sensitive = true
}"#;
    let mut sandbox = Sandbox::new(&[
        ("infra/main.tf", &format!("{main}{FAILING}")),
        ("infra/terraform.tfvars", "db_pass = \"MADEUP-tfvars\"\n"),
        ("infra/.env", "DB_PASSWORD=MADEUP-dotenv\n"),
        ("home/settings.yaml", "password: MADEUP-yaml\n"),
    ]);
    sandbox.write("infra/client.p12", b"\xff\x00MADEUP-keystore");
    sandbox
        .environment
        .push(("TF_VAR_app", "MADEUP-app".into()));
    sandbox
        .environment
        .push(("TF_VAR_pin", "MADEUP-pin".into()));
    sandbox
}

fn linked(text: &str) -> Workspace {
    link::decode(&link::find(text).unwrap()).unwrap().workspace
}

#[track_caller]
fn assert_only_for_each_fails(sandbox: &Sandbox, input: &str) {
    let report = sandbox.check(&[input]);
    let diagnostics = report["diagnostics"].as_array().unwrap().iter();
    let errors = diagnostics.filter(|found| found["severity"] == "error");
    let summaries: Vec<_> = errors.map(|error| &error["summary"]).collect();
    assert_eq!(summaries, ["Invalid for_each argument"], "{report}");
}

#[test]
fn what_is_shared_has_no_secret_and_the_same_error() {
    let sandbox = shop();
    let told = [
        "shared: ",
        "left out: var.db_pass: it is sensitive",
        "left out: var.pin",
        "left out: ../home/settings.yaml",
        "left out: .env",
        "left out: client.p12",
    ];
    for run in [
        sandbox.run(&["link", "infra"]).expect(0, &told),
        sandbox
            .run(&["check", "infra", "--format", "markdown"])
            .expect(1, &told),
        sandbox
            .run(&["minimise", "infra", "--format", "markdown"])
            .expect(0, &[]),
    ] {
        let workspace = linked(&run.out);
        assert!(workspace.binary_files.is_empty());
        let all = format!("{}{}{workspace:?}", run.out, run.err);
        assert!(!all.contains("MADEUP") && !all.contains("warning"), "{all}");
        assert_only_for_each_fails(&sandbox, &link::find(&run.out).unwrap());
    }
    sandbox
        .run(&["zip", "infra", "--out", "it.zip"])
        .expect(0, &told);
    assert!(!unzipped(&sandbox, "it.zip").contains("MADEUP"));
    assert_only_for_each_fails(&sandbox, "it.zip");
}

#[test]
fn an_item_is_put_back_by_its_name() {
    let sandbox = shop();
    let run = sandbox.run(&["link", "infra", "--include", "var.app", "--include", ".env"]);
    let all = format!("{:?}", linked(&run.expect(0, &["included: var.app"]).out));
    assert_eq!(all.matches("MADEUP").count(), 2, "{all}");
    assert!(all.contains("MADEUP-app") && all.contains("MADEUP-dotenv"));
    sandbox
        .run(&["link", "infra", "--include", "var.typo"])
        .expect(2, &["var.typo"]);
}

#[test]
fn json_hides_values_until_it_is_asked() {
    let sandbox = shop();
    let (report, hidden) = (sandbox.check(&["infra"]), json!({"$sensitive": true}));
    assert_eq!(report["outputs"]["pass"], hidden);
    assert_eq!(
        report["instances"]["terraform_data.db"]["input"]["b"],
        hidden
    );
    assert_eq!(
        report["instances"]["terraform_data.db"]["id"],
        json!({"$unknown": true})
    );
    let report = sandbox.check(&["infra", "--show-sensitive"]);
    assert_eq!(report["outputs"]["pass"], "MADEUP-tfvars");
    sandbox
        .run(&["eval", "nonsensitive(var.db_pass)", "infra"])
        .expect(0, &["MADEUP-tfvars"]);
    sandbox
        .run(&["eval", "var.pin", "infra"])
        .expect(0, &["(ephemeral value)"]);
}

#[test]
fn a_variables_file_is_quoted_without_its_secrets() {
    let main = r#"variable "db_pass" {
  sensitive = true
  validation {
    condition     = length(var.db_pass) > 40
    error_message = "Too short."
  }
}
variable "port" {
  type      = number
  sensitive = true
}
variable "size" {
  type = number
}
"#;
    let values =
        "db_pass = \"MADEUP-1\"\nport = \"MADEUP-2\"\nother = \"MADEUP-3\"\nsize = \"large\"\n";
    let sandbox = Sandbox::new(&[("main.tf", main), ("terraform.tfvars", values)]);
    for format in ["text", "html"] {
        let run = sandbox.run(&["check", "--format", format]);
        let out = run.expect(1, &["Too short.", "large", "********"]).out;
        assert!(!out.contains("MADEUP"), "{out}");
        sandbox
            .run(&["check", "--format", format, "--show-sensitive"])
            .expect(1, &["MADEUP-1", "MADEUP-2", "MADEUP-3"]);
    }
}

#[test]
fn a_value_from_the_environment_is_hidden_but_is_not_sensitive() {
    let main = r#"variable "stage" {}
resource "terraform_data" "each" {
  for_each = toset([upper(var.stage)])
  input    = each.key
}
output "marked" {
  value = nonsensitive(issensitive(var.stage))
}
output "revealed" {
  value = nonsensitive(var.stage)
}
"#;
    let mut sandbox = Sandbox::new(&[("main.tf", main)]);
    sandbox.environment.push(("TF_VAR_stage", "blue".into()));
    let report = sandbox.check(&[]);
    assert_eq!(report["plans"], true);
    let instance = &report["instances"]["terraform_data.each[(sensitive value 1)]"];
    assert_eq!(instance["input"], json!({"$sensitive": true}));
    assert_eq!(
        report["outputs"],
        json!({"marked": false, "revealed": "blue"})
    );
}

#[test]
fn credentials_and_unused_values_stay_behind_and_the_rest_goes() {
    let main = r#"terraform {
  backend "s3" {
    key        = "shop/state"
    secret_key = "MADEUP-backend"
  }
}
provider "google" {
  credentials = "MADEUP-provider"
}
variable "region" {}
variable "spare" {}
locals {
  # password = "MADEUP-comment"
  url  = "postgres://app:MADEUP-url@db/${var.region}"
  data = [file("names.txt"), file("../other/notes.txt")]
}"#;
    let sandbox = Sandbox::new(&[
        ("infra/main.tf", &format!("{main}{FAILING}")),
        (
            "infra/terraform.tfvars",
            "region = \"MADEUP-overridden\"\nspare = \"MADEUP-unused\"\n",
        ),
        ("infra/z.auto.tfvars", "region = \"north\"\n"),
        ("infra/names.txt", "web and batch"),
        ("other/notes.txt", "MADEUP-outside"),
    ]);
    let all = format!("{:?}", linked(&sandbox.run(&["link", "infra"]).out));
    assert!(!all.contains("MADEUP"), "{all}");
    for kept in ["shop/state", "north", "web and batch"] {
        assert!(all.contains(kept), "{all}");
    }
}

#[test]
fn a_stand_in_keeps_what_the_finding_needs_or_the_loss_is_told() {
    let main = r#"variable "range" {
  sensitive = true
}
variable "stage" {
  validation {
    condition     = contains(["blue", "green"], var.stage)
    error_message = "No such stage."
  }
}
locals {
  gateway = cidrhost(var.range, 1)
}"#;
    let mut sandbox = Sandbox::new(&[
        ("main.tf", &format!("{main}{FAILING}")),
        ("terraform.tfvars", "range = \"10.77.0.0/16\"\n"),
    ]);
    sandbox.environment.push(("TF_VAR_stage", "blue".into()));
    let run = sandbox.run(&["link"]).expect(0, &[]);
    let all = format!("{:?}", linked(&run.out));
    assert!(!all.contains("10.77") && !all.contains("blue"), "{all}");
    assert!(!run.err.contains("warning"), "{}", run.err);
    assert_only_for_each_fails(&sandbox, run.out.trim());

    let needy = "resource \"terraform_data\" \"a\" {\n  count = startswith(file(\".env\"), \"MADE\") ? -1 : 0\n}\n";
    let sandbox = Sandbox::new(&[("main.tf", needy), (".env", "MADEUP")]);
    sandbox
        .run(&["link"])
        .expect(0, &["findings are not those of the original"]);
}

#[test]
fn without_an_analysis_every_value_and_data_file_stays_behind() {
    let workspace = Workspace::from_files([
        (
            "main.tf",
            "variable \"a\" {}\nlocals {\n  b = [var.a, sensitive(\"MADEUP-1\")]\n}\n",
        ),
        ("terraform.tfvars", "a = \"MADEUP-2\"\n"),
        ("data.txt", "MADEUP-3"),
    ]);
    let shareable = foreknown_analysis::share_unanalysed(&workspace, &[]);
    assert!(
        !format!("{shareable:?}").contains("MADEUP"),
        "{shareable:?}"
    );
    assert_eq!(shareable.files, ["main.tf", "terraform.tfvars"]);
}

#[test]
fn a_zip_writes_over_nothing_but_an_earlier_one() {
    let sandbox = Sandbox::failing();
    sandbox.write("outputs.tf", "");
    sandbox.write(
        "function.zip",
        b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
    );
    for path in ["main.tf", "outputs.tf", "function.zip"] {
        let before = sandbox.read(path);
        sandbox
            .run(&["zip", "--out", path])
            .expect(2, &["not a zip that foreknown wrote"]);
        sandbox
            .run(&["minimise", "--out", path])
            .expect(2, &["not an empty folder"]);
        assert_eq!(sandbox.read(path), before);
    }
    for _ in 0..2 {
        sandbox.run(&["zip", "--out", "it.zip"]).expect(0, &[]);
    }
}
