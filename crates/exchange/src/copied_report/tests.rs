use foreknown_report::{Assumed, Before, Report, Skipped, Workspace};

use super::*;
use crate::link;

const LONG: &str = "locals {\n  names = [\"one name\", \"another name\", \"a third name\", \"a fourth name\", \"the last name\"]\n}\n";

fn workspace() -> Workspace {
    let mut workspace = Workspace::from_files([
        ("data/key.txt", "no last line break"),
        ("envs/dev/main.tf", LONG),
        ("envs/dev/windows.tf", "\u{feff}\r\nlocals {}\r\n\r\n"),
        ("envs/dev/z & <empty>.tf", ""),
    ]);
    workspace.add_file("data/small.bin".into(), &[0xff; 100]);
    workspace.root = "envs/dev".into();
    workspace.engine = Some("terraform@1.5.7".into());
    workspace
        .assumptions
        .insert("var.x".into(), Assumed::Unknown);
    workspace
}

fn written(workspace: &Workspace) -> String {
    let report = Report {
        verdict: "This plans.".into(),
        engine: "terraform@1.5.7".into(),
        ..Report::default()
    };
    let url = format!(
        "https://example.com/#{}",
        link::encode(workspace, None).unwrap()
    );
    write(workspace, &report, Some(&url))
}

fn without_link(text: &str) -> &str {
    &text[..text.find("\n[Open").unwrap()]
}

fn quoted(text: &str) -> String {
    text.lines()
        .map(|line| format!("> {line}").trim_end().to_owned() + "\r\n")
        .collect()
}

/// As a mail program does: between words if it can.
fn wrapped(text: &str, width: usize) -> String {
    let mut out = String::new();
    for mut line in text.lines() {
        while line.len() > width {
            let (head, tail) = match line[..width].rsplit_once(' ') {
                Some((head, _)) if !head.trim().is_empty() => (head, &line[head.len() + 1..]),
                _ => line.split_at(width),
            };
            out.extend([head, "\n"]);
            line = tail;
        }
        out.extend([line, "\n"]);
    }
    out
}

#[track_caller]
fn assert_whole(text: &str) {
    let restored = read(text).unwrap();
    assert_eq!(
        (restored.shared.workspace, restored.losses),
        (workspace(), vec![]),
        "{text}"
    );
}

#[test]
fn it_comes_back_whole_with_or_without_its_link_and_its_first_lines() {
    let text = written(&workspace());
    for text in [&text, without_link(&text)] {
        assert_whole(&format!("Hello!\n\n{text}\nThanks"));
        assert_whole(&quoted(&quoted(text)));
        assert_whole(text.split_once('\n').unwrap().1);
        assert_whole(&text[text.find("<details").unwrap()..]);
    }
    assert_whole(&text[text.find("File 3").unwrap()..]);
    assert_eq!(read("```hcl\nlocals {}\n```"), None);
}

#[test]
fn the_link_mends_wrapped_lines_and_without_it_the_change_is_told() {
    let text = written(&workspace());
    for width in [60, 72, 76] {
        assert_whole(&wrapped(&text, width));
        assert_whole(&quoted(&wrapped(&text, width)));
        assert_whole(&wrapped(&quoted(&text), width));
        let losses = read(&wrapped(without_link(&text), width)).unwrap().losses;
        assert_eq!(losses, [Loss::Changed("envs/dev/main.tf".into())]);
    }
}

#[test]
fn wherever_it_is_cut_each_file_is_exact_or_said_to_be_lost() {
    let (original, text) = (workspace(), written(&workspace()));
    let after_settings = text.find("</details>").unwrap();
    for end in after_settings..text.len() {
        let Restored { shared, losses } = read(&text[..end]).unwrap();
        let back = shared.workspace;
        assert_eq!(
            (&back.root, &back.assumptions),
            (&original.root, &original.assumptions)
        );
        assert_eq!(
            back.files.len() + back.skipped.len(),
            original.files.len(),
            "{}",
            &text[..end]
        );
        for (path, exact) in &original.files {
            let is_told = losses.contains(&Loss::Lost(path.clone()))
                && back.skipped.get(path) == Some(&Skipped::Lost);
            assert_ne!(
                back.files.get(path) == Some(exact),
                is_told,
                "{}",
                &text[..end]
            );
        }
    }
}

#[test]
fn what_was_edited_or_taken_out_does_not_come_back_from_the_link() {
    let text = written(&workspace()).replace("one name", "edited");
    let start = text.find("<details open><summary>File 1").unwrap();
    let end = text.find("<details open><summary>File 2").unwrap();
    let Restored { shared, losses } = read(&[&text[..start], &text[end..]].concat()).unwrap();
    assert!(!shared.workspace.files.contains_key("data/key.txt"));
    assert!(shared.workspace.files["envs/dev/main.tf"].contains("edited"));
    assert_eq!(
        losses,
        [
            Loss::Changed("envs/dev/main.tf".into()),
            Loss::Removed("data/key.txt".into())
        ]
    );
}

#[test]
fn without_settings_or_link_the_releases_hold_and_the_loss_is_told() {
    let text = "**Releases:** `terraform@1.5.7`, `google@4.33.0`,\n`acme/net/aws//a@1.2.0`\n\n\
                <details><summary><code>root/main.tf</code></summary>\n\n```hcl\nlocals {}\n```\n";
    let Restored { shared, losses } = read(text).unwrap();
    let workspace = shared.workspace;
    assert_eq!(losses, [Loss::Settings]);
    assert_eq!(workspace.root, "root");
    assert_eq!(workspace.engine.unwrap(), "terraform@1.5.7");
    assert_eq!(workspace.providers["google"], "4.33.0");
    assert!(workspace.pins["acme/net/aws"].contains("1.2.0"));
}

#[test]
fn what_only_the_link_holds_is_lost_with_it() {
    let mut workspace = workspace();
    workspace.add_file("logo.png".into(), &[0xff; 4000]);
    workspace.schemas.push("{}".into());
    let text = written(&workspace);
    assert_eq!(read(&text).unwrap().shared.workspace, workspace);
    let losses = read(without_link(&text)).unwrap().losses;
    assert_eq!(losses, [Loss::Schemas, Loss::Lost("logo.png".into())]);
}

#[test]
fn the_link_gives_way_if_that_makes_the_report_fit_an_issue() {
    let of_size = |size: usize| {
        let workspace = Workspace::from_files([("main.tf", "#".repeat(size))]);
        write(&workspace, &Report::default(), Some(&"x".repeat(2000)))
    };
    assert!(of_size(60_000).contains("[Open"));
    assert!(!of_size(64_000).contains("[Open") && of_size(64_000).len() <= MAX_ISSUE_CHARACTERS);
    assert!(of_size(70_000).contains("[Open"));
}

fn with_pretended_apply() -> Workspace {
    let mut earlier = workspace();
    earlier.files.remove("data/key.txt");
    let old = LONG.replace("one name", "old name");
    earlier.files.insert("envs/dev/main.tf".into(), old.into());
    Workspace {
        before: Some(
            Before {
                name: "main".into(),
                workspace: earlier,
            }
            .into(),
        ),
        ..workspace()
    }
}

#[test]
fn a_pretended_apply_comes_back_from_the_files_that_differ() {
    let original = with_pretended_apply();
    let text = written(&original);
    assert!(text.starts_with("<!-- foreknown report, format 2 -->"));
    assert!(
        text.contains("File 1 of 5: <code>before/envs/dev/main.tf"),
        "{text}"
    );
    for text in [&text, without_link(&text), &quoted(&wrapped(&text, 72))] {
        let Restored { shared, losses } = read(text).unwrap();
        assert_eq!((&shared.workspace, losses), (&original, vec![]));
    }
}

#[test]
fn an_earlier_file_that_is_cut_off_is_not_taken_from_the_later_configuration() {
    let text = written(&with_pretended_apply());
    let cut = read(&text[..text.find("old name").unwrap()]).unwrap();
    let earlier = &cut.shared.workspace.before.as_ref().unwrap().workspace;
    assert!(earlier.files.is_empty());
    let lost = [
        "envs/dev/main.tf",
        "envs/dev/windows.tf",
        "envs/dev/z & <empty>.tf",
    ];
    assert_eq!(Vec::from_iter(earlier.skipped.keys()), lost);
}

#[test]
fn an_edit_to_a_file_that_both_have_holds_for_both() {
    let text = written(&with_pretended_apply()).replace("locals {}", "# taken out");
    let before = read(&text).unwrap().shared.workspace.before.unwrap();
    assert!(before.workspace.files["envs/dev/windows.tf"].contains("taken out"));
}
