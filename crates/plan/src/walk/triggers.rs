//! `replace_triggered_by`. Nothing is replaced in a first plan, but each trigger must exist.

use foreknown_base::{FileId, InstanceKey, Mode, Site};
use foreknown_config::Resource;
use foreknown_diagnostics::RefactoringMessage;
use foreknown_syntax::{Expr, ExprKind, StepKind};
use foreknown_value::{View, symbol};

use super::place::Place;

impl Place<'_, '_> {
    pub fn check_triggers(&self, resource: &Resource) {
        let Some(argument) = &resource.lifecycle.replace_triggered_by else {
            return;
        };
        let argument = argument.as_argument();
        let ExprKind::Tuple(triggers) = &argument.expr().kind else {
            return;
        };
        for trigger in triggers {
            if let Some(address) = self.absent_trigger(argument.file, trigger) {
                let module = self.walk.results.module(self.module).address.text().clone();
                self.error(
                    RefactoringMessage::MissingTrigger {
                        address: address.into(),
                        module,
                    },
                    Site::new(argument.file, trigger.span),
                );
            }
        }
    }

    /// The address that a trigger names, if there is certainly nothing at it.
    fn absent_trigger(&self, file: FileId, trigger: &Expr) -> Option<String> {
        let (type_name, [name, rest @ ..]) = trigger.as_reference()? else {
            return None;
        };
        let results = &self.walk.results;
        let (index, target) = results.declarations(self.module).resource(
            Mode::Managed,
            type_name,
            name.as_attribute()?,
        )?;
        let instances = results.module(self.module).values[index].as_ref()?;
        if instances.marks().is_sample() || target.declared.repetition().is_none() {
            return None;
        }
        let count = instances.member_count()?;
        let written = match rest.first().map(|step| &step.kind) {
            Some(StepKind::Index(key)) => self.evaluate_expr(file, key),
            None if count > 0 => return None,
            // An attribute with no key before it is one of an instance without a key.
            _ => return Some(target.address.to_string()),
        };
        let key = match (written.view(), instances.entries()) {
            (View::Number(index), None) if index.to_usize()? >= count => {
                InstanceKey::Index(index.to_usize()?)
            }
            (View::String(key), Some(entries))
                if instances.get(key).is_none()
                    && entries.iter().all(|(key, _)| !symbol::has_symbol(key)) =>
            {
                InstanceKey::String(key.clone())
            }
            _ => return None,
        };
        Some(format!("{}{key}", target.address))
    }
}
