//! Each example in `web/examples` has the verdict that its entry states, and plans after its `mend`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foreknown_analysis::{Analyzer, Options};
use foreknown_report::{Action, Assumed, Before, ConditionStatus, Report, Severity, Workspace};
use serde::Deserialize;

#[derive(Deserialize)]
struct Example {
    folder: String,
    engine: Option<String>,
    #[serde(default)]
    providers: BTreeMap<String, String>,
    #[serde(default)]
    paste: bool,
    expect: Expected,
    #[serde(default)]
    mend: Vec<Edit>,
    /// What is destroyed or replaced even then.
    #[serde(default)]
    mend_destroys: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    plans: Option<bool>,
    /// The only error's headline, one of its origins, and one of its spreading steps.
    summary: Option<String>,
    origin: Option<String>,
    through: Option<String>,
    /// The owner of a condition that is put off until apply.
    waits: Option<String>,
    /// An assumption with which it plans if known, and fails if unknown.
    decides: Option<String>,
    /// A word in the only warning.
    warns_of: Option<String>,
    /// What is destroyed or replaced, after a pretended apply with the files of `before/`.
    #[serde(default)]
    destroys: Vec<String>,
}

#[derive(Deserialize)]
struct Edit {
    file: String,
    old: String,
    new: String,
}

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

fn examples() -> Vec<(Example, Workspace)> {
    let index = fs::read(in_checkout("web/examples/index.json")).unwrap();
    let with_workspace = |example: Example| {
        let mut workspace = Workspace {
            engine: example.engine.clone(),
            providers: example.providers.clone(),
            paste: example.paste,
            ..Workspace::default()
        };
        let folder = in_checkout("web/examples").join(&example.folder);
        add_folder(&mut workspace, &folder, "");
        if folder.join("before").is_dir() {
            workspace
                .files
                .retain(|path, _| !path.starts_with("before/"));
            let mut earlier = workspace.clone();
            add_folder(&mut earlier, &folder.join("before"), "");
            workspace.before = Some(Rc::new(Before {
                name: String::new(),
                workspace: earlier,
            }));
        }
        (example, workspace)
    };
    let examples: Vec<Example> = serde_json::from_slice(&index).unwrap();
    examples.into_iter().map(with_workspace).collect()
}

fn add_folder(workspace: &mut Workspace, folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            add_folder(workspace, &entry.path(), &format!("{path}/"));
        } else {
            workspace.add_file(path, &fs::read(entry.path()).unwrap());
        }
    }
}

fn report(analyzer: &mut Analyzer, workspace: &Workspace) -> Report {
    let report = analyzer.analyze(workspace, Options::QUICK).report();
    assert_eq!(report.needs, [], "an example must work offline");
    report
}

fn destroyed(report: &Report) -> Vec<String> {
    let changes = report.changes.iter();
    let destroying = changes.filter(|(_, change)| change.action.destroys());
    destroying.map(|(address, _)| address.clone()).collect()
}

/// The parts of what is expected that the report does not meet.
fn unmet(expected: &Expected, report: &Report) -> Vec<&'static str> {
    let errors: Vec<_> = report.errors().collect();
    let cause = errors.first().and_then(|error| error.cause.as_ref());
    let headlines = errors.iter().map(|error| &error.summary);
    let has_origin = |origin| cause.is_some_and(|cause| cause.origins.contains(origin));
    let has_step = |step| cause.is_some_and(|cause| cause.through.contains(step));
    let waiting = report
        .conditions
        .iter()
        .filter(|condition| condition.status == ConditionStatus::Waits);
    let deciding = report.assumptions.iter().filter(|guess| guess.decides);
    let mut warnings = report
        .diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Warning && !found.inconclusive);
    let checks = [
        ("plans", report.plans == expected.plans),
        ("destroys", destroyed(report) == expected.destroys),
        ("summary", headlines.eq(&expected.summary)),
        ("origin", expected.origin.iter().all(has_origin)),
        ("through", expected.through.iter().all(has_step)),
        (
            "waits",
            waiting
                .map(|condition| &condition.owner)
                .eq(&expected.waits),
        ),
        (
            "decides",
            deciding.map(|guess| &guess.name).eq(&expected.decides),
        ),
        (
            "warns_of",
            match &expected.warns_of {
                Some(word) => warnings.any(|warning| warning.detail.contains(word)),
                None => warnings.next().is_none(),
            },
        ),
    ];
    checks
        .into_iter()
        .filter(|(_, met)| !met)
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn each_has_its_verdict() {
    let mut analyzer = Analyzer::default();
    let mut wrong = Vec::new();
    for (example, workspace) in examples() {
        let report = report(&mut analyzer, &workspace);
        let unmet = unmet(&example.expect, &report);
        if !unmet.is_empty() {
            wrong.push(format!("{}: {unmet:?}: {}", example.folder, report.verdict));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_mend_plans_without_a_warning() {
    let mut analyzer = Analyzer::default();
    for (example, mut workspace) in examples() {
        if example.mend.is_empty() {
            continue;
        }
        for Edit { file, old, new } in &example.mend {
            let text = workspace.files.get_mut(file).unwrap();
            assert_eq!(text.matches(old).count(), 1, "{}: {old}", example.folder);
            *text = text.replace(old, new).into();
        }
        let report = report(&mut analyzer, &workspace);
        let is_quiet = report
            .diagnostics
            .iter()
            .all(|found| found.severity == Severity::Note);
        assert!(
            report.plans == Some(true) && is_quiet,
            "{}: {:#?}",
            example.folder,
            report.diagnostics
        );
        assert_eq!(destroyed(&report), example.mend_destroys);
        let mut actions = report.changes.values().map(|change| change.action);
        assert!(actions.all(|action| action != Action::Undetermined));
    }
}

#[test]
fn applied_as_it_is_none_changes_again() {
    let mut analyzer = Analyzer::default();
    let mut restless = Vec::new();
    for (example, mut workspace) in examples() {
        workspace.before = None;
        workspace.before = Some(Rc::new(Before {
            name: String::new(),
            workspace: workspace.clone(),
        }));
        let report = report(&mut analyzer, &workspace);
        let mut actions = report.changes.values().map(|change| change.action);
        if actions.any(|action| action != Action::NoOp) {
            restless.push(example.folder);
        }
    }
    // That one is about changing in every plan.
    assert_eq!(restless, ["removed-default-pool"]);
}

#[test]
fn a_deciding_assumption_turns_the_verdict() {
    let mut analyzer = Analyzer::default();
    for (example, mut workspace) in examples() {
        let Some(name) = example.expect.decides else {
            continue;
        };
        for (assumed, plans) in [(Assumed::Known, true), (Assumed::Unknown, false)] {
            workspace.assumptions.insert(name.clone(), assumed);
            assert_eq!(report(&mut analyzer, &workspace).plans, Some(plans));
        }
    }
}

#[test]
fn every_folder_is_listed() {
    let entries = fs::read_dir(in_checkout("web/examples")).unwrap();
    let folders = entries.filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), examples().len());
}
