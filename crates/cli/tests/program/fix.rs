use std::fs;

use crate::sandbox::{CLUSTER, Sandbox, two_pools};

#[test]
fn diff_only_prints_and_fix_then_makes_it_plan() {
    let sandbox = Sandbox::failing();
    let commented = format!("# Keep me.\n{CLUSTER}");
    sandbox.write("cluster/main.tf", &commented);
    sandbox.run(&["fix", "--diff"]).expect(
        1,
        &["would fix", "\n-  pools = zipmap(", "Nothing was written"],
    );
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
        sandbox.run(&["fix"]).expect(0, &["2.0.0"]);
        assert_eq!(sandbox.read("main.tf"), main.replace("1.0.0", "2.0.0"));
        assert!(!sandbox.dir.join(".modules").exists());
    }
}

#[test]
fn says_which_of_a_pastes_configurations_it_took() {
    let one = "```\nresource \"terraform_data\" \"a\" {}\n```\n";
    let run = Sandbox::new(&[]).pipe(&format!("{one}or\n{one}"), &["fix", "-"]);
    assert!(run.err.contains("number 1 of 2"), "{}", run.err);
}
