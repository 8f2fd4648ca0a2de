//! `[...]` and `{...}`.

use foreknown_base::behaviour;
use foreknown_syntax::{Expr, ObjectItem, Span};
use foreknown_value::{Marks, Operation, Type, Value, convert};

use super::Evaluator;
use super::references::static_steps;

impl Evaluator<'_> {
    pub(super) fn tuple(&mut self, members: &[Expr], span: Span) -> Value {
        let values: Vec<Value> = members.iter().map(|member| self.eval(member)).collect();
        match self.has(behaviour::LOOSE_LANGUAGE) {
            true => self.spliced(members, values, span),
            false => Value::tuple(values),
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
        match unknown_keys.is_empty() {
            true => Value::object(entries).with_marks(&marks),
            false => Value::unknown(Type::Dynamic).derived(
                || Operation::ObjectKey,
                self.site(span),
                &unknown_keys,
            ),
        }
    }

    fn object_key(&mut self, item: &ObjectItem) -> Value {
        let span = item.key.span;
        if item
            .key
            .as_reference()
            .is_some_and(|(_, steps)| !steps.is_empty() && static_steps(steps).len() == steps.len())
        {
            return self.error("Ambiguous attribute key", span, || {
                "Put this key in parentheses if it is a reference, or in quotes if it is a name with dots.".into()
            });
        }
        let key = self.eval(&item.key);
        if key.is_null() {
            return self.error("Null value as key", item.value.span, || {
                "The key of this value is null.".into()
            });
        }
        convert(&key, &Type::String, self.run.engine).unwrap_or_else(|error| {
            self.reject(&key, "Incorrect key type", span, || {
                format!("This cannot be a key: {error}.")
            })
        })
    }
}
