//! One argument: its value, its conversion, and what may be wrong with it.

use foreknown_base::{Site, behaviour};
use foreknown_diagnostics::{Blame, BlockMessage, Diagnostic, PluginSdk, ResourceMessage};
use foreknown_eval::cost;
use foreknown_providers::facts::Kind;
use foreknown_providers::{Schema, Slot};
use foreknown_syntax::{Body, Expr, Name, Span};
use foreknown_value::{Operation, Value, convert};

use super::decoder::Decoder;
use super::legacy;

impl Decoder<'_, '_> {
    /// The value of an expression in the body, before conversion.
    pub fn evaluate(&mut self, expr: &Expr) -> Value {
        let Some(unknown) = self.unknown_block.clone() else {
            return self.evaluator.eval(expr);
        };
        // The engine skips it. It is evaluated only to be coloured.
        if !self.phase.is_validate() {
            let earlier = self.evaluator.diagnostics.len();
            self.evaluator.eval(expr);
            self.evaluator.diagnostics.truncate(earlier);
        }
        unknown
    }

    /// Adds a step to the causes of the value's unknowns, to say that they pass through this argument.
    pub fn named(&self, value: Value, name: &Name, span: Span) -> Value {
        if self.phase.is_validate() || self.depth > 0 {
            return value;
        }
        value.named(
            || format!("{}.{}", self.target.address, name.text).into(),
            self.evaluator.site(span),
        )
    }

    pub fn argument(&mut self, schema: &Schema, slot: &Slot, name: &Name, expr: &Expr) -> Value {
        let site = self.evaluator.site(expr.span);
        let value = self.converted(slot, expr);
        if !takes_ephemeral(slot) {
            self.refuse_ephemeral(&value, slot, site);
        }
        if let Some(message) = self.provider_refusal(schema, slot, &value) {
            self.refusals.extend(self.misfit(message, site));
        }
        self.named(value, name, expr.span)
    }

    fn converted(&mut self, slot: &Slot, expr: &Expr) -> Value {
        let (run, site) = (self.evaluator.run, self.evaluator.site(expr.span));
        let is_flat = self.has(behaviour::FLAT_PROVIDER_PROTOCOL);
        let mut written = self.evaluate(expr);
        if is_flat {
            written = legacy::loosened(written, &slot.ty);
        }
        let constraint = slot.constraint(is_flat);
        run.spend(cost::of_typing(&written, &constraint));
        match convert(&written, &constraint, run.engine) {
            Ok(value) => value.derived(|| Operation::Conversion, site, [&written]),
            Err(_) if is_flat => legacy::unconverted(&slot.name, &slot.ty, site),
            Err(_) if written.is_undetermined() => written.retyped(slot.ty.clone()),
            Err(error) => {
                let message = BlockMessage::WrongArgumentType {
                    name: slot.name.clone(),
                    error,
                };
                self.report_misfit(message, expr.span)
                    .retyped(slot.ty.clone())
            }
        }
    }

    fn refuse_ephemeral(&mut self, value: &Value, slot: &Slot, site: Site) {
        let is_stored = matches!(self.target.kind, Kind::Resource | Kind::Data);
        if is_stored
            && value.has_marks()
            && value.marks_deep().is_ephemeral()
            && self.target.release.is_certain()
        {
            let error = Diagnostic::error(
                ResourceMessage::EphemeralInState {
                    name: slot.name.clone(),
                },
                site,
            );
            self.refusals
                .push(error.with_blame(Blame::ephemeral(value)));
        }
    }

    /// What every plugin SDK checks of an argument.
    fn provider_refusal(
        &self,
        schema: &Schema,
        slot: &Slot,
        value: &Value,
    ) -> Option<ResourceMessage> {
        let kind = self.target.kind;
        if kind == Kind::Settings
            || self.has(behaviour::FLAT_PROVIDER_PROTOCOL)
            || self.unknown_block.is_some()
        {
            return None;
        }
        let sdk = if *self.target.release.provider == *"terraform" {
            PluginSdk::BuiltIn
        } else if schema.legacy {
            PluginSdk::Legacy
        } else {
            PluginSdk::Framework
        };
        let name = slot.name.clone();
        if value.is_null() && slot.about.required {
            return Some(ResourceMessage::RequiredIsNull { name, sdk });
        }
        if value.is_null() || value.is_undetermined() {
            return None;
        }
        if !slot.about.is_settable() {
            return Some(ResourceMessage::ReadOnly { name, sdk });
        }
        let is_implied_id =
            schema.legacy && kind == Kind::Resource && self.depth == 0 && *name == *"id";
        is_implied_id.then_some(ResourceMessage::ImpliedIdSet)
    }

    /// What stands in for a required argument or block that is not there.
    pub fn missing(&mut self, slot: &Slot, body: &Body, header: Span) -> Option<Value> {
        // A provider may take a required setting from its environment.
        if self.target.kind == Kind::Settings && slot.takes_argument() {
            return None;
        }
        let name = slot.name.clone();
        if body.is_incomplete() {
            return Some(Value::opaque(
                slot.ty.clone(),
                &format!("{}.{name}", self.target.address),
            ));
        }
        let value = match &slot.nested {
            Some(nested) if !slot.takes_argument() => self.too_few(slot, nested, header),
            _ => self.report_misfit(
                ResourceMessage::MissingArgument {
                    owner: self.owner(),
                    name,
                },
                header,
            ),
        };
        Some(value.retyped(slot.ty.clone()))
    }
}

/// Whether it is write-only, or has a part that is.
fn takes_ephemeral(slot: &Slot) -> bool {
    let mut parts = slot
        .nested
        .iter()
        .flat_map(|nested| nested.schema.slots.iter());
    slot.about.write_only || parts.any(|part| part.about.write_only)
}
