use std::fs;

use mock_hosts::MockHosts;
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_two_pools_fail, repositories, two_pools};

const REGISTRY: &str = "source = \"example/pools/null\"\n  version = \"~> 1.0\"";

fn calling(source: &str) -> (Sandbox, MockHosts) {
    let mut sandbox = Sandbox::new(&[("main.tf", &two_pools(source))]);
    let hosts = MockHosts::start(vec![repositories(), sandbox.dir.join("served")]).unwrap();
    sandbox.environment = vec![("FOREKNOWN_MIRROR", hosts.url().into())];
    (sandbox, hosts)
}

fn version(report: &Value) -> &Value {
    &report["modules"][0]["version"]
}

#[test]
fn loads_the_newest_match_and_then_works_offline() {
    let (sandbox, hosts) = calling(REGISTRY);
    let report = sandbox.check(&[]);
    assert_two_pools_fail(&report);
    assert_eq!(version(&report), "1.1.0");
    assert!(
        hosts
            .take_requests()
            .iter()
            .all(|path| path.starts_with("/jsdelivr"))
    );

    assert_eq!(sandbox.check(&["--offline"]), report);
    assert_eq!(hosts.take_requests(), [""; 0]);
    hosts.fault("all", "drop");
    assert_eq!(sandbox.check(&[]), report);
    assert!(
        hosts
            .take_requests()
            .iter()
            .all(|path| !path.contains(".tf"))
    );
}

#[test]
fn every_kind_of_source_loads_with_nested_calls_and_templates() {
    for source in [
        "example/pools/null",
        "registry.opentofu.org/example/pools/null//modules/cluster",
        "github.com/example/terraform-null-pools",
        "git@github.com:example/terraform-null-pools.git//modules/cluster?ref=main",
        "git::https://github.com/example/terraform-null-pools?ref=v2.0.0",
        "git::https://gitlab.com/example/terraform-null-pools.git//modules/cluster?ref=v2.0.0",
    ] {
        let (sandbox, _hosts) = calling(&format!("source = {source:?}"));
        let report = sandbox.check(&[]);
        assert_eq!(report["plans"], true, "{source}: {report:#}");
        let cluster = if source.contains("modules/") {
            "module.cluster"
        } else {
            "module.cluster.module.cluster"
        };
        sandbox
            .run(&["eval", "module.label.text", "--in", cluster])
            .expect(0, &["\"pool-all\""]);
    }
}

#[test]
fn each_host_has_a_fallback() {
    for faults in [
        &[("jsdelivr_data", "500")][..],
        &[("jsdelivr_data", "garbage"), ("opentofu", "limit")],
        &[("jsdelivr_cdn", "garbage")],
        &[("jsdelivr_cdn", "drop")],
        &[("jsdelivr_cdn", "stall")],
    ] {
        let (sandbox, hosts) = calling(REGISTRY);
        faults
            .iter()
            .for_each(|(host, fault)| hosts.fault(host, fault));
        let report = sandbox.check(&["--timeout", "2"]);
        assert_two_pools_fail(&report);
        assert_eq!(version(&report), "1.1.0");
    }
}

#[test]
fn long_lists_are_read_to_their_last_page() {
    let (sandbox, hosts) = calling("source = \"example/long/null\"\n  version = \"< 1.0.101\"");
    let repository = "served/example+terraform-null-long";
    for patch in 100..250 {
        sandbox.write(
            &format!("{repository}/1.0.{patch}/main.tf"),
            "variable \"pools\" {}\n",
        );
        sandbox.write(&format!("{repository}/1.0.100/docs/{patch}.md"), "");
        sandbox.write(&format!("{repository}/1.0.100/a/{patch}/x.md"), "");
    }
    hosts.fault("jsdelivr_data", "404");
    hosts.fault("opentofu", "404");
    assert_eq!(version(&sandbox.check(&[])), "1.0.100");
    sandbox.write(
        "main.tf",
        two_pools("source = \"git::https://gitlab.com/example/terraform-null-long?ref=1.0.100\""),
    );
    assert_eq!(sandbox.check(&[])["plans"], true);
    assert!(
        hosts
            .take_requests()
            .iter()
            .all(|path| !path.contains(".md"))
    );
}

#[test]
fn a_failure_says_what_was_tried_and_the_folder_is_taken_instead() {
    let folder = repositories().join("example+terraform-null-pools/v1.0.0");
    let module = format!("example/pools/null={}", folder.display());
    for (fault, text) in [
        ("limit", "GitHub's API: rate limit reached (403)"),
        ("404", "the OpenTofu registry: not found, or private (404)"),
        ("stall", "jsDelivr's index: no reply in 1 s"),
        ("garbage", "a reply that could not be read"),
    ] {
        let (sandbox, hosts) = calling(REGISTRY);
        hosts.fault("all", fault);
        let report = sandbox.check(&["--timeout", "1"]);
        assert_eq!(report["plans"], Value::Null);
        assert!(
            report["diagnostics"].to_string().contains(text),
            "{report:#}"
        );
        assert!(report["instances"]["terraform_data.account"].is_object());
    }
    let (sandbox, hosts) = calling(REGISTRY);
    sandbox
        .run(&["check", "--offline"])
        .expect(3, &["offline", "--module example/pools/null=DIR"]);
    for input in [".", "main.tf"] {
        assert_two_pools_fail(&sandbox.check(&[input, "--module", &module]));
    }
    assert_eq!(hosts.take_requests(), [""; 0]);
}

#[test]
fn a_wrong_reply_is_neither_believed_nor_kept() {
    const PINNED: &str = "source = \"example/pools/null\"\n  version = \"1.0.0\"";
    const GITLAB: &str =
        "source = \"git::https://gitlab.com/example/terraform-null-pools?ref=v1.0.0\"";
    for (source, faults) in [
        (
            PINNED,
            &[("jsdelivr_data", "404"), ("github_raw", "garbage")][..],
        ),
        (
            PINNED,
            &[("jsdelivr_cdn", "garbage"), ("github_raw", "garbage")],
        ),
        (PINNED, &[("all", "hollow")]),
        (REGISTRY, &[("all", "hollow")]),
        (GITLAB, &[("gitlab", "blobs")]),
        (GITLAB, &[("gitlab", "hollow")]),
    ] {
        let (sandbox, hosts) = calling(source);
        for (host, fault) in faults {
            hosts.fault(host, fault);
        }
        sandbox.run(&["check"]).expect(3, &["Tried"]);
        sandbox.run(&["check", "--offline"]).expect(3, &[]);
        hosts.fault("all", "none");
        assert_two_pools_fail(&sandbox.check(&[]));
    }
}

#[test]
fn a_damaged_cache_is_not_believed_and_mends_itself() {
    let (sandbox, hosts) = calling(REGISTRY);
    hosts.fault("jsdelivr_data", "404");
    let report = sandbox.check(&[]);
    let damage = |change: fn(String) -> String| {
        for entry in fs::read_dir(sandbox.dir.join(".cache/modules-1")).unwrap() {
            let path = entry.unwrap().path();
            fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
        }
    };

    damage(|text| text.replace("variable", "<html>"));
    sandbox.run(&["check", "--offline"]).expect(3, &[]);
    assert_eq!(sandbox.check(&[]), report);

    // Hashes that no file has, as when a tag has moved.
    damage(|text| text.replace("\"sha\":\"", "\"sha\":\"000000000000000000000000"));
    sandbox.run(&["check"]).expect(3, &["does not match"]);
    assert_eq!(sandbox.check(&[]), report);
}

#[test]
fn no_match_names_the_newest_release() {
    let (sandbox, _hosts) = calling(&REGISTRY.replace("1.0", "9.0"));
    assert!(
        sandbox
            .check(&[])
            .to_string()
            .contains("the newest is 2.0.0")
    );
}

#[test]
fn a_source_cannot_choose_the_host_or_leave_its_repository() {
    let (sandbox, hosts) = calling("");
    let elsewhere = MockHosts::start(Vec::new()).unwrap();
    let authority = elsewhere.url().trim_start_matches("http://");
    for source in [
        format!("git::{}/a/b", elsewhere.url()),
        format!("{}/a.zip", elsewhere.url()),
        format!("{authority}/example/pools/null"),
        "github.com/example/terraform-null-pools?ref=../../other".into(),
    ] {
        sandbox.write("main.tf", two_pools(&format!("source = {source:?}")));
        assert_eq!(sandbox.check(&[])["plans"], Value::Null, "{source}");
    }
    assert_eq!(
        [hosts.take_requests(), elsewhere.take_requests()].concat(),
        [""; 0]
    );
}

#[test]
fn a_link_keeps_its_release_when_a_newer_one_appears() {
    let (sandbox, _hosts) = calling("source = \"example/young/null\"");
    let publish = |tag: &str| {
        sandbox.write(
            &format!("served/example+terraform-null-young/{tag}/main.tf"),
            "variable \"pools\" {}\n",
        )
    };
    publish("v1.0.0");
    let link = sandbox.run(&["link"]).out;
    publish("v1.1.0");
    assert_eq!(version(&sandbox.check(&[])), "1.1.0");
    assert_eq!(version(&sandbox.check(&[link.trim()])), "1.0.0");
}

#[test]
fn an_upgrade_of_a_module_is_shared_with_the_release_of_each_side() {
    let call = |constraint: &str| {
        format!(
            "module \"m\" {{\n  source = \"example/young/null\"\n  version = \"{constraint}\"\n}}\n"
        )
    };
    let (sandbox, _hosts) = calling(REGISTRY);
    sandbox.write("old/main.tf", call("~> 1.0"));
    sandbox.write("new/main.tf", call(">= 1.0"));
    let publish = |tag: &str| {
        sandbox.write(
            &format!("served/example+terraform-null-young/{tag}/main.tf"),
            format!("resource \"terraform_data\" \"a\" {{\n  triggers_replace = \"{tag}\"\n}}\n"),
        )
    };
    ["v1.0.0", "v2.0.0"].into_iter().for_each(publish);
    let export = |command: &[&str]| {
        let run = sandbox.run(&[command, &["new", "--before", "old"]].concat());
        assert!(
            run.status == 0 && !run.err.contains("warning"),
            "{}",
            run.err
        );
        run.out
    };
    let link = export(&["link"]);
    let report = export(&["check", "--format", "markdown"]);
    sandbox.write("report.md", report.split("\n[Open").next().unwrap());
    export(&["zip", "--out", "it.zip"]);
    ["v1.1.0", "v2.1.0"].into_iter().for_each(publish);
    for input in [link.trim(), "report.md", "it.zip"] {
        let change = "triggers_replace: \"v1.0.0\" → \"v2.0.0\"";
        sandbox.run(&["check", input]).expect(0, &[change]);
    }
}
