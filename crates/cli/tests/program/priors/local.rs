//! The local state, which is used by default.

use super::*;
use crate::sandbox::Run;

const FIRST_PLAN_FAILS: &str = "Invalid count argument";

fn running() -> Sandbox {
    Sandbox::new(&[("main.tf", APPLIED), ("terraform.tfstate", STATE)])
}

/// The name of the state that `check` takes.
fn taken(sandbox: &Sandbox) -> Option<String> {
    let report = sandbox.check(&[]);
    Some(report["prior"]["name"].as_str()?.into())
}

fn backend(block: &str) -> String {
    format!("terraform {{\n{block}\n}}\n")
}

#[test]
fn it_is_used_and_named_unless_the_plan_is_fresh() {
    let sandbox = running();
    let verdict = "changes nothing. That is against the state `terraform.tfstate`";
    sandbox.run(&["check"]).expect(0, &[verdict]);
    let fresh = sandbox.run(&["check", "--fresh"]);
    fresh.expect(1, &[FIRST_PLAN_FAILS]);
    let id = "terraform_data.network.id";
    for command in [["eval", id], ["why", id], ["why", "main.tf:12"]] {
        let run = sandbox.run(&command);
        run.expect(0, &["against the state terraform.tfstate"]);
        let fresh = sandbox.run(&[&command[..], &["--fresh"]].concat());
        fresh.expect(0, &["known after apply"]);
    }
    assert_eq!(sandbox.read("terraform.tfstate"), STATE);
}

#[test]
fn the_hook_ignores_it() {
    let hooks = include_str!("../../../../../.pre-commit-hooks.yaml");
    let (_, entry) = hooks.split_once("entry: foreknown ").unwrap();
    let arguments = Vec::from_iter(entry.lines().next().unwrap().split(' '));
    running().run(&arguments).expect(1, &[FIRST_PLAN_FAILS]);
}

#[test]
fn a_contract_and_a_paste_never_read_it() {
    let sandbox = running();
    sandbox.write("terraform.tfstate", "{");
    sandbox.run(&["contract"]).expect(0, &[]);
    let paste = sandbox.pipe(APPLIED, &["check", "-"]);
    paste.expect(1, &[FIRST_PLAN_FAILS]);
}

#[test]
fn each_workspace_has_its_own() {
    let mut sandbox = running();
    let dev = "terraform.tfstate.d/dev/terraform.tfstate";
    sandbox.write(dev, STATE);
    sandbox.write(".terraform/environment", "dev");
    assert_eq!(taken(&sandbox).unwrap(), dev);
    sandbox.write(".terraform/environment", "new");
    assert_eq!(taken(&sandbox), None);
    sandbox.environment.push(("TF_WORKSPACE", "default".into()));
    assert_eq!(taken(&sandbox).unwrap(), "terraform.tfstate");
}

#[test]
fn a_local_backend_says_where_it_is() {
    let sandbox = running();
    let block = "backend \"local\" {\npath = \"s/x.json\"\nworkspace_dir = \"w\"\n}";
    sandbox.write("backend.tf", backend(block));
    assert_eq!(taken(&sandbox), None);
    for path in ["s/x.json", "w/dev/terraform.tfstate", "given.tfstate"] {
        sandbox.write(path, STATE);
    }
    assert_eq!(taken(&sandbox).unwrap(), "s/x.json");
    sandbox.write(".terraform/environment", "dev");
    assert_eq!(taken(&sandbox).unwrap(), "w/dev/terraform.tfstate");

    sandbox.write(".terraform/environment", "default");
    let recorded = r#"{"version": 3, "backend": {"type": "local", "config": {"path": "given.tfstate", "workspace_dir": null}}}"#;
    sandbox.write(".terraform/terraform.tfstate", recorded);
    assert_eq!(taken(&sandbox).unwrap(), "given.tfstate");
}

#[test]
fn beside_another_backend_it_is_a_leftover() {
    for (path, text) in [
        ("backend.tf", backend("backend \"s3\" {}")),
        ("backend.tf", backend("cloud {}")),
        (
            "b.tf.json",
            r#"{"terraform": {"backend": {"gcs": {}}}}"#.into(),
        ),
        (
            ".terraform/terraform.tfstate",
            r#"{"backend": {"type": "s3"}}"#.into(),
        ),
    ] {
        let sandbox = running();
        sandbox.write(path, text);
        let run = sandbox.run(&["check"]);
        run.expect(1, &[FIRST_PLAN_FAILS, "terraform state pull"]);
    }
    let sandbox = running();
    sandbox.write("z.tf", backend("backend \"s3\" {}"));
    sandbox.write("a_override.tf", backend("backend \"local\" {}"));
    assert_eq!(taken(&sandbox).unwrap(), "terraform.tfstate");
}

#[test]
fn an_empty_file_is_no_state_and_a_damaged_one_is_an_error() {
    let sandbox = running();
    for empty in ["", "\n"] {
        sandbox.write("terraform.tfstate", empty);
        sandbox.run(&["check"]).expect(1, &[FIRST_PLAN_FAILS]);
    }
    sandbox.write("terraform.tfstate", include_str!("encrypted.json"));
    let message = "the local state terraform.tfstate (--fresh ignores it): it is encrypted";
    sandbox.run(&["check"]).expect(2, &[message]);
    let fresh = sandbox.run(&["check", "--fresh"]);
    fresh.expect(1, &[FIRST_PLAN_FAILS]);
}

/// Its only repair gives the instance of `b` a new key.
const KEYED_BY_ID: &str = r#"resource "terraform_data" "a" {}

resource "terraform_data" "b" {
  for_each = toset([terraform_data.a.id])
  input    = each.value
}
"#;
const KEYED_STATE: &str = r#"{"version": 4, "terraform_version": "1.11.4", "serial": 1, "lineage": "l", "resources": [
  {"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{"attributes": {"id": "a1"}}]},
  {"mode": "managed", "type": "terraform_data", "name": "b", "instances": [{"index_key": "a1", "attributes":
    {"id": "b1", "input": {"value": "a1", "type": "string"}, "output": {"value": "a1", "type": "string"}}}]}]}"#;
const OTHER_WORKSPACE: &str = "terraform.tfstate.d/prod/terraform.tfstate";

/// The run of `fix`, and the code that it leaves.
fn fix(states: &[(&str, &str)], flags: &[&str]) -> (Run, String) {
    let sandbox = Sandbox::new(&[states, &[("main.tf", KEYED_BY_ID)]].concat());
    let run = sandbox.run(&[&["fix"], flags].concat());
    for (path, text) in states {
        assert_eq!(sandbox.read(path), *text);
    }
    (run, sandbox.read("main.tf"))
}

#[test]
fn fix_writes_the_moves_of_its_keys() {
    let (run, code) = fix(&[("terraform.tfstate", KEYED_STATE)], &[]);
    run.expect(0, &["moves 1"]);
    assert!(code.contains("from = terraform_data.b[\"a1\"]"), "{code}");
}

#[test]
fn fresh_alone_moves_nothing_that_may_be_running() {
    for state in [
        ("terraform.tfstate", KEYED_STATE),
        (OTHER_WORKSPACE, KEYED_STATE),
        ("terraform.tfstate", include_str!("encrypted.json")),
    ] {
        let (run, code) = fix(&[state], &["--fresh"]);
        run.expect(1, &[state.0, "fix --fresh --unsafe-fixes"]);
        assert_eq!(code, KEYED_BY_ID);
        let (run, code) = fix(&[state], &["--fresh", "--unsafe-fixes"]);
        run.expect(0, &["fixed"]);
        assert_ne!(code, KEYED_BY_ID);
    }
    let destroyed = r#"{"version": 4, "serial": 9, "resources": []}"#;
    let (run, _) = fix(&[("terraform.tfstate", destroyed)], &["--fresh"]);
    run.expect(0, &["fixed"]);
}

#[test]
fn the_moves_of_one_workspace_are_not_written_beside_another() {
    let other = KEYED_STATE.replace("a1", "a2");
    let states = [
        ("terraform.tfstate", KEYED_STATE),
        (OTHER_WORKSPACE, &other),
    ];
    let (run, code) = fix(&states, &[]);
    run.expect(0, &["held back", OTHER_WORKSPACE]);
    assert_eq!(code, KEYED_BY_ID);
}
