//! No decision rests on prose: with every sentence of every diagnostic replaced, all else stays.

use foreknown_analysis::{Analyzer, Options, minimise, repair};
use foreknown_report::{Code, Explanation, Report, StepRole, Workspace};

const REWORDED: &str = "Reworded";

/// Its rule fails on the known part of the value, so applying in two steps would not help.
const FAILED_VALIDATION: [(&str, &str); 2] = [
    (
        "main.tf",
        r#"
resource "terraform_data" "a" {}
module "m" {
  source = "./m"
  name   = "bad-${terraform_data.a.id}"
}"#,
    ),
    (
        "m/main.tf",
        r#"
variable "name" {
  type = string
  validation {
    condition     = var.name == ""
    error_message = "It must be empty."
  }
}"#,
    ),
];

/// A report with the prose of its diagnostics taken out.
fn without_prose(report: &Report) -> Report {
    let mut report = report.clone();
    report.verdict.clear();
    for diagnostic in &mut report.diagnostics {
        diagnostic.summary.clear();
        diagnostic.detail.clear();
        for label in &mut diagnostic.labels {
            label.text.clear();
        }
        let steps = diagnostic
            .cause
            .iter_mut()
            .flat_map(|cause| &mut cause.steps);
        // The last step repeats the detail.
        let last = [StepRole::Fails, StepRole::Replaces];
        for step in steps.filter(|step| last.contains(&step.role)) {
            step.text.clear();
        }
    }
    report
}

/// Compares all that is decided about a workspace, and gives the kinds of its repairs.
fn compare(
    name: &str,
    workspace: &Workspace,
    [plain, reworded]: &mut [Analyzer; 2],
) -> Vec<String> {
    let before = plain.analyze(workspace, Options::QUICK).report();
    let after = reworded.analyze(workspace, Options::QUICK).report();
    assert_eq!(without_prose(&before), without_prose(&after), "{name}");
    assert!(
        after.errors().all(|error| error.summary == REWORDED),
        "{name}"
    );
    if !after.verdict.contains(REWORDED) {
        assert_eq!(before.verdict, after.verdict, "{name}");
    }

    let smallest = |analyzer| {
        minimise(analyzer, workspace, None)
            .ok()
            .map(|found| found.workspace.files)
    };
    assert_eq!(smallest(plain), smallest(reworded), "{name}");

    let repairs = |analyzer| {
        let repairs = repair::find(analyzer, workspace).repairs.into_iter();
        Vec::from_iter(repairs.map(|repair| {
            (
                repair.kind,
                repair.diagnostic,
                repair.safety,
                repair.edits,
                repair.commands,
            )
        }))
    };
    let found = repairs(plain);
    assert_eq!(found, repairs(reworded), "{name}");
    found.into_iter().map(|(kind, ..)| kind).collect()
}

fn analyzers() -> [Analyzer; 2] {
    [
        Analyzer::default(),
        Analyzer::with_rewording(|_| REWORDED.into()),
    ]
}

#[test]
fn rewording_changes_no_verdict_cause_or_repair() {
    let (mut analyzers, mut repaired) = (analyzers(), Vec::new());
    for &code in Code::ALL {
        if let Some(workspace) = Explanation::of(code).workspace()
            && !compare(code.as_str(), &workspace, &mut analyzers).is_empty()
        {
            repaired.push(code);
        }
    }
    // The last two blame no value, so only their codes can lead to their repairs.
    for code in [
        Code::UnknownForEach,
        Code::ClusterWillBeReplaced,
        Code::DroppedArgument,
    ] {
        assert!(repaired.contains(&code), "{code}");
    }
}

#[test]
fn a_reworded_validation_is_still_not_mended_by_two_steps() {
    let workspace = Workspace::from_files(FAILED_VALIDATION);
    let mut analyzers = analyzers();
    let report = analyzers[1].analyze(&workspace, Options::QUICK).report();
    assert_eq!(report.diagnostics[0].code, Code::ValidationFailed);
    assert!(report.diagnostics[0].cause.is_some());
    let kinds = compare("a validation", &workspace, &mut analyzers);
    assert!(!kinds.contains(&"two-steps".into()), "{kinds:?}");
}

#[test]
fn a_reworded_verdict_still_names_the_argument_and_its_origin() {
    let workspace = Explanation::of(Code::UnknownForEach).workspace().unwrap();
    let [_, mut reworded] = analyzers();
    let verdict = reworded
        .analyze(&workspace, Options::QUICK)
        .report()
        .verdict;
    assert!(
        verdict.contains(
            "the `for_each` in `main.tf`, line 4, depends on `terraform_data.network.id`"
        ),
        "{verdict}"
    );
}
