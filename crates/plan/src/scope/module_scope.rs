//! The place that a reference is read from.

use std::cell::RefCell;
use std::rc::Rc;

use foreknown_base::{FileId, ModuleInstanceId};
use foreknown_diagnostics::Diagnostic;
use foreknown_eval::Evaluator;
use foreknown_value::Value;

use crate::results::{RepetitionData, Results};
use crate::trace::Trace;

#[derive(Clone, Copy)]
pub(crate) struct ModuleScope<'a> {
    pub results: &'a Results,
    pub module: ModuleInstanceId,
    /// Of the instance whose block is being evaluated.
    pub repetition: &'a RepetitionData,
    pub self_value: Option<&'a Value>,
    /// Where values are recorded, and under the address of which instance.
    pub trace: Option<(&'a RefCell<Trace>, &'a Rc<str>)>,
    /// Takes what is wrong with a reference itself. Unlike an expression's errors, nothing drops these.
    pub report: &'a dyn Fn(Diagnostic),
}

impl<'a> ModuleScope<'a> {
    /// At the top level of a module instance.
    pub fn untraced(
        results: &'a Results,
        module: ModuleInstanceId,
        report: &'a dyn Fn(Diagnostic),
    ) -> Self {
        ModuleScope {
            results,
            module,
            repetition: &RepetitionData::None,
            self_value: None,
            trace: None,
            report,
        }
    }

    pub fn evaluator(&self, file: FileId) -> Evaluator<'_> {
        Evaluator::new(self.results.run(), self, file, self.module)
    }
}
