//! Repairs: the text before and after, what they say, and where there is none.

mod offers;
mod releases;

use std::fs;
use std::path::Path;

use foreknown_analysis::{Analyzer, Options, repair};
use foreknown_report::{Repair, Safety, Workspace};

const EVERY_CLASS: [Safety; 3] = [Safety::Safe, Safety::Moves, Safety::Unsafe];

fn kind_and_class(repair: &Repair) -> String {
    format!("{}/{}", repair.kind, repair.safety.name())
}

/// One side of a case in `tests/repairs`: its files without the lines that start with `other_side`.
fn side(settings: &str, body: &str, other_side: char) -> Workspace {
    let files = body.split("\n--- ").skip(1).map(|file| {
        let (name, lines) = file.split_once('\n').unwrap();
        let kept = lines.lines().filter(|line| !line.starts_with(other_side));
        (
            name,
            kept.map(|line| format!("{}\n", line.get(1..).unwrap_or_default()))
                .collect::<String>(),
        )
    });
    let mut workspace = Workspace::from_files(files);
    let mut words = settings.split_whitespace();
    workspace.engine = words.next().map(String::from);
    if let Some(root) = words.clone().find_map(|word| word.strip_prefix("root=")) {
        workspace.root = root.into();
    }
    workspace.providers = words
        .filter_map(|word| word.split_once('@'))
        .map(|(name, release)| (name.into(), release.into()))
        .collect();
    workspace
}

/// As Windows editors save them.
fn with_bom_and_crlf(mut workspace: Workspace) -> Workspace {
    workspace
        .files
        .values_mut()
        .for_each(|text| *text = format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
    workspace
}

#[test]
fn fix_makes_the_recorded_edits() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/repairs");
    let (mut analyzer, mut count) = (Analyzer::default(), 0);
    for file in fs::read_dir(folder).unwrap() {
        let text = format!("\n{}", fs::read_to_string(file.unwrap().path()).unwrap());
        for case in text.split("\n=== ").skip(1) {
            let (head, body) = case.split_once("\nrepairs: ").unwrap();
            let (name, settings) = head.split_once('|').unwrap_or((head, ""));
            let kinds = body.lines().next().unwrap();
            let (before, after) = (side(settings, body, '+'), side(settings, body, '-'));
            for (before, after) in [
                (before.clone(), after.clone()),
                (with_bom_and_crlf(before), with_bom_and_crlf(after)),
            ] {
                let fixed = repair::fix_allowing(&mut analyzer, &before, &EVERY_CLASS);
                let applied: Vec<String> = fixed.applied.iter().map(kind_and_class).collect();
                assert_eq!(applied.join(" "), kinds.replace("none", ""), "{name}");
                assert_eq!(fixed.after.files, after.files, "{name}");
                let plans = analyzer
                    .analyze(&fixed.after, Options::QUICK)
                    .summary()
                    .plans;
                assert_eq!(plans, Some(kinds != "none"), "{name}");
                let again = repair::fix_allowing(&mut analyzer, &after, &EVERY_CLASS);
                assert_eq!(again.applied, [], "{name}");
            }
            count += 1;
        }
    }
    assert!(count > 30, "only {count} cases were read");
}
