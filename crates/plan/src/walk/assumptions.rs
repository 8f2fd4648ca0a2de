//! Guesses about what foreknown cannot see, and the user's answers to them.

use foreknown_report::{Assumed, AssumptionState};
use foreknown_value::{Cause, Origin, Site, Type, Value, convert};

use super::Walk;
use crate::config::Resource;
use crate::expr::Evaluator;
use crate::graph::Vertex;
use crate::resource::Planned;

#[derive(Clone, Debug)]
pub struct Guess {
    pub assumed: AssumptionState,
    pub value: Option<Value>,
    /// Nothing says whether it is known at plan time.
    pub doubtful: bool,
    pub chosen: bool,
    pub reason: String,
    pub site: Site,
}

pub(super) struct Guessed<'a> {
    pub name: String,
    pub ty: Type,
    pub reason: &'a str,
    pub site: Site,
    pub doubtful: bool,
    /// What to take unless the user says otherwise; with `None`, an opaque value.
    pub usual: Option<Value>,
}

impl Walk {
    pub(super) fn is_chosen(&self, name: &str) -> bool {
        self.setup.run.workspace.assumptions.contains_key(name)
    }

    pub(super) fn guess(&self, guessed: Guessed) -> Value {
        let Guessed {
            name,
            ty,
            reason,
            site,
            doubtful,
            usual,
        } = guessed;
        if self.validating {
            return self.unknown_while_validating(ty);
        }
        let choice = self.setup.run.workspace.assumptions.get(&name);
        let value = match (choice, usual) {
            (None, Some(usual)) => usual,
            (Some(Assumed::Known), Some(usual)) if usual.is_opaque() => usual,
            (None | Some(Assumed::Known), _) => Value::opaque(ty, &name),
            (Some(Assumed::Unknown), _) => Value::unknown_from(
                ty,
                Cause::origin(Origin::Assumed(name.as_str().into()), site),
            ),
            (Some(Assumed::Value(text)), _) => self.chosen_value(text, &ty),
        };
        self.guesses.borrow_mut().entry(name).or_insert_with(|| {
            let assumed = match value.is_concrete() {
                true => AssumptionState::Value,
                false if value.has_unknown() => AssumptionState::Unknown,
                false => AssumptionState::Known,
            };
            let value = value.is_concrete().then(|| value.clone());
            Guess {
                assumed,
                value,
                doubtful,
                chosen: choice.is_some(),
                reason: reason.into(),
                site,
            }
        });
        value
    }

    fn chosen_value(&self, text: &str, ty: &Type) -> Value {
        let run = &self.setup.run;
        let parsed = foreknown_syntax::parse_expression(text);
        let value =
            Some(Evaluator::constant(run, u32::MAX).eval(&parsed.expr)).filter(Value::is_concrete);
        let value = value.unwrap_or_else(|| Value::string(text));
        convert(&value, ty, run.engine).unwrap_or(value)
    }

    pub(super) fn workspace_name(&self, site: Site) -> Value {
        if self.validating {
            return self.unknown_while_validating(Type::String);
        }
        let workspace = &self.setup.run.workspace;
        let (usual, reason) = match &workspace.selected_workspace {
            Some(name) => (
                Some(name.as_str().into()),
                "This is the selected workspace.",
            ),
            // A paste that names its workspace is rarely run in the default one.
            None if workspace.paste => {
                (None, "The paste does not say which workspace is selected.")
            }
            None => (
                Some("default".into()),
                "No workspace is selected, so it is `default`.",
            ),
        };
        self.guess(Guessed {
            name: "terraform.workspace".into(),
            ty: Type::String,
            reason,
            site,
            doubtful: false,
            usual,
        })
    }

    /// A data source that is read during the plan: each attribute in use that we lack is a guess.
    pub(super) fn guess_attributes(
        &self,
        instance: u32,
        vertex: Vertex,
        resource: &Resource,
        planned: &Planned,
    ) -> Value {
        let (node, item) = self.setup.graph.place(vertex);
        let mut entries = planned.value.entries().unwrap_or_default().to_vec();
        let mut has_changed = false;
        for (_, link) in self.setup.module(node).links_to(item) {
            self.setup.run.spend(4);
            let name = link.attributes().next();
            let Some((key, old)) = name.and_then(|name| Some((name, planned.value.get(name)?)))
            else {
                continue;
            };
            let is_usual = planned.usual.contains(key);
            if !is_usual && (!old.is_opaque() || resource.declared.argument(key).is_some()) {
                continue;
            }
            let name = self.static_address(instance, format_args!("{}.{key}", resource.address));
            has_changed |= self.is_chosen(&name);
            let reason = if is_usual {
                "This is the data source's usual answer."
            } else {
                "The data source is read during the plan, which foreknown cannot do."
            };
            let site = self.at(instance).site(resource.declared.header());
            let value = self.guess(Guessed {
                name,
                ty: old.ty().clone(),
                reason,
                site,
                doubtful: false,
                usual: Some(old.clone()),
            });
            if let Some(entry) = entries.iter_mut().find(|(name, _)| name == key) {
                entry.1 = value.with_marks(&old.marks().without_sample());
            }
        }
        if has_changed {
            Value::object(entries).with_marks(planned.value.marks())
        } else {
            planned.value.clone()
        }
    }
}
