//! Module calls: opening their instances, and reading their outputs.

use foreknown_base::behaviour;
use foreknown_syntax::{ExprKind, Step, StepKind};
use foreknown_value::{Site, Type, Value};

use super::Walk;
use super::expansion::{Expansion, Member, Shape, Standing};
use super::place::Place;
use crate::config::{Call, Item};
use crate::expr::stand_in;

impl Walk {
    /// Makes the call's instances. A module that is not loaded has its value at once.
    pub(super) fn open(&mut self, instance: u32, index: usize, call: &Call) -> Option<Value> {
        let setup = self.setup.clone();
        let node = &setup.tree.nodes[self.instance(instance).node];
        let mut expansion = self.at(instance).expand(
            &call.declared,
            format_args!("module.{}", call.name),
            !call.is_input("count"),
        );
        if expansion.standing == Standing::Ghost && expansion.is_lost() {
            // An unknown key would fail again inside the module, and one fault gives one error.
            let lost =
                |value: &Option<Value>| value.as_ref().map(|_| stand_in(call.declared.header()));
            expansion.members = expansion
                .members
                .iter()
                .map(|old| Member {
                    key: lost(&old.key),
                    value: lost(&old.value),
                })
                .collect();
        }
        let first = self.instances.len() as u32;
        if let Some(child) = node.child(index) {
            for member in &expansion.members {
                let address = self.instance(instance).address_of(format_args!(
                    "module.{}{}",
                    call.name,
                    member.suffix()
                ));
                self.add_instance(
                    child,
                    address.into(),
                    Some(instance),
                    member.clone(),
                    expansion.standing,
                );
                if setup.run.is_out_of_steps() {
                    return None;
                }
            }
        }
        self.instances[instance as usize]
            .calls
            .insert(index, (expansion, first));
        node.missing_child(index)
            .map(|cause| Value::undetermined(Type::Dynamic, cause.clone()))
    }

    /// Once everything in a node is done, its call has a value in each of the caller's instances.
    pub(super) fn close(&mut self, node: usize) {
        for &instance in &self.by_node[node] {
            self.evaluate_spare_inputs(instance);
        }
        let Some((parent, call)) = self.setup.tree.nodes[node].parent else {
            return;
        };
        for instance in self.by_node[parent].clone() {
            let value = self.call_value(instance, call, Site::default());
            self.instances[instance as usize].values[call] = Some(value);
        }
    }

    /// Arguments that no variable takes still have colours, and may have errors.
    fn evaluate_spare_inputs(&self, instance: u32) {
        let node = &self.setup.tree.nodes[self.instance(instance).node];
        for (index, item) in node.module.items.iter().enumerate() {
            let (Item::Call(call), Some((expansion, _))) =
                (item, self.instance(instance).calls.get(&index))
            else {
                continue;
            };
            let called = node.child(index).map(|child| self.setup.module(child));
            for input in call.inputs().filter(|input| {
                called.is_none_or(|module| module.variable(&input.attribute.name.text).is_none())
            }) {
                for member in &expansion.members {
                    Place {
                        member: Some(member),
                        standing: expansion.standing,
                        ..self.at(instance)
                    }
                    .evaluate(input);
                }
            }
        }
    }

    /// Reads one output where the steps name one: the others may not have been evaluated yet.
    pub(super) fn read_call(
        &self,
        instance: u32,
        call: usize,
        rest: &[Step],
        site: Site,
    ) -> (Value, usize) {
        let caller = self.instance(instance);
        if let Some(value) = &caller.values[call] {
            return (value.clone(), 0);
        }
        if let Some(value) = self.declared_output(instance, call, rest) {
            return (value, 1);
        }
        let one_output = caller
            .calls
            .get(&call)
            .filter(|(expansion, _)| !expansion.is_lost() && !expansion.marks.is_sample())
            .and_then(|(expansion, first)| {
                let (position, used) = position_of(expansion, rest)?;
                let called = first + position as u32;
                let (index, _) = self
                    .module_of(called)
                    .output(rest.get(used)?.as_attribute()?)?;
                Some((self.instance(called).values[index].clone()?, used + 1))
            });
        one_output.unwrap_or_else(|| (self.call_value(instance, call, site), 0))
    }

    /// While validating, an output of a single instance is unknown, whatever the others are.
    fn declared_output(&self, instance: u32, call: usize, rest: &[Step]) -> Option<Value> {
        let caller = self.instance(instance);
        let (expansion, _) = caller.calls.get(&call).filter(|_| self.validating)?;
        let called = self
            .setup
            .module(self.setup.tree.nodes[caller.node].child(call)?);
        called.output(rest.first()?.as_attribute()?)?;
        (expansion.shape == Shape::Single && !called.is_incomplete)
            .then(|| self.unknown_while_validating(Type::Dynamic))
    }

    fn call_value(&self, instance: u32, call: usize, site: Site) -> Value {
        let caller = self.instance(instance);
        let (Some((expansion, first)), Some(child)) = (
            caller.calls.get(&call),
            self.setup.tree.nodes[caller.node].child(call),
        ) else {
            return self.unevaluated(site);
        };
        let module = self.setup.module(child);
        if module.is_incomplete {
            return stand_in(site);
        }
        let mentioned = self.left_out_outputs(caller.node, call, module);
        if self.validating {
            self.setup.run.spend(module.items.len() as u64);
            let names = module
                .outputs()
                .map(|(_, output)| output.name.clone())
                .chain(mentioned);
            let object = Type::object(names.map(|name| (name, Type::Dynamic)));
            return self.unknown_while_validating(match expansion.shape {
                Shape::Single => object,
                Shape::Count => Type::list(object),
                Shape::Keys => Type::map(object),
            });
        }
        let is_listed = module.outputs().next().is_some()
            || expansion.shape == Shape::Single
            || self
                .setup
                .run
                .engine
                .has(behaviour::MODULES_WITHOUT_OUTPUTS_LISTED);
        let objects = (*first..)
            .take(if is_listed {
                expansion.members.len()
            } else {
                0
            })
            .map(|called| {
                let values = &self.instance(called).values;
                let outputs = module.outputs().map(|(index, output)| {
                    (
                        output.name.clone(),
                        values[index]
                            .clone()
                            .unwrap_or_else(|| self.unevaluated(site)),
                    )
                });
                let assumed = mentioned
                    .iter()
                    .map(|name| (name.clone(), self.left_out_output(called, name, site)));
                Value::object(outputs.chain(assumed).collect())
            });
        self.setup
            .run
            .spend((expansion.members.len() * module.items.len()) as u64);
        expansion.gather(objects.collect())
    }
}

/// The instance that the steps pick with a constant key, and how many steps that takes.
fn position_of(expansion: &Expansion, rest: &[Step]) -> Option<(usize, usize)> {
    let key = match (expansion.shape, &rest.first()?.kind) {
        (Shape::Single, _) => return (!expansion.members.is_empty()).then_some((0, 0)),
        (_, StepKind::Index(key)) => key,
        _ => return None,
    };
    let position = match (expansion.shape, &key.kind) {
        (Shape::Count, ExprKind::Number(digits)) => digits
            .parse()
            .ok()
            .filter(|index| *index < expansion.members.len()),
        (Shape::Keys, ExprKind::String(text)) => expansion
            .members
            .binary_search_by(|member| member.key.as_ref().and_then(Value::as_key).cmp(&Some(text)))
            .ok(),
        _ => None,
    };
    Some((position?, 1))
}
