//! What the walk does besides, when it pretends to apply.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_syntax::Block;
use foreknown_value::{Key, Value};

use super::Walk;
use super::place::Place;
use crate::apply::{Applying, Object, ObjectKind, Owner};
use crate::config::{Argument, Call, Item, Mode, Resource};
use crate::resource::Planned;
use crate::setup::Setup;

type Arguments = BTreeMap<Key, Value>;

impl Walk {
    /// The run must have been given its [`Applying`].
    pub fn apply(setup: &Rc<Setup>) -> Walk {
        let walk = Walk::run(setup, false, false);
        if let Some(applying) = setup.run.applying() {
            walk.note_what_leaves(&applying);
        }
        walk
    }

    /// Beside resources, values leave through providers, modules that are not loaded, and outputs.
    fn note_what_leaves(&self, applying: &Applying) {
        for instance in 0..self.instances.len() as u32 {
            let node = &self.setup.tree.nodes[self.instance(instance).node];
            for (index, item) in node.module.items.iter().enumerate() {
                let (kind, arguments) = match item {
                    Item::Provider(provider) => {
                        let (file, block) = (provider.declared.file.id, provider.declared.block());
                        let mut arguments = Arguments::new();
                        self.at(instance)
                            .add_arguments(file, block, "", &mut arguments);
                        (ObjectKind::Provider, arguments)
                    }
                    Item::Call(call) if node.child(index).is_none() => {
                        (ObjectKind::Call, self.inputs_of(instance, index, call))
                    }
                    Item::Output(output) if instance == 0 => {
                        let Some(argument) = output.declared.argument("value") else {
                            continue;
                        };
                        let value = self.at(0).quietly().evaluate(argument);
                        (ObjectKind::Output, [("value".into(), value)].into())
                    }
                    _ => continue,
                };
                let local = item.address();
                let module = self.instance(instance);
                applying.objects.borrow_mut().push(Object {
                    kind,
                    block: self
                        .static_address(instance, format_args!("{local}"))
                        .into(),
                    address: module.address_of(format_args!("{local}")).into(),
                    arguments,
                    is_certain: true,
                });
            }
        }
    }

    fn inputs_of(&self, instance: u32, index: usize, call: &Call) -> Arguments {
        let mut arguments = Arguments::new();
        let expansion = self.instance(instance).calls.get(&index);
        for member in expansion
            .iter()
            .flat_map(|(expansion, _)| &expansion.members)
        {
            let place = Place {
                member: Some(member),
                ..self.at(instance).quietly()
            };
            arguments.insert(member.suffix().into(), Value::NULL);
            for input in call.inputs() {
                let name = format!("{}{}", input.attribute.name.text, member.suffix());
                arguments.insert(name.into(), place.evaluate(input));
            }
        }
        arguments
    }
}

impl Place<'_> {
    fn quietly(self) -> Self {
        Place {
            is_quiet: true,
            ..self
        }
    }

    /// Fills in what the provider computes, and notes the instance with its arguments.
    pub(super) fn apply_instance(
        &self,
        applying: &Applying,
        resource: &Resource,
        planned: &Planned,
        import_id: Option<&Value>,
    ) -> Value {
        let block: Rc<str> = (self.walk)
            .static_address(self.instance, format_args!("{}", resource.address))
            .into();
        let spelling = planned.config.spelling();
        // Two readings with the same arguments give one answer.
        let ordinal = match resource.mode {
            Mode::Data => 0,
            Mode::Managed | Mode::Ephemeral => applying.ordinal(format!("{block} {spelling}")),
        };
        let stand_ins = &applying.stand_ins;
        let owner = Owner {
            kind: planned.kind,
            type_name: &resource.type_name,
            block: &block,
            name: &stand_ins.name_instance(&block, spelling, ordinal),
            config: &planned.config,
        };
        let value = stand_ins.instance(&owner, &planned.value);

        let entries = planned.config.entries().unwrap_or_default();
        let mut arguments: Arguments = entries.iter().cloned().collect();
        arguments.extend(import_id.map(|id| ("import.id".into(), id.clone())));
        let place = Place {
            own: Some(&value),
            ..*self
        };
        let during_apply = (resource.declared.blocks())
            .filter(|(_, block)| matches!(&*block.kind.text, "provisioner" | "connection"));
        for (index, (file, block)) in during_apply.enumerate() {
            let prefix = format!("{}[{index}].", block.kind.text);
            place.add_arguments(file, block, &prefix, &mut arguments);
        }
        applying.objects.borrow_mut().push(Object {
            kind: match resource.mode {
                Mode::Managed => ObjectKind::Resource,
                Mode::Data | Mode::Ephemeral => ObjectKind::DataSource,
            },
            block,
            address: self.label.clone(),
            arguments,
            is_certain: self.standing.is_planned(),
        });
        value
    }

    /// Evaluates every argument in a block, however deep, with no schema.
    fn add_arguments(&self, file: u32, block: &Block, prefix: &str, arguments: &mut Arguments) {
        for attribute in &block.body.attributes {
            let value = self.quietly().evaluate(Argument { file, attribute });
            arguments.insert(format!("{prefix}{}", attribute.name.text).into(), value);
        }
        for (index, nested) in block.body.blocks.iter().enumerate() {
            let prefix = format!("{prefix}{}[{index}].", nested.kind.text);
            self.add_arguments(file, nested, &prefix, arguments);
        }
    }
}
