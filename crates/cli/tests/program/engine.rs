//! Which engine a folder gets when none is given.

use crate::sandbox::Sandbox;

fn requiring(constraint: &str) -> String {
    format!("terraform {{\n  required_version = \"{constraint}\"\n}}\n")
}

/// The engine with which the folder `envs/prod` of a repository plans.
#[track_caller]
fn engine(files: &[(&str, &str)]) -> String {
    let sandbox = Sandbox::new(files);
    sandbox.write(".git/HEAD", "ref: refs/heads/main\n");
    let report = sandbox.check(&["envs/prod"]);
    assert_eq!(report["plans"], true, "{report:#}");
    report["engine"].as_str().unwrap().into()
}

#[test]
fn it_is_the_newest_that_every_module_allows() {
    for (constraint, expected) in [
        (">= 1.0", "terraform@1.15.5"),
        ("~> 1.5.0", "terraform@1.5.7"),
        ("1.3.2", "terraform@1.3.2"),
        ("< 1.9.3", "terraform@1.9.2"),
        (">= 1.16", "terraform@1.16.6"),
        (">= 1.17", "terraform@1.17.0"),
    ] {
        let main = requiring(constraint);
        assert_eq!(engine(&[("envs/prod/main.tf", &main)]), expected);
    }
    let main = requiring("< 1.9") + "module \"m\" { source = \"../../m\" }\n";
    let module = requiring("< 1.7");
    assert_eq!(
        engine(&[("envs/prod/main.tf", &main), ("m/main.tf", &module)]),
        "terraform@1.6.6"
    );
}

#[test]
fn a_version_file_chooses_from_the_root_module_or_above() {
    let main = requiring(">= 1.2");
    for (path, text, expected) in [
        ("envs/prod/.terraform-version", "1.5.2\n", "terraform@1.5.2"),
        (".terraform-version", "v1.5.2\r\n", "terraform@1.5.2"),
        (".terraform-version", "latest:^1\\.8", "terraform@1.8.5"),
        (".terraform-version", "min-required", "terraform@1.2.0"),
        (".terraform-version", "~> 1.4.0", "terraform@1.4.7"),
        ("envs/.opentofu-version", "1.8.3", "opentofu@1.8.3"),
        (".opentofu-version", "latest", "opentofu@1.11.5"),
        (".tfswitchrc", "1.6.1", "terraform@1.6.1"),
        (
            ".tool-versions",
            "terraform-docs 0.19.0\nterraform 1.9.1 # CI\n",
            "terraform@1.9.1",
        ),
        (".tool-versions", "nodejs 22.1.0\n", "terraform@1.15.5"),
        (
            "mise.toml",
            "[tools]\nopentofu = \"1.9\"\n",
            "opentofu@1.9.1",
        ),
    ] {
        let chosen = engine(&[("envs/prod/main.tf", &main), (path, text)]);
        assert_eq!(chosen, expected, "{path}: {text}");
    }
    let files = [
        ("envs/prod/main.tf", ""),
        ("envs/.terraform-version", "1.7.0"),
        (".terraform-version", "1.5.2"),
    ];
    assert_eq!(engine(&files), "terraform@1.7.0");
}

#[test]
fn tofu_files_mean_opentofu() {
    assert_eq!(engine(&[("envs/prod/main.tofu", "")]), "opentofu@1.11.5");
    let old = requiring("~> 1.8.0");
    assert_eq!(engine(&[("envs/prod/main.tofu", &old)]), "opentofu@1.8.8");
    let pinned = (".terraform-version", "1.5.7");
    assert_eq!(
        engine(&[("envs/prod/main.tofu", ""), pinned]),
        "opentofu@1.11.5"
    );
    assert_eq!(
        engine(&[("envs/prod/a.tofu", ""), ("envs/prod/a.tf", ""), pinned]),
        "terraform@1.5.7"
    );
}

#[test]
fn the_report_says_what_chose_and_a_flag_wins() {
    let sandbox = Sandbox::new(&[
        ("main.tf", &requiring("~> 1.5.0")),
        (".git/HEAD", "ref: refs/heads/main\n"),
    ]);
    let said = ["`required_version` is `~> 1.5.0`", "with Terraform 1.5.7"];
    sandbox.run(&["check"]).expect(0, &said);
    let refused = ["Unsupported Terraform Core version"];
    sandbox
        .run(&["check", "--engine", "1.9"])
        .expect(1, &refused);
    sandbox.write(".terraform-version", "1.9.0");
    sandbox.run(&["check"]).expect(1, &refused);
    sandbox.write(".terraform-version", "1.5.3");
    sandbox
        .run(&["check"])
        .expect(0, &["`.terraform-version` asks for it"]);
    let link = sandbox.run(&["link"]).out;
    assert_eq!(sandbox.check(&[link.trim()])["engine"], "terraform@1.5.3");
}

#[test]
fn a_later_release_is_taken_for_what_only_it_has() {
    let main = "resource \"terraform_data\" \"a\" {\n  lifecycle { destroy = false }\n}\n";
    assert_eq!(engine(&[("envs/prod/main.tf", main)]), "terraform@1.16.6");
    let misspelt = Sandbox::new(&[("main.tf", &main.replace("destroy", "destory"))]);
    let report = misspelt.check(&["."]);
    assert_eq!(report["engine"], "terraform@1.15.5");
    assert_eq!(report["plans"], false);
}
