//! Terraform before 1.0. In 0.11 every scalar is kept as text, and lists melt into each other.

use foreknown_base::behaviour;
use foreknown_syntax::{Binary, BinaryOperator, Expr, ExprKind, Span};
use foreknown_value::{Marks, Operation, Type, Value, View};

use super::{Evaluator, opaque_source};
use crate::Problem;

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
                flat.extend(value.as_sample(false).members().cloned());
                self.spend_on(&value);
            }
        }
        Value::tuple(flat).with_marks(&marks)
    }

    /// Terraform 0.11 chooses only between scalars.
    pub(super) fn refuse_collections(&mut self, arms: [&Value; 2], span: Span) -> Option<Value> {
        let summary = match arms {
            _ if arms.iter().all(|arm| arm.items().is_some()) => {
                "conditional operator cannot be used with list values"
            }
            _ if arms.iter().all(|arm| arm.entries().is_some()) => {
                "conditional operator cannot be used with map values"
            }
            _ => return None,
        };
        let detail = "Terraform 0.11 chooses only between strings, numbers and bools.";
        Some(self.fail(Problem::error(summary, detail, self.site(span))))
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
    let Some(number) = result
        .as_number()
        .filter(|_| binary.operator == BinaryOperator::Divide)
    else {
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
