//! What the walk does besides, when it pretends to apply.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::{FileId, Mode, ModuleInstanceId};
use foreknown_config::{Argument, Item, ModuleCall, Resource};
use foreknown_prior::Creation;
use foreknown_syntax::Block;
use foreknown_value::{Key, Value};

use super::place::Place;
use super::state::Walk;
use crate::apply::applying::{Applying, Object, ObjectKind};
use crate::apply::stand_ins::Owner;
use crate::resource::{InstanceRequest, Planned};

type Arguments = BTreeMap<Key, Value>;

impl Walk<'_> {
    /// Beside resources, values leave through providers, modules that are not loaded, and outputs.
    pub fn note_what_leaves(&self, applying: &Applying) {
        for module in self.results.module_ids() {
            let node = self.results.node(module);
            for (index, item) in node.module.items.iter().enumerate() {
                let (kind, arguments) = match item {
                    Item::Provider(provider) => {
                        let (file, block) = (provider.declared.file.id, provider.declared.block());
                        let mut arguments = Arguments::new();
                        self.at(module)
                            .add_arguments(file, block, "", &mut arguments);
                        (ObjectKind::Provider, arguments)
                    }
                    Item::Call(call) if node.child(index).is_none() => {
                        (ObjectKind::Call, self.inputs_of(module, index, call))
                    }
                    Item::Output(output) if module == ModuleInstanceId::ROOT => {
                        let Some(argument) = output.declared.argument("value") else {
                            continue;
                        };
                        let value = self.at(module).silent().evaluate(argument);
                        (ObjectKind::Output, [("value".into(), value)].into())
                    }
                    _ => continue,
                };
                let local = item.address();

                applying.objects.borrow_mut().push(Object {
                    kind,
                    block: self.results.block_address(module, &local).into(),
                    address: self.results.module(module).address.qualify(local).into(),
                    arguments,
                    is_certain: true,
                });
            }
        }
    }

    fn inputs_of(&self, module: ModuleInstanceId, index: usize, call: &ModuleCall) -> Arguments {
        let mut arguments = Arguments::new();
        let Some(expanded) = self.results.module(module).calls.get(&index) else {
            return arguments;
        };
        for repetition in &expanded.expansion.instances {
            let place = Place {
                repetition,
                ..self.at(module).silent()
            };
            let key = repetition
                .instance_key()
                .map(|key| key.to_string())
                .unwrap_or_default();
            arguments.insert(key.as_str().into(), Value::NULL);
            for input in call.inputs() {
                arguments.insert(
                    format!("{}{key}", input.name()).into(),
                    place.evaluate(input),
                );
            }
        }
        arguments
    }
}

impl Place<'_, '_> {
    /// Fills in what the provider computes, and notes the instance with its arguments.
    pub fn apply_instance(
        &self,
        applying: &Applying,
        resource: &Resource,
        planned: &Planned,
        request: &InstanceRequest,
    ) -> Value {
        let block: Rc<str> = self.block_address(&resource.address).into();
        let spelling = planned.config.spelling();
        // Two readings with the same arguments give one answer.
        let ordinal = match resource.mode() {
            Mode::Data => 0,
            Mode::Managed | Mode::Ephemeral => applying.ordinal(format!("{block} {spelling}")),
        };
        let stand_ins = &applying.stand_ins;
        let owner = Owner {
            kind: planned.kind,
            type_name: resource.type_name(),
            block: &block,
            name: &stand_ins.name_instance(request.address, &block, spelling, ordinal),
            config: &planned.config,
        };
        let value = stand_ins.instance(&owner, &planned.value);
        if self.existence.is_planned() && resource.mode() != Mode::Ephemeral {
            applying
                .state
                .borrow_mut()
                .push((request.address.clone(), value.clone()));
            let creation = Creation {
                config: planned.config.clone(),
                planned: planned.value.clone(),
            };
            let mut creations = applying.creations.borrow_mut();
            creations.insert(request.address.clone(), creation);
        }

        let entries = planned.config.entries().unwrap_or_default();
        let mut arguments: Arguments = entries.iter().cloned().collect();
        arguments.extend(request.import_id.map(|id| ("import.id".into(), id.clone())));
        let place = Place {
            self_value: Some(&value),
            ..*self
        };
        let during_apply = (resource.declared.blocks())
            .filter(|(_, block)| matches!(&*block.kind.text, "provisioner" | "connection"));
        for (index, (file, block)) in during_apply.enumerate() {
            let prefix = format!("{}[{index}].", block.kind.text);
            place.add_arguments(file, block, &prefix, &mut arguments);
        }
        applying.objects.borrow_mut().push(Object {
            kind: match resource.mode() {
                Mode::Managed => ObjectKind::Resource,
                Mode::Data | Mode::Ephemeral => ObjectKind::DataSource,
            },
            block,
            address: self.address.clone(),
            arguments,
            is_certain: self.existence.is_planned(),
        });
        value
    }

    /// Evaluates every argument in a block, however deep, with no schema.
    fn add_arguments(&self, file: FileId, block: &Block, prefix: &str, arguments: &mut Arguments) {
        for attribute in &block.body.attributes {
            let value = self.silent().evaluate(Argument { file, attribute });
            arguments.insert(format!("{prefix}{}", attribute.name.text).into(), value);
        }
        for (index, nested) in block.body.blocks.iter().enumerate() {
            let prefix = format!("{prefix}{}[{index}].", nested.kind.text);
            self.add_arguments(file, nested, &prefix, arguments);
        }
    }
}
