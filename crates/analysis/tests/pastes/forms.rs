//! Every recorded report keeps its verdict, however it is pasted.

use foreknown_analysis::{Analyzer, Options, paste};
use foreknown_fixtures::{Case, Verdict, cases};
use foreknown_report::{Report, Workspace};

/// Paths and texts.
type Files = [(String, String)];

fn joined(files: &Files, file: impl Fn(&str, &str) -> String) -> String {
    files.iter().map(|(path, text)| file(path, text)).collect()
}

fn plain(files: &Files) -> String {
    match files {
        [(_, text)] => text.clone(),
        _ => joined(files, |path, text| format!("# {path}\n{text}\n")),
    }
}

fn in_prose(files: &Files) -> String {
    let body = joined(files, |path, text| format!("{path}:\n\n{text}\n"));
    format!(
        "Hello, this won't plan (I think).\n\n{body}Terraform Version\n\nThe newest. Any ideas?\n"
    )
}

fn fenced(files: &Files) -> String {
    let body = joined(files, |path, text| {
        format!("### `{path}`\n\n```hcl\n{text}```\n\n")
    });
    format!("## Configuration\n\n{body}## Steps\n\n1. `terraform plan`\n")
}

fn quoted(text: String) -> String {
    let lines = text
        .lines()
        .map(|line| format!("> {line}").trim_end().to_owned() + "\n");
    format!("You wrote:\n\n{}\nSame here.\n", lines.collect::<String>())
}

fn curly(text: String) -> String {
    let pieces = text.split('"').zip(['“', '”'].into_iter().cycle());
    let mut curled: String = pieces
        .map(|(piece, quote)| format!("{piece}{quote}"))
        .collect();
    curled.pop();
    curled
}

fn in_configuration(files: &Files, change: impl Fn(&str) -> String) -> String {
    let changed = files.iter().map(|(path, text)| {
        let text = if path.ends_with(".tf") {
            change(text)
        } else {
            text.clone()
        };
        (path.clone(), text)
    });
    in_prose(&changed.collect::<Vec<_>>())
}

/// The last line of each block becomes `ending`.
fn with_block_ends(files: &Files, ending: &str) -> String {
    in_configuration(files, |text| text.replace("\n}\n", ending))
}

fn forms(files: &Files) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", in_prose(files).replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect();
    let mut forms = vec![
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
    ];
    let texts = [
        ("plain", plain(files)),
        ("in prose", in_prose(files)),
        ("fenced", fenced(files)),
        ("in one fence", format!("Mine:\n```\n{}```\n", plain(files))),
        ("quoted", quoted(in_prose(files))),
        ("quoted and fenced", quoted(fenced(files))),
        ("BOM and CRLF", windows),
        ("curly quotes", curly(fenced(files))),
        ("no-break spaces", plain(files).replace(' ', "\u{a0}")),
        ("unclosed", with_block_ends(files, "\n")),
    ];
    forms.extend(texts.map(|(name, text)| (name, text.into_bytes())));
    for dots in ["...", "[...]", "[..]", "[ ... ]", "…"] {
        let text = with_block_ends(files, &format!("\n  {dots}\n}}\n"));
        forms.push((dots, text.into_bytes()));
    }
    forms
}

fn headlines(report: &Report) -> Vec<&str> {
    let mut headlines: Vec<_> = report.errors().map(|error| &*error.summary).collect();
    headlines.sort_unstable();
    headlines
}

#[test]
fn reports_keep_their_verdicts() {
    let (mut analyzer, mut failures) = (Analyzer::default(), Vec::new());
    for run in cases("cases/reports").iter().flat_map(Case::runs) {
        let plans = run.expected.answer.verdict.and_then(Verdict::plans);
        let folder = run.workspace();
        let mut analyze = |mut workspace: Workspace| {
            workspace.engine.clone_from(&folder.engine);
            workspace.providers.clone_from(&folder.providers);
            analyzer
                .analyze(&workspace, Options::QUICK)
                .summary()
                .clone()
        };
        let files = folder.files.iter();
        let files: Vec<_> = files
            .map(|(path, text)| (path.clone(), text.to_string()))
            .collect();
        let as_folder = analyze(folder.clone());
        for (form, bytes) in forms(&files) {
            let paste = paste::read_bytes(&bytes, &paste::Options::default()).unwrap();
            let report = analyze(paste.workspace);
            if report.plans != plans || headlines(&report) != headlines(&as_folder) {
                failures.push(format!("{run}, {form}: {}", report.verdict));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
