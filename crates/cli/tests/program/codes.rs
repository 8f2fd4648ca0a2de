//! Diagnostic codes: where they show, and that each one's example does what its explanation says.

use foreknown_report::{Code, Explanation};
use serde_json::json;

use crate::sandbox::{Run, Sandbox};
use crate::zips::zipped;

fn run_example(explanation: &Explanation, files: &[(&str, String)]) -> Run {
    let files = Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_str())));
    let sandbox = Sandbox::new(&files);
    let arguments = Vec::from_iter(explanation.command.split(' ').skip(1));
    if arguments.contains(&"example.zip") {
        sandbox.write("example.zip", zipped(&files));
    }
    sandbox.run(&arguments)
}

fn has_code(run: &Run, code: Code) -> bool {
    run.out.contains(&format!("[{code}]")) || run.out.contains(&format!("(`{code}`)"))
}

#[test]
fn every_example_gives_its_code_and_every_correction_plans() {
    let mut faults = Vec::new();
    for &code in Code::ALL {
        let explanation = Explanation::of(code);
        assert!(
            explanation.paragraphs().all(|text| text.ends_with('.')),
            "{code}"
        );
        let mut files = explanation.example_files();
        let run = run_example(&explanation, &files);
        if !has_code(&run, code) {
            faults.push(format!("{code}:\n{}{}", run.out, run.err));
        }
        if let Some(corrected) = explanation.corrected_files() {
            files.extend(corrected);
            let run = run_example(&explanation, &files);
            if has_code(&run, code) || run.status != 0 {
                faults.push(format!("{code}, corrected:\n{}{}", run.out, run.err));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn one_headline_has_two_codes_in_every_format() {
    let text = r#"
resource "terraform_data" "a" { for_each = ["x"] }
resource "terraform_data" "b" { for_each = toset([uuid()]) }
"#;
    let sandbox = Sandbox::new(&[("main.tf", text)]);
    let codes = ["invalid-for-each", "unknown-for-each"];
    for format in ["text", "markdown", "html"] {
        sandbox
            .run(&["check", "--format", format])
            .expect(1, &codes);
    }
    let report = sandbox.check(&[]);
    let sarif = sandbox.run(&["check", "--format", "sarif"]).json();
    for (index, code) in codes.into_iter().enumerate() {
        assert_eq!(
            report["diagnostics"][index]["summary"],
            "Invalid for_each argument"
        );
        assert_eq!(report["diagnostics"][index]["code"], code);
        assert_eq!(sarif["runs"][0]["results"][index]["ruleId"], code);
    }
    assert_eq!(
        sarif["runs"][0]["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn labels_point_at_each_failed_rule_and_at_no_other() {
    let text = r#"variable "size" {
  default = 0
  validation {
    condition     = var.size > 0
    error_message = "Too small."
  }
  validation {
    condition     = var.size < 9
    error_message = "Too large."
  }
  validation {
    condition     = var.size % 2 == 1
    error_message = "Not odd."
  }
}
"#;
    let sandbox = Sandbox::new(&[("main.tf", text)]);
    let report = sandbox.check(&[]);
    let labels = report["diagnostics"][0]["labels"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(labels.iter().map(|label| &label["line"])),
        [&json!(4), &json!(12)]
    );
    sandbox
        .run(&["check"])
        .expect(1, &["^^^^^^^^^^^^ the rule that fails"]);
    let sarif = sandbox.run(&["check", "--format", "sarif"]).json();
    let related = &sarif["runs"][0]["results"][0]["relatedLocations"][1];
    assert_eq!(related["physicalLocation"]["region"]["startLine"], 12);
}

#[test]
fn explain_takes_a_code_or_lists_them() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["explain", "[unknown-for-each]"]).expect(
        0,
        &[
            "The keys of a `for_each`",
            "    resource \"terraform_data\"",
            "Corrected:",
        ],
    );
    assert_eq!(
        sandbox.run(&["explain"]).out.lines().count(),
        Code::ALL.len()
    );
    sandbox
        .run(&["explain", "unknown-foreach"])
        .expect(2, &["is no diagnostic code", "foreknown explain"]);
}
