//! The entry to evaluation: each kind of expression to the code for it, within the limits.

use foreknown_base::behaviour;
use foreknown_diagnostics::{ExpressionMessage, LimitMessage};
use foreknown_syntax::{Expr, ExprKind, Span};
use foreknown_value::{Number, Type, Value, View};

use super::evaluator::Evaluator;
use super::{cost, legacy};
use crate::limits::{MAX_EVALUATION_DEPTH, MAX_VALUE_DEPTH, MAX_VALUE_SIZE};

impl Evaluator<'_> {
    /// Never fails: an error goes to `diagnostics`, and gives a [stand-in](crate::stand_in).
    pub fn eval(&mut self, expr: &Expr) -> Value {
        let run = self.run;
        if run.is_in_argument() {
            return self.eval_part(expr);
        }
        run.in_argument(|| self.eval_part(expr)).unwrap_or_else(|| {
            let most = run.step_limits().in_argument;
            self.past_limit(LimitMessage::StepsInArgument { most }, expr.span)
        })
    }

    fn eval_part(&mut self, expr: &Expr) -> Value {
        if !self.run.spend(1) {
            return self.out_of_steps(expr.span);
        }
        if self.depth >= MAX_EVALUATION_DEPTH {
            let most = MAX_EVALUATION_DEPTH;
            return self.past_limit(LimitMessage::EvaluationDepth { most }, expr.span);
        }
        let errors = self.errors;
        self.depth += 1;
        let value = self.compute(expr);
        self.depth -= 1;
        self.run.spend(cost::of_passing(&value));
        if self.is_recording
            && self.errors == errors
            && let Some(scope) = self.scope
        {
            scope.record(self.file, expr, &value, &self.bindings);
        }
        value
    }

    fn compute(&mut self, expr: &Expr) -> Value {
        let span = expr.span;
        let built = match &expr.kind {
            ExprKind::Null => return Value::NULL,
            ExprKind::Bool(value) => return Value::bool(*value),
            ExprKind::Number(digits) => return self.number(digits, span),
            ExprKind::String(text) => {
                self.run.spend(cost::of_text(text));
                return Value::string(text.clone());
            }
            ExprKind::Interpolation(inner) if self.has(behaviour::INTERPOLATIONS_ARE_TEXT) => {
                return legacy::interpolated(self.eval(inner));
            }
            ExprKind::Interpolation(inner) | ExprKind::Parentheses(inner) => {
                return self.eval(inner);
            }
            ExprKind::Variable(name) => return self.reference(name, &[], span),
            ExprKind::Traversal(traversal) => return self.traversal(traversal, span),
            ExprKind::Unary(operator, operand) => return self.unary(*operator, operand, span),
            ExprKind::Binary(binary) => return self.binary(binary, span),
            ExprKind::Conditional(conditional) => self.conditional(conditional, span),
            ExprKind::Template(parts) => return self.template(parts, span),
            ExprKind::Unread => {
                return self.undetermined("some text is left out or could not be read", span);
            }
            ExprKind::Tuple(members) => self.tuple(members, span),
            ExprKind::Object(items) => self.object(items, span),
            ExprKind::For(each) => self.for_expression(each, span),
            ExprKind::Call(call) => self.call(call, span),
        };
        self.within_limits(built, span)
    }

    fn number(&mut self, digits: &str, span: Span) -> Value {
        let Some(number) = Number::parse(digits) else {
            return self.error(ExpressionMessage::NumberOutOfRange, span);
        };
        let value = Value::number(number);
        self.run
            .spend(cost::of_scalar(&value) + cost::of_text(digits));
        value
    }

    pub(super) fn within_limits(&mut self, value: Value, span: Span) -> Value {
        // A null, an unknown or an empty list is small, but its type can double at every step.
        let ty = match value.view() {
            View::Tuple(_) | View::Object(_) => &Type::Dynamic,
            _ => value.ty(),
        };
        if value.size().max(ty.size()) > MAX_VALUE_SIZE {
            let most = MAX_VALUE_SIZE;
            return self.past_limit(LimitMessage::ValueSize { most }, span);
        }
        if value.depth().max(ty.depth()) > MAX_VALUE_DEPTH {
            let most = MAX_VALUE_DEPTH;
            return self.past_limit(LimitMessage::ValueDepth { most }, span);
        }
        value
    }
}
