//! Reporting errors and limits, and dropping the errors that the engine drops.

use foreknown_base::behaviour;
use foreknown_syntax::Span;
use foreknown_value::{Cause, Origin, Site, Type, Value};

use super::{Evaluator, cost};
use crate::Problem;

/// For a value that an error took away. Nothing computed from it is an error again.
pub(crate) fn stand_in(site: Site) -> Value {
    Value::undetermined(Type::Dynamic, Cause::origin(Origin::Error, site))
}

/// A point to which errors can be taken back.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    errors: usize,
    problems: usize,
}

/// A result, and whether there was an error on the way to it.
pub(super) struct Attempt {
    pub value: Value,
    pub failed: bool,
}

impl Evaluator<'_> {
    /// Reports a problem, and gives what stands in for the value that it took away.
    pub fn fail(&mut self, problem: Problem) -> Value {
        let site = problem.site.unwrap_or_default();
        self.errors += usize::from(problem.is_error());
        self.problems.push(problem);
        stand_in(site)
    }

    pub(super) fn error(
        &mut self,
        summary: &'static str,
        span: Span,
        detail: impl FnOnce() -> String,
    ) -> Value {
        self.errors += 1;
        let site = self.site(span);
        if self.muted || self.is_reported(summary, site) {
            self.run.spend(cost::DROPPED_ERROR);
            return stand_in(site);
        }
        self.run.spend(cost::WRITTEN_ERROR);
        if self.has(behaviour::LOOSE_LANGUAGE) {
            let detail = format!(
                "{} That is an error from Terraform 0.12 on; what 0.11 does is not modelled.",
                detail()
            );
            self.report_once(Problem::inconclusive(
                "Not modelled for Terraform 0.11",
                detail,
                site,
            ));
        } else {
            self.problems.push(Problem::error(summary, detail(), site));
        }
        stand_in(site)
    }

    /// The failure of a call that was given a secret.
    pub(super) fn secret_call_error(
        &mut self,
        summary: &'static str,
        function: &str,
        span: Span,
    ) -> Value {
        self.error(summary, span, || {
            format!("`{function}` fails on these arguments. The reason is hidden, because it may quote a sensitive value.")
        })
    }

    /// An error in `culprit`, unless foreknown cannot tell what that is.
    pub(super) fn reject(
        &mut self,
        culprit: &Value,
        summary: &'static str,
        span: Span,
        detail: impl FnOnce() -> String,
    ) -> Value {
        match culprit.is_undetermined() {
            true => culprit.retyped(Type::Dynamic),
            false => self.error(summary, span, detail),
        }
    }

    /// A loop meets the same fault on every turn.
    fn is_reported(&self, summary: &str, site: Site) -> bool {
        const RECENT: usize = 64;
        let mut recent = self.problems.iter().rev().take(RECENT);
        recent.any(|old| old.site == Some(site) && old.summary == summary)
    }

    fn report_once(&mut self, problem: Problem) {
        if !self.is_reported(&problem.summary, problem.site.unwrap_or_default()) {
            self.problems.push(problem);
        }
    }

    pub(super) fn past_limit(&mut self, limit: usize, what: &str, span: Span) -> Value {
        self.give_up(&format!("foreknown's limit is {limit} {what}"), span)
    }

    /// For one of foreknown's own limits, which `try` does not catch.
    pub(super) fn give_up(&mut self, clause: &str, span: Span) -> Value {
        let clause = clause.trim_end_matches('.');
        self.report_once(Problem::limit(format!("{clause}."), self.site(span)));
        self.undetermined(clause, span)
    }

    /// The planner reports this, once.
    pub(super) fn out_of_steps(&self, span: Span) -> Value {
        self.undetermined("foreknown ran out of evaluation steps", span)
    }

    pub(super) fn stand_in(&self, ty: Type, span: Span) -> Value {
        Value::undetermined(ty, Cause::origin(Origin::Error, self.site(span)))
    }

    /// Evaluates, and drops any errors.
    pub(super) fn attempt(&mut self, evaluate: impl FnOnce(&mut Self) -> Value) -> Attempt {
        let (errors, muted) = (self.errors, std::mem::replace(&mut self.muted, true));
        let attempt = self.watch(evaluate);
        (self.errors, self.muted) = (errors, muted);
        attempt
    }

    /// Evaluates, and keeps any errors.
    pub(super) fn watch(&mut self, evaluate: impl FnOnce(&mut Self) -> Value) -> Attempt {
        let errors = self.errors;
        let value = evaluate(self);
        Attempt {
            value,
            failed: self.errors > errors,
        }
    }

    /// Reports the errors of an attempt after all, by evaluating it again.
    pub(super) fn repeat_aloud(&mut self, evaluate: impl FnOnce(&mut Self) -> Value) {
        match self.muted {
            true => self.errors += 1,
            false => _ = self.without_recording(evaluate),
        }
    }

    /// Evaluates what the engine skips, if there is a trace to show it. Nothing else comes of it.
    pub(super) fn for_the_record(&mut self, evaluate: impl FnOnce(&mut Self) -> Value) {
        if !self.unrecorded && self.scope.is_some_and(|scope| scope.is_recording()) {
            let (assumed, problems) = (self.assumed_valid.clone(), self.problems.len());
            self.attempt(evaluate);
            self.problems.truncate(problems);
            self.assumed_valid = assumed;
        }
    }

    pub(super) fn without_recording<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let unrecorded = std::mem::replace(&mut self.unrecorded, true);
        let result = evaluate(self);
        self.unrecorded = unrecorded;
        result
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            errors: self.errors,
            problems: self.problems.len(),
        }
    }

    /// Takes back the errors since `checkpoint`, and gives the detail of the first.
    pub(super) fn take_back(&mut self, checkpoint: Checkpoint) -> Option<String> {
        self.errors = checkpoint.errors;
        let errors: Vec<Problem> = self
            .problems
            .extract_if(checkpoint.problems.., |problem| problem.is_error())
            .collect();
        errors.into_iter().next().map(|problem| problem.detail)
    }
}
