//! A report's verdict and findings as Markdown.

use std::fmt::Write;

use foreknown_report::{Cause, Diagnostic, Report, StepRole};

use super::words;
use crate::escape::{markdown_code as code, markdown_prose as prose};

pub(crate) fn markdown(report: &Report) -> String {
    let mut out = format!("### {}\n\n", prose(&report.verdict));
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
    out
}

fn finding(out: &mut String, diagnostic: &Diagnostic) {
    let place = diagnostic.location.as_ref().map(words::place);
    let place = place
        .map(|place| format!(" at {}", code(&place)))
        .unwrap_or_default();
    let severity = words::severity(diagnostic);
    _ = writeln!(
        out,
        "**{severity}:** {}{place} (`{}`)\n",
        prose(&diagnostic.summary),
        diagnostic.code
    );
    for label in &diagnostic.labels {
        _ = writeln!(
            out,
            "{}: {}\n",
            code(&words::place(&label.location)),
            prose(&label.text)
        );
    }
    for line in diagnostic.detail.lines().filter(|line| !line.is_empty()) {
        _ = writeln!(out, "{}\n", prose(line));
    }
    if diagnostic.masked {
        _ = writeln!(out, "{}\n", words::MASKED);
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
