//! The search by release, against a host that holds every release of one module.

use std::cell::Cell;
use std::rc::Rc;

use foreknown_analysis::{Analyzer, Content, Files, Listing, repair};
use foreknown_report::{Need, Package, PackageState, Repair, RepairPlace, Workspace};

const CALLER: &str = r#"
provider "google" { project = "shop" }
resource "google_service_account" "nodes" { account_id = "shop-nodes" }
module "pools" {
  source  = "example/pools/google"
  version = "3.0.0"
  pools = [
    { name = "web", account = google_service_account.nodes.email },
    { name = "batch", account = google_service_account.nodes.email },
  ]
}
"#;
const NEWEST: u32 = 40;

/// Release 20 allows google 6, release 25 mends the map, and `extra` is added from there on.
fn module(major: u32, extra: &str) -> String {
    let google = if major < 20 {
        ">= 4.0, < 5"
    } else {
        ">= 6.11, < 7"
    };
    let (pools, extra) = if major < 25 {
        (
            "zipmap([for p in toset(var.pools) : p.name], tolist(toset(var.pools)))",
            "",
        )
    } else {
        ("{ for p in var.pools : p.name => p }", extra)
    };
    format!(
        "terraform {{\n  required_providers {{\n    google = {{ version = \"{google}\" }}\n  }}\n}}\n\
         variable \"pools\" {{ type = list(map(string)) }}\n\
         resource \"terraform_data\" \"pool\" {{\n  for_each = {pools}\n  input = each.value.account\n}}\n{extra}\n"
    )
}

/// The repairs, once nothing more is wanted, and how many releases were fetched.
fn search(extra: &str) -> (Vec<Repair>, usize) {
    let mut analyzer = Analyzer::default();
    search_with(extra, |workspace| repair::find(&mut analyzer, workspace))
}

fn search_with(
    extra: &str,
    mut find: impl FnMut(&Workspace) -> repair::Found,
) -> (Vec<Repair>, usize) {
    let mut workspace = Workspace::from_files([("main.tf", CALLER)]);
    workspace.providers.insert("google".into(), "4.33.0".into());
    loop {
        let found = find(&workspace);
        if found.needs.is_empty() {
            return (found.repairs, workspace.packages.len());
        }
        for need in found.needs {
            let Need::Module {
                address,
                constraint,
                ..
            } = need
            else {
                panic!("only modules are missing");
            };
            let exact = constraint
                .strip_suffix(".0.0")
                .and_then(|major| major.parse().ok());
            let releases = (1..=NEWEST)
                .filter(|_| exact.is_none())
                .map(|major| format!("{major}.0.0"))
                .collect();
            let major = exact.unwrap_or(NEWEST);
            let dir = format!(".modules/pools@{major}");
            workspace
                .files
                .insert(format!("{dir}/main.tf"), module(major, extra).into());
            let state = PackageState::Loaded {
                dir,
                version: Some(format!("{major}.0.0")),
                releases,
            };
            workspace.packages.push(Package {
                address,
                constraint: Some(constraint),
                state,
            });
        }
    }
}

fn releases(repair: &Repair) -> Vec<String> {
    repair
        .releases
        .iter()
        .map(|change| format!("{} {}", change.name, change.to))
        .collect()
}

#[test]
fn own_files_come_first_then_releases_then_a_patch() {
    let (repairs, fetched) = search("");
    let kinds: Vec<&str> = repairs.iter().map(|repair| &*repair.kind).collect();
    assert_eq!(
        kinds[..4],
        [
            "build-from-known-parts",
            "upgrade-module",
            "upgrade-provider",
            "for-expression"
        ]
    );
    let (last_resort, edits) = repairs.split_last().unwrap();
    assert_eq!(last_resort.kind, "two-steps");
    assert!(
        edits
            .iter()
            .all(|edit| edit.checked && edit.plans == Some(true))
    );
    assert!(
        repairs[0]
            .risks
            .iter()
            .any(|sentence| sentence.contains("the project `shop`"))
    );
    assert_eq!(
        releases(&repairs[1]),
        ["module.pools 25.0.0", "google 6.12.0"]
    );
    assert!(
        repairs[1]
            .diff
            .contains("-  version = \"3.0.0\"\n+  version = \"25.0.0\"\n")
    );
    assert_eq!(
        releases(&repairs[2]),
        ["google 6.13.0", "module.pools 20.0.0"]
    );
    assert_eq!(repairs[3].place, RepairPlace::Upstream);
    assert!(repairs[3].diff.starts_with("--- a/main.tf\n"));
    assert!(fetched <= 14, "{fetched} releases were fetched");
}

#[test]
fn an_upgrade_that_breaks_the_call_says_how() {
    let (repairs, _) = search(r#"variable "zone" {}"#);
    let upgrade = repairs
        .iter()
        .find(|repair| repair.kind == "upgrade-module")
        .unwrap();
    assert_eq!(releases(upgrade)[0], "module.pools 25.0.0");
    assert_eq!((upgrade.checked, upgrade.plans), (false, Some(false)));
    assert!(
        upgrade
            .consequences
            .iter()
            .any(|sentence| sentence.contains("Missing required argument"))
    );
}

#[test]
fn the_engine_is_upgraded_with_the_users_own_constraint() {
    let text = r#"
terraform { required_version = "~> 1.5.0" }
resource "terraform_data" "a" {}
resource "terraform_data" "b" { count = "x-${terraform_data.a.id}" != "" ? 1 : 0 }
"#;
    let mut workspace = Workspace::from_files([("main.tf", text)]);
    workspace.engine = Some("1.5.7".into());
    let repairs = repair::find(&mut Analyzer::default(), &workspace).repairs;
    let upgrade = repairs
        .iter()
        .find(|repair| repair.kind == "upgrade-engine")
        .unwrap();
    assert_eq!(releases(upgrade), ["terraform 1.6.6"]);
    assert!(
        upgrade
            .diff
            .contains("+terraform { required_version = \"~> 1.6\" }")
    );
}

/// A host with no files, which each analysis asks for those of the root module.
#[derive(Default)]
struct Counter(Cell<usize>);

impl Files for Counter {
    fn read(&self, _: &str) -> Content {
        Content::Missing
    }

    fn listing(&self, folder: &str) -> Listing {
        self.0.set(self.0.get() + usize::from(folder.is_empty()));
        Listing::default()
    }
}

#[test]
fn later_rounds_give_the_same_repairs_from_far_fewer_analyses() {
    let (afresh, kept) = (Rc::new(Counter::default()), Rc::new(Counter::default()));
    let mut analyzer = Analyzer::with_files(kept.clone());
    assert_eq!(
        search_with("", |workspace| repair::find(&mut analyzer, workspace)),
        search_with("", |workspace| repair::find(
            &mut Analyzer::with_files(afresh.clone()),
            workspace
        )),
    );
    let (kept, afresh) = (kept.0.get(), afresh.0.get());
    assert!(kept * 2 < afresh, "{kept} analyses against {afresh}");
}

#[test]
fn an_edit_between_rounds_is_seen() {
    let (mut analyzer, mut round) = (Analyzer::default(), 0);
    search_with("", |workspace| {
        round += 1;
        let mut edited = workspace.clone();
        edited
            .files
            .insert("main.tf".into(), ("\n".repeat(round) + CALLER).into());
        let found = repair::find(&mut analyzer, &edited);
        assert_eq!(
            found.repairs,
            repair::find(&mut Analyzer::default(), &edited).repairs
        );
        found
    });
    assert!(round > 2);
}
