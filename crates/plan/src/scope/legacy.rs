//! References to resources in Terraform 0.11, where an instance's key may be left out.

use foreknown_base::Site;
use foreknown_config::Resource;
use foreknown_diagnostics::{Diagnostic, ReferenceMessage};
use foreknown_eval::{Resolved, stand_in};
use foreknown_syntax::{Step, StepKind};
use foreknown_value::{Type, Value};

use super::module_scope::ModuleScope;

impl ModuleScope<'_> {
    pub(super) fn read_legacy_resource(
        &self,
        resource: &Resource,
        value: Value,
        rest: &[Step],
        site: Site,
    ) -> Resolved {
        let refuse = |diagnostic| {
            (self.report)(diagnostic);
            Resolved::new(stand_in(site), rest.len())
        };
        // What it gives depends on the provider's flat form of the list, and on whether that is known yet.
        if has_splat_inside_attribute(rest) {
            return refuse(Diagnostic::inconclusive(
                ReferenceMessage::SplatInsideAttribute,
                site,
            ));
        }
        let first = match rest.first() {
            Some(first) if !value.is_unknown() => first,
            _ => return Resolved::new(value.retyped(Type::Dynamic), rest.len()),
        };
        let all = if value.items().is_some() {
            value
        } else {
            Value::tuple(vec![value])
        };
        let instances = all.items().unwrap_or_default();
        let address = resource.address.text().clone();
        let lacks = |instance: &Value, name: &str| {
            instance.entries().is_some() && instance.get(name).is_none()
        };
        let message = match &first.kind {
            StepKind::Attribute(name) if &**name == "count" => {
                return Resolved::new(all.length(self.results.run().engine), 1);
            }
            StepKind::Attribute(name) => match instances.first() {
                None => ReferenceMessage::NoInstanceToRead {
                    address,
                    attribute: name.clone(),
                },
                Some(instance) if lacks(instance, name) => ReferenceMessage::DroppedArgument {
                    written: format!("{address}.{name}"),
                    address,
                    attribute: name.clone(),
                },
                Some(instance) => return Resolved::new(instance.clone(), 0),
            },
            StepKind::Splat(each)
                if let Some(name) = each.first().and_then(Step::as_attribute)
                    && instances.iter().any(|instance| lacks(instance, name)) =>
            {
                ReferenceMessage::DroppedArgument {
                    written: format!("{address}.*.{name}"),
                    address,
                    attribute: name.clone(),
                }
            }
            StepKind::Splat(_) | StepKind::Index(_) => return Resolved::new(all, 0),
        };
        refuse(Diagnostic::error(message, site))
    }
}

fn has_splat_inside_attribute(steps: &[Step]) -> bool {
    let Some((first, later)) = steps.split_first() else {
        return false;
    };
    first.as_attribute().is_some()
        && later
            .iter()
            .any(|step| matches!(step.kind, StepKind::Splat(_)))
}
