//! A pretended apply goes along with whatever is shared. A state or a saved plan never does.

use foreknown_exchange::link;
use foreknown_report::Workspace;
use serde_json::{Value, json};

use super::leaks::unzipped;
use crate::sandbox::Sandbox;

fn pair(earlier: &str, later: &str) -> Sandbox {
    Sandbox::new(&[("old/main.tf", earlier), ("new/main.tf", later)])
}

fn data(name: &str, triggers: &str) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{\n  triggers_replace = {triggers}\n}}\n")
}

fn variable(name: &str, is_sensitive: bool, default: &str) -> String {
    let declaration = format!(
        "variable \"{name}\" {{\n  sensitive = {is_sensitive}\n  default = {default}\n}}\n"
    );
    declaration + &data(name, &format!("nonsensitive(sensitive(var.{name}))"))
}

fn actions(report: &Value) -> Value {
    let changes = report["changes"].as_object().into_iter().flatten();
    changes
        .map(|(address, change)| (address.clone(), change["action"].clone()))
        .collect()
}

/// Sends `new` out in every way, and checks that each comes back with the same answer.
/// Gives the link's workspace, and what its sender is told.
#[track_caller]
fn shared(sandbox: &Sandbox) -> (Workspace, String) {
    let with_flags = |command: &[&'static str]| [command, &["new", "--before", "old"]].concat();
    let original = sandbox.check(&with_flags(&[]));
    let link = sandbox.run(&with_flags(&["link"]));
    let report = sandbox.run(&with_flags(&["check", "--format", "markdown"]));
    let zip = sandbox.run(&with_flags(&["zip", "--out", "it.zip"]));
    for told in [&link.err, &report.err, &zip.err] {
        assert!(!told.contains("warning"), "{told}");
    }
    sandbox.write("report.md", report.out.split("\n[Open").next().unwrap());
    for input in [link.out.trim(), "report.md", "it.zip"] {
        let back = sandbox.check(&[input]);
        assert_eq!(back["plans"], original["plans"], "{input}");
        assert_eq!(actions(&back), actions(&original), "{input}");
    }
    (link::decode(&link.out).unwrap().workspace, link.err)
}

fn earlier(workspace: &Workspace) -> &Workspace {
    &workspace.before.as_ref().unwrap().workspace
}

#[test]
fn what_plans_only_after_an_apply_still_plans_for_the_reader() {
    let first = data("first", "1");
    let second = "resource \"terraform_data\" \"second\" {\n  count = terraform_data.first.output == null ? 1 : 0\n}\n\
                  module \"net\" {\n  source = \"../net\"\n}\n";
    let sandbox = pair(&first, &format!("{first}{second}"));
    sandbox.write("net/main.tf", "resource \"terraform_data\" \"inner\" {}\n");
    let (workspace, told) = shared(&sandbox);
    assert_eq!(earlier(&workspace).files["root/main.tf"], first.into());
    assert!(told.contains("before/main.tf"), "{told}");
    let zip = unzipped(&sandbox, "it.zip");
    let commands = "terraform init\n(cd '../before/root' && terraform init && terraform apply)\nterraform plan\n";
    assert!(zip.contains(commands), "{zip}");
    assert!(zip.contains("\"../../root/terraform.tfstate\""), "{zip}");
}

#[test]
fn equal_secrets_stay_equal_and_different_ones_differ() {
    let side = |word: &str, number: &str| {
        variable("same", true, "\"kept\"")
            + &variable("word", true, word)
            + &variable("number", true, number)
            + &data("file", "nonsensitive(sensitive(file(\"token.txt\")))")
    };
    let sandbox = pair(&side("\"former\"", "2"), &side("\"latter\"", "3"));
    sandbox.write("old/token.txt", "stale");
    sandbox.write("new/token.txt", "fresh");
    let (workspace, told) = shared(&sandbox);
    let all = format!("{workspace:?}");
    for secret in ["kept", "former", "latter", "stale", "fresh"] {
        assert!(!all.contains(secret), "{secret} in {all}");
    }
    for item in [
        "var.same",
        "var.word",
        "before:var.word",
        "before:token.txt",
    ] {
        assert!(told.contains(&format!("left out: {item}: ")), "{told}");
    }
}

#[test]
fn putting_a_secret_back_does_not_bring_its_former_value() {
    let side = |word: &str| variable("same", true, "\"kept\"") + &variable("word", true, word);
    let sandbox = pair(&side("\"former\""), &side("\"latter\""));
    let include = ["--include", "var.same", "--include", "var.word"];
    let link = sandbox.run(&[&["link", "new", "--before", "old"], &include[..]].concat());
    let workspace = link::decode(&link.out).unwrap().workspace;
    let old = &earlier(&workspace).files["main.tf"];
    assert!(workspace.files["main.tf"].contains("latter"));
    assert!(old.contains("kept") && !old.contains("former"), "{old}");
}

#[test]
fn what_either_side_marks_is_left_out_of_both() {
    let plain = "variable \"a\" {\n  default = \"former\"\n}\n".to_owned()
        + "locals {\n  b = \"wrapped\"\n  c = 90210\n  d = file(\"notes.txt\")\n}\n";
    let marked = "variable \"a\" {\n  sensitive = true\n  default = \"latter\"\n}\n".to_owned()
        + "locals {\n  b = sensitive(\"wrapped\")\n  c = 90210\n  d = sensitive(file(\"notes.txt\"))\n  e = sensitive(local.c)\n}\n";
    for sandbox in [pair(&plain, &marked), pair(&marked, &plain)] {
        sandbox.write("old/notes.txt", "stale");
        sandbox.write("new/notes.txt", "fresh");
        let all = format!("{:?}", shared(&sandbox).0);
        for secret in ["former", "latter", "wrapped", "90210", "stale", "fresh"] {
            assert!(!all.contains(secret), "{secret} in {all}");
        }
    }
}

#[test]
fn a_value_that_one_side_uses_is_not_unused() {
    let later = "variable \"size\" {}\n".to_owned() + &data("a", "var.size");
    let sandbox = pair(&data("a", "1"), &later);
    sandbox.write("old/terraform.tfvars", "size = 2\nidle = \"spare\"\n");
    sandbox.write("new/terraform.tfvars", "size = 2\nidle = \"spare\"\n");
    let (workspace, told) = shared(&sandbox);
    assert!(
        told.contains("var.idle") && !told.contains("var.size"),
        "{told}"
    );
    assert!(!format!("{workspace:?}").contains("spare"));
}

#[test]
fn a_change_that_stand_ins_lose_is_told() {
    let side = |word: &str| {
        let declaration =
            format!("variable \"a\" {{\n  sensitive = true\n  default = \"{word}\"\n}}\n");
        declaration + &data("a", "nonsensitive(md5(var.a) == md5(\"${\"for\"}mer\"))")
    };
    let sandbox = pair(&side("former"), &side("latter"));
    let warning = "the findings are not those of the original";
    sandbox
        .run(&["link", "new", "--before", "old"])
        .expect(0, &[warning]);
}

#[test]
fn the_senders_folder_is_not_named() {
    let sandbox = pair(&data("a", "1"), &data("a", "2"));
    let folder = sandbox.dir.join("old");
    let link = sandbox.run(&["link", "new", "--before", folder.to_str().unwrap()]);
    assert_eq!(
        link::decode(&link.out)
            .unwrap()
            .workspace
            .before
            .unwrap()
            .name,
        "old"
    );
}

pub(super) fn state(name: &str, attributes: Value) -> String {
    let resource = json!({
        "mode": "managed", "type": "terraform_data", "name": name,
        "provider": "provider[\"terraform.io/builtin/terraform\"]",
        "instances": [{"schema_version": 0, "attributes": attributes}],
    });
    let state = json!({"version": 4, "terraform_version": "1.15.5", "lineage": "a", "serial": 1, "resources": [resource]});
    state.to_string()
}

#[test]
fn a_state_stays_behind_and_both_sender_and_reader_are_told() {
    let main = "resource \"terraform_data\" \"a\" {}\n\
                resource \"terraform_data\" \"b\" {\n  for_each = toset([terraform_data.a.id])\n}\n";
    let sandbox = Sandbox::new(&[("new/main.tf", main)]);
    sandbox.write("it.json", state("a", json!({"id": "only-in-the-state"})));
    let given = ["new", "--state", "it.json"];
    assert_eq!(sandbox.check(&given)["plans"], true);
    let run = |command: &[&str]| {
        let run = sandbox.run(&[command, &given[..]].concat());
        assert!(run.err.contains("The state is not included"), "{}", run.err);
        assert!(!run.err.contains("same finding"), "{}", run.err);
        run.out
    };
    let link = run(&["link"]);
    let report = run(&["check", "--format", "markdown"]);
    let revealing = run(&["check", "--format", "markdown", "--show-sensitive"]);
    run(&["zip", "--out", "it.zip"]);
    let linked = format!("{:?}", link::decode(&link).unwrap());
    for text in [&linked, &report, &revealing, &unzipped(&sandbox, "it.zip")] {
        assert!(!text.contains("only-in-the-state"), "{text}");
    }
    sandbox.write("report.md", report);
    for input in [link.trim(), "report.md", "it.zip"] {
        let expected = ["The state is not included", "This will not plan"];
        sandbox.run(&["check", input]).expect(1, &expected);
    }
}

#[test]
fn a_state_among_the_files_cannot_be_put_back() {
    let main = "locals {\n  other = jsondecode(file(\"other.json\")).serial\n}\n";
    let sandbox = pair(main, main);
    for path in ["old/other.json", "new/other.json"] {
        sandbox.write(path, state("a", json!({"id": path})));
    }
    for name in ["other.json", "before:other.json"] {
        let arguments = ["link", "new", "--before", "old", "--include", name];
        sandbox.run(&arguments).expect(2, &["cannot be shared"]);
    }
}

#[test]
fn minimising_takes_nothing_from_a_state() {
    let existing = data("a", "\"new\"");
    let sandbox = Sandbox::new(&[("main.tf", &existing)]);
    let triggers = json!({"value": "only-in-the-state", "type": "string"});
    sandbox.write(
        "it.json",
        state("a", json!({"id": "1", "triggers_replace": triggers})),
    );
    let arguments = ["minimise", "--state", "it.json", "--format", "markdown"];
    sandbox
        .run(&arguments)
        .expect(2, &["That shows only with the state"]);
    let failing = "resource \"terraform_data\" \"b\" {\n  count = length(terraform_data.a.id)\n}\n";
    sandbox.write("main.tf", existing + failing);
    let run = sandbox
        .run(&arguments)
        .expect(0, &["Invalid count argument", "the state is not included"]);
    let all = format!(
        "{}{:?}",
        run.out,
        link::decode(&link::find(&run.out).unwrap())
    );
    assert!(!all.contains("only-in-the-state"), "{all}");
}
