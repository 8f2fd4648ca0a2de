//! `[...]` and `{...}`.

use foreknown_base::behaviour;
use foreknown_diagnostics::ExpressionMessage;
use foreknown_syntax::{Expr, ObjectItem, Span};
use foreknown_value::{Marks, Operation, Type, Value, convert};

use super::evaluator::Evaluator;
use crate::references::static_steps;

impl Evaluator<'_> {
    pub(super) fn tuple(&mut self, members: &[Expr], span: Span) -> Value {
        let values: Vec<Value> = members.iter().map(|member| self.eval(member)).collect();
        if self.has(behaviour::LISTS_ARE_SPLICED) {
            self.spliced(members, values, span)
        } else {
            Value::tuple(values)
        }
    }

    pub(super) fn object(&mut self, items: &[ObjectItem], span: Span) -> Value {
        let mut entries = Vec::with_capacity(items.len());
        let (mut marks, mut unknown_keys) = (Marks::NONE, Vec::new());
        for item in items {
            let key = self.object_key(item).take_marks(&mut marks);
            let value = self.eval(&item.value);
            match key.as_key() {
                Some(key) => entries.push((key.clone(), value)),
                None => unknown_keys.push(key),
            }
        }
        if unknown_keys.is_empty() {
            Value::object(entries).with_marks(&marks)
        } else {
            Value::unknown(Type::Dynamic).derived(
                || Operation::ObjectKey,
                self.site(span),
                &unknown_keys,
            )
        }
    }

    fn object_key(&mut self, item: &ObjectItem) -> Value {
        let span = item.key.span;
        if item
            .key
            .as_reference()
            .is_some_and(|(_, steps)| !steps.is_empty() && static_steps(steps).len() == steps.len())
        {
            return self.error(ExpressionMessage::AmbiguousKey, span);
        }
        let key = self.eval(&item.key);
        if key.is_null() {
            return self.error(ExpressionMessage::NullKey, item.value.span);
        }
        convert(&key, &Type::String, self.run.engine).unwrap_or_else(|error| {
            self.reject(&key, ExpressionMessage::WrongKeyType { error }, span)
        })
    }
}
