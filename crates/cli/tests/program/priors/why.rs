//! `why ADDRESS[.ATTRIBUTE]`.

use super::*;
use crate::sandbox::Run;

fn why(sandbox: &Sandbox, subject: &str, flags: &[&str]) -> Run {
    sandbox.run(&[&["why", subject, "--state", "saved/state.json"], flags].concat())
}

fn instances(run: Run) -> Vec<Value> {
    let answer = run.expect(0, &[]).json();
    answer["instances"].as_array().unwrap().clone()
}

fn addresses(run: Run) -> Vec<String> {
    let address = |it: &Value| it["address"].as_str().unwrap().into();
    instances(run).iter().map(address).collect()
}

const JSON: &[&str] = &["--format", "json"];
const DB: &str = "terraform_data.subnet[\"db\"]";

#[test]
fn a_change_has_its_chain() {
    let sandbox = project();
    let run = why(&sandbox, DB, &[]).expect(0, &["terraform_data.network", "triggers_replace"]);
    assert!(!run.out.contains("\"app\"]"), "{}", run.out);
    let [instance] = &instances(why(&sandbox, DB, JSON))[..] else {
        panic!("not one instance");
    };
    let report = sandbox.check(&["--state", "saved/state.json"]);
    assert_eq!(instance["change"], report["changes"][DB]);
    assert_eq!(
        instance["change"]["cause"]["steps"][0]["label"],
        "terraform_data.network"
    );
}

#[test]
fn an_attribute_has_its_planned_value_too() {
    let sandbox = project();
    let found = instances(why(&sandbox, &format!("{DB}.triggers_replace"), JSON));
    assert_eq!(found[0]["attribute"], "triggers_replace");
    assert_eq!(found[0]["change"]["action"], "replace");
    assert_eq!(
        found[0]["value"]["cause"]["origins"][0],
        "terraform_data.network.id"
    );
    let secret = why(&sandbox, "terraform_data.account.output", &[]);
    let secret = secret.expect(0, &["(sensitive value)"]);
    assert!(!secret.out.contains("made-up-password"), "{}", secret.out);
}

#[test]
fn with_no_prior_an_attribute_says_why_it_is_unknown() {
    let sandbox = project();
    let run = sandbox.run(&["why", "terraform_data.subnet[db].triggers_replace"]);
    run.expect(0, &[DB, "known after apply", "terraform_data.network.id"]);
    sandbox.run(&["why", "var.zone"]).expect(0, &["zone-b"]);
}

#[test]
fn an_address_without_keys_covers_its_instances() {
    let call = "module \"net\" {\nsource = \"./net\"\ncount = 6\n}";
    let sandbox = Sandbox::new(&[
        ("old/main.tf", call),
        ("old/net/main.tf", APPLIED),
        ("main.tf", call),
        ("net/main.tf", &edited()),
    ]);
    let why = |subject| sandbox.run(&["why", subject, "--before=old", "--format=json"]);
    let all = instances(why("module.net"));
    let actions = Vec::from_iter(
        all.iter()
            .map(|it| it["change"]["action"].as_str().unwrap()),
    );
    assert_eq!(actions, [&["replace"; 18][..], &["no-op"; 12]].concat());
    assert_eq!(addresses(why("module.net.terraform_data.subnet")).len(), 12);
    assert_eq!(
        addresses(why("module.net[2].terraform_data.network.id")),
        ["module.net[2].terraform_data.network"]
    );
    let text = sandbox.run(&["why", "module.net", "--before=old"]);
    text.expect(0, &["and 20 more, 8 with a change"]);
}

#[test]
fn what_is_deleted_or_moved_is_found_by_its_old_address() {
    let sandbox = project();
    let moved = "moved {\nfrom = terraform_data.network\nto = terraform_data.vpc\n}\n";
    let main =
        format!("resource \"terraform_data\" \"vpc\" {{ triggers_replace = \"zoné-a\" }}\n{moved}");
    sandbox.write("main.tf", main);
    assert_eq!(
        addresses(why(&sandbox, "terraform_data.network", JSON)),
        ["terraform_data.vpc"]
    );
    assert_eq!(
        instances(why(&sandbox, DB, JSON))[0]["change"]["action"],
        "delete"
    );
}

#[test]
fn a_wrong_address_gets_the_nearest() {
    let sandbox = project();
    for (wrong, right) in [
        ("terraform_data.subnets", "terraform_data.subnet\n"),
        ("terraform_data.subnet[\"dv\"]", DB),
        ("terraform_data.netwrk.id", "terraform_data.network\n"),
    ] {
        why(&sandbox, wrong, &[]).expect(2, &[&format!("The nearest address is {right}")]);
    }
    why(&sandbox, "terraform_data.network.inpt", &[]).expect(2, &["Did you mean `input`?"]);
    for neither in ["main.tf", "network", "a.b["] {
        why(&sandbox, neither, &[]).expect(2, &["write a place such as main.tf:12"]);
    }
}
