use foreknown_report::{Package, VariableSetting};
use serde_json::{Value, json};

use super::*;

fn report() -> Report {
    let report = json!({
        "engine": "terraform@1.5.7",
        "providers": [{"name": "google", "version": "4.33.0", "facts": "4.33.0"}],
        "modules": [{"address": "module.net", "source": "acme/net/aws//a", "constraint": "~> 1.0", "version": "1.2.0"}],
    });
    serde_json::from_value(report).unwrap()
}

#[test]
fn it_pins_releases_and_gives_the_commands() {
    let mut workspace = Workspace::from_files([("main.tf", ""), ("../it's.tfvars", "")]);
    workspace.providers.insert("google".into(), "4.33.0".into());
    workspace
        .variables
        .push(VariableSetting::File("../it's.tfvars".into()));
    workspace.selected_workspace = Some("prod".into());
    let files = files(&workspace, &report(), &[]);
    let text = |name: &str| str::from_utf8(&files[&format!("root/{name}")]).unwrap();
    assert!(text("foreknown_override.tf").contains("module \"net\" {\n  version = \"1.2.0\"\n}"));
    assert!(text("foreknown_override.tf").contains("google = \"4.33.0\""));
    assert_eq!(text(".terraform-version"), "1.5.7\n");
    let plan = r"env 'TF_WORKSPACE=prod' terraform plan -var-file '../it'\''s.tfvars'";
    assert!(text("FOREKNOWN.md").contains(&format!("terraform init\n{plan}\n")));
}

#[test]
fn settings_come_back_wherever_the_files_are_put() {
    let mut workspace = Workspace::from_files([("main.tf", ""), ("vars/a.tfvars", "")]);
    workspace.engine = Some("opentofu@1.9.1".into());
    workspace
        .variables
        .push(VariableSetting::File("vars/a.tfvars".into()));
    let mut opened = Workspace {
        root: "unpacked".into(),
        ..Workspace::default()
    };
    for (path, bytes) in files(&workspace, &report(), &[]) {
        opened.add_file(format!("unpacked/{path}"), &bytes);
    }
    restore_settings(&mut opened);
    assert_eq!(opened.engine, workspace.engine);
    assert_eq!(
        opened.variables,
        [VariableSetting::File("unpacked/vars/a.tfvars".into())]
    );
}

#[test]
fn init_is_pointed_at_a_folder_supplied_from_outside() {
    let mut workspace = Workspace::from_files([("main.tf", ""), ("../net/a/main.tf", "")]);
    workspace
        .packages
        .push(Package::supplied("acme/net/aws", "../net"));
    let mut report = report();
    report.modules[0].dir = Some("../net/a".into());
    let files = files(&workspace, &report, &[]);
    let manifest: Value =
        serde_json::from_slice(&files["root/.terraform/modules/modules.json"]).unwrap();
    assert_eq!(manifest["Modules"][0]["Dir"], "../net/a");
    assert!(files.contains_key("net/a/main.tf"));
}
