//! Checks references against the types of resources, as the engine does before it evaluates.

use foreknown_base::{Site, behaviour};
use foreknown_config::{Item, Link, LinkRole, LinkStep, Resource};
use foreknown_diagnostics::{Diagnostic, ReferenceMessage, Suggestion};
use foreknown_value::{ObjectType, Type};

use super::place::Place;
use super::state::Walk;

impl Walk<'_> {
    /// The engine evaluates nothing in a block that has a bad reference.
    pub fn check_references(&mut self, node: usize, item: usize) {
        let links = &self.setup.module(node).links[item];
        for diagnostic in &links.diagnostics {
            self.report(diagnostic.clone(), None);
        }
        for link in &links.links {
            if let Some(message) = self.wrong_attribute(node, link) {
                self.setup
                    .refused
                    .borrow_mut()
                    .insert((link.site.file, link.site.start));
                self.report(Diagnostic::error(message, link.site), None);
            }
        }
        self.visit.is_skipped |= self.visit.errors.get() > 0;
    }

    fn wrong_attribute(&self, node: usize, link: &Link) -> Option<ReferenceMessage> {
        let setup = self.setup;
        let Item::Resource(resource) = &setup.module(node).items[link.target] else {
            return None;
        };
        let path = link
            .path
            .strip_prefix(&[LinkStep::Key])
            .unwrap_or(&link.path);
        let is_checked = !link.is_in_content
            && link.role != LinkRole::Trigger
            && !setup.run.has(behaviour::INSTANCE_KEYS_OPTIONAL);
        if !is_checked || !matches!(path.first(), Some(LinkStep::Attribute(_))) {
            return None;
        }
        let planner = setup.planner(setup.graph.vertex(node, link.target), resource);
        follow(&planner.instance_type(), resource.address.to_string(), path)
    }
}

/// Follows a path through a type, as far as the type says what is there. `object` is the way so far.
fn follow(mut ty: &Type, mut object: String, path: &[LinkStep]) -> Option<ReferenceMessage> {
    for step in path {
        match (step, ty) {
            (LinkStep::Attribute(name), Type::Object(attributes)) => {
                let Some(inner) = attributes.attribute(name) else {
                    let suggestion = nearest_attribute(attributes, name);
                    return Some(ReferenceMessage::NoSuchAttribute {
                        object,
                        name: name.clone(),
                        suggestion,
                    });
                };
                ty = inner;
                object.extend([".", name]);
            }
            (LinkStep::Attribute(name), _) if ty.is_primitive() => {
                return Some(ReferenceMessage::AttributeOfPrimitive {
                    object,
                    ty: ty.clone(),
                    name: name.clone(),
                });
            }
            (LinkStep::Key, Type::List(element) | Type::Map(element)) => {
                ty = element;
                object.push_str("[…]");
            }
            _ => return None,
        }
    }
    None
}

impl Place<'_, '_> {
    /// Refuses the names in `ignore_changes` that the resource does not have.
    pub fn check_ignored_attributes(&self, resource: &Resource, ty: &Type) {
        let Type::Object(attributes) = ty else {
            return;
        };
        for (file, path) in &resource.lifecycle.ignore_changes.paths {
            if let Some((name, _)) = path.as_reference()
                && attributes.attribute(name).is_none()
            {
                let message = ReferenceMessage::NoAttributeToIgnore {
                    address: resource.address.text().clone(),
                    name: name.clone(),
                    suggestion: nearest_attribute(attributes, name),
                };
                self.error(message, Site::new(*file, path.span));
            }
        }
    }
}

fn nearest_attribute(object: &ObjectType, name: &str) -> Suggestion {
    Suggestion::among(name, object.attributes().iter().map(|(name, _)| &**name))
}
