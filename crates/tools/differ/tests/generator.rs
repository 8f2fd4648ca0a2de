//! The grammar covers the language, and the pairs cover what a second plan can do.

use std::collections::BTreeSet;

use foreknown_analysis::{Analyzer, Options};
use foreknown_base::Engine;
use foreknown_differ::{Generator, pairs};
use foreknown_report::{Action, Workspace};

#[test]
fn the_generator_reaches_every_function() {
    for engine in ["terraform", "terraform@1.5", "opentofu"] {
        let mut generator = Generator::new(1, engine.parse::<Engine>().unwrap());
        for _ in 0..5000 {
            generator.expression();
        }
        assert_eq!(*generator.unreached(), BTreeSet::new(), "{engine}");
    }
}

fn pair_workspaces() -> impl Iterator<Item = Workspace> {
    let generated = pairs::generate(1).take(150);
    generated.map(|pair| pairs::workspace_of(&[&pair], Engine::default()))
}

fn actions(workspace: &Workspace) -> BTreeSet<Action> {
    let report = Analyzer::default()
        .analyze(workspace, Options::QUICK)
        .report();
    report
        .changes
        .values()
        .map(|change| change.action)
        .collect()
}

#[test]
fn the_pairs_reach_every_action() {
    let reached: BTreeSet<Action> = pair_workspaces().flat_map(|it| actions(&it)).collect();
    let names: Vec<&str> = reached.iter().map(|action| action.name()).collect();
    assert_eq!(
        names.join(" "),
        "delete replace undetermined forget update create read no-op"
    );
}

#[test]
fn what_was_just_applied_has_no_changes() {
    for pair in pair_workspaces() {
        let mut same = pair.before.as_ref().unwrap().workspace.clone();
        if same.files.values().any(|text| text.contains("timestamp()")) {
            continue;
        }
        same.before = pair.before;
        let mut found = actions(&same);
        found.remove(&Action::NoOp);
        assert_eq!(found, BTreeSet::new(), "{:#?}", same.files);
    }
}
