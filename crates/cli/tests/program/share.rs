mod leaks;
mod priors;
mod released;
mod secrets;

use crate::sandbox::{CLUSTER, Sandbox, assert_two_pools_fail, two_pools};

#[test]
fn a_link_a_report_and_a_zip_each_carry_the_failure_elsewhere() {
    let main = two_pools("source = \"../cluster\"");
    let sandbox = Sandbox::new(&[("prod/main.tf", &main), ("cluster/main.tf", CLUSTER)]);
    let site = "http://127.0.0.1:1/play/";
    let link = sandbox
        .run(&["link", "prod", "--engine", "opentofu@1.9", "--site", site])
        .expect(0, &[])
        .out;
    let markdown = sandbox
        .run(&["check", "prod", "--format", "markdown"])
        .expect(1, &["<details open>"])
        .out;
    sandbox
        .run(&["zip", "prod", "--out", "it.zip"])
        .expect(0, &[]);
    assert!(link.starts_with(&format!("{site}#v1.")));

    let elsewhere = Sandbox::new(&[("issue.md", &markdown), ("link.txt", &link)]);
    for input in [
        link.trim(),
        "link.txt",
        "issue.md",
        sandbox.dir.join("it.zip").to_str().unwrap(),
    ] {
        assert_two_pools_fail(&elsewhere.check(&[input]));
    }
    assert_eq!(elsewhere.check(&[link.trim()])["engine"], "opentofu@1.9.1");
    elsewhere
        .run(&["check", &link[..link.len() / 2]])
        .expect(2, &["cut short"]);
}

#[test]
fn sharing_leaves_out_what_is_not_the_configurations() {
    let mut sandbox = Sandbox::new(&[("home/key", "my own key")]);
    let key = sandbox.dir.join("home/key");
    sandbox.write(
        "main.tf",
        format!("locals {{\n  password = \"hunter22\"\n  key = file({key:?})\n}}\n"),
    );
    sandbox
        .environment
        .push(("TF_VAR_unrelated", "for another project".into()));
    let link = sandbox
        .run(&["link"])
        .expect(0, &["left out: main.tf:2: it looks like a password"])
        .out;
    let shared = foreknown_exchange::link::decode(&link).unwrap().workspace;
    assert_eq!(Vec::from_iter(shared.files.keys()), ["main.tf"]);
    assert_eq!(shared.variables, []);
}

#[test]
fn minimise_keeps_only_what_the_error_needs() {
    let main = r#"# The shop.
variable "size" {
  default = 3
}

resource "terraform_data" "account" {
  input = "nodes"
}

resource "terraform_data" "unrelated" {
  count = var.size
}

module "cluster" {
  source = "./cluster"

  pools = [
    {
      name    = "web" # the front
      size    = var.size
      account = terraform_data.account.id
    },
    { name = "batch", size = 1 },
    { name = "spare", size = 1 },
  ]
}
"#;
    let outputs = "output \"size\" {\n  value = terraform_data.unrelated\n}\n";
    let sandbox = Sandbox::new(&[
        ("main.tf", main),
        ("outputs.tf", outputs),
        ("cluster/main.tf", CLUSTER),
    ]);
    let paste = sandbox
        .run(&["minimise"])
        .expect(0, &["Minimised from 42 lines to"])
        .out;
    for gone in [
        "size",
        "unrelated",
        "spare",
        "The shop",
        "outputs.tf",
        "input",
    ] {
        assert!(!paste.contains(gone), "{paste}");
    }
    assert_two_pools_fail(
        &sandbox
            .pipe(&paste, &["check", "-", "--format", "json"])
            .json(),
    );
    sandbox.run(&["minimise", "--out", "small"]).expect(0, &[]);
    assert_two_pools_fail(&sandbox.check(&["small", "--strict"]));
    assert_eq!(sandbox.read("main.tf"), main);
    sandbox
        .run(&["minimise", "--out", "cluster"])
        .expect(2, &["not an empty folder"]);
    sandbox
        .pipe("locals {\n  a = 1\n}\n", &["minimise", "-"])
        .expect(2, &["nothing to minimise"]);
}

#[cfg(unix)]
#[test]
fn a_zip_goes_into_a_pipe_and_leaves_it_one() {
    let sandbox = Sandbox::failing();
    let pipe = sandbox.dir.join("pipe");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        move || std::fs::read(pipe).unwrap()
    });
    sandbox.run(&["zip", "--out", "pipe"]).expect(0, &[]);
    assert!(!pipe.is_file());
    assert!(reader.join().unwrap().starts_with(b"PK"));
}

#[test]
fn a_link_and_a_zip_take_no_flags_for_pastes() {
    let sandbox = Sandbox::failing();
    let link = sandbox.run(&["link"]).out;
    sandbox.run(&["zip", "--out", "it.zip"]).expect(0, &[]);
    for input in [link.trim(), "it.zip"] {
        sandbox
            .run(&["check", input, "--snippet", "2"])
            .expect(2, &["are for a paste"]);
    }
}

#[test]
fn a_zip_names_what_it_made_up_and_what_may_still_fail() {
    let paste = "resource \"google_compute_instance\" \"web\" {\n  name = var.name\n  ...\n}\n\
                 output \"a\" {\n  value = regex(\"^[0-9]-z$\", var.code)\n}\n";
    let sandbox = Sandbox::new(&[("issue.md", paste)]);
    let told = [
        "made up: var.code, var.name",
        "The block `google_compute_instance.web.boot_disk` is made up",
        "does not give the same finding: it adds",
    ];
    sandbox
        .run(&["zip", "issue.md", "--out", "it.zip"])
        .expect(0, &told);
    assert!(leaks::unzipped(&sandbox, "it.zip").contains("\n  machine_type = \""));
}

#[test]
fn a_link_pins_what_nobody_chose() {
    let sandbox = Sandbox::new(&[("main.tf", "resource \"random_pet\" \"a\" {}\n")]);
    let report = sandbox.check(&[]);
    let link = sandbox.run(&["link"]).expect(0, &[]).out;
    let workspace = foreknown_exchange::link::decode(&link).unwrap().workspace;
    assert_eq!(report["engine"], workspace.engine.unwrap());
    assert_eq!(
        report["providers"][0]["version"],
        workspace.providers["random"]
    );
}

#[test]
fn a_zip_comes_back_with_its_flags() {
    let main = "variable \"n\" {}\nresource \"terraform_data\" \"a\" { count = var.n }\n";
    let sandbox = Sandbox::new(&[("main.tf", main)]);
    let flags = ["--var", "n=-1", "--engine", "opentofu@1.9.1"];
    let run = sandbox.run(&[&["zip", "--out", "it.zip"], &flags[..]].concat());
    assert!(!run.err.contains("warning"), "{}", run.err);
    let report = sandbox.check(&["it.zip"]);
    assert_eq!(
        (&report["plans"], &report["engine"]),
        (&false.into(), &"opentofu@1.9.1".into())
    );
}
