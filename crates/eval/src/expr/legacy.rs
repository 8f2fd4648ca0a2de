//! Terraform before 1.0. In 0.11 every scalar is kept as text, and lists melt into each other.

use foreknown_base::{Engine, behaviour};
use foreknown_diagnostics::ExpressionMessage;
use foreknown_syntax::{Binary, BinaryOperator, Expr, ExprKind, Span};
use foreknown_value::{Marks, Operation, Type, Value, View, convert};

use super::errors::Attempt;
use super::evaluator::{Evaluator, opaque_source};

impl Evaluator<'_> {
    /// In Terraform 0.11, `["${list}"]` is the list itself.
    pub(super) fn spliced(&mut self, members: &[Expr], values: Vec<Value>, span: Span) -> Value {
        let (mut flat, mut marks) = (Vec::new(), Marks::NONE);
        for (member, value) in members.iter().zip(values) {
            let may_be_list =
                value.ty().is_sequence() || value.ty().is_dynamic() && !value.is_null();
            if !may_be_list || !matches!(member.kind, ExprKind::Interpolation(_)) {
                flat.push(value);
            } else if value.is_unknown() {
                return Value::unknown(Type::Dynamic).derived(
                    || Operation::Conversion,
                    self.site(span),
                    [&value],
                );
            } else {
                if value.is_opaque() || value.marks().is_sample() {
                    marks.add(&Marks::sample(opaque_source(&value)));
                }
                flat.extend(value.as_sample().members().cloned());
                self.spend_on(&value);
            }
        }
        Value::tuple(flat).with_marks(&marks)
    }

    /// Terraform 0.11 chooses only between scalars, and gives up as soon as it meets an unknown.
    /// `None` where it does as later releases do.
    pub(super) fn scalar_conditional(
        &mut self,
        condition: &Value,
        arms: &[Attempt; 2],
        ty: &Type,
        span: Span,
    ) -> Option<Value> {
        if arms.iter().all(|arm| arm.value.items().is_some()) {
            return Some(self.hard_error(ExpressionMessage::ConditionalOfLists, span));
        }
        if arms.iter().all(|arm| arm.value.entries().is_some()) {
            return Some(self.hard_error(ExpressionMessage::ConditionalOfMaps, span));
        }
        let values = arms.iter().filter(|arm| !arm.failed).map(|arm| &arm.value);
        if !values.clone().any(Value::is_unknown) {
            return None;
        }
        let operands = values.chain([condition]);
        Some(Value::unknown(ty.clone()).derived(
            || Operation::Conditional,
            self.site(span),
            operands,
        ))
    }

    /// In the first releases with sensitive values, no function kept a collection's members apart.
    pub(super) fn with_inner_marks(
        &self,
        function: &str,
        arguments: &[Value],
        result: Value,
    ) -> Value {
        let takes_them = match function {
            "sensitive" | "nonsensitive" => false,
            "lookup" | "length" => self.has(behaviour::LOOKUP_AND_LENGTH_TAKE_INNER_MARKS),
            _ => self.has(behaviour::CALLS_TAKE_INNER_MARKS),
        };
        if !takes_them || result.is_unknown() {
            return result;
        }
        arguments.iter().fold(result, |result, argument| {
            result.with_marks(&argument.marks_deep().without_sample())
        })
    }
}

/// What `"${...}"` gives: a bool becomes `"true"` or `"false"`.
pub(super) fn interpolated(value: Value) -> Value {
    value
        .as_bool()
        .map_or(value, |truth| truth.to_string().into())
}

/// What a variable holds: a bare `true` or `false` becomes `"1"` or `"0"`, and a number its digits.
pub(super) fn stored(value: &Value) -> Value {
    match value.view() {
        View::Bool(truth) => u8::from(truth).to_string().into(),
        View::Number(number) if number.is_printable() => number.to_string().into(),
        View::Tuple(members) => Value::tuple(members.iter().map(stored).collect()),
        View::Object(entries) => Value::object(
            entries
                .iter()
                .map(|(key, member)| (key.clone(), stored(member)))
                .collect(),
        ),
        _ => return value.clone(),
    }
    .with_marks(value.marks())
}

/// Division drops the remainder unless a number in it is written with a point.
pub(super) fn quotient(binary: &Binary, result: Value) -> Value {
    let (BinaryOperator::Divide, Some(number)) = (binary.operator, result.as_number()) else {
        return result;
    };
    let mut has_point = false;
    for side in [&binary.left, &binary.right] {
        side.walk(&mut |part| {
            has_point |= matches!(&part.kind, ExprKind::Number(digits) if digits.contains('.'))
        });
    }
    if has_point {
        result
    } else {
        number.truncated().into()
    }
}

/// The right operand of `==`, taken as of the left one's type.
pub(super) fn comparable_to(left: &Value, right: &Value, engine: Engine) -> Value {
    if left.ty().is_primitive()
        && right.ty().is_primitive()
        && let Ok(converted) = convert(right, left.ty(), engine)
    {
        return converted;
    }
    right.clone()
}
