//! What a repair says beside its edits.

use foreknown_analysis::{Analyzer, repair};
use foreknown_report::{Repair, RepairPlace, Safety, Workspace};

fn find(workspace: &Workspace) -> Vec<Repair> {
    repair::find(&mut Analyzer::default(), workspace).repairs
}

const SET_OF_IDS: &str = r#"
resource "terraform_data" "logs" {}
locals { ids = concat(["read"], [terraform_data.logs.id]) }
resource "terraform_data" "grant" {
  for_each = toset(local.ids)
}
"#;

#[test]
fn new_keys_come_with_moves_and_a_template_for_what_only_state_has() {
    let repairs = find(&Workspace::from_files([("main.tf", SET_OF_IDS)]));
    let moved = r#"moved {
  from = terraform_data.grant["read"]
  to   = terraform_data.grant["0"]
}

moved {
  from = terraform_data.grant["<its value>"]
  to   = terraform_data.grant["1"]
}
"#;
    assert_eq!(repairs[0].moved.as_deref(), Some(moved));
    assert_eq!((repairs[0].checked, repairs[0].plans), (true, Some(true)));
    assert_eq!(repairs[0].safety, Safety::Moves);
    // Two applies are the only way out that is safe for what is running.
    let last = repairs.last().unwrap();
    assert_eq!((&*last.kind, last.safety), ("two-steps", Safety::Safe));
}

#[test]
fn a_diff_has_its_context_and_a_missing_line_end() {
    let text = "locals {\n  now = timestamp()\n}\nresource \"terraform_data\" \"a\" { count = length(local.now) }";
    let expected = "--- a/main.tf\n+++ b/main.tf\n@@ -1,4 +1,4 @@\n locals {\n-  now = timestamp()\n+  now = plantimestamp()\n }\n \
                    resource \"terraform_data\" \"a\" { count = length(local.now) }\n\\ No newline at end of file\n";
    assert_eq!(
        find(&Workspace::from_files([("main.tf", text)]))[0].diff,
        expected
    );
}

#[test]
fn two_steps_name_each_module_instance() {
    let root = r#"
module "site" {
  source   = "./site"
  for_each = toset(["a", "b"])
}"#;
    let site = r#"
resource "terraform_data" "server" { count = 2 }
resource "terraform_data" "alarm" { count = length(terraform_data.server[0].id) }"#;
    let mut workspace = Workspace::from_files([("main.tf", root), ("site/main.tf", site)]);
    workspace.engine = Some("opentofu".into());
    let [only] = &find(&workspace)[..] else {
        panic!("there should be one way out");
    };
    let first = r#"tofu apply '-target=module.site["a"].terraform_data.server' '-target=module.site["b"].terraform_data.server'"#;
    assert_eq!(only.commands, [first, "tofu apply"]);
    assert_eq!((only.place, only.checked), (RepairPlace::LastResort, false));
}

#[test]
fn a_second_plan_does_not_know_the_time_either() {
    let mut workspace = Workspace::from_files([(
        "main.tf",
        r#"resource "random_pet" "a" { count = length(bcrypt("x")) }"#,
    )]);
    workspace.engine = Some("1.3".into());
    assert_eq!(find(&workspace), []);
}

#[test]
fn json_files_are_left_alone() {
    let json = r#"{"resource": {"terraform_data": {"a": {}, "b": {"for_each": "${toset([terraform_data.a.id])}"}}}}"#;
    let repairs = find(&Workspace::from_files([("main.tf.json", json)]));
    assert_eq!(
        repairs
            .iter()
            .map(|repair| &*repair.kind)
            .collect::<Vec<_>>(),
        ["two-steps"]
    );
}

#[test]
fn a_repair_refuses_text_that_it_does_not_fit() {
    let repairs = find(&Workspace::from_files([("main.tf", SET_OF_IDS)]));
    assert!(
        repairs[0]
            .apply(&Workspace::from_files([("main.tf", "")]))
            .is_err()
    );
}

#[test]
fn a_pasted_error_is_not_looked_for_in_the_repaired_text() {
    let mut workspace = Workspace::from_files([("main.tf", SET_OF_IDS)]);
    workspace.pasted_error = Some("Error: Invalid for_each argument".into());
    assert_eq!(
        find(&workspace)[0].apply(&workspace).unwrap().pasted_error,
        None
    );
}

#[test]
fn moves_cover_other_callers_and_the_blocks_that_follow() {
    let root = r#"
resource "terraform_data" "policy" {}
module "new" {
  source   = "./role"
  policies = [terraform_data.policy.id]
}
module "old" {
  source   = "./role"
  policies = ["read"]
}"#;
    let role = r#"
variable "policies" {}
resource "terraform_data" "grant" { for_each = toset(var.policies) }
resource "terraform_data" "audit" { for_each = terraform_data.grant }"#;
    let repairs = find(&Workspace::from_files([
        ("main.tf", root),
        ("role/main.tf", role),
    ]));
    let moved = repairs[0].moved.as_deref().unwrap();
    for name in ["grant", "audit"] {
        let address = format!("module.old.terraform_data.{name}");
        let wanted = format!("from = {address}[\"read\"]\n  to   = {address}[\"0\"]");
        assert!(moved.contains(&wanted), "{moved}");
    }
}

#[test]
fn choices_that_double_through_locals_are_not_written_out() {
    let locals: String = (1..60)
        .map(|n| format!("x{n} = var.on ? local.x{0} : local.x{0}\n", n - 1))
        .collect();
    let text = format!(
        r#"
variable "on" {{ default = true }}
resource "terraform_data" "a" {{}}
resource "terraform_data" "b" {{ count = length(compact(["", local.x59])) }}
locals {{
x0 = terraform_data.a.id
{locals}}}"#
    );
    let repairs = find(&Workspace::from_files([("main.tf", text)]));
    assert_eq!(repairs.last().unwrap().kind, "two-steps");
}

#[test]
fn entries_that_keep_their_keys_are_not_moved() {
    let root = r#"
resource "terraform_data" "zone" {}
module "new" {
  source = "./dns"
  names  = merge({ apex = 1 }, { for name in ["www"] : "${name}.${terraform_data.zone.id}" => 2 })
}
module "old" {
  source = "./dns"
  names  = { mail = 3 }
}"#;
    let dns = r#"
variable "names" {}
resource "terraform_data" "record" { for_each = var.names }"#;
    let repairs = find(&Workspace::from_files([
        ("main.tf", root),
        ("dns/main.tf", dns),
    ]));
    let moved = repairs[0].moved.as_deref().unwrap();
    let targets = Vec::from_iter(moved.lines().filter(|line| line.contains(" to ")));
    assert_eq!(
        targets,
        [r#"  to   = module.new.terraform_data.record["www"]"#]
    );
}

#[test]
fn an_identifier_that_is_put_together_is_an_assumption() {
    let text = r#"
resource "google_service_account" "worker" {
  account_id = "worker"
  project    = "shop-prod"
}
resource "terraform_data" "grant" {
  for_each = toset([google_service_account.worker.email])
  input    = each.key
}"#;
    let mut workspace = Workspace::from_files([("main.tf", text)]);
    workspace.providers = [("google".into(), "4.33.0".into())].into();
    let repairs = find(&workspace);
    let mut built = repairs.iter();
    let built = built
        .find(|repair| repair.kind == "build-from-known-parts")
        .unwrap();
    assert!(
        built.diff.contains(".project}.iam.gserviceaccount.com"),
        "{}",
        built.diff
    );
    assert_eq!(built.safety, Safety::Unsafe);
    assert!(
        built.risks[0].contains("no apply has confirmed"),
        "{:?}",
        built.risks
    );
}

#[test]
fn no_repair_takes_away_a_flatten_that_is_needed() {
    let text = r#"
resource "random_shuffle" "zones" {
  count        = 2
  input        = ["a", "b", "c"]
  result_count = 2
}
resource "terraform_data" "node" {
  count = length(flatten([for shuffle in random_shuffle.zones : shuffle.result]))
}"#;
    let repairs = find(&Workspace::from_files([("main.tf", text)]));
    let kinds: Vec<&str> = repairs.iter().map(|repair| &*repair.kind).collect();
    assert_eq!(kinds, ["known-size"]);
}

#[test]
fn a_repair_refuses_text_that_has_changed_since() {
    let text = "resource \"terraform_data\" \"a\" {}\n\
                resource \"terraform_data\" \"b\" { for_each = toset([terraform_data.a.id]) }\n";
    let workspace = Workspace::from_files([("main.tf", text)]);
    let repair = &repair::find(&mut Analyzer::default(), &workspace).repairs[0];
    assert!(repair.apply(&workspace).is_ok());
    let moved_down = Workspace::from_files([("main.tf", format!("# New.\n{text}"))]);
    assert_eq!(repair.apply(&moved_down).unwrap_err().file, "main.tf");
}
