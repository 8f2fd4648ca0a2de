//! Actions and their triggers. An action has no value: a plan only checks that it can be run.

use foreknown_base::ModuleInstanceId;
use foreknown_config::{Action, ActionReference, ActionTrigger, Event, Resource, Vertex};
use foreknown_diagnostics::{ActionMessage, Blame, Diagnostic};
use foreknown_report::Action as Planned;
use foreknown_value::{Doubt, Type, Value, View, convert, symbol};

use super::place::{Place, Reporting};
use super::state::{ChangedInstance, Walk};
use crate::results::{Existence, RepetitionData};

impl Walk<'_> {
    /// Gives an empty object for each instance, so that a trigger can tell which there are.
    pub fn action(&self, module: ModuleInstanceId, action: &Action) -> Value {
        let address = action.address();
        let expansion = self
            .at(module)
            .expand(&address, action.repetition_arguments());
        let provider = self
            .setup
            .provider(self.visit.node, &action.provider().local)
            .unwrap_or_default();
        let reporting = if expansion.is_unknown() && !self.is_validating() {
            Reporting::Silent
        } else {
            Reporting::Normal
        };
        for (repetition, config) in expansion.instances.iter().zip(action.config.iter().cycle()) {
            let place = Place {
                repetition,
                existence: expansion.existence,
                reporting,
                ..self.at(module)
            };
            let (address, phase) = (place.block_address(&address), &self.results.phase);
            place.with_evaluator(config.file.id, |evaluator| {
                let providers = &self.setup.providers;
                providers.evaluate_action(provider, config, &address, phase, evaluator);
            });
        }
        expansion.gather(vec![Value::object(Vec::new()); expansion.instances.len()])
    }

    /// Keeps what happens to an instance for its resource's triggers, which come later.
    pub fn note_for_triggers(
        &mut self,
        (vertex, module): (Vertex, ModuleInstanceId),
        resource: &Resource,
        instance: impl FnOnce() -> ChangedInstance,
    ) {
        if resource.lifecycle.has_action_triggers {
            let instances = self.triggering.entry((vertex, module)).or_default();
            instances.push(instance());
        }
    }

    pub fn action_trigger(&self, module: ModuleInstanceId, trigger: &ActionTrigger) {
        let resource = self.setup.graph.vertex(self.visit.node, trigger.resource);
        for instance in self
            .triggering
            .get(&(resource, module))
            .into_iter()
            .flatten()
        {
            let Some(existence) = self.existence_of_event(trigger, instance) else {
                continue;
            };
            let place = Place {
                repetition: &instance.repetition,
                existence,
                ..self.at(module)
            };
            if place.may_run(trigger) && !self.is_validating() {
                for reference in &trigger.actions {
                    place.check_action_instance(reference);
                }
            }
        }
    }

    /// How sure it is that one of the trigger's events occurs; `None` if none does.
    fn existence_of_event(
        &self,
        trigger: &ActionTrigger,
        instance: &ChangedInstance,
    ) -> Option<Existence> {
        let events: &[Event] = match instance.action {
            _ if self.is_validating() => return Some(instance.existence),
            Planned::Create => &[Event::Create],
            Planned::Update => &[Event::Update],
            Planned::Replace => &[Event::Create, Event::Destroy],
            Planned::Undetermined => return Some(Existence::Undetermined),
            _ => &[],
        };
        let occurs = events.iter().any(|event| trigger.events.contains(event));
        occurs.then_some(instance.existence)
    }
}

impl Place<'_, '_> {
    /// Checks the condition. False unless it is known to hold.
    fn may_run(&self, trigger: &ActionTrigger) -> bool {
        let Some(argument) = trigger.condition() else {
            return true;
        };
        let (written, site) = (self.evaluate(argument), self.site(argument.site()));
        let condition = match convert(&written, &Type::Bool, self.run().engine) {
            Ok(condition) => condition,
            Err(error) => {
                self.error(ActionMessage::ConditionNotABool { error }, site);
                return false;
            }
        };
        let blame = Blame::unknown(&written);
        if condition.is_unknown() && !self.walk.is_validating() && !blame.follows_error() {
            let diagnostic = match condition.doubt() {
                Some(Doubt::Unknown) => Diagnostic::error(ActionMessage::UnknownCondition, site),
                _ => Diagnostic::inconclusive(ActionMessage::UndeterminedCondition, site),
            };
            self.report(diagnostic.with_blame(blame));
        }
        condition.as_bool() == Some(true)
    }

    fn check_action_instance(&self, reference: &ActionReference) {
        let results = &self.walk.results;
        let module = results.declarations(self.module);
        let Some((index, action)) = module.action(&reference.type_name, &reference.name) else {
            return;
        };
        let instances = results.value(self.module, index, reference.site);
        let key = (reference.key.as_ref()).map(|key| self.evaluate_expr(reference.site.file, key));
        let is_missing = match (action.declared.repetition(), key) {
            (None, key) => key.is_some(),
            (Some(_), None) => true,
            (Some(_), Some(key)) => certainly_lacks(&instances, &key),
        };
        if is_missing {
            let address = reference.address();
            self.error(ActionMessage::NoSuchInstance { address }, reference.site);
        }
    }
}

impl ChangedInstance {
    /// As every instance is in a first plan.
    pub fn created(repetition: &RepetitionData, existence: Existence) -> ChangedInstance {
        ChangedInstance {
            repetition: repetition.clone(),
            action: Planned::Create,
            existence,
        }
    }
}

fn certainly_lacks(instances: &Value, key: &Value) -> bool {
    if instances.marks().is_sample() {
        return false;
    }
    match (key.view(), instances.items(), instances.entries()) {
        (View::Number(index), Some(members), _) => {
            index.to_usize().is_none_or(|index| index >= members.len())
        }
        (View::String(key), _, Some(entries)) => {
            instances.get(key).is_none() && entries.iter().all(|(key, _)| !symbol::has_symbol(key))
        }
        _ => false,
    }
}
