use super::*;

#[test]
fn a_state_is_read_from_a_file_or_a_pipe() {
    let sandbox = project();
    let report = sandbox.check(&["--state", "saved/state.json"]);
    assert_eq!(changes(&report), REPLACED);
    assert_eq!(report["prior"]["kind"], "state");
    let piped = sandbox.pipe(STATE, &["check", "--state", "-", "--format", "json"]);
    assert_eq!(piped.json()["changes"], report["changes"]);
    let shown = include_str!("shown_state.json");
    let piped = sandbox.pipe(shown, &["check", "--state", "-", "--format", "json"]);
    assert_eq!(changes(&piped.json()), REPLACED);
}

#[test]
fn a_saved_plan_brings_its_variables_and_its_engine() {
    let sandbox = Sandbox::new(&[("main.tf", APPLIED)]);
    for (plan, engine) in [
        (PLAN, "terraform@1.11.4"),
        (include_str!("opentofu_plan.json"), "opentofu@1.11.5"),
    ] {
        let run = sandbox.pipe(plan, &["check", "--plan", "-", "--format", "json"]);
        let report = run.expect(0, &[]).json();
        assert_eq!(changes(&report), REPLACED);
        assert_eq!(report["engine"], engine);
        assert!(!report.to_string().contains("stale"), "{report:#}");
    }
}

#[test]
fn an_errored_plan_is_explained() {
    let protected = APPLIED.replace(
        "= var.zone\n",
        "= var.zone\n  lifecycle { prevent_destroy = true }\n",
    );
    Sandbox::new(&[("main.tf", &protected)])
        .pipe(include_str!("errored.json"), &["check", "--plan", "-"])
        .expect(1, &["Instance cannot be destroyed"]);
}

#[test]
fn a_saved_plan_needs_no_facts_of_its_provider() {
    let rename = |text: &str| {
        text.replace("terraform_data", "acme_thing")
            .replace("terraform.io/builtin/terraform", "example.com/acme/acme")
    };
    let sandbox = Sandbox::new(&[("main.tf", &rename(APPLIED)), ("p.json", &rename(PLAN))]);
    let report = sandbox.check(&["--plan", "p.json"]);
    assert_eq!(changes(&report), REPLACED.map(rename));
    let subnet = &report["changes"]["acme_thing.subnet[\"db\"]"];
    assert_eq!(subnet["cause"]["roots"][0], "acme_thing.network");
}

#[test]
fn an_earlier_folder_is_applied_in_pretence() {
    let sandbox = project();
    sandbox.write("old/main.tf", APPLIED);
    assert_eq!(changes(&sandbox.check(&["--before", "old"])), REPLACED);
    sandbox
        .run(&["check", "--before", "nowhere"])
        .expect(2, &["--before: cannot read nowhere"]);
}

#[test]
fn each_folder_has_its_own_variable_file_and_both_have_one_workspace() {
    let main =
        format!("{APPLIED}resource \"terraform_data\" \"w\" {{ input = terraform.workspace }}");
    let sandbox = Sandbox::new(&[
        ("main.tf", &main),
        ("prod.tfvars", "zone = \"new\""),
        (".terraform/environment", "prod"),
        ("old/main.tf", &main),
        ("old/prod.tfvars", "zone = \"old\""),
    ]);
    let report = sandbox.check(&["--before", "old", "--var-file", "prod.tfvars"]);
    assert_eq!(changes(&report), REPLACED);
}

#[test]
fn only_one_thing_can_exist() {
    let sandbox = project();
    let flags = [
        "--state=a",
        "--plan=a",
        "--before=a",
        "--since=a",
        "--fresh",
    ];
    for (index, first) in flags.iter().enumerate() {
        for second in &flags[..index] {
            let run = sandbox.run(&["check", first, second]);
            run.expect(2, &["cannot be used with"]);
        }
        let run = sandbox.run(&["contract", first]);
        run.expect(2, &["unexpected argument"]);
    }
    sandbox
        .run(&["check", ".", "saved", "--state", "saved/state.json"])
        .expect(2, &["they take one input"]);
    sandbox
        .run(&["check", "-", "--state", "-"])
        .expect(2, &["standard input cannot be both"]);
}

#[test]
fn an_expression_has_the_values_that_exist_but_no_secret() {
    let sandbox = project();
    let eval = |expression| sandbox.run(&["eval", expression, "--state", "saved/state.json"]);
    eval("length(terraform_data.account.id)").expect(0, &["36"]);
    eval("terraform_data.network.id").expect(0, &["known after apply"]);
    let account = eval("terraform_data.account").expect(0, &["sensitive"]);
    assert!(!account.out.contains("made-up-password"), "{}", account.out);
}

#[test]
fn a_number_keeps_all_its_digits() {
    let main = "resource \"terraform_data\" \"a\" {\ninput = [123456789012345678901234567890, 0.12345678901234567891]\n}";
    let sandbox = Sandbox::new(&[("main.tf", main)]);
    for (last_digit, verdict) in [(1, "changes nothing"), (2, "updates 1 instance")] {
        let input = format!(
            r#"{{"value": [123456789012345678901234567890, 0.1234567890123456789{last_digit}], "type": ["tuple", ["number", "number"]]}}"#
        );
        let state = format!(
            r#"{{"version": 4, "resources": [{{"mode": "managed", "type": "terraform_data", "name": "a",
                "instances": [{{"attributes": {{"id": "a", "input": {input}, "output": {input}}}}}]}}]}}"#
        );
        let run = sandbox.pipe(state, &["check", "--state", "-"]);
        run.expect(0, &[verdict]);
    }
}
