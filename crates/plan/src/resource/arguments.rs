//! One argument: its value, its conversion, and what may be wrong with it.

use foreknown_base::behaviour;
use foreknown_providers::facts::Kind;
use foreknown_providers::{Schema, Slot};
use foreknown_syntax::{Body, Expr, Name, Span};
use foreknown_value::{Cause, Operation, Origin, Type, Value, View, convert};

use super::decoder::Decoder;
use crate::expr::cost;
use crate::{Blame, Problem};

impl Decoder<'_, '_> {
    /// The value of an expression in the body, before conversion.
    pub fn evaluate(&mut self, expr: &Expr) -> Value {
        let Some(unknown) = self.stands_for.clone() else {
            return self.evaluator.eval(expr);
        };
        // The engine skips it. It is evaluated only to be coloured.
        if !self.validating {
            let earlier = self.evaluator.problems.len();
            self.evaluator.eval(expr);
            self.evaluator.problems.truncate(earlier);
        }
        unknown
    }

    /// Adds a step to the chains of the value's unknowns, to say that they pass through this argument.
    pub fn stamped(&self, value: Value, name: &Name, span: Span) -> Value {
        match self.validating || self.depth > 0 {
            true => value,
            false => value.named(
                || format!("{}.{}", self.address, name.text).into(),
                self.evaluator.site(span),
            ),
        }
    }

    pub fn argument(&mut self, schema: &Schema, slot: &Slot, name: &Name, expr: &Expr) -> Value {
        let written = self.evaluate(expr);
        let (engine, site, is_loose) = (
            self.evaluator.run.engine,
            self.evaluator.site(expr.span),
            self.is_loose(),
        );
        let written = if is_loose {
            loosened(written, &slot.ty)
        } else {
            written
        };
        let constraint = slot.constraint(is_loose);
        self.evaluator
            .run
            .spend(cost::of_typing(&written, &constraint));
        let value = match convert(&written, &constraint, engine) {
            Ok(value) => value.derived(|| Operation::Conversion, site, [&written]),
            Err(_) if is_loose => {
                let reason = format!(
                    "how Terraform 0.11 converts this value of `{}` is not modelled",
                    name.text
                );
                Value::undetermined(
                    slot.ty.clone(),
                    Cause::origin(Origin::Missing(reason.into()), site),
                )
            }
            Err(_) if written.is_undetermined() => written.retyped(slot.ty.clone()),
            Err(why) => {
                let detail = format!("The value does not suit `{}`: {why}.", name.text);
                self.disagree("Incorrect attribute value type", detail, expr.span)
                    .retyped(slot.ty.clone())
            }
        };
        if !slot.about.write_only
            && slot.nested.as_ref().is_none_or(|nested| {
                !nested
                    .schema
                    .slots
                    .iter()
                    .any(|inner| inner.about.write_only)
            })
        {
            self.refuse_ephemeral(&value, name, expr.span);
        }
        self.refuse_as_provider(schema, slot, &value, expr.span);
        self.stamped(value, name, expr.span)
    }

    fn refuse_ephemeral(&mut self, value: &Value, name: &Name, span: Span) {
        let is_stored = matches!(self.kind, Kind::Resource | Kind::Data);
        if !is_stored
            || !value.has_marks()
            || !value.marks_deep().is_ephemeral()
            || !self.release.is_certain()
        {
            return;
        }
        let summary = match self
            .evaluator
            .run
            .engine
            .has(behaviour::EPHEMERAL_CONTEXT_HEADLINE)
        {
            true => "Ephemeral value used in non-ephemeral context",
            false => "Invalid use of ephemeral value",
        };
        let detail = format!(
            "`{}` is kept in the state, so it cannot hold an ephemeral value. Only a write-only argument can.",
            name.text
        );
        let problem = Problem::error(summary, detail, self.evaluator.site(span));
        self.refusals.push(problem.blaming(Blame::ephemeral(value)));
    }

    /// What both plugin SDKs check, each under its own headline.
    fn refuse_as_provider(&mut self, schema: &Schema, slot: &Slot, value: &Value, span: Span) {
        let (name, about) = (&slot.name, &slot.about);
        let is_implied_id =
            schema.legacy && self.kind == Kind::Resource && self.depth == 0 && **name == *"id";
        let is_given = !value.is_null() && !value.is_undetermined();
        let (summary, detail) = match schema.legacy {
            _ if self.kind == Kind::Settings || self.is_loose() || self.stands_for.is_some() => {
                return;
            }
            legacy if about.required && value.is_null() => (
                if legacy {
                    "Missing required argument"
                } else {
                    "Missing Configuration for Required Attribute"
                },
                format!("`{name}` is required, and this is null."),
            ),
            legacy if is_given && !about.is_settable() => (
                if legacy {
                    "Value for unconfigurable attribute"
                } else {
                    "Invalid Configuration for Read-Only Attribute"
                },
                format!("The provider computes `{name}`, so it cannot be set."),
            ),
            _ if is_given && is_implied_id => (
                "Invalid or unknown key",
                "The provider computes `id`, so it cannot be set.".into(),
            ),
            _ => return,
        };
        let refusal = match *self.release.provider == *"terraform" && is_given {
            true => self.disagreement(format!("\"{name}\" attribute is read-only"), detail, span),
            false => self.disagreement(summary, detail, span),
        };
        self.refusals.extend(refusal);
    }

    /// What stands in for a required argument or block that is not there.
    pub fn missing(&mut self, slot: &Slot, body: &Body, header: Span) -> Option<Value> {
        let name = &slot.name;
        // A provider may take a required setting from its environment.
        if self.kind == Kind::Settings && slot.takes_argument() {
            return None;
        }
        if body.is_incomplete() {
            return Some(Value::opaque(
                slot.ty.clone(),
                &format!("{}.{name}", self.address),
            ));
        }
        let value = match &slot.nested {
            Some(nested) if !slot.takes_argument() => self.too_few(slot, nested.min, header),
            _ => self.disagree(
                "Missing required argument",
                format!("{} needs the argument `{name}`.", self.place()),
                header,
            ),
        };
        Some(value.retyped(slot.ty.clone()))
    }
}

/// Terraform 0.11 splices lists into lists, wraps a lone block in one, and reads an empty string as unset.
fn loosened(value: Value, wanted: &Type) -> Value {
    match (value.view(), wanted) {
        (View::String(text), Type::Number | Type::Bool) if text.is_empty() => Value::NULL,
        (View::String(text), Type::Bool) if matches!(&**text, "0" | "1") => {
            Value::bool(**text == *"1")
        }
        (View::Number(number), Type::Bool) => Value::bool(!number.is_zero()),
        (View::Map(_) | View::Object(_), Type::List(_) | Type::Set(_)) => Value::tuple(vec![value]),
        (View::Tuple([only]) | View::List([only]), Type::Map(_)) => only.clone(),
        (View::Tuple(members), Type::List(_) | Type::Set(_)) => {
            if let Some(lost) = members
                .iter()
                .find(|member| member.as_pending().is_some() && member.ty().is_sequence())
            {
                return lost.retyped(wanted.clone());
            }
            let spliced = members
                .iter()
                .flat_map(|member| member.items().unwrap_or(std::slice::from_ref(member)));
            Value::tuple(spliced.cloned().collect()).with_marks(value.marks())
        }
        _ => value,
    }
}
