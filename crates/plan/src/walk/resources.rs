//! Resources and data sources: their instances and their conditions.

use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_value::{Type, Value};

use super::Walk;
use super::conditions::Rule;
use super::expansion::{Expansion, Shape, Standing};
use super::place::Place;
use crate::config::{Mode, Resource};
use crate::graph::Vertex;
use crate::resource::{Planned, Request};

impl Walk {
    pub(super) fn resource(&mut self, instance: u32, vertex: Vertex, resource: &Resource) -> Value {
        let expansion = self.at(instance).expand(
            &resource.declared,
            format_args!("{}", resource.address),
            true,
        );
        match self.validating {
            true => self.validate_resource(instance, vertex, resource, &expansion),
            false => self.plan_resource(instance, vertex, resource, &expansion),
        }
    }

    fn validate_resource(
        &self,
        instance: u32,
        vertex: Vertex,
        resource: &Resource,
        expansion: &Expansion,
    ) -> Value {
        let planner = self.setup.planner(vertex, resource);
        let own = self.unknown_while_validating(planner.instance_type());
        let place = Place {
            member: expansion.members.first(),
            own: Some(&own),
            ..self.at(instance)
        };
        place.with(resource.declared.file.id, |evaluator| {
            planner.validate(resource, evaluator)
        });
        place.test_rules(resource, "precondition", Rule::Precondition);
        place.test_rules(resource, "postcondition", Rule::Postcondition);
        place.evaluate_provisioners(resource);
        super::attributes::check_ignored(resource, own.ty())
            .for_each(|problem| place.report(problem));
        match expansion.shape {
            Shape::Single
                if self
                    .setup
                    .run
                    .engine
                    .has(behaviour::RESOURCES_TYPED_WHILE_VALIDATING)
                    && !resource.declared.body().elided =>
            {
                own
            }
            _ => self.unknown_while_validating(Type::Dynamic),
        }
    }

    fn plan_resource(
        &mut self,
        instance: u32,
        vertex: Vertex,
        resource: &Resource,
        expansion: &Expansion,
    ) -> Value {
        let setup = self.setup.clone();
        let provider = setup
            .tree
            .provider_for(self.instance(instance).node, &resource.provider);
        let may_wait = resource.mode != Mode::Managed
            && !expansion.members.is_empty()
            && setup.run.applying().is_none();
        let waits = if may_wait {
            self.deferral(instance, vertex, resource)
        } else {
            None
        };
        let mut values = Vec::with_capacity(expansion.members.len());
        for member in &expansion.members {
            if !self.setup.run.spend(10) {
                return self.unevaluated(resource.declared.header());
            }
            let address: Rc<str> = self
                .instance(instance)
                .address_of(format_args!("{}{}", resource.address, member.suffix()))
                .into();
            let import_id = self.imports.take(&address);
            let place = Place {
                member: Some(member),
                label: &address,
                standing: expansion.standing,
                is_quiet: expansion.is_lost(),
                only_warns: resource.check.is_some(),
                ..self.at(instance)
            };
            let request = Request {
                provider: place.configured(&provider),
                address: &address,
                deferral: waits.as_ref().map(|waits| &waits.cause),
                import_id: import_id.as_ref(),
            };
            let mut planned = self.plan_instance(place, vertex, resource, &request);
            if let Some(input) = waits.as_ref().and_then(|waits| waits.only_if.as_ref()) {
                planned.value = planned.value.unknown_only_if(input);
            }
            let is_listed = match resource.mode {
                Mode::Managed => true,
                Mode::Data => planned.deferred || resource.check.is_some(),
                Mode::Ephemeral => setup.run.engine.has(behaviour::EPHEMERAL_INSTANCES_LISTED),
            };
            if is_listed && expansion.standing.is_planned() {
                let listed = match resource.mode {
                    Mode::Ephemeral => Value::object(Vec::new()),
                    _ => planned.value.clone(),
                };
                self.planned.push((address, vertex, listed));
            }
            if resource.mode == Mode::Managed && import_id.is_none() {
                self.changes
                    .add(vertex, instance, self.existence(instance, expansion));
            }
            values.push(planned.value);
        }
        expansion.gather(values)
    }

    /// The opaque input that decides whether these instances exist, if one does.
    fn existence(&self, instance: u32, expansion: &Expansion) -> Option<Rc<str>> {
        if expansion.standing != Standing::Sample {
            return (expansion.standing == Standing::Doubtful)
                .then(|| "what foreknown cannot tell".into());
        }
        let mut line = std::iter::successors(Some(self.instance(instance)), |module| {
            Some(self.instance(module.parent?))
        });
        let from_calls = || {
            line.find_map(|module| {
                let (_, call) = self.setup.tree.nodes[module.node].parent?;
                self.instance(module.parent?)
                    .calls
                    .get(&call)?
                    .0
                    .marks
                    .sample_name()
                    .cloned()
            })
        };
        expansion.marks.sample_name().cloned().or_else(from_calls)
    }

    fn plan_instance(
        &self,
        mut place: Place,
        vertex: Vertex,
        resource: &Resource,
        request: &Request,
    ) -> Planned {
        place.stage(|place| place.test_rules(resource, "precondition", Rule::Precondition));
        place.stage(|place| place.check_triggers(resource));
        let planner = self.setup.planner(vertex, resource);
        let mut planned = place.stage(|place| {
            place.with(resource.declared.file.id, |evaluator| {
                planner.plan(resource, request, evaluator)
            })
        });
        if resource.mode == Mode::Data && !planned.deferred {
            planned.value = self.guess_attributes(place.instance, vertex, resource, &planned);
        }
        if let Some(applying) = self.setup.run.applying() {
            planned.value = place.apply_instance(&applying, resource, &planned, request.import_id);
        }
        let place = Place {
            own: Some(&planned.value),
            ..place
        };
        place.test_rules(resource, "postcondition", Rule::Postcondition);
        if self.trace.is_some() {
            // They run during apply, so a plan finds no error in them.
            Place {
                is_quiet: true,
                ..place
            }
            .evaluate_provisioners(resource);
        }
        planned
    }
}

impl Place<'_> {
    fn test_rules(&self, resource: &Resource, kind: &str, rule: Rule) {
        for (file, block) in resource.rules(kind) {
            self.test(rule, file, block, || {
                self.walk
                    .static_address(self.instance, format_args!("{}", resource.address))
            });
        }
    }
}
