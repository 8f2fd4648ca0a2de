use std::fs;

use crate::sandbox::{CLUSTER, Sandbox, two_pools};

#[test]
fn diff_only_prints_and_fix_then_makes_it_plan() {
    let sandbox = Sandbox::failing();
    let commented = format!("# Keep me.\n{CLUSTER}");
    sandbox.write("cluster/main.tf", &commented);
    let run = sandbox.run(&["fix", "--diff"]);
    let run = run.expect(1, &["\n-  pools = zipmap("]);
    assert!(run.err.contains("would fix") && run.err.contains("Nothing was written"));
    assert_eq!(sandbox.read("cluster/main.tf"), commented);

    sandbox
        .run(&["fix"])
        .expect(0, &["fixed", "\n-  pools = zipmap(", "✔"]);
    assert!(sandbox.read("cluster/main.tf").starts_with("# Keep me.\n"));
    assert_eq!(
        fs::read_dir(sandbox.dir.join("cluster")).unwrap().count(),
        1
    );
    assert_eq!(sandbox.check(&[])["plans"], true);
    sandbox.run(&["fix"]).expect(0, &["no error to repair"]);
}

#[test]
fn a_read_only_file_stops_every_change() {
    let main = two_pools("source = \"./a\"")
        + &two_pools("source = \"./b\"").replace("\"cluster\"", "\"other\"");
    let main = main.replacen("resource \"terraform_data\" \"account\" {}", "", 1);
    let sandbox = Sandbox::new(&[
        ("main.tf", &main),
        ("a/main.tf", CLUSTER),
        ("b/main.tf", CLUSTER),
    ]);
    let path = sandbox.dir.join("b/main.tf");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    sandbox
        .run(&["fix"])
        .expect(2, &["nothing was changed", "read-only"]);
    assert_eq!(
        [sandbox.read("a/main.tf"), sandbox.read("b/main.tf")],
        [CLUSTER; 2]
    );
    assert_eq!(fs::read_dir(sandbox.dir.join("a")).unwrap().count(), 1);
}

#[cfg(feature = "network")]
#[test]
fn loads_other_releases_to_find_the_one_that_plans() {
    let hosts = mock_hosts::MockHosts::start(vec![crate::sandbox::repositories()]).unwrap();
    for source in [
        "source = \"example/pools/null\"\n  version = \"1.0.0\"",
        "source = \"github.com/example/terraform-null-pools?ref=v1.0.0\"",
    ] {
        let main = two_pools(source);
        let mut sandbox = Sandbox::new(&[("main.tf", &main)]);
        sandbox.environment = vec![("FOREKNOWN_MIRROR", hosts.url().into())];
        sandbox
            .run(&["fix"])
            .expect(1, &["2.0.0", "--unsafe-fixes"]);
        assert_eq!(sandbox.read("main.tf"), main);
        sandbox
            .run(&["fix", "--unsafe-fixes"])
            .expect(0, &["2.0.0"]);
        assert_eq!(sandbox.read("main.tf"), main.replace("1.0.0", "2.0.0"));
        assert!(!sandbox.dir.join(".modules").exists());
    }
}

#[test]
fn says_which_of_a_pastes_configurations_it_took() {
    let one = "```\nresource \"terraform_data\" \"a\" {}\n```\n";
    let run = Sandbox::new(&[]).pipe(format!("{one}or\n{one}"), &["fix", "-"]);
    assert!(run.err.contains("number 1 of 2"), "{}", run.err);
}

const KEYED_BY_ID: &str = r#"resource "terraform_data" "network" {}
resource "terraform_data" "database" {
  for_each = toset([terraform_data.network.id])
  input    = each.value
}
"#;

const SENSITIVE_KEYS: &str = r#"variable "tokens" {
  default   = { made-up-token = "deploy" }
  sensitive = true
}
resource "terraform_data" "token" { for_each = var.tokens }
"#;

#[test]
fn new_addresses_are_held_back_until_nothing_is_running() {
    let sandbox = Sandbox::new(&[("main.tf", KEYED_BY_ID)]);
    let says = [
        "held back",
        "[moves]",
        "destroyed",
        "`foreknown fix --fresh`",
        "-target",
    ];
    sandbox.run(&["fix"]).expect(1, &says);
    sandbox
        .run(&["fix", "--unsafe-fixes"])
        .expect(1, &["`foreknown fix --fresh`"]);
    assert_eq!(sandbox.read("main.tf"), KEYED_BY_ID);

    let json = sandbox.run(&["fix", "--format", "json"]).out;
    let advice = &serde_json::from_str::<serde_json::Value>(&json).unwrap()["advice"][0];
    assert_eq!([&advice["safety"], &advice["flag"]], ["moves", "--fresh"]);

    sandbox
        .run(&["fix", "--fresh"])
        .expect(0, &["fixed", "[moves]"]);
    assert_eq!(sandbox.check(&[])["plans"], true);
}

#[test]
fn sensitive_is_lifted_only_on_request() {
    let sandbox = Sandbox::new(&[("main.tf", SENSITIVE_KEYS)]);
    let says = [
        "held back",
        "[unsafe]",
        "lifts `sensitive`",
        "--unsafe-fixes",
    ];
    sandbox.run(&["fix", "--fresh"]).expect(1, &says);
    assert_eq!(sandbox.read("main.tf"), SENSITIVE_KEYS);
    sandbox.run(&["fix", "--unsafe-fixes"]).expect(0, &[]);
    assert!(sandbox.read("main.tf").contains("nonsensitive(keys("));
}

#[test]
fn a_module_outside_the_folder_is_left_alone() {
    let sandbox = Sandbox::new(&[
        ("dev/main.tf", &two_pools("source = \"../cluster\"")),
        ("cluster/main.tf", CLUSTER),
    ]);
    let says = ["`../cluster/main.tf`, outside", "--unsafe-fixes"];
    sandbox.run(&["fix", "dev", "--fresh"]).expect(1, &says);
    assert_eq!(sandbox.read("cluster/main.tf"), CLUSTER);
    sandbox
        .run(&["fix", "dev", "--unsafe-fixes"])
        .expect(0, &[]);
    assert_ne!(sandbox.read("cluster/main.tf"), CLUSTER);
}

#[test]
fn a_module_that_another_root_of_the_repository_calls_is_left_alone() {
    let sandbox = Sandbox::new(&[
        (".git/HEAD", "ref: refs/heads/main\n"),
        ("live/dev/main.tf", &two_pools("source = \"./cluster\"")),
        ("live/dev/cluster/main.tf", CLUSTER),
        (
            "eu/prod/main.tf",
            &two_pools("source = \"../../live/dev/cluster\""),
        ),
    ]);
    sandbox
        .run(&["fix", "live/dev"])
        .expect(1, &["`../../eu/prod`"]);
    assert_eq!(sandbox.read("live/dev/cluster/main.tf"), CLUSTER);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_fix_out_of_its_folder() {
    let sandbox = Sandbox::new(&[
        ("dev/main.tf", &two_pools("source = \"./cluster\"")),
        ("shared/main.tf", CLUSTER),
    ]);
    std::os::unix::fs::symlink("../shared", sandbox.dir.join("dev/cluster")).unwrap();
    sandbox
        .run(&["fix", "dev"])
        .expect(1, &["`../shared/main.tf`, outside"]);
    assert_eq!(sandbox.read("shared/main.tf"), CLUSTER);
}
