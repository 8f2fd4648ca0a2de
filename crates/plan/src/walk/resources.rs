//! Resources and data sources: their instances and their conditions.

use foreknown_base::{InstanceAddress, Mode, ModuleInstanceId, RuleKind, behaviour};
use foreknown_config::{Resource, Vertex};
use foreknown_value::{Type, Value};

use super::changes::Comparison;
use super::conditions::Checked;
use super::deferral::Deferred;
use super::place::{Place, Reporting};
use super::state::{Certainty, ChangedInstance, Walk};
use crate::change::{Change, Found};
use crate::phase::Phase;
use crate::resource::{InstanceRequest, Planned};
use crate::results::{Existence, Expansion, PlannedInstance, Shape, Unseen};

impl Walk<'_> {
    pub fn resource(
        &mut self,
        module: ModuleInstanceId,
        vertex: Vertex,
        resource: &Resource,
    ) -> Value {
        let expansion = self
            .at(module)
            .expand(&resource.address, resource.repetition_arguments());
        match self.results.phase {
            Phase::Validate => {
                let instance =
                    || ChangedInstance::created(&expansion.instances[0], expansion.existence);
                self.note_for_triggers((vertex, module), resource, instance);
                self.validate_resource(module, vertex, resource, &expansion)
            }
            Phase::Plan | Phase::Apply(_) => {
                self.plan_resource(module, vertex, resource, &expansion)
            }
        }
    }

    fn validate_resource(
        &self,
        module: ModuleInstanceId,
        vertex: Vertex,
        resource: &Resource,
        expansion: &Expansion,
    ) -> Value {
        let planner = self.setup.planner(vertex, resource);
        let instance = self.results.placeholder(planner.instance_type());
        let place = Place {
            repetition: &expansion.instances[0],
            self_value: Some(&instance),
            ..self.at(module)
        };
        place.with_evaluator(resource.declared.file.id, |evaluator| {
            planner.validate(resource, evaluator)
        });
        place.test_conditions(resource, RuleKind::Precondition);
        place.test_conditions(resource, RuleKind::Postcondition);
        place.evaluate_provisioners(resource);
        place.check_ignored_attributes(resource, instance.ty());
        // An elided block may have a `count` that is left out.
        let is_single = expansion.shape == Shape::Single && !resource.declared.body().elided;
        if is_single && place.has(behaviour::RESOURCES_TYPED_WHILE_VALIDATING) {
            return instance;
        }
        self.results.placeholder(Type::Dynamic)
    }

    fn plan_resource(
        &mut self,
        module: ModuleInstanceId,
        vertex: Vertex,
        resource: &Resource,
        expansion: &Expansion,
    ) -> Value {
        let (setup, mode) = (self.setup, resource.mode());
        let provider = setup.tree.provider_for(self.visit.node, &resource.provider);
        let may_wait = mode != Mode::Managed
            && !expansion.instances.is_empty()
            && matches!(self.results.phase, Phase::Plan);
        let deferred = if may_wait {
            self.deferral(module, vertex, resource)
        } else {
            None
        };
        let certainty = self.certainty_of(module, expansion);
        let reporting = if expansion.is_unknown() {
            Reporting::Silent
        } else if resource.check.is_some() {
            Reporting::AsWarnings
        } else {
            Reporting::Normal
        };

        let mut values = Vec::with_capacity(expansion.instances.len());
        for repetition in &expansion.instances {
            if !setup.run.spend(10) {
                return self.results.unevaluated(resource.declared.header());
            }
            let address = InstanceAddress::new(
                self.results.module(module).address.clone(),
                resource.address.clone(),
                repetition.instance_key(),
            );
            let mut import = self.imports.remove(&address);
            let found = match &mut self.existing {
                Some(existing) if expansion.existence.is_planned() => {
                    Some(existing.claim(&address))
                }
                _ => None,
            };
            let mut deferred = deferred.as_ref();
            if let Some(found) = &found {
                // What exists is not imported again, and what a saved plan has read did not wait.
                if found.object.is_some() && found.saved.is_none() {
                    import = None;
                }
                if self.has_whole_saved_plan() && found.saved.is_none() {
                    deferred = None;
                }
            }
            let place = Place {
                repetition,
                address: address.text(),
                existence: expansion.existence,
                reporting,
                ..self.at(module)
            };
            let request = InstanceRequest {
                address: &address,
                provider: place.provider_settings(&provider),
                deferral: deferred.map(|deferred| &deferred.cause),
                import_id: import.as_ref().map(|import| &import.id),
            };
            let (planned, change) =
                place.plan_instance(vertex, resource, &request, found.as_ref(), deferred);
            if expansion.existence.is_planned()
                && let Some(value) = self.listed_value(resource, &planned)
            {
                self.results.instances.push(PlannedInstance {
                    address: address.clone(),
                    block: vertex,
                    value,
                });
            }
            if !expansion.is_unknown() && import.is_none() {
                self.note_for_triggers((vertex, module), resource, || {
                    let mut instance = ChangedInstance::created(repetition, expansion.existence);
                    instance.action = change.as_ref().map_or(instance.action, |it| it.action);
                    instance
                });
            }
            match change {
                Some(change) => self.add_change(vertex, module, change),
                None if mode == Mode::Managed && import.is_none() => {
                    self.note_pending(vertex, module, &address, &certainty);
                }
                None => {}
            }
            values.push(planned.value);
        }
        self.plan_surplus(module, vertex, resource, expansion);
        expansion.gather(values)
    }

    fn add_change(&mut self, vertex: Vertex, module: ModuleInstanceId, change: Change) {
        let label = change.label();
        if change.address.resource().mode() == Mode::Managed {
            self.note_change(vertex, module, &change);
        }
        self.results.changes.add(change);
        if let Some(change) = self.results.changes.get(&label) {
            self.at(module).warn_if_needless(change);
        }
    }

    /// What a plan shows of an instance; `None` if it does not list it.
    fn listed_value(&self, resource: &Resource, planned: &Planned) -> Option<Value> {
        match resource.mode() {
            Mode::Managed => Some(planned.value.clone()),
            Mode::Data if planned.deferred || resource.check.is_some() => {
                Some(planned.value.clone())
            }
            Mode::Ephemeral if self.setup.run.has(behaviour::EPHEMERAL_INSTANCES_LISTED) => {
                Some(Value::object(Vec::new()))
            }
            Mode::Data | Mode::Ephemeral => None,
        }
    }

    /// Whether these instances exist for certain, or an opaque value decides: their own or a caller's.
    fn certainty_of(&self, module: ModuleInstanceId, expansion: &Expansion) -> Certainty {
        match expansion.existence {
            Existence::Certain | Existence::Failed => Certainty::Certain,
            Existence::Undetermined => Certainty::OnlyIf("what foreknown cannot tell".into()),
            Existence::Sample => {
                let calls = self
                    .results
                    .callers(module)
                    .filter_map(|(caller, call)| self.results.module(caller).calls.get(&call));
                let mut expansions = [expansion]
                    .into_iter()
                    .chain(calls.map(|call| &call.expansion));
                let name = expansions.find_map(|expansion| expansion.marks.sample_name().cloned());
                name.map_or(Certainty::Certain, Certainty::OnlyIf)
            }
        }
    }
}

impl Place<'_, '_> {
    fn plan_instance(
        mut self,
        vertex: Vertex,
        resource: &Resource,
        request: &InstanceRequest,
        found: Option<&Found>,
        deferred: Option<&Deferred>,
    ) -> (Planned, Option<Change>) {
        let results = &self.walk.results;
        self.step(|place| place.test_conditions(resource, RuleKind::Precondition));
        self.step(|place| place.check_triggers(resource));
        let planner = self.walk.setup.planner(vertex, resource);
        if found.is_some() {
            planner.renew_origins();
        }
        let mut planned = self.step(|place| {
            place.with_evaluator(resource.declared.file.id, |evaluator| {
                planner.plan(resource, request, evaluator)
            })
        });
        if let Some(deferred) = deferred
            && let Certainty::OnlyIf(input) = &deferred.certainty
        {
            planned.value = planned.value.unknown_only_if(input);
        }
        let mut change = None;
        if let Some(found) = found {
            let comparison = Comparison {
                resource,
                planner,
                request,
                planned: &planned,
                found,
                deferred,
            };
            let outcome = self.step(|place| place.compare(&comparison));
            planned.deferred = resource.mode() == Mode::Data && outcome.change.is_some();
            (planned.value, change) = (outcome.value, outcome.change);
        }
        if resource.mode() == Mode::Data && !planned.deferred {
            planned.value = self.guess_attributes(vertex, resource, &planned);
        }
        if let Some(applying) = results.phase.applying() {
            planned.value = self.apply_instance(applying, resource, &planned, request);
            if resource.mode() == Mode::Managed {
                let order = self.walk.order_of(vertex);
                applying
                    .orders
                    .borrow_mut()
                    .insert(request.address.clone(), order);
            }
        }
        let place = Place {
            self_value: Some(&planned.value),
            ..self
        };
        place.test_conditions(resource, RuleKind::Postcondition);
        // They run during apply, so a plan finds no error in them.
        if results.trace.is_some() {
            place.silent().evaluate_provisioners(resource);
        }
        (planned, change)
    }

    fn test_conditions(&self, resource: &Resource, kind: RuleKind) {
        for rule in resource.lifecycle.rules(kind) {
            self.test(rule, Checked::Resource, &resource.address);
        }
    }

    /// For a data source that is read during the plan: each attribute in use that foreknown lacks is a guess.
    fn guess_attributes(&self, vertex: Vertex, resource: &Resource, planned: &Planned) -> Value {
        let (setup, results) = (self.walk.setup, &self.walk.results);
        let (node, item) = setup.graph.place(vertex);
        let mut entries = planned.value.entries().unwrap_or_default().to_vec();
        let mut has_changed = false;
        for (_, link) in setup.module(node).links_to(item) {
            setup.run.spend(4);
            let Some(attribute) = link.attributes().next() else {
                continue;
            };
            let Some(usual) = planned.value.get(attribute) else {
                continue;
            };
            let reason = if planned.usual.contains(attribute) {
                "This is the data source's usual answer."
            } else if usual.is_opaque() && resource.declared.argument(attribute).is_none() {
                "The data source is read during the plan, which foreknown cannot do."
            } else {
                continue;
            };
            let name = self.block_address(format_args!("{}.{attribute}", resource.address));
            has_changed |= results.is_chosen(&name);
            let value = results.guess(Unseen {
                name,
                ty: usual.ty().clone(),
                reason,
                site: self.site(resource.declared.header()),
                doubtful: false,
                usual: Some(usual.clone()),
            });
            if let Some((_, entry)) = entries.iter_mut().find(|(name, _)| name == attribute) {
                *entry = value.with_marks(&usual.marks().without_sample());
            }
        }
        if !has_changed {
            return planned.value.clone();
        }
        Value::object(entries).with_marks(planned.value.marks())
    }
}
