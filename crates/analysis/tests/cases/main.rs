//! Every recorded case gives what the real engines gave. See `tests/README.md`.

mod diagnostics;
mod second_plans;
mod values;

use std::process::ExitCode;

use foreknown_analysis::{Analyzer, Options};
use foreknown_fixtures::{Run, cases, is_updating, relabel, test_each};

fn main() -> ExitCode {
    let folders = ["cases", "rules", "second-plans"];
    test_each(folders.map(cases).concat(), faults)
}

fn faults(run: Run) -> Vec<String> {
    let Some(verdict) = run.expected.answer.verdict else {
        return vec!["nothing is recorded: run `cargo xtask record`".into()];
    };
    if let Some(second_plan) = &run.expected.answer.second_plan {
        return second_plans::faults(run, second_plan);
    }
    let workspace = run.workspace_as_planned();
    let mut analyzer = Analyzer::default();
    let mut report_with = |options: Options| {
        analyzer
            .analyze(&workspace, options.showing_sensitive())
            .report()
    };
    let report = report_with(Options::QUICK);

    let mut faults = diagnostics::faults(run.expected, &report);
    if report.plans != verdict.plans() {
        faults.push(format!("the verdict is: {}", report.verdict));
    }
    if report_with(Options::TRACED) != report {
        faults.push("tracing changes the report".into());
    }
    if let Some(values) = &run.expected.answer.values {
        let comparison = values::compare(values, &report, run.providers);
        faults.extend(comparison.faults);
        let (opaque, pinned) = (comparison.opaque, run.expected.labels.opaque);
        if is_updating() {
            relabel(run, |labels| labels.opaque = opaque);
        } else if opaque != pinned {
            faults.push(format!(
                "{opaque} values are opaque, not {pinned}; UPDATE_EXPECT=1 accepts that"
            ));
        }
    }
    faults
}
