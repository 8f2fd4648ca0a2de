//! foreknown's second plan of a pair, beside the engine's.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use anyhow::{Context, Result};
use foreknown_analysis::{Analyzer, Options, Prior};
use foreknown_fixtures::{Answer, RealChange, Verdict};
use foreknown_report::{Action, Report, Workspace};

/// The best first. Each but the first says what differs.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Whole,
    /// In every action, and not in a reason, a move or the arguments that force a replacement.
    InActions(String),
    /// Nothing that it says is wrong.
    CannotTell(String),
    None(String),
}

pub fn from_state(workspace: &Workspace, real: &Answer) -> Result<Agreement> {
    let second_plan = real.second_plan.as_ref().context("there is no state")?;
    let prior = Prior::read("state", second_plan.state.as_bytes())?;
    let mut analyzer = Analyzer::default();
    analyzer.set_prior(Some(Rc::new(prior)));
    Ok(compare(analyzer, workspace, real))
}

pub fn from_pretended_apply(workspace: &Workspace, real: &Answer) -> Agreement {
    compare(Analyzer::default(), workspace, real)
}

fn compare(mut analyzer: Analyzer, workspace: &Workspace, real: &Answer) -> Agreement {
    let analyse = || analyzer.analyze(workspace, Options::QUICK).report();
    let Ok(report) = catch_unwind(AssertUnwindSafe(analyse)) else {
        return Agreement::None("foreknown crashes".into());
    };
    let of_verdict = match report.plans {
        None => Agreement::CannotTell(report.verdict.clone()),
        Some(_) => of_errors(&report, real),
    };
    let (Some(Verdict::Plans), Some(second_plan)) = (real.verdict, &real.second_plan) else {
        return of_verdict;
    };
    let mut addresses = BTreeSet::from_iter(report.changes.keys());
    // An undetermined change may stand for instances whose keys foreknown does not have.
    let mut actions = report.changes.values().map(|change| change.action);
    if report.plans == Some(true) && actions.all(|action| action != Action::Undetermined) {
        addresses.extend(second_plan.changes.keys());
    }
    let of_changes = addresses.into_iter().map(|address| {
        let ours = report.changes.get(address).map(RealChange::from);
        of_change(address, second_plan.changes.get(address), ours.as_ref())
    });
    of_changes.fold(of_verdict, Agreement::max)
}

fn of_errors(report: &Report, real: &Answer) -> Agreement {
    let reached = report.errors().filter(|error| !error.masked);
    let ours: BTreeSet<_> = reached.map(|error| &error.summary).collect();
    let theirs: BTreeSet<_> = real.errors.iter().map(|error| &error.summary).collect();
    if ours == theirs && report.plans == real.verdict.and_then(Verdict::plans) {
        return Agreement::Whole;
    }
    Agreement::None(format!(
        "the engine's errors are {theirs:?}, and foreknown's {ours:?}"
    ))
}

fn of_change(address: &str, real: Option<&RealChange>, ours: Option<&RealChange>) -> Agreement {
    if real.map(without_false_causes).as_ref() == ours {
        return Agreement::Whole;
    }
    let spelled = |change: Option<&RealChange>| match change {
        Some(change) => change.spelled(address).trim_end().replace("\n ", ","),
        None => format!("nothing for {address}"),
    };
    let difference = format!(
        "the engine has {}; foreknown has {}",
        spelled(real),
        spelled(ours)
    );
    match (real.map(|it| it.action), ours.map(|it| it.action)) {
        (_, Some(Action::Undetermined)) => Agreement::CannotTell(difference),
        (real, ours) if real == ours => Agreement::InActions(difference),
        _ => Agreement::None(difference),
    }
}

/// The engine also names two things that cause nothing: a replaced `time_static`'s new time, which
/// no pair sets, and the trigger of an instance that is only created.
fn without_false_causes(change: &RealChange) -> RealChange {
    let mut change = change.clone();
    change.forced_by.retain(|name| name != "rfc3339");
    if change.action == Action::Create {
        change.reason = None;
    }
    change
}
