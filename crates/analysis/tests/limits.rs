//! Input that would hang or exhaust a naive evaluator ends in a message. See `tests/README.md`.

use std::process::ExitCode;

use foreknown_analysis::{Analyzer, Options};
use foreknown_fixtures::{Run, Verdict, cases, test_each};

fn main() -> ExitCode {
    test_each(cases("limits"), faults)
}

fn faults(run: Run) -> Vec<String> {
    let analysis = Analyzer::default().analyze(&run.workspace(), Options::TRACED);
    let report = analysis.report();
    // These must end too.
    analysis.colours("main.tf");
    analysis.why("main.tf", 2);

    let mut faults = Vec::new();
    if run.expected.answer.verdict.map(Verdict::plans) != Some(report.plans) {
        faults.push(format!("the verdict is: {}", report.verdict));
    }
    let said: Vec<String> = report
        .diagnostics
        .iter()
        .map(|found| format!("{}: {}", found.summary, found.detail))
        .collect();
    if let Some(wanted) = &run.expected.labels.says
        && !said.iter().any(|line| line.contains(wanted))
    {
        let first = &said[..said.len().min(3)];
        faults.push(format!("nothing says {wanted:?}: {first:?}"));
    }
    faults
}
