//! What the first release wrote, which must always open.

use foreknown_exchange::{copied_report, link};
use foreknown_report::VariableSetting;

use crate::sandbox::{CLUSTER, Sandbox, assert_two_pools_fail};

const LINK: &str = include_str!("released/link.txt");
const REPORT: &str = include_str!("released/report.md");

#[test]
fn a_link_and_a_copied_report_open_whole() {
    let linked = link::decode(LINK).unwrap();
    assert_eq!(copied_report::read(REPORT).unwrap().shared, linked);
    let workspace = linked.workspace;
    assert_eq!(workspace.root, "root");
    assert_eq!(&*workspace.files["cluster/main.tf"], CLUSTER);
    assert_eq!(
        &*workspace.files["root/terraform.tfvars"],
        "first = \"web\"\n"
    );
    let (name, value) = ("second".into(), "batch".into());
    assert_eq!(
        workspace.variables,
        [VariableSetting::Value { name, value }]
    );
    let sandbox = Sandbox::new(&[("issue.md", REPORT)]);
    for input in [LINK.trim(), "issue.md"] {
        let report = sandbox.check(&[input]);
        assert_two_pools_fail(&report);
        assert_eq!(report["engine"], "opentofu@1.9.1");
    }
}

/// A copy of the rendered page has no settings, but its files and releases are visible.
#[test]
fn a_rendered_report_keeps_its_releases() {
    let is_visible = |line: &&str| !line.starts_with(['[', '`']) && !line.starts_with("<!--");
    let mut text = Vec::from_iter(REPORT.lines().filter(is_visible)).join("\n");
    for markup in [
        "<details><summary><code>",
        "</code></summary>",
        "</details>",
        "**",
        "`",
    ] {
        text = text.replace(markup, "");
    }
    let report = Sandbox::new(&[("issue.txt", &text)]).check(&["issue.txt"]);
    assert_eq!(
        (&report["plans"], &report["engine"]),
        (&false.into(), &"opentofu@1.9.1".into())
    );
}

#[test]
fn a_zip_opens_and_may_be_written_over() {
    let sandbox = Sandbox::failing();
    sandbox.write("old.zip", include_bytes!("released/reproduction.zip"));
    assert_two_pools_fail(&sandbox.check(&["old.zip"]));
    sandbox.run(&["zip", "--out", "old.zip"]).expect(0, &[]);
}

#[test]
fn a_recorded_contract_is_still_compared_with() {
    let sandbox = Sandbox::new(&[
        ("contract.md", include_str!("released/contract.md")),
        ("contract.json", include_str!("released/contract.json")),
    ]);
    let stricter = "variable \"size\" {\n  type = number\n}\n\
                    resource \"terraform_data\" \"node\" {\n  count = var.size\n}\n";
    for recorded in ["contract.md", "contract.json"] {
        let arguments = ["contract", "cluster", "--check", recorded];
        sandbox.write("cluster/main.tf", CLUSTER);
        sandbox.run(&arguments).expect(0, &[]);
        sandbox.write("cluster/main.tf", format!("{CLUSTER}{stricter}"));
        sandbox
            .run(&arguments)
            .expect(1, &["`size` must now be known"]);
    }
}
