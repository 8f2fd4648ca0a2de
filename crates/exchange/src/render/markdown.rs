//! "Copy as issue": a report and its workspace as Markdown, and back.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::escape::{
    fence, html, markdown_code as code, markdown_prose as prose, one_line, printable,
};
use super::words;
use crate::link::{self, Shared};
use foreknown_report::{Cause, Diagnostic, Report, StepRole, Workspace};

const MARKER: &str = "<!-- foreknown report, format 1 -->";
const RELEASES: &str = "**Releases:** ";
const LINK: &str = "[Open this in foreknown](<";
const FILE_START: &str = "<details><summary><code>";
const FILE_END: &str = "</code></summary>";

/// `url` is the workspace's share link, or empty if it is too large for one.
pub fn markdown(workspace: &Workspace, report: &Report, url: &str) -> String {
    let mut out = format!("{MARKER}\n### {}\n\n", prose(&report.verdict));
    for diagnostic in &report.diagnostics {
        finding(&mut out, diagnostic);
    }
    let reproduction = words::reproduction(report).map(String::from);
    for sentence in words::notable_assumptions(report)
        .into_iter()
        .chain(reproduction)
    {
        _ = writeln!(out, "{}\n", prose(&sentence));
    }
    let releases: Vec<String> = words::releases(report).iter().map(|r| code(r)).collect();
    _ = writeln!(out, "{RELEASES}{}\n", releases.join(", "));
    for (path, text) in &link::portable(workspace).files {
        let text = shown(text);
        let fence = fence(&text, 3);
        let language = match path.rsplit('.').next() {
            Some("tf" | "tofu" | "tfvars" | "hcl") => "hcl",
            Some("json") => "json",
            _ => "text",
        };
        let name = html(&one_line(path));
        _ = writeln!(out, "{FILE_START}{name}{FILE_END}\n");
        _ = writeln!(out, "{fence}{language}\n{text}{fence}\n\n</details>\n");
    }
    if !url.is_empty() {
        let url = one_line(url).replace('<', "%3C").replace('>', "%3E");
        _ = writeln!(out, "{LINK}{url}>)");
    }
    out
}

/// A file's text as its block holds it.
fn shown(text: &str) -> String {
    printable(text)
        .lines()
        .flat_map(|line| [line, "\n"])
        .collect()
}

fn finding(out: &mut String, diagnostic: &Diagnostic) {
    let place = diagnostic.location.as_ref().map(words::place);
    let place = place
        .map(|place| format!(" at {}", code(&place)))
        .unwrap_or_default();
    let severity = words::severity(diagnostic);
    _ = writeln!(
        out,
        "**{severity}:** {}{place}\n",
        prose(&diagnostic.summary)
    );
    let masked = diagnostic.masked.then_some(words::MASKED);
    for line in diagnostic
        .detail
        .lines()
        .chain(masked)
        .filter(|line| !line.is_empty())
    {
        _ = writeln!(out, "{}\n", prose(line));
    }
    if let Some(cause) = &diagnostic.cause {
        chain(out, cause);
    }
}

fn chain(out: &mut String, cause: &Cause) {
    let reason = prose(cause.reason.as_deref().unwrap_or_default());
    _ = writeln!(out, "**Why:** {} {reason}\n", prose(&cause.explanation));
    for (number, step) in (1..).zip(&cause.steps) {
        let emphasis = if step.role == StepRole::Carries {
            ""
        } else {
            "**"
        };
        let place = step.location.as_ref().map(words::short_place);
        let place = place
            .map(|place| format!(" ({})", code(&place)))
            .unwrap_or_default();
        _ = writeln!(
            out,
            "{number}. {emphasis}{}{emphasis} {}{place}: {}",
            words::role(step.role),
            code(&step.label),
            prose(&step.text)
        );
    }
    out.push('\n');
}

/// The workspace in text that [`markdown`] wrote; `None` for any other text.
///
/// The link gives the exact files and settings, except where someone has edited a block since.
/// If the link is cut or missing, the blocks and the releases are used.
pub fn from_markdown(text: &str) -> Option<Shared> {
    let marked = text
        .lines()
        .find(|line| line.trim_end().ends_with(MARKER))?;
    // What a reply puts before each line that it quotes.
    let quote = marked.trim_end().strip_suffix(MARKER)?;
    let quote = if quote.contains(|c| c != '>' && c != ' ') {
        ""
    } else {
        quote
    };
    let mut lines = text
        .lines()
        .skip_while(|line| *line != marked)
        .skip(1)
        .map(|line| {
            let bare = line.strip_prefix(quote);
            bare.or(line.strip_prefix(quote.trim_end())).unwrap_or(line)
        });

    let (mut blocks, mut releases, mut linked) = (BTreeMap::new(), "", None);
    while let Some(line) = lines.next() {
        if let Some(name) = line
            .strip_prefix(FILE_START)
            .and_then(|l| l.strip_suffix(FILE_END))
        {
            blocks.extend(block(&mut lines).map(|text| (unescape(name), text)));
        } else if let Some(rest) = line.strip_prefix(RELEASES) {
            releases = rest;
        } else if line.starts_with(LINK) {
            linked = link::find(line).and_then(|fragment| link::decode(&fragment).ok());
            break;
        }
    }
    let mut shared = linked.unwrap_or_else(|| Shared {
        workspace: with_releases(releases),
        finding: None,
    });
    let files = &mut shared.workspace.files;
    let exact: BTreeMap<_, _> = files
        .keys()
        .map(|path| (one_line(path), path.clone()))
        .collect();
    for (name, text) in blocks {
        let path = exact.get(&name).cloned().unwrap_or(name);
        if link::is_plain_path(&path) && files.get(&path).is_none_or(|old| shown(old) != text) {
            files.insert(path, text.into());
        }
    }
    (!files.is_empty()).then_some(shared)
}

fn block<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Option<String> {
    let opening = lines.find(|line| !line.is_empty())?;
    let fence = opening.trim_end_matches(|c| c != '`');
    let body = lines.take_while(|line| line.trim_end() != fence);
    fence
        .starts_with("```")
        .then(|| body.flat_map(|line| [line, "\n"]).collect())
}

fn unescape(name: &str) -> String {
    [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ]
    .iter()
    .fold(name.into(), |name, (entity, text)| {
        name.replace(entity, text)
    })
}

fn with_releases(line: &str) -> Workspace {
    let mut releases = line.split('`').skip(1).step_by(2);
    let mut workspace = Workspace {
        engine: releases.next().map(Into::into),
        // Whether it was a paste is lost with the link, and a paste is the more forgiving.
        paste: true,
        ..Workspace::default()
    };
    for (name, version) in releases.filter_map(|release| release.rsplit_once('@')) {
        if name.contains('/') {
            let address = name.split("//").next().unwrap_or(name);
            workspace
                .pins
                .entry(address.into())
                .or_default()
                .insert(version.into());
        } else {
            workspace.providers.insert(name.into(), version.into());
        }
    }
    workspace
}
