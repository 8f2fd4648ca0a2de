//! Where the configuration is no longer the one that a saved plan was made from.

use foreknown_config::Resource;
use foreknown_diagnostics::{ChangeMessage, Diagnostic};
use foreknown_providers::Effect;
use foreknown_value::Value;

use super::changes::Comparison;
use super::place::Place;
use crate::change::{Change, is_contained, look_alike};
use crate::results::Existence;

impl Place<'_, '_> {
    pub fn report_stale(&self, message: ChangeMessage, resource: &Resource) {
        self.report(Diagnostic::warning(
            message,
            self.site(resource.declared.header()),
        ));
    }

    /// For an instance of the configuration that has no saved change.
    pub fn check_that_plan_lacks(&self, resource: &Resource, change: &Change) {
        if self.walk.has_whole_saved_plan() && self.existence == Existence::Certain {
            let address = change.address.text().clone();
            self.report_stale(ChangeMessage::PlanLacksInstance { address }, resource);
        }
    }

    /// `before` and `after` are the instance as the plan has it.
    pub fn check_that_plan_is_current(
        &self,
        comparison: &Comparison,
        before: &Value,
        after: &Value,
    ) {
        let Comparison {
            resource,
            planner,
            request,
            planned,
            ..
        } = *comparison;
        for (name, written) in planned.config.entries().unwrap_or_default() {
            let (Some(saved), Some(argument)) = (after.get(name), resource.declared.argument(name))
            else {
                continue;
            };
            let is_comparable = written.is_concrete() && saved.is_concrete() && !saved.is_null();
            let is_rewritten = planned
                .value
                .get(name)
                .is_some_and(|own| !look_alike(own, written));
            if !is_comparable || is_rewritten || is_contained(written, saved) {
                continue;
            }
            // A provider keeps the old spelling of a value that means the same, as `ignore_changes` keeps any.
            let is_kept = before.get(name).is_some_and(|old| look_alike(old, saved));
            let would_change = || {
                comparison.found.object.is_some_and(|object| {
                    let revision = planner
                        .revise(resource, request, planned, object, self.run())
                        .revision;
                    matches!(revision.effect, Effect::Update | Effect::Replace { .. })
                        && revision.changed.contains(name)
                })
            };
            let is_ignored = !before.is_null() && resource.lifecycle.ignore_changes.touches(name);
            if is_ignored || (is_kept && !would_change()) {
                continue;
            }
            let message = ChangeMessage::PlanHasOtherValue {
                address: request.address.text().clone(),
                argument: name.clone(),
            };
            self.report(Diagnostic::warning(message, self.site(argument.site())));
        }
    }
}
