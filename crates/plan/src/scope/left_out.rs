//! What a paste refers to and does not declare.

use std::rc::Rc;

use foreknown_base::{Mode, ModuleInstanceId, ResourceAddress, Site};
use foreknown_config::{LinkStep, Module, ProviderName, Subject};
use foreknown_eval::{Resolved, stand_in};
use foreknown_syntax::{Step, StepKind};
use foreknown_value::{Cause, Key, Marks, Origin, Type, Value};

use super::module_scope::ModuleScope;
use crate::results::Unseen;

/// The attribute that a reference reads from a resource or a module.
enum Read<'a> {
    /// From one instance, in this many steps.
    Attribute(&'a Rc<str>, usize),
    /// From every instance.
    Splat(&'a Rc<str>),
}

impl ModuleScope<'_> {
    /// In a paste this is an assumption. Anywhere else it has been reported.
    pub(super) fn undeclared(&self, subject: Subject, rest: &[Step], site: Site) -> Resolved {
        if !self.results.declarations(self.module).is_pasted {
            return Resolved::new(stand_in(site), rest.len());
        }
        let unseen = match subject {
            Subject::Variable(name) if let Some(value) = self.undeclared_input(name) => {
                return Resolved::new(value, 0);
            }
            Subject::Variable(name) => self.unseen(&format!("var.{name}"), site),
            Subject::Local(name) => Unseen {
                doubtful: true,
                ..self.unseen(&format!("local.{name}"), site)
            },
            Subject::CountIndex => self.unseen("count.index", site),
            Subject::EachKey => self.unseen("each.key", site),
            Subject::EachValue => Unseen {
                doubtful: true,
                ..self.unseen("each.value", site)
            },
            Subject::Call(name) => {
                return self.undeclared_block(subject, format!("module.{name}"), rest, site);
            }
            Subject::Resource {
                mode,
                type_name,
                name,
            } => {
                let address = format!("{}{type_name}.{name}", mode.prefix());
                return self.undeclared_block(subject, address, rest, site);
            }
            _ => return Resolved::new(stand_in(site), rest.len()),
        };
        Resolved::new(self.results.guess(unseen), 0)
    }

    fn unseen(&self, local: &str, site: Site) -> Unseen<'static> {
        Unseen {
            name: self.results.block_address(self.module, local),
            ty: Type::Dynamic,
            reason: "The paste does not declare it.",
            site,
            doubtful: false,
            usual: None,
        }
    }

    /// Each attribute that is read from it is an assumption of its own.
    fn undeclared_block(
        &self,
        subject: Subject,
        address: String,
        rest: &[Step],
        site: Site,
    ) -> Resolved {
        let results = self.results;
        // A data source is usually read during the plan.
        let doubtful = !matches!(
            subject,
            Subject::Resource {
                mode: Mode::Data | Mode::Ephemeral,
                ..
            }
        );
        let Some(read) = attribute_read(rest) else {
            return Resolved::new(
                results.guess(Unseen {
                    doubtful,
                    ..self.unseen(&address, site)
                }),
                0,
            );
        };
        let (Read::Attribute(attribute, _) | Read::Splat(attribute)) = read;
        let unseen = self.unseen(&format!("{address}.{attribute}"), site);
        let value = results.guess(match self.computed(subject, attribute, site) {
            Some(unknown) if self.is_applied(&address) => Unseen {
                ty: unknown.ty().clone(),
                reason: "The paste does not declare it. The code that was applied read it, so it exists.",
                ..unseen
            },
            Some(unknown) => Unseen {
                ty: unknown.ty().clone(),
                reason: "The paste does not declare it, and its provider computes this attribute.",
                usual: Some(unknown),
                ..unseen
            },
            None => Unseen { doubtful, ..unseen },
        });
        match read {
            Read::Attribute(_, steps) => Resolved::new(value, steps),
            Read::Splat(_) if results.phase.is_validate() => {
                Resolved::new(results.placeholder(Type::Dynamic), 1)
            }
            Read::Splat(_) => Resolved::new(
                Value::tuple(vec![value]).with_marks(&Marks::sample(address.into())),
                1,
            ),
        }
    }

    /// Whether an undeclared resource exists. A pretended apply makes each one that it reads.
    fn is_applied(&self, resource: &str) -> bool {
        let address = self.results.block_address(self.module, resource);
        match self.results.phase.applying() {
            Some(applying) if applying.stand_ins.is_named_by_address => {
                applying.undeclared.borrow_mut().insert(address);
                true
            }
            _ => self.results.applied_undeclared.contains(&address),
        }
    }

    /// What is given for a variable whose declaration is left out.
    fn undeclared_input(&self, name: &Rc<str>) -> Option<Value> {
        let (results, called) = (self.results, self.results.module(self.module));
        if results.phase.is_validate() {
            return None;
        }
        let Some(caller) = called.caller else {
            return Some(results.setup.tree.inputs.given.get(name)?.value.clone());
        };
        // The walk evaluates this argument too, and reports its errors then.
        let argument = results.call_of(self.module)?.input(name)?;
        let scope = ModuleScope {
            repetition: &called.repetition,
            ..ModuleScope::untraced(results, caller, &|_| {})
        };
        let value = scope.evaluator(argument.file).eval(argument.expr());
        let address = || {
            results
                .block_address(self.module, format_args!("var.{name}"))
                .into()
        };
        Some(value.named(address, argument.site().in_module(caller)))
    }

    /// An unknown, if the subject is a resource whose provider computes this attribute.
    fn computed(&self, subject: Subject, attribute: &Rc<str>, site: Site) -> Option<Value> {
        let Subject::Resource {
            mode: Mode::Managed,
            type_name,
            name,
        } = subject
        else {
            return None;
        };
        let (setup, node) = (&self.results.setup, self.results.module(self.module).node);
        let provider = setup.provider(node, &ProviderName::implied_by(type_name).local)?;
        let ty = setup
            .providers
            .computed_type(provider, type_name, attribute)?;
        let resource = ResourceAddress::new(Mode::Managed, type_name.into(), name.clone());
        let origin = Origin::Computed {
            resource: self.results.node(self.module).address_of(&resource),
            path: attribute.clone(),
            guessed: false,
        };
        Some(Value::unknown_from(ty, Cause::origin(origin, site)))
    }

    /// The outputs that this module reads from a call, and that the pasted module does not show.
    pub(super) fn left_out_outputs(&self, call: usize, called: &Module) -> Vec<Key> {
        if !called.is_pasted {
            return Vec::new();
        }
        let caller = self.results.declarations(self.module);
        let key_steps = usize::from(caller.items[call].declared().repetition().is_some());
        let names =
            caller
                .links_to(call)
                .filter_map(|(_, link)| match link.path.get(key_steps)? {
                    LinkStep::Attribute(name) if called.output(name).is_none() => {
                        Some(name.clone())
                    }
                    _ => None,
                });
        names.collect()
    }

    pub(super) fn left_out_output(
        &self,
        called: ModuleInstanceId,
        name: &str,
        site: Site,
    ) -> Value {
        self.results.guess(Unseen {
            name: self.results.block_address(called, name),
            ty: Type::Dynamic,
            reason: "The paste does not show this output.",
            site,
            doubtful: true,
            usual: None,
        })
    }
}

fn attribute_read(steps: &[Step]) -> Option<Read<'_>> {
    match &steps.first()?.kind {
        StepKind::Attribute(name) => Some(Read::Attribute(name, 1)),
        StepKind::Index(_) => Some(Read::Attribute(steps.get(1)?.as_attribute()?, 2)),
        StepKind::Splat(each) => match &each[..] {
            [only] => Some(Read::Splat(only.as_attribute()?)),
            _ => None,
        },
    }
}
