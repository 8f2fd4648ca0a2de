//! No state or saved plan leaves the machine.

use foreknown_exchange::link;
use foreknown_report::Workspace;

use super::*;

fn account_id() -> String {
    let state: Value = serde_json::from_str(STATE).unwrap();
    let id = &state["resources"][0]["instances"][0]["attributes"]["id"];
    id.as_str().unwrap().into()
}

fn linked(sandbox: &Sandbox, arguments: &[&str]) -> Workspace {
    let run = sandbox.run(&[&["link"], arguments].concat()).expect(0, &[]);
    link::decode(run.out.trim()).unwrap().workspace
}

#[test]
fn what_is_shared_is_a_first_plan_and_says_so() {
    let sandbox = project();
    sandbox.write("terraform.tfstate", STATE);
    for flags in [
        &[][..],
        &["--state", "saved/state.json"],
        &["--plan", "saved/plan.json"],
    ] {
        for command in [
            &["link"][..],
            &["zip", "--out", "shared.zip"],
            &["check", "--format", "markdown"],
            &["check", "--format", "markdown", "--show-sensitive"],
        ] {
            let run = sandbox.run(&[command, flags].concat());
            let run = run.expect(0, &["is not included"]);
            assert!(!run.out.contains(&account_id()), "{}", run.out);
            assert!(!run.out.contains("zoné-a"), "{}", run.out);
        }
        assert_eq!(Vec::from_iter(linked(&sandbox, flags).paths()), ["main.tf"]);
        let zipped = sandbox.run(&["check", "shared.zip"]);
        zipped.expect(1, &["Invalid count argument"]);
    }
}

#[test]
fn those_in_a_zip_are_skipped_under_any_name() {
    let (windows, binary) = (from_powershell(STATE), binary_plan());
    let priors = [
        ("terraform.tfstate", STATE.as_bytes()),
        ("terraform.tfstate.backup", b"{"),
        ("notes.txt", STATE.as_bytes()),
        ("cut.json", &STATE.as_bytes()[..300]),
        ("windows.json", &windows),
        ("sub/out.json", PLAN.as_bytes()),
        ("locked", include_bytes!("encrypted.json")),
        ("out", &binary),
    ];
    let reads = priors.map(|(name, _)| format!("filebase64(\"{name}\")"));
    let main = format!("output \"all\" {{ value = [{}] }}", reads.join(", "));
    let sandbox = Sandbox::new(&[]);
    sandbox.write(
        "in.zip",
        zip(&[&priors[..], &[("main.tf", main.as_bytes())]].concat()),
    );
    let workspace = linked(&sandbox, &["in.zip"]);
    assert_eq!(Vec::from_iter(workspace.files.keys()), ["main.tf"]);
    assert!(workspace.binary_files.is_empty());
    let report = sandbox.check(&["in.zip"]);
    assert!(report["prior"].is_null());
    assert!(report.to_string().contains("it is a state or a plan"));
}

#[test]
fn a_link_carries_earlier_code_until_the_plan_is_fresh() {
    let sandbox = project();
    sandbox.write("old/main.tf", APPLIED);
    let link = sandbox.run(&["link", "--before", "old"]).out;
    assert_eq!(changes(&sandbox.check(&[link.trim()])), REPLACED);
    assert_eq!(sandbox.check(&[link.trim(), "--fresh"])["plans"], false);
}

#[test]
fn one_that_the_code_reads_cannot_be_included() {
    let sandbox = project();
    let main = "output \"n\" { value = length(jsondecode(file(\"saved/state.json\")).resources) }";
    sandbox.write("main.tf", main);
    assert_eq!(sandbox.check(&[])["outputs"]["n"], 4);
    let shared = serde_json::to_string(&linked(&sandbox, &[])).unwrap();
    assert!(!shared.contains(&account_id()), "{shared}");
    let run = sandbox.run(&["link", "--include", "saved/state.json"]);
    run.expect(2, &["cannot be shared"]);
}
