//! A plan's findings as a report.

use foreknown_plan::{Plan, Problem};
use foreknown_report::{
    Assumption, Condition, ConditionStatus, Diagnostic, ModuleUse, REPORT_VERSION, Report,
};
use foreknown_value::symbol;

use crate::secrets::{Screen, has_credential};
use crate::{cause, sites, verdict};

/// Later diagnostics and conditions have no chain: each costs a walk through files.
const MAX_EXPLAINED: usize = 100;

/// Also gives, for each diagnostic, its place among the plan's findings.
pub(crate) fn summarise(
    plan: &Plan,
    screen: &Screen,
    note: Option<Diagnostic>,
) -> (Report, Vec<Option<usize>>) {
    let mut explained = 0;
    let found = plan.findings.iter().enumerate().map(|(index, finding)| {
        explained += usize::from(finding.problem.blame.is_some());
        let diagnostic = match explained <= MAX_EXPLAINED {
            true => diagnostic(plan, screen, &finding.problem),
            false => diagnostic(
                plan,
                screen,
                &Problem {
                    blame: None,
                    ..finding.problem.clone()
                },
            ),
        };
        let addresses = finding
            .addresses
            .iter()
            .map(|address| screen.address(address))
            .collect();
        (
            Diagnostic {
                addresses,
                masked: finding.masked,
                ..diagnostic
            },
            Some(index),
        )
    });
    let mut found: Vec<_> = found.chain(note.map(|note| (note, None))).collect();
    found.sort_by_key(|(diagnostic, _)| {
        (
            diagnostic.severity,
            diagnostic.masked,
            !diagnostic.inconclusive,
            diagnostic.location.clone(),
        )
    });
    let (diagnostics, findings): (Vec<_>, _) = found.into_iter().unzip();
    let plans = match diagnostics.iter().any(Diagnostic::is_error) {
        true => Some(false),
        false => (plan.needs.is_empty()
            && !diagnostics.iter().any(|diagnostic| diagnostic.inconclusive))
        .then_some(true),
    };
    let mut report = Report {
        version: REPORT_VERSION,
        plans,
        empty: plans == Some(true) && plan.nodes()[0].module.items.is_empty(),
        engine: plan.engine().to_string(),
        providers: plan.providers.clone(),
        modules: modules(plan, screen),
        diagnostics,
        conditions: conditions(plan, screen),
        assumptions: assumptions(plan, screen),
        needs: plan.needs.clone(),
        ..Report::default()
    };
    report.verdict = verdict::of(&report, plan);
    (report, findings)
}

pub(crate) fn diagnostic(plan: &Plan, screen: &Screen, problem: &Problem) -> Diagnostic {
    Diagnostic {
        location: problem.site.and_then(|site| sites::location(plan, site)),
        inconclusive: problem.inconclusive,
        cause: problem
            .blame
            .as_ref()
            .and_then(|blame| cause::explain(plan, screen, blame, Some(problem))),
        ..Diagnostic::new(
            problem.severity,
            screen.prose(plan, &symbol::display(&problem.summary)),
            screen.prose(plan, &symbol::display(&problem.detail)),
        )
    }
}

/// The URL of a source may hold a password.
fn modules(plan: &Plan, screen: &Screen) -> Vec<ModuleUse> {
    let mut modules = plan.module_uses().to_vec();
    for module in modules
        .iter_mut()
        .filter(|module| has_credential(&module.source))
    {
        module.source = screen.prose(plan, &module.source);
    }
    modules
}

fn conditions(plan: &Plan, screen: &Screen) -> Vec<Condition> {
    let mut explained = 0;
    let conditions = plan.tested().into_iter().filter_map(|tested| {
        let blame = tested
            .blame
            .filter(|_| tested.status == ConditionStatus::Waits && explained < MAX_EXPLAINED);
        explained += usize::from(blame.is_some());
        Some(Condition {
            kind: tested.kind.into(),
            owner: screen.address(&tested.owner),
            status: tested.status,
            location: sites::location(plan, tested.site)?,
            cause: blame.and_then(|blame| cause::explain(plan, screen, &blame, None)),
        })
    });
    conditions.collect()
}

fn assumptions(plan: &Plan, screen: &Screen) -> Vec<Assumption> {
    let guesses = plan.guesses();
    let assumptions = guesses.iter().map(|(name, guess)| Assumption {
        name: name.clone(),
        assumed: guess.assumed,
        value: guess
            .value
            .as_ref()
            .map(|value| screen.brief(plan, value, 200)),
        decides: false,
        doubtful: guess.doubtful,
        chosen: guess.chosen,
        reason: guess.reason.clone(),
        location: sites::location(plan, guess.site),
    });
    assumptions.collect()
}
