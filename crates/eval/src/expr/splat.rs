//! `[*]` and `.*`.

use foreknown_base::behaviour;
use foreknown_diagnostics::ExpressionMessage;
use foreknown_syntax::{Span, Step};
use foreknown_value::{Marks, Operation, Refinements, Type, Value, View, convert};

use super::evaluator::{Evaluator, opaque_source};

impl Evaluator<'_> {
    pub(super) fn splat(&mut self, source: &Value, each: &[Step], span: Span) -> Value {
        let is_sequence =
            source.items().is_some() || (source.entries().is_none() && source.ty().is_sequence());
        let result = match source.view() {
            View::Null if is_sequence => return self.error(ExpressionMessage::SplatOfNull, span),
            View::Null => Value::tuple(Vec::new())
                .with_marks(&self.marks_if(behaviour::UNKNOWN_RESULT_KEEPS_MARKS, source.marks())),
            _ if source.is_opaque() && (is_sequence || !source.is_certainly_not_null()) => {
                self.splat_opaque(source, each, span)
            }
            View::Pending(_) if source.ty().is_dynamic() => Value::unknown(Type::Dynamic)
                .with_marks(&self.marks_if(behaviour::UNKNOWN_RESULT_KEEPS_MARKS, source.marks())),
            View::Pending(pending) if is_sequence => {
                let ty = self.splat_type(&pending.ty, each);
                let refinements = Refinements {
                    not_null: true,
                    ..pending.refinements.clone()
                };
                let marks = self.marks_if(behaviour::UNKNOWN_SPLAT_KEEPS_MARKS, source.marks());
                Value::unknown(ty)
                    .refined(refinements, self.run.engine)
                    .with_marks(&marks)
            }
            _ if is_sequence => self.splat_members(source, each, span),
            _ => {
                let member = self.follow(source.clone(), each);
                let may_be_null = source.is_unknown()
                    && !source.is_certainly_not_null()
                    && self.has(behaviour::SPLAT_OF_UNKNOWN_MAY_BE_EMPTY);
                let result = if may_be_null {
                    Value::unknown(Type::Dynamic)
                } else {
                    Value::tuple(vec![member])
                };
                result.with_marks(
                    &self.marks_if(behaviour::UNKNOWN_RESULT_KEEPS_MARKS, source.marks()),
                )
            }
        };
        let result = result.derived(|| Operation::Splat, self.site(span), [source]);
        self.within_limits(result, span)
    }

    fn splat_members(&mut self, source: &Value, each: &[Step], span: Span) -> Value {
        if !self.run.spend(source.member_count().unwrap_or(0) as u64) {
            return self.out_of_steps(span);
        }
        let errors = self.errors;
        let members: Vec<Value> = source
            .members()
            .map(|member| self.follow(member.clone(), each))
            .collect();
        let result = match source.view() {
            _ if self.errors > errors => {
                let ty = self
                    .attempt(|this| Value::null(this.splat_type(source.ty(), each)))
                    .value
                    .ty()
                    .clone();
                self.stand_in(ty, span)
            }
            View::Tuple(_) => Value::tuple(members),
            _ if members.is_empty() => {
                let ty = self.splat_type(source.ty(), each);
                Value::list(ty.element().cloned().unwrap_or(Type::Dynamic), members)
            }
            _ => self.splat_list(members, span),
        };
        result.with_marks(source.marks())
    }

    fn splat_list(&mut self, members: Vec<Value>, span: Span) -> Value {
        let mut types = members.iter().map(Value::ty).filter(|ty| !ty.is_dynamic());
        let element = types.next().cloned().unwrap_or(Type::Dynamic);
        if types.all(|ty| *ty == element) {
            let typed = |member: Value| {
                if member.ty().is_dynamic() {
                    convert(&member, &element, self.run.engine).unwrap_or(member)
                } else {
                    member
                }
            };
            return Value::list(element.clone(), members.into_iter().map(typed).collect());
        }
        if members
            .iter()
            .any(|member| member.has_opaque() || member.has_undetermined())
        {
            return Value::tuple(members);
        }
        self.error(ExpressionMessage::MixedNestedSplat, span)
    }

    /// The type of the result, found by applying the steps to unknowns.
    fn splat_type(&mut self, sequence: &Type, each: &[Step]) -> Type {
        self.without_recording(|this| {
            let mut member = |ty: &Type| this.follow(Value::unknown(ty.clone()), each).ty().clone();
            match sequence {
                Type::Tuple(types) => Type::tuple(types.iter().map(member)),
                _ => Type::list(member(sequence.element().unwrap_or(&Type::Dynamic))),
            }
        })
    }

    fn splat_opaque(&mut self, source: &Value, each: &[Step], span: Span) -> Value {
        if source.ty().is_sequence() || source.ty().is_dynamic() {
            return self.splat_members(&source.as_sample(), each, span);
        }
        let member = self.follow(source.clone(), each);
        Value::tuple(vec![member])
            .with_marks(source.marks())
            .with_marks(&Marks::sample(opaque_source(source)))
    }
}
