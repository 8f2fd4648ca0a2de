use std::fs::File;

use super::*;

#[track_caller]
fn refuses(flag: &str, bytes: impl AsRef<[u8]>, message: &str) {
    let sandbox = project();
    sandbox.write("given", bytes);
    let run = sandbox.run(&["check", flag, "given"]);
    let run = run.expect(2, &["given", message]);
    assert_eq!(run.out, "");
    assert!(!run.err.contains("made-up-password"));
}

#[test]
fn a_binary_plan_gets_the_command_that_makes_its_json() {
    refuses("--plan", binary_plan(), "terraform show -json PLANFILE");
    refuses("--state", binary_plan(), "it is a binary plan");
}

#[test]
fn an_encrypted_state_is_named() {
    refuses("--state", include_str!("encrypted.json"), "it is encrypted");
}

#[test]
fn a_cut_file_is_named() {
    refuses("--state", &STATE[..2000], "it is cut short");
    refuses("--plan", &PLAN[..2000], "it is cut short");
    let inside_a_character = STATE.find('é').unwrap() + 1;
    refuses(
        "--state",
        &STATE.as_bytes()[..inside_a_character],
        "cut short",
    );
    refuses("--state", "", "it is empty");
}

#[test]
fn an_unknown_format_is_named() {
    let later = STATE.replace("\"version\": 4", "\"version\": 5");
    refuses("--state", later, "it is a state in format 5");
    let later = PLAN.replacen("\"1.2\"", "\"2.0\"", 1);
    refuses("--plan", later, "it is in format 2.0");
}

#[test]
fn a_plan_is_no_state_and_a_state_is_no_plan() {
    refuses("--state", PLAN, "is a saved plan: give it with --plan");
    refuses("--plan", STATE, "is a state: give it with --state");
}

#[test]
fn what_other_commands_print_is_named() {
    refuses(
        "--plan",
        include_str!("log.jsonl"),
        "the log of `plan -json`",
    );
    for shown in [
        include_str!("shown_state.json"),
        r#"{"format_version":"1.0"}"#,
    ] {
        refuses("--plan", shown, "`terraform show -json` prints for a state");
    }
    let text = "Terraform will perform the following actions:";
    refuses("--plan", text, "it is not JSON");
    for other in [
        r#"{"format_version": "1.0", "valid": true, "diagnostics": []}"#,
        r#"{"format_version": "1.0", "provider_schemas": {}}"#,
        r#"{"version": 4}"#,
        "[]",
    ] {
        refuses("--state", other, "neither a state nor a saved plan");
    }
}

#[test]
fn what_powershell_writes_is_read_and_no_other_encoding_is_guessed() {
    let sandbox = Sandbox::new(&[("main.tf", APPLIED)]);
    sandbox.write("plan", from_powershell(PLAN));
    assert_eq!(changes(&sandbox.check(&["--plan", "plan"])), REPLACED);
    for state in [from_powershell(STATE), format!("\u{feff}{STATE}").into()] {
        let run = sandbox.pipe(state, &["check", "--state", "-"]);
        run.expect(0, &["changes nothing"]);
    }
    let latin_1 = Vec::from_iter(STATE.chars().map(|c| c as u8));
    refuses("--state", latin_1, "save it as UTF-8");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let sandbox = project();
    let file = File::create(sandbox.dir.join("huge")).unwrap();
    file.set_len(513 << 20).unwrap();
    let run = sandbox.run(&["check", "--state", "huge"]);
    run.expect(2, &["it is over 512 MB, the limit"]);
}

#[test]
fn a_state_of_another_configuration_is_pointed_out() {
    let other = "resource \"terraform_data\" \"other\" {}";
    let sandbox = Sandbox::new(&[("main.tf", other), ("terraform.tfstate", STATE)]);
    for command in [
        &["check"][..],
        &["fix"],
        &["eval", "1"],
        &["why", "terraform_data.other"],
    ] {
        let run = sandbox.run(command);
        run.expect(0, &["The state may be another configuration's"]);
    }
}

#[test]
fn neither_is_taken_for_a_configuration() {
    let sandbox = project();
    sandbox.write("tfplan", binary_plan());
    sandbox.write("windows.json", from_powershell(PLAN));
    for input in ["saved/state.json", "saved/plan.json", "windows.json"] {
        let run = sandbox.run(&["check", input]);
        run.expect(2, &["a state or a saved plan", "--state or --plan"]);
    }
    let run = sandbox.run(&["check", "tfplan"]);
    run.expect(2, &["terraform show -json"]);
}
