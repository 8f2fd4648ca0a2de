//! A second plan is made from the state, from the saved plan and from a pretended apply.

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_analysis::{Analyzer, Options, Prior};
use foreknown_fixtures::{RealChange, Run, SecondPlan, Verdict, is_updating, relabel};
use foreknown_report::{Action, PriorKind, Report};

use crate::diagnostics::{self, without_keys};
use crate::values;

/// A cause that names more than these explains nothing.
const MOST_ROOTS: usize = 3;

pub fn faults(run: Run, real: &SecondPlan) -> Vec<String> {
    let mut priors = vec![(PriorKind::State, Some(&real.state))];
    // A plan that fails only for the order of its apply is saved as if it had not.
    let fails = run.expected.answer.verdict == Some(Verdict::Fails);
    if let Some(json) = &real.saved_plan
        && (!fails || json.contains(r#""errored":true"#))
    {
        priors.push((PriorKind::SavedPlan, Some(json)));
    }
    // The earlier files do not show what later commands did.
    if run.case.then.is_none() {
        priors.push((PriorKind::PretendedApply, None));
    }

    let (mut faults, mut cannot_tell, mut opaque) = (Vec::new(), Vec::new(), 0);
    for (kind, json) in priors {
        let report = report_from(run, kind, json, Options::QUICK);
        let mut found = Vec::new();
        if report_from(run, kind, json, Options::TRACED) != report {
            found.push("tracing changes the report".into());
        }
        if !tells_all(&report) {
            cannot_tell.push(name_of(kind).to_owned());
        }
        found.extend(answer_faults(run, real, &report));
        if let (Some(wanted), Some(_)) = (&run.expected.answer.values, json) {
            let comparison = values::compare(wanted, &report, run.providers);
            opaque += comparison.opaque;
            found.extend(comparison.faults);
        }
        faults.extend(
            found
                .iter()
                .map(|it| format!("from the {}: {it}", name_of(kind))),
        );
    }

    let labels = &run.expected.labels;
    if is_updating() {
        relabel(run, |labels| {
            (labels.cannot_tell, labels.opaque) = (cannot_tell, opaque)
        });
    } else if (&cannot_tell, opaque) != (&labels.cannot_tell, labels.opaque) {
        faults.push(format!(
            "it cannot tell from {cannot_tell:?}, and {opaque} values are opaque; \
             UPDATE_EXPECT=1 accepts that"
        ));
    }
    faults
}

fn tells_all(report: &Report) -> bool {
    let mut actions = report.changes.values().map(|change| change.action);
    report.plans.is_some() && actions.all(|action| action != Action::Undetermined)
}

fn name_of(kind: PriorKind) -> &'static str {
    match kind {
        PriorKind::State => "state",
        PriorKind::SavedPlan => "saved-plan",
        PriorKind::PretendedApply => "pretended-apply",
    }
}

fn report_from(run: Run, kind: PriorKind, json: Option<&String>, options: Options) -> Report {
    let (mut analyzer, mut workspace) = (Analyzer::default(), run.workspace_as_planned());
    if let Some(json) = json {
        let prior = Prior::read(name_of(kind), json.as_bytes()).unwrap();
        analyzer.set_prior(Some(Rc::new(prior)));
        workspace.before = None;
    }
    // A saved plan must do without them.
    if kind == PriorKind::SavedPlan {
        workspace.providers.clear();
    }
    analyzer
        .analyze(&workspace, options.showing_sensitive())
        .report()
}

/// "Cannot tell" is no fault here, since a label pins it.
fn answer_faults(run: Run, real: &SecondPlan, report: &Report) -> Vec<String> {
    let verdict = run.expected.answer.verdict;
    let mut faults = Vec::new();
    if verdict == Some(Verdict::Plans) {
        faults.extend(change_faults(real, report));
    }
    if report.plans.is_none() {
        return faults;
    }
    if report.plans != verdict.and_then(Verdict::plans) {
        faults.push(format!("the verdict is: {}", report.verdict));
    }
    faults.extend(diagnostics::faults(run.expected, report));
    if let Some(root) = &run.expected.labels.follows_from {
        faults.extend(root_fault(root, real, report));
    }
    faults
}

fn change_faults(real: &SecondPlan, report: &Report) -> Vec<String> {
    let mut faults = Vec::new();
    for (address, change) in &report.changes {
        let found = RealChange::from(change);
        if found.action != Action::Undetermined && real.changes.get(address) != Some(&found) {
            faults.push(format!("invented {}", found.spelled(address)));
        }
    }
    // An undetermined change may stand for instances whose keys foreknown does not have.
    if tells_all(report) {
        let lacking = real
            .changes
            .keys()
            .filter(|it| !report.changes.contains_key(*it));
        faults.extend(lacking.map(|address| format!("{address} has no change")));
    }
    faults
}

/// The root must be named by the errors, or by the changes that follow from it.
fn root_fault(root: &str, real: &SecondPlan, report: &Report) -> Option<String> {
    let root = without_keys(root);
    let mut changed: Vec<&String> = Vec::new();
    for (address, change) in &real.changes {
        if matches!(
            change.action,
            Action::Update | Action::Replace | Action::Read
        ) {
            changed.push(address);
        }
    }
    if changed.iter().any(|address| without_keys(address) != root) {
        changed.retain(|address| without_keys(address) != root);
    }
    let of_changes = changed
        .iter()
        .filter_map(|it| report.changes.get(*it)?.cause.as_ref());
    let of_errors = report.errors().filter_map(|error| error.cause.as_ref());
    let named: BTreeSet<String> = of_changes
        .flat_map(|cause| &cause.roots)
        .chain(of_errors.flat_map(|cause| &cause.roots))
        .map(|address| without_keys(address))
        .collect();
    if named.contains(&root) && named.len() <= MOST_ROOTS {
        return None;
    }
    Some(format!("the roots are {named:?}"))
}
