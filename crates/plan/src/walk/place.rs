//! A place in one module instance, at which expressions are evaluated and problems reported.

use std::rc::Rc;

use foreknown_report::Severity;
use foreknown_value::{Site, Value};

use super::Walk;
use super::expansion::{Member, Standing};
use crate::Problem;
use crate::config::Argument;
use crate::expr::Evaluator;

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub walk: &'a Walk,
    pub instance: u32,
    /// The instance of the block in hand, if it has `count` or `for_each`.
    pub member: Option<&'a Member>,
    /// The value of `self`.
    pub own: Option<&'a Value>,
    /// The address of the resource or module instance.
    pub label: &'a Rc<str>,
    pub standing: Standing,
    pub is_recorded: bool,
    /// It is evaluated only for its colours.
    pub is_quiet: bool,
    /// The engine would have stopped at an earlier error in this instance.
    pub is_skipped: bool,
    /// In a `check` block's data source, errors are warnings.
    pub only_warns: bool,
}

impl Walk {
    pub(super) fn at(&self, instance: u32) -> Place<'_> {
        let module = self.instance(instance);
        let (label, standing) = (&module.address, module.standing);
        Place {
            walk: self,
            instance,
            member: None,
            own: None,
            label,
            standing,
            is_recorded: true,
            is_quiet: false,
            is_skipped: false,
            only_warns: false,
        }
    }

    /// Where the arguments for a module instance are evaluated: in its caller.
    pub(super) fn at_call_of(&self, instance: u32) -> Option<Place<'_>> {
        let called = self.instance(instance);
        Some(Place {
            member: Some(&called.member),
            label: &called.address,
            standing: called.standing,
            ..self.at(called.parent?)
        })
    }
}

impl Place<'_> {
    pub(super) fn evaluate(&self, argument: Argument) -> Value {
        self.with(argument.file, |evaluator| evaluator.eval(argument.expr()))
    }

    /// Runs `work` with an evaluator, and reports what it finds.
    pub(super) fn with<T>(&self, file: u32, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let mut evaluator = Evaluator::new(&self.walk.setup.run, self, file, self.instance);
        let result = work(&mut evaluator);
        evaluator
            .problems
            .into_iter()
            .for_each(|problem| self.report(problem));
        result
    }

    pub(super) fn report(&self, mut problem: Problem) {
        if problem.is_error() && (self.standing == Standing::Doubtful || self.only_warns) {
            problem.severity = Severity::Warning;
            problem.inconclusive = !self.only_warns;
        }
        if !self.is_quiet {
            self.walk
                .report_at(problem, Some(self.label), self.is_skipped);
        }
    }

    /// Runs one stage of planning an instance. The engine skips the later stages once one has failed.
    pub(super) fn stage<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        let earlier = self.walk.errors.get();
        let result = work(self);
        self.is_skipped |= !self.walk.validating && self.walk.errors.get() > earlier;
        result
    }

    pub(super) fn site(&self, site: Site) -> Site {
        Site {
            module: self.instance,
            ..site
        }
    }
}
