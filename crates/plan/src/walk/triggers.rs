//! `replace_triggered_by`. Nothing is replaced in a first plan, but each trigger must exist.

use foreknown_syntax::{Expr, ExprKind, StepKind};
use foreknown_value::{View, quoted, symbol};

use super::place::Place;
use crate::Problem;
use crate::config::{Mode, Resource, site};

impl Place<'_> {
    pub(super) fn check_triggers(&self, resource: &Resource) {
        let Some(argument) = resource.declared.lifecycle("replace_triggered_by") else {
            return;
        };
        let ExprKind::Tuple(triggers) = &argument.expr().kind else {
            return;
        };
        for trigger in triggers {
            if let Some(address) = self.absent_trigger(argument.file, trigger) {
                let module = &*self.walk.instance(self.instance).address;
                let module = if module.is_empty() {
                    "the root module"
                } else {
                    module
                };
                self.report(Problem::error(
                    format!("no change found for {address} in {module}"),
                    format!("`replace_triggered_by` names `{address}`, and the plan has no such instance."),
                    self.site(site(argument.file, trigger.span)),
                ));
            }
        }
    }

    /// The address that a trigger names, if there is certainly nothing at it.
    fn absent_trigger(&self, file: u32, trigger: &Expr) -> Option<String> {
        let (type_name, [name, rest @ ..]) = trigger.as_reference()? else {
            return None;
        };
        let module = self.walk.module_of(self.instance);
        let (index, target) = module.resource(Mode::Managed, type_name, name.as_attribute()?)?;
        let instances = self.walk.instance(self.instance).values[index].as_ref()?;
        let count = instances
            .member_count()
            .filter(|_| !instances.marks().is_sample() && target.declared.repetition().is_some())?;
        let address = &target.address;
        let key = match rest.first().map(|step| &step.kind) {
            Some(StepKind::Index(key)) => key,
            // An attribute with no key before it is one of an instance without a key.
            step => return (count == 0 || step.is_some()).then(|| address.to_string()),
        };
        let key = self.with(file, |evaluator| evaluator.eval(key));
        match (key.view(), instances.entries()) {
            (View::Number(index), None) if index.to_usize()? >= count => {
                Some(format!("{address}[{index}]"))
            }
            (View::String(key), Some(entries))
                if instances.get(key).is_none()
                    && entries.iter().all(|(key, _)| !symbol::has_symbol(key)) =>
            {
                Some(format!("{address}[{}]", quoted(key)))
            }
            _ => None,
        }
    }
}
