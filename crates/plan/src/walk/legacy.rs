//! References to resources in Terraform 0.11, where an instance's key may be left out.

use foreknown_syntax::{Step, StepKind};
use foreknown_value::{Site, Value};

use super::place::Place;
use crate::Problem;
use crate::config::Resource;
use crate::expr::stand_in;

impl Place<'_> {
    pub(super) fn read_loosely(
        &self,
        resource: &Resource,
        value: Value,
        rest: &[Step],
        site: Site,
    ) -> (Value, usize) {
        // What it gives depends on the provider's flat form of the list, and on whether that is known yet.
        if matches!(rest, [first, later @ ..] if first.as_attribute().is_some() && later.iter().any(|step| matches!(step.kind, StepKind::Splat(_))))
        {
            let detail = "In Terraform 0.11 a splat runs only over a resource's instances. One inside an attribute gives no list, and fails once the attribute is known.";
            self.report(Problem::inconclusive(
                "Not modelled for Terraform 0.11",
                detail,
                site,
            ));
            return (stand_in(site), rest.len());
        }
        let Some(first) = rest.first().filter(|_| !value.is_unknown()) else {
            return (value.retyped(foreknown_value::Type::Dynamic), rest.len());
        };
        let all = if value.items().is_some() {
            value
        } else {
            Value::tuple(vec![value])
        };
        let instances = all.items().unwrap_or_default();
        let address = &resource.address;
        let refuse = |summary: String, detail: String| {
            self.report(Problem::error(summary, detail, site));
            (stand_in(site), rest.len())
        };
        let (attribute, written, read) = match &first.kind {
            StepKind::Attribute(name) if &**name == "count" => {
                return (all.length(self.walk.setup.run.engine), 1);
            }
            StepKind::Attribute(name) if instances.is_empty() => {
                let summary =
                    format!("Resource '{address}' not found for variable '{address}.{name}'");
                return refuse(
                    summary,
                    format!(
                        "`{address}` has no instances, and 0.11 evaluates both arms of a conditional."
                    ),
                );
            }
            StepKind::Attribute(name) => (Some(name), format!("{address}.{name}"), &instances[..1]),
            StepKind::Splat(each) => {
                let name = each.first().and_then(Step::as_attribute);
                (
                    name,
                    format!("{address}.*.{}", name.map_or("", |name| name)),
                    instances,
                )
            }
            StepKind::Index(_) => return (all, 0),
        };
        if let Some(name) = attribute.filter(|name| {
            read.iter()
                .any(|instance| instance.entries().is_some() && instance.get(name).is_none())
        }) {
            let summary = format!(
                "Resource '{address}' does not have attribute '{name}' for variable '{written}'"
            );
            let detail = format!(
                "The planned `{address}` has no `{name}`. Terraform 0.11 leaves an argument out of the plan when it is an empty list, and it cannot then be read back."
            );
            return refuse(summary, detail);
        }
        match first.as_attribute() {
            Some(_) => (instances[0].clone(), 0),
            None => (all.clone(), 0),
        }
    }
}
