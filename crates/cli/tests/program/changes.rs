//! How a plan's changes read, in each format.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const CASCADE: &str = r#"resource "terraform_data" "network" {
  triggers_replace = "@"
}
locals {
  name = upper(terraform_data.network.id)
}
resource "terraform_data" "server" {
  triggers_replace = local.name
}
resource "terraform_data" "record" {
  input = terraform_data.server.id
}
"#;

/// `@` is `old` in the earlier configuration, and `new` in the later.
fn edited(main: &str) -> Sandbox {
    let (earlier, later) = (main.replace('@', "old"), main.replace('@', "new"));
    Sandbox::new(&[("old/main.tf", &earlier), ("new/main.tf", &later)])
}

fn check(sandbox: &Sandbox, format: &str) -> Run {
    sandbox.run(&["check", "new", "--before", "old", "--format", format])
}

#[test]
fn text_has_each_root_with_what_follows_from_it() {
    let expected = r#"3 changes follow from 1 root:

replace  terraform_data.network  main.tf:1
         It is replaced, because `triggers_replace` cannot be updated in place. The value really
         changes.
         triggers_replace: "old" → "new"  # forces replacement
  replace  terraform_data.server  main.tf:7
           It is replaced, because `triggers_replace` cannot be updated in place. The value is known
           only after apply, and is expected to differ.
           triggers_replace: (the existing upper(terraform_data.network.id)) → (known after apply)  # forces replacement
           origin   terraform_data.network.id  main.tf:1
                    The new object gets its own, during apply.
           carries  upper(terraform_data.network.id)  main.tf:5
           carries  local.name  main.tf:5
  update   terraform_data.record  main.tf:10
           input: (the existing terraform_data.server.id) → (known after apply)

✔ This plans, and replaces `terraform_data.network` and `terraform_data.server`. It also updates 1 instance. That is after a pretended apply of `old` (with no drift).
  terraform@1.15.5
"#;
    assert_eq!(check(&edited(CASCADE), "text").out, expected);
}

#[test]
fn markdown_and_html_have_the_same_changes_and_chains() {
    let sandbox = edited(CASCADE);
    check(&sandbox, "markdown").expect(
        0,
        &[
            "**3 changes follow from 1 root:**",
            "\n- **replace** `terraform_data.network` (`main.tf:1`): It is replaced",
            "\n  - `triggers_replace`: `\"old\"` → `\"new\"` (forces replacement)\n",
            "\n    - carries `local.name` (`main.tf:5`)\n",
            "\n  - update `terraform_data.record` (`main.tf:10`)\n",
        ],
    );
    let page = check(&sandbox, "html").expect(
        0,
        &[
            "<h2>3 changes follow from 1 root</h2>",
            "replace</b> <code>terraform_data.server</code> <a href=\"#f0-7\">",
            "<b>carries</b> <code>local.name</code>",
        ],
    );
    let count = |tag| page.out.matches(tag).count();
    assert_eq!(
        (count("<li"), count("<ol>")),
        (count("</li>"), count("</ol>"))
    );
}

#[test]
fn sarif_has_a_result_with_a_place_for_whatever_is_destroyed() {
    let sandbox = edited(CASCADE);
    sandbox.write("old/gone.tf", "resource \"terraform_data\" \"gone\" {}\n");
    let log = check(&sandbox, "sarif").json();
    let run = &log["runs"][0];
    let summary = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        let (file, line) = (
            &place["artifactLocation"]["uri"],
            &place["region"]["startLine"],
        );
        format!(
            "{} {} {file}:{line}",
            result["ruleId"], result["properties"]["address"]
        )
        .replace('"', "")
    };
    assert_eq!(
        Vec::from_iter(run["results"].as_array().unwrap().iter().map(summary)),
        [
            "change/delete terraform_data.gone new/main.tf:1",
            "change/replace terraform_data.network new/main.tf:2",
            "change/replace terraform_data.server new/main.tf:8",
        ]
    );
    let flow = &run["results"][2]["codeFlows"][0]["threadFlows"][0]["locations"];
    assert!(
        flow[0]["location"]["message"]["text"]
            .as_str()
            .unwrap()
            .starts_with("root: ")
    );
    assert_eq!(run["tool"]["driver"]["rules"][1]["id"], "change/replace");
    assert_eq!(run["properties"]["prior"]["kind"], "pretended_apply");
}

#[test]
fn a_large_plan_stays_short_and_names_all_that_it_destroys() {
    let mut main = format!(
        "{CASCADE}resource \"terraform_data\" \"disk\" {{\n  count = 500\n  triggers_replace = local.name\n}}\n"
    );
    for number in 10..40 {
        main += &format!(
            "resource \"terraform_data\" \"r{number}\" {{\n  triggers_replace = \"@\"\n}}\n"
        );
        main += &format!("resource \"terraform_data\" \"u{number}\" {{\n  input = \"@\"\n}}\n");
    }
    let run = check(&edited(&main), "text").expect(0, &[
        "563 changes follow from 61 roots:",
        "496 others.",
        "Not shown: 23 replaced, 31 updated.",
        "`foreknown why ADDRESS`",
        "This plans, and replaces `terraform_data.network` and 531 other instances. It also updates 31 instances.",
    ]);
    assert!(run.out.lines().count() < 80, "{}", run.out);
    for number in 10..40 {
        assert!(
            run.out.contains(&format!("terraform_data.r{number}")),
            "{}",
            run.out
        );
    }
}

#[test]
fn what_is_undetermined_says_why() {
    let sandbox = edited("resource \"acme_thing\" \"a\" {\n  name = \"@\"\n}\n");
    let expected = [
        "undetermined acme_thing.a",
        "What that does is undetermined, because",
        "cannot tell what happens to `acme_thing.a`",
    ];
    check(&sandbox, "text").expect(0, &expected);
}

#[test]
fn keys_and_values_stay_text() {
    let hostile = "<img src=x>`](a)\\u001b[2J";
    let main = format!(
        "resource \"terraform_data\" \"a\" {{\n  for_each = toset([\"{hostile}\"])\n  triggers_replace = \"@{hostile}\"\n}}\n"
    );
    let sandbox = edited(&main);
    for format in ["text", "markdown", "html", "sarif"] {
        let out = check(&sandbox, format).expect(0, &["terraform_data.a"]).out;
        assert!(!out.contains('\x1b'), "{out}");
        assert!(format != "html" || !out.contains("<img"), "{out}");
    }
}

#[test]
fn minimising_keeps_a_replacement_and_shrinks_both_versions() {
    let others = "resource \"terraform_data\" \"other\" {\n  input = \"@\"\n}\n";
    let sandbox = edited(&format!("{CASCADE}{others}"));
    sandbox.write("old/gone.tf", "locals {\n  gone = 1\n}\n");
    let arguments = ["minimise", "new", "--before", "old"];
    let told = [
        "from 33 lines to 18",
        "what happens to terraform_data.server",
        "--before before",
    ];
    let text = sandbox.run(&arguments).expect(0, &told).out;
    let (later, earlier) = text.split_once("\n# before/main.tf\n").unwrap();
    assert_eq!(later.replace("new", "old"), format!("# main.tf\n{earlier}"));
    assert!(
        !text.contains("record") && !text.contains("other"),
        "{text}"
    );
    let markdown = sandbox.run(&[&arguments[..], &["--format", "markdown"]].concat());
    let verdict = "This plans, and replaces `terraform_data.network` and `terraform_data.server`. That is after";
    sandbox
        .pipe(&markdown.out, &["check", "-"])
        .expect(0, &[verdict]);
}
