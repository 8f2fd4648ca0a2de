//! Repairs for what is running: of needless replacements, and with `moved` blocks from a state.

use std::rc::Rc;

use foreknown_analysis::{Analyzer, Options, Prior, repair};
use foreknown_report::{Action, Before, Code, Report, Safety, Workspace};
use serde_json::{Value, json};

fn workspace(text: &str) -> Workspace {
    Workspace::from_files([("main.tf", text)])
}

fn after_applying(earlier: &str, text: &str) -> Workspace {
    let before = Before {
        name: String::new(),
        workspace: workspace(earlier),
    };
    Workspace {
        before: Some(Rc::new(before)),
        ..workspace(text)
    }
}

fn report(analyzer: &mut Analyzer, workspace: &Workspace) -> Report {
    analyzer.analyze(workspace, Options::default()).report()
}

fn codes(report: &Report) -> Vec<Code> {
    report.diagnostics.iter().map(|found| found.code).collect()
}

const SETTINGS: &str = r#"
resource "terraform_data" "settings" {
  input = { zone = "a", size = 2 }
}
resource "terraform_data" "disk" {
  triggers_replace = terraform_data.settings.output.zone
}
"#;

#[test]
fn a_replacement_for_a_member_that_stays_is_repaired() {
    let workspace = after_applying(SETTINGS, &SETTINGS.replace('2', "3"));
    let analyzer = &mut Analyzer::default();
    let broken = report(analyzer, &workspace);
    assert_eq!(
        broken.changes["terraform_data.disk"].action,
        Action::Replace
    );
    assert_eq!(codes(&broken), [Code::NeedlessReplacement]);

    let fixed = repair::fix(analyzer, &workspace);
    assert!(fixed.after.files["main.tf"].contains("settings.input.zone"));
    let mended = report(analyzer, &fixed.after);
    assert_eq!(mended.changes["terraform_data.disk"].action, Action::NoOp);
}

#[test]
fn an_edit_that_leaves_the_replacement_is_no_repair() {
    let workspace = after_applying(SETTINGS, &SETTINGS.replace("\"a\"", "\"b\""));
    let repairs = repair::find(&mut Analyzer::default(), &workspace).repairs;
    assert!(repairs.iter().all(|repair| repair.edits.is_empty()));
}

#[test]
fn a_replacement_for_a_value_that_changes_whole_is_not_called_needless() {
    let earlier = SETTINGS.replace("{ zone = \"a\", size = 2 }", "2");
    let earlier = earlier.replace(".zone", "");
    let workspace = after_applying(&earlier, &earlier.replace('2', "3"));
    let report = report(&mut Analyzer::default(), &workspace);
    assert_eq!(
        report.changes["terraform_data.disk"].action,
        Action::Replace
    );
    assert_eq!(codes(&report), []);
}

const REMOVED_POOL: &str = r#"
terraform {
  required_providers {
    google = { version = "4.33.0" }
  }
}
resource "google_container_cluster" "shop" {
  name                     = "shop"
  project                  = "shop"
  location                 = "europe-west1"
  initial_node_count       = 1
  remove_default_node_pool = true

  node_config {
    service_account = "nodes@shop.iam.gserviceaccount.com"
  }
}
"#;

#[test]
fn a_cluster_without_its_default_pool_is_replaced_until_that_is_ignored() {
    let pool = r#"
resource "google_container_node_pool" "web" {
  project = "shop"
  cluster = google_container_cluster.shop.name
}"#;
    for text in [REMOVED_POOL.to_string(), format!("{REMOVED_POOL}{pool}")] {
        let (analyzer, workspace) = (&mut Analyzer::default(), after_applying(&text, &text));
        let cluster = &report(analyzer, &workspace).changes["google_container_cluster.shop"];
        assert_eq!(cluster.action, Action::Replace, "{}", cluster.explanation);
        assert_eq!(cluster.forced_by, ["node_config"]);

        let fixed = repair::fix(analyzer, &workspace);
        assert_eq!(fixed.applied[0].kind, "ignore-changes");
        let mended = report(analyzer, &fixed.after);
        assert!(mended.changes.values().all(|it| it.action == Action::NoOp));
    }
}

const GRANTS: &str = r#"resource "terraform_data" "logs" {}

resource "terraform_data" "grant" {
  for_each = toset(["read", terraform_data.logs.id])
  input    = each.value
}
"#;

fn object(key: Option<&str>, id: &str) -> Value {
    let input = key.map(|key| json!({ "value": key, "type": "string" }));
    let attributes = json!({ "id": id, "input": input, "output": input, "triggers_replace": null });
    json!({ "index_key": key, "schema_version": 0, "attributes": attributes })
}

fn resource(name: &str, instances: &[Value]) -> Value {
    json!({
        "mode": "managed",
        "type": "terraform_data",
        "name": name,
        "provider": "provider[\"terraform.io/builtin/terraform\"]",
        "instances": instances,
    })
}

fn with_state(grants: &[Value]) -> Analyzer {
    let resources = [
        resource("logs", &[object(None, "7f3a")]),
        resource("grant", grants),
    ];
    let state = json!({ "version": 4, "serial": 1, "lineage": "l", "resources": resources });
    let prior = Prior::read("terraform.tfstate", state.to_string().as_bytes()).unwrap();
    let mut analyzer = Analyzer::default();
    analyzer.set_prior(Some(Rc::new(prior)));
    analyzer
}

#[test]
fn with_a_state_new_keys_are_written_with_moves_from_the_real_ones() {
    let analyzer = &mut with_state(&[object(Some("read"), "1"), object(Some("7f3a"), "2")]);
    let running = report(analyzer, &workspace(GRANTS));
    assert_eq!(running.plans, Some(true));
    assert_eq!(codes(&running), [Code::FailsWhenFresh]);

    let fixed = repair::fix(analyzer, &workspace(GRANTS));
    assert_eq!(fixed.applied[0].safety, Safety::Moves);
    let mended = report(analyzer, &fixed.after);
    let moved: Vec<_> = (mended.changes.values())
        .filter_map(|change| change.moved_from.as_deref())
        .collect();
    assert_eq!(moved, ["terraform_data.grant[\"7f3a\"]"]);
    assert!(mended.changes.values().all(|it| it.action == Action::NoOp));
    assert_eq!(codes(&mended), []);
}

#[test]
fn with_a_pretended_apply_new_keys_are_not_written() {
    let workspace = after_applying(GRANTS, GRANTS);
    let fixed = repair::fix(&mut Analyzer::default(), &workspace);
    assert!(fixed.applied.is_empty());
    assert_eq!(fixed.advice[0].safety, Safety::Moves);
}

#[test]
fn what_an_applied_paste_read_exists() {
    let reading = |names: &[&str]| {
        let ids: Vec<String> = names
            .iter()
            .map(|it| format!("terraform_data.{it}.id"))
            .collect();
        let text = format!(
            "resource \"terraform_data\" \"b\" {{ for_each = toset([{}]) }}\n",
            ids.join(", ")
        );
        Workspace {
            paste: true,
            ..workspace(&text)
        }
    };
    let plans = |names: &[&str]| {
        let before = Before {
            name: String::new(),
            workspace: reading(&["old"]),
        };
        let workspace = Workspace {
            before: Some(Rc::new(before)),
            ..reading(names)
        };
        report(&mut Analyzer::default(), &workspace).plans
    };
    assert_eq!(plans(&["old"]), Some(true));
    assert_eq!(plans(&["old", "new"]), Some(false));
}
