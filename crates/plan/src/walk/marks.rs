//! `sensitive = true` and `ephemeral = true` on a variable or an output.

use std::fmt::Display;

use foreknown_base::{Site, behaviour};
use foreknown_value::{Cause, Marks, Origin, StepKind, Value};

use super::place::Place;

#[derive(Clone, Copy)]
pub(super) struct DeclaredMarks {
    pub sensitive: bool,
    pub ephemeral: bool,
}

impl Place<'_, '_> {
    /// Marks a value as its declaration says. That is then an origin of the mark, after any earlier one.
    pub fn with_declared_marks(
        &self,
        value: Value,
        declared: DeclaredMarks,
        name: impl Display,
        header: Site,
    ) -> Value {
        if !declared.sensitive && !declared.ephemeral {
            return value;
        }
        let cause = |earlier: Option<&Cause>| {
            let origin = Origin::Declared(self.block_address(&name).into());
            Some(Cause::new(
                StepKind::Origin(origin),
                header,
                None,
                Vec::from_iter(earlier.cloned()),
            ))
        };
        let mut marks = Marks::NONE;
        if declared.sensitive && self.has(behaviour::SENSITIVE_VALUES) {
            marks.add(&Marks::sensitive(cause(value.marks().sensitive_cause())));
        }
        if declared.ephemeral {
            marks.add(&Marks::ephemeral(cause(value.marks().ephemeral_cause())));
        }
        marks.add(value.marks());
        value.with_only_marks(&marks)
    }
}
