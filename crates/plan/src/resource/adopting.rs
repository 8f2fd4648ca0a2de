//! An instance as a saved plan has it, with the causes that the plan does not keep.

use foreknown_prior::{Encoding, Object, SavedChange};
use foreknown_providers::facts::Kind;
use foreknown_providers::{Origins, Slot};
use foreknown_value::{Cause, Marks, Operation, Origin, StepKind, Type, Value, path_step};

use super::planner::{Model, Planned, Planner};
use super::revising::{overlaid, with_marks_of};
use crate::change::{is_contained, look_alike};

impl Planner {
    /// `planned` is what foreknown would have predicted for a new instance.
    pub fn adopt(&self, planned: &Planned, saved: &SavedChange) -> Value {
        let after = self.typed(&saved.after, Encoding::Plain);
        let mut names = after
            .entries()
            .unwrap_or_default()
            .iter()
            .map(|(name, _)| name);
        after.map_members(|attribute| {
            let name = names.next().map_or("", |name| name);
            let own = Predicted {
                written: planned.config.get(name),
                planned: planned.value.get(name),
            };
            // JSON has lost the type of an attribute that may have any, such as a copy of an argument.
            let mut arguments = planned.config.members();
            if self.is_untyped(name)
                && own.written.is_none_or(Value::is_null)
                && let Some(copied) =
                    arguments.find(|each| each.items().is_some() && look_alike(each, attribute))
            {
                return copied.clone().unmarked().with_marks(&own_marks(
                    attribute,
                    name,
                    &planned.origins,
                ));
            }
            adopted(attribute, own, name, planned)
        })
    }

    /// A data source's answer as it was last read. `None` if it now asks something else.
    pub fn answer_as_before(
        &self,
        planned: &Planned,
        object: &Object,
        address: &str,
    ) -> Option<Value> {
        let stored = self.typed(&object.value, object.encoding);
        let mut arguments = planned.config.entries()?.iter();
        let is_same = |written: &Value, name: &str| {
            let old = &stored.get(name).cloned().unwrap_or(Value::NULL);
            !self.has_lost_members(name, written, old)
                && (written.member_count() == Some(0) || is_contained(written, old))
        };
        if !arguments.all(|(name, written)| is_same(written, name)) {
            return None;
        }
        Some(self.answer_from(planned, object, address))
    }

    /// Only where the provider adds none of its own, as it does to `tags`.
    fn has_lost_members(&self, name: &str, written: &Value, stored: &Value) -> bool {
        let Model::Facts(schema) = &self.model else {
            return false;
        };
        let count = |value: &Value| value.member_count().unwrap_or(0);
        let is_as_written =
            |slot: &Slot| slot.about.optional && !slot.about.computed || slot.about.required;
        schema.slot(name).is_some_and(is_as_written)
            && written.as_pending().is_none()
            && count(written) < count(stored)
    }

    pub fn answer_from(&self, planned: &Planned, object: &Object, address: &str) -> Value {
        let stored = self.typed(&object.value, object.encoding);
        with_marks_of(
            &overlaid(&planned.value, Some(&stored), address),
            &planned.config,
        )
    }
}

/// What foreknown has for one place in an instance.
#[derive(Clone, Copy)]
struct Predicted<'a> {
    written: Option<&'a Value>,
    planned: Option<&'a Value>,
}

impl<'a> Predicted<'a> {
    fn part(self, get: impl Fn(&'a Value) -> Option<&'a Value>) -> Predicted<'a> {
        // The parts of an unknown are unknown for the same reason.
        let part = |whole: Option<&'a Value>| match whole? {
            whole if whole.is_unknown() => Some(whole),
            whole => get(whole),
        };
        Predicted {
            written: part(self.written),
            planned: part(self.planned),
        }
    }
}

fn adopted(saved: &Value, own: Predicted, path: &str, planned: &Planned) -> Value {
    let mut marks = own_marks(saved, path, &planned.origins);
    if let Some(written) = own.written {
        if look_alike(written, saved)
            && !written.is_null()
            && saved.member_count().is_some()
            && !saved.ty().is_collection()
            && !saved.has_marks()
        {
            return written.clone();
        }
        marks = written.marks().without_sample().with(&marks);
    }
    if saved.is_unknown() {
        return unknown(saved.ty(), own, path, planned).with_only_marks(&marks);
    }
    let has_marks_inside = saved.has_marks() || own.written.is_some_and(Value::has_marks);
    if !saved.has_unknown() && !has_marks_inside {
        return saved.clone();
    }
    let (mut keys, mut indexes) = (saved.entries().unwrap_or_default().iter(), 0..);
    let value = saved.map_members(|member| match (keys.next(), indexes.next().unwrap_or(0)) {
        (Some((key, _)), _) => {
            let path = format!("{path}{}", path_step(key));
            adopted(member, own.part(|whole| whole.get(key)), &path, planned)
        }
        (None, index) => {
            let own = own.part(|whole| whole.items()?.get(index));
            adopted(member, own, &format!("{path}[{index}]"), planned)
        }
    });
    let site = planned.origins.site;
    let value = value
        .clone()
        .derived(|| Operation::Provider, site, value.members());
    value.with_only_marks(&marks)
}

/// The marks that the plan gives a value, with a cause.
fn own_marks(saved: &Value, path: &str, origins: &Origins) -> Marks {
    if saved.marks().is_sensitive() {
        return origins.sensitive(path);
    }
    saved.marks().clone()
}

fn unknown(ty: &Type, own: Predicted, path: &str, planned: &Planned) -> Value {
    let origins = &planned.origins;
    // Without facts, what is predicted for an attribute is only a guess, and the plan is not.
    let predicted = if planned.has_facts { own.planned } else { None };
    let mut causes = [own.written, predicted]
        .into_iter()
        .flatten()
        .flat_map(Value::causes);
    match causes.next() {
        Some(cause) if !cause.follows_error() => Value::unknown_from(ty.clone(), cause),
        _ if planned.kind == Kind::Data => {
            let origin = Origin::Deferred {
                resource: origins.resource.clone(),
                path: path.into(),
            };
            let from = Vec::from_iter(planned.deferral.clone());
            let cause = Cause::new(StepKind::Origin(origin), origins.site, None, from);
            Value::unknown_from(ty.clone(), cause)
        }
        _ => {
            let origin = Origin::Computed {
                resource: origins.resource.clone(),
                path: path.into(),
                guessed: false,
            };
            Value::unknown_from(ty.clone(), Cause::origin(origin, origins.site))
        }
    }
}
