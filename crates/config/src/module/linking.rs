//! Turns one reference into a link, or says why the engine refuses it.

use foreknown_base::{Mode, RuleKind, Site, behaviour};
use foreknown_diagnostics::{
    Diagnostic, MAX_SUGGESTIONS, ObjectKind, ReferenceMessage, Suggestion,
};
use foreknown_syntax::{Expr, ExprKind, Step, StepKind};

use super::item::Item;
use super::linker::{Enclosure, Linker};
use super::links::{LeftOut, Link, LinkRole, LinkStep};
use super::resource::Resource;
use crate::reference::Subject;

type Linked = Result<(), ReferenceMessage>;

impl Linker<'_, '_> {
    pub fn reference(&mut self, reference: &Expr, site: Site) {
        let Some((root, steps)) = reference.as_reference() else {
            return;
        };
        let parsed = Subject::parse(root, steps, self.reader.run.engine);
        let Err(message) =
            parsed.and_then(|(subject, used)| self.link(subject, &steps[used..], site))
        else {
            return;
        };
        let error = Diagnostic::error(message, site);
        match self.context.content {
            Some(header) => self.found.content_diagnostics.push((header, error)),
            None => self.found.diagnostics.push(error),
        }
    }

    fn link(&mut self, subject: Subject, rest: &[Step], site: Site) -> Linked {
        let module = self.module;
        let target = match subject {
            Subject::Variable(name) => module.variable(name).map(|(index, _)| index),
            Subject::Local(name) => module.local(name).map(|(index, _)| index),
            Subject::Call(name) => module.call(name).map(|(index, _)| index),
            Subject::Resource {
                mode,
                type_name,
                name,
            } => module
                .resource(mode, type_name, name)
                .map(|(index, _)| index),
            _ => return self.check_built_in(subject),
        };
        if self.context.enclosure == Enclosure::DestroyProvisioner
            && self.reader.has(behaviour::DESTROY_PROVISIONERS_ISOLATED)
        {
            self.reader
                .error(ReferenceMessage::FromDestroyProvisioner, site);
        }
        let Some(target) = target else {
            return self.undeclared(subject, site);
        };
        let item = &module.items[target];
        // A module call may be given its own outputs.
        if self.holder.is_some_and(|(holder, _)| holder == target) && !matches!(item, Item::Call(_))
        {
            if self.role != LinkRole::DependsOn {
                return self.check_self_reference(item);
            }
            // Waiting for itself does nothing, unless that is for all of several instances.
            if !rest.is_empty() || item.declared().repetition().is_none() {
                return Ok(());
            }
        }
        let path = match subject {
            Subject::Variable(_) | Subject::Local(_) => Vec::new(),
            _ => path_of(rest),
        };
        if let Item::Resource(resource) = item {
            self.check_resource_use(resource, &path)?;
        }
        self.found.links.push(Link {
            target,
            path,
            role: self.role.clone(),
            site,
            is_in_content: self.context.content.is_some(),
        });
        Ok(())
    }

    /// `count`, `each` and `self` exist only in some places.
    fn check_built_in(&self, subject: Subject) -> Linked {
        // A paste may leave out the `count`, or the whole block around an expression.
        let may_be_partial =
            |item: &Item| item.declared().body().is_incomplete() || matches!(item, Item::Local(_));
        if self.module.is_pasted && self.holder_is(may_be_partial) {
            return Ok(());
        }
        let context = self.context;
        let is_in_for_each = || {
            self.role == LinkRole::Repetition
                && self.holder_is(|item| item.declared().argument("for_each").is_some())
        };
        let is_destroying = context.enclosure == Enclosure::DestroyProvisioner;
        let has_self = matches!(
            context.enclosure,
            Enclosure::Rule(RuleKind::Postcondition)
                | Enclosure::Provisioner
                | Enclosure::DestroyProvisioner
        );
        match subject {
            Subject::CountIndex if !context.has_count => {
                Err(ReferenceMessage::CountIndexWithoutCount)
            }
            Subject::EachValue if is_in_for_each() || (context.has_each && is_destroying) => {
                Err(ReferenceMessage::EachValueUnavailable)
            }
            Subject::EachKey | Subject::EachValue if !context.has_each => {
                Err(ReferenceMessage::EachWithoutForEach)
            }
            Subject::SelfObject if !has_self => Err(ReferenceMessage::SelfUnavailable),
            _ => Ok(()),
        }
    }

    fn undeclared(&mut self, subject: Subject, site: Site) -> Linked {
        let (kind, address) = match subject {
            Subject::Variable(name) => (ObjectKind::Variable, format!("var.{name}")),
            Subject::Local(name) => (ObjectKind::Local, format!("local.{name}")),
            Subject::Call(name) => (ObjectKind::ModuleCall, format!("module.{name}")),
            Subject::Resource {
                mode,
                type_name,
                name,
            } => (
                ObjectKind::Resource,
                format!("{}{type_name}.{name}", mode.prefix()),
            ),
            _ => return Ok(()),
        };
        if self.module.is_pasted {
            self.note_left_out(subject, &address, site);
        }
        if self.module.may_lack_something() {
            return Ok(());
        }
        self.reader.undeclared += 1;
        let mut suggestion = Suggestion::NONE;
        if self.reader.undeclared <= MAX_SUGGESTIONS {
            let declared = Vec::from_iter(self.module.items.iter().map(Item::address));
            suggestion = Suggestion::among(&address, declared.iter().map(String::as_str));
        }
        Err(ReferenceMessage::Undeclared {
            kind,
            address,
            suggestion,
        })
    }

    /// A data source waits for a resource or a module even if the paste does not show it.
    fn note_left_out(&mut self, subject: Subject, address: &str, site: Site) {
        let type_name = match subject {
            Subject::Call(_) => None,
            Subject::Resource {
                mode: Mode::Managed,
                type_name,
                ..
            } => Some(type_name.into()),
            _ => return,
        };
        self.found.left_out.push(LeftOut {
            address: address.into(),
            type_name,
            role: self.role.clone(),
            site,
        });
    }

    fn check_self_reference(&self, item: &Item) -> Linked {
        let address = item.address();
        match (item, self.context.enclosure) {
            (Item::Variable(_), _)
            | (_, Enclosure::Provisioner | Enclosure::DestroyProvisioner) => Ok(()),
            (Item::Local(_), _) => Err(ReferenceMessage::LocalRefersToItself { address }),
            (_, Enclosure::Rule(rule)) => {
                Err(ReferenceMessage::RuleRefersToItsBlock { rule, address })
            }
            _ if self.role == LinkRole::Repetition
                && !self.reader.has(behaviour::SELF_REFERENCE_IN_COUNT) =>
            {
                Ok(())
            }
            _ => Err(ReferenceMessage::BlockRefersToItself { address }),
        }
    }

    fn check_resource_use(&self, resource: &Resource, path: &[LinkStep]) -> Linked {
        if self.reader.has(behaviour::INSTANCE_KEYS_OPTIONAL)
            || resource.declared.body().is_incomplete()
            || self.role == LinkRole::Trigger
        {
            return Ok(());
        }
        let address = resource.address.text().clone();
        if let Some(name) = &resource.check
            && !self.holder_is(|item| matches!(item, Item::Check(check) if check.name == *name))
        {
            return Err(ReferenceMessage::OutsideItsCheck { address });
        }
        if self.role == LinkRole::DependsOn && path.iter().any(|step| *step != LinkStep::Key) {
            return Err(ReferenceMessage::AttributeInDependsOn { address });
        }
        match (path.first(), resource.declared.repetition()) {
            (Some(LinkStep::Attribute(name)), _) if &**name == "count" => {
                Err(ReferenceMessage::CountAttribute { address })
            }
            (Some(LinkStep::Attribute(name)), Some(repetition)) => {
                Err(ReferenceMessage::MissingInstanceKey {
                    address,
                    repetition,
                    attribute: name.clone(),
                })
            }
            (Some(LinkStep::Key), None) => Err(ReferenceMessage::UnexpectedInstanceKey { address }),
            _ => Ok(()),
        }
    }
}

fn path_of(steps: &[Step]) -> Vec<LinkStep> {
    let mut path = Vec::with_capacity(steps.len());
    for step in steps {
        match &step.kind {
            StepKind::Attribute(name) => path.push(LinkStep::Attribute(name.clone())),
            StepKind::Index(key)
                if matches!(key.kind, ExprKind::Number(_) | ExprKind::String(_)) =>
            {
                path.push(LinkStep::Key)
            }
            StepKind::Index(_) => path.push(LinkStep::Computed),
            StepKind::Splat(each) => {
                path.extend([LinkStep::Computed].into_iter().chain(path_of(each)))
            }
        }
    }
    path
}
