//! What a paste refers to and does not declare.

use super::Walk;
use super::assumptions::Guessed;
use super::place::Place;
use crate::config::{Mode, Module, PathStep, ProviderName};
use crate::expr::stand_in;
use crate::reference::Subject;
use foreknown_syntax::{Step, StepKind};
use foreknown_value::{Cause, Key, Marks, Origin, Site, Type, Value};
use std::rc::Rc;

impl Walk {
    /// The outputs that a caller reads and a pasted module does not show.
    pub(super) fn left_out_outputs(&self, caller: usize, call: usize, called: &Module) -> Vec<Key> {
        if !called.is_pasted {
            return Vec::new();
        }
        let declared = self.setup.module(caller).items[call].declared();
        let is_repeated = declared.repetition().is_some();
        let links = self.setup.module(caller).links_to(call);
        let names =
            links.filter_map(|(_, link)| match link.path.get(usize::from(is_repeated))? {
                PathStep::Attribute(name) => Some(name),
                _ => None,
            });
        names
            .filter(|name| called.output(name).is_none())
            .cloned()
            .collect()
    }

    pub(super) fn left_out_output(&self, called: u32, name: &str, site: Site) -> Value {
        let name = self.static_address(called, format_args!("{name}"));
        self.guess(Guessed {
            name,
            ty: Type::Dynamic,
            reason: "The paste does not show this output.",
            site,
            doubtful: true,
            usual: None,
        })
    }
}

impl Place<'_> {
    /// In a paste this is an assumption. Anywhere else it has been reported.
    pub(super) fn undeclared(&self, subject: Subject, rest: &[Step], site: Site) -> (Value, usize) {
        let walk = self.walk;
        if !walk.module_of(self.instance).is_pasted {
            return (stand_in(site), rest.len());
        }
        let guess = |local: String, doubtful, usual: Option<Value>| {
            let name = walk.static_address(self.instance, format_args!("{local}"));
            let ty = usual
                .as_ref()
                .map_or(Type::Dynamic, |usual| usual.ty().clone());
            let reason = if usual.is_some() {
                "The paste does not declare it, and its provider computes this attribute."
            } else {
                "The paste does not declare it."
            };
            walk.guess(Guessed {
                name,
                ty,
                reason,
                site,
                doubtful,
                usual,
            })
        };
        let (address, doubtful) = match subject {
            Subject::Variable(name) => {
                return (
                    self.undeclared_input(name)
                        .unwrap_or_else(|| guess(format!("var.{name}"), false, None)),
                    0,
                );
            }
            Subject::Local(name) => return (guess(format!("local.{name}"), true, None), 0),
            Subject::CountIndex => return (guess("count.index".into(), false, None), 0),
            Subject::EachKey => return (guess("each.key".into(), false, None), 0),
            Subject::EachValue => return (guess("each.value".into(), true, None), 0),
            Subject::Call(name) => (format!("module.{name}"), true),
            Subject::Resource {
                mode,
                type_name,
                name,
            } => (
                format!("{}{type_name}.{name}", mode.prefix()),
                mode == Mode::Managed,
            ),
            _ => return (stand_in(site), rest.len()),
        };
        let (attribute, used, is_splat) = match rest {
            [first, ..] if let StepKind::Attribute(name) = &first.kind => (name, 1, false),
            [first, ..]
                if let StepKind::Splat(each) = &first.kind
                    && let [only] = &each[..]
                    && let Some(name) = only.as_attribute() =>
            {
                (name, 1, true)
            }
            [first, second, ..]
                if let (StepKind::Index(_), Some(name)) = (&first.kind, second.as_attribute()) =>
            {
                (name, 2, false)
            }
            _ => return (guess(address, doubtful, None), 0),
        };
        let computed = self.computed(subject, &address, attribute, site);
        let value = guess(
            format!("{address}.{attribute}"),
            doubtful && computed.is_none(),
            computed,
        );
        match is_splat && !walk.validating {
            true => (
                Value::tuple(vec![value]).with_marks(&Marks::sample(address.into())),
                used,
            ),
            false if is_splat => (walk.unknown_while_validating(Type::Dynamic), used),
            false => (value, used),
        }
    }

    /// What is given for a variable whose declaration is left out.
    fn undeclared_input(&self, name: &Rc<str>) -> Option<Value> {
        let walk = self.walk;
        let Some(caller) = walk.at_call_of(self.instance) else {
            return walk
                .setup
                .tree
                .inputs
                .given
                .get(name)
                .filter(|_| !walk.validating)
                .map(|given| given.value.clone());
        };
        let argument = walk
            .setup
            .tree
            .call_of(walk.instance(self.instance).node)?
            .1
            .input(name)
            .filter(|_| !walk.validating)?;
        let value = Place {
            is_recorded: false,
            is_quiet: true,
            ..caller
        }
        .evaluate(argument);
        Some(value.named(
            || {
                walk.static_address(self.instance, format_args!("var.{name}"))
                    .into()
            },
            caller.site(argument.site()),
        ))
    }

    fn computed(
        &self,
        subject: Subject,
        address: &str,
        attribute: &Rc<str>,
        site: Site,
    ) -> Option<Value> {
        let Subject::Resource {
            mode: Mode::Managed,
            type_name,
            ..
        } = subject
        else {
            return None;
        };
        let setup = &self.walk.setup;
        let provider = setup.provider(
            self.walk.instance(self.instance).node,
            &ProviderName::implied_by(type_name).local,
        )?;
        let ty = setup
            .providers
            .computed_type(provider, type_name, attribute)?;
        let resource = self
            .walk
            .static_address(self.instance, format_args!("{address}"))
            .into();
        Some(Value::unknown_from(
            ty,
            Cause::origin(
                Origin::Computed {
                    resource,
                    path: attribute.clone(),
                    guessed: false,
                },
                site,
            ),
        ))
    }
}
