//! What a prior means for the errors that a walk finds.

use std::rc::Rc;

use foreknown_base::{ModuleInstanceId, Site};
use foreknown_diagnostics::{Blame, ChangeMessage, Diagnostic, Message};
use foreknown_prior::SavedPlan;
use foreknown_report::{CauseKind, Severity};

use crate::plan::Plan;
use crate::results::Results;

/// The engine has had the last word on whether it plans.
pub(crate) fn defer_to_saved_plan(diagnostics: &mut Vec<Diagnostic>, saved: &SavedPlan) {
    if saved.is_errored {
        if !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.push(Diagnostic::error(ChangeMessage::ErroredPlan, None));
        }
        return;
    }
    for diagnostic in diagnostics {
        diagnostic.inconclusive = false;
        if diagnostic.is_error() {
            *diagnostic = as_warning(diagnostic, ChangeMessage::PlanLacksError);
        }
    }
}

/// Warnings for the errors of a first plan that the plan with a prior does not have.
pub(crate) fn only_when_fresh(fresh: &[Diagnostic], found: &[Diagnostic]) -> Vec<Diagnostic> {
    let place = |diagnostic: &Diagnostic| -> Option<Site> {
        Some(diagnostic.site?.in_module(ModuleInstanceId::ROOT))
    };
    let is_found = |error: &Diagnostic| {
        found
            .iter()
            .any(|other| other.blame.is_some() && place(other) == place(error))
    };
    let errors = fresh
        .iter()
        .filter(|error| is_for_an_unknown(error) && !is_found(error));
    errors
        .map(|error| as_warning(error, ChangeMessage::FailsInFreshWorkspace))
        .collect()
}

/// A condition that a first plan leaves for apply fails on a value that exists. The first plan says which.
pub(crate) fn blame_what_exists(diagnostics: &mut [Diagnostic], fresh: &Results) {
    let results = fresh.checks.borrow();
    let place = |site: Site| (site.file, site.span());
    for error in diagnostics
        .iter_mut()
        .filter(|it| it.is_error() && it.blame.is_none())
    {
        let sites: Vec<_> = error
            .labels
            .iter()
            .map(|label| label.site)
            .chain(error.site)
            .map(place)
            .collect();
        let waiting = results
            .values()
            .filter(|result| sites.contains(&place(result.site)));
        if let Some(blame) = waiting.filter_map(|result| result.blame.clone()).next() {
            let kind = CauseKind::Exists;
            error.blame = Some(Box::new(Blame { kind, ..blame }));
        }
    }
}

impl Plan {
    /// For a first plan that stands in for one whose prior could not be had.
    pub fn take_unknowns_for_doubts(&mut self) {
        for diagnostic in self
            .diagnostics
            .iter_mut()
            .filter(|it| is_for_an_unknown(it))
        {
            *diagnostic = as_warning(diagnostic, ChangeMessage::FailsInFreshWorkspace);
        }
    }
}

fn is_for_an_unknown(error: &Diagnostic) -> bool {
    let blame = error.blame.as_ref();
    error.is_error() && blame.is_some_and(|blame| blame.kind == CauseKind::Unknown)
}

fn as_warning(error: &Diagnostic, context: ChangeMessage) -> Diagnostic {
    Diagnostic {
        severity: Severity::Warning,
        masked: false,
        message: Rc::new(Message::Elsewhere {
            context,
            error: error.message.clone(),
        }),
        ..error.clone()
    }
}
