use serde_json::{Value, json};

use super::*;
use crate::{copied_report, link};
use foreknown_report::{Colour, Report, State, Workspace};

const HOSTILE: &str = "<script>x</script>\x1b[2J\u{9b}\u{202e}\n````\n![i](http://a/) `<img src=x>";
const SOURCE: &str = "locals {\n  é = toset(var.pools)\n}\n";

fn report(file: &str, text: &str) -> Report {
    let location = json!({"file": file, "line": 2, "column": 7, "end_line": 2, "end_column": 23, "start": 16, "end": 32});
    let step = json!({"role": "spreads", "label": text, "value": text, "text": text, "location": location});
    let mut diagnostic = location.clone();
    let fields = json!({
        "severity": "error", "code": "unknown-for-each", "summary": text, "detail": text, "addresses": [text],
        "cause": {"kind": "unknown", "origins": [], "through": [], "explanation": text, "steps": [step]},
    });
    diagnostic
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    let report = json!({
        "plans": false, "verdict": text, "engine": "terraform@1.5.7", "diagnostics": [diagnostic],
        "providers": [{"name": "google", "version": "4.33.0", "facts": "4.33.0"}],
        "modules": [{"address": "module.net", "source": "acme/net/aws//a", "constraint": "~> 1.0", "version": "1.2.0"}],
        "assumptions": [
            {"name": "local.email", "assumed": "unknown", "decides": true, "reason": ""},
            {"name": "var.pools", "assumed": "known", "decides": false, "reason": ""},
        ],
    });
    serde_json::from_value(report).unwrap()
}

fn hostile() -> (Workspace, Report) {
    let name = format!("{}.tf", HOSTILE.replace('/', ""));
    let text = format!("{SOURCE}# {HOSTILE}\r\n</details>");
    (
        Workspace::from_files([(name.as_str(), text)]),
        report(&name, HOSTILE),
    )
}

fn issue(workspace: &Workspace, report: &Report) -> String {
    let fragment = link::encode(workspace, Some(0)).unwrap();
    copied_report::write(
        workspace,
        report,
        Some(&format!("https://example.com/#{fragment}")),
    )
}

#[test]
fn the_terminal_underlines_by_characters() {
    let workspace = &Workspace::from_files([("main.tf", SOURCE)]);
    let text = Terminal {
        workspace,
        colour: false,
    }
    .report(&report("main.tf", "Oops"));
    let start = "error: Oops [unknown-for-each]\n    --> main.tf:2:7\n   2 |   é = toset(var.pools)\n     |       ^^^^^^^^^^^^^^^^\n";
    assert!(text.starts_with(start), "{text}");
    assert!(text.contains("  spreads  Oops  main.tf:2\n"), "{text}");
    assert!(
        text.ends_with("✖ Oops\n  terraform@1.5.7, google@4.33.0, acme/net/aws//a@1.2.0\n"),
        "{text}"
    );
}

#[test]
fn a_repair_has_its_class_in_its_first_line_and_its_risks_before_the_rest() {
    let repair = json!({
        "kind": "k", "diagnostic": 0, "place": "own_files", "safety": "moves", "title": "Key by name",
        "explanation": "It works.", "risks": ["An address changes."], "consequences": ["Also this."],
        "edits": [], "diff": "", "releases": [], "commands": [], "checked": true,
    });
    let terminal = Terminal {
        workspace: &Workspace::default(),
        colour: false,
    };
    assert_eq!(
        terminal.repair("held back", &serde_json::from_value(repair).unwrap()),
        "held back: Key by name [moves]\n  It works.\n  ! An address changes.\n  * Also this.\n"
    );
}

#[test]
fn no_output_passes_on_a_control_character() {
    let (workspace, report) = &hostile();
    for output in [
        Terminal {
            workspace,
            colour: false,
        }
        .report(report),
        issue(workspace, report),
        html(workspace, report, &|_| Vec::new()),
        sarif(workspace, report, ""),
    ] {
        assert!(output.contains("\\u001b"));
        assert!(
            !output.contains(['\x1b', '\u{9b}', '\u{202e}', '\r']),
            "{output}"
        );
    }
}

#[test]
fn html_colours_the_source_and_holds_no_markup_of_the_user() {
    let (workspace, report) = &hostile();
    let page = html(workspace, report, &|_| {
        vec![Colour {
            start: 16,
            end: 32,
            state: State::Unknown,
        }]
    });
    assert!(page.contains(r#"id="f0-2">  é = <span class="unknown" title="unknown until apply">toset(var.pools)</span>"#));
    assert!(page.contains(r##"<a href="#f0-2">"##));
    assert!(!page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_markdown_reader_sees_only_our_markup() {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let (workspace, report) = &hostile();
    let (mut blocks, mut links) = (0, 0);
    for event in Parser::new_ext(&issue(workspace, report), Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => blocks += 1,
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => links += 1,
            Event::InlineHtml(html) => panic!("{html}"),
            Event::Html(html) => assert!(!html.contains("<script") && !html.contains("<img")),
            _ => {}
        }
    }
    assert_eq!((blocks, links), (2, 1));
}

#[test]
fn markdown_restores_the_workspace_exactly_even_when_quoted() {
    let (workspace, report) = &hostile();
    let text = issue(workspace, report);
    let quoted: String = text.lines().flat_map(|line| ["> ", line, "\r\n"]).collect();
    for text in [format!("Hello!\n\n{text}\nThanks"), quoted] {
        let shared = copied_report::read(&text).unwrap().shared;
        assert_eq!((&shared.workspace, shared.finding), (workspace, Some(0)));
    }
}

#[test]
fn sarif_moves_a_finding_in_a_published_module_to_the_users_file() {
    let mut report = report(
        ".terraform/modules/net/main.tf",
        "Invalid for_each argument",
    );
    let mut entry = report.diagnostics[0].location.clone().unwrap();
    entry.file = "my main.tf".into();
    report.diagnostics[0].cause.as_mut().unwrap().entry = Some(entry);
    let log: Value =
        serde_json::from_str(&sarif(&Workspace::default(), &report, "./envs/dev")).unwrap();
    let result = &log["runs"][0]["results"][0];
    let uri = |key: &str| &result[key][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(result["ruleId"], "unknown-for-each");
    assert_eq!(uri("locations"), "envs/dev/my%20main.tf");
    assert_eq!(
        uri("relatedLocations"),
        "envs/dev/.terraform/modules/net/main.tf"
    );
    assert_eq!(
        result["codeFlows"][0]["threadFlows"][0]["locations"][0]["importance"],
        "essential"
    );
}
