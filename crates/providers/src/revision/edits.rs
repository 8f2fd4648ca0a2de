//! Compares an argument with its prior value, and notes what kind of edit that is.

use foreknown_value::Value;

use super::sameness::{Sameness, is_blank};
use crate::facts::Outcome;
use crate::{Instance, Slot};

const NULL: &Value = &Value::NULL;

/// A difference from the prior, and what the provider does about it.
#[derive(Clone, Copy)]
pub(super) struct Edit {
    /// False if only real values could tell whether there is a difference.
    pub is_certain: bool,
    pub outcome: Outcome,
}

impl Edit {
    pub fn replaces(&self) -> bool {
        self.is_certain && self.outcome == Outcome::Replace
    }

    pub fn may_replace(&self) -> bool {
        self.outcome != Outcome::InPlace
    }
}

/// One attribute's values.
#[derive(Clone, Copy)]
pub(super) struct Versions<'v> {
    pub prior: &'v Value,
    pub config: &'v Value,
    /// As it would be planned for a new object.
    pub fresh: &'v Value,
    pub created: Option<Request<'v>>,
}

/// What a new object, or a part of it, was configured and planned as.
#[derive(Clone, Copy)]
pub struct Request<'v> {
    pub config: &'v Value,
    pub planned: &'v Value,
}

impl<'v> Request<'v> {
    pub(super) fn part(self, of: impl Fn(&'v Value) -> Option<&'v Value>) -> Option<Request<'v>> {
        Some(Request {
            config: of(self.config)?,
            planned: of(self.planned)?,
        })
    }
}

impl<'v> Versions<'v> {
    pub fn get(self, name: &str) -> Versions<'v> {
        let of = |object: &'v Value| object.get(name).unwrap_or(NULL);
        Versions {
            prior: of(self.prior),
            config: of(self.config),
            fresh: of(self.fresh),
            created: (self.created).and_then(|created| created.part(|object| object.get(name))),
        }
    }

    fn is_as_created(self) -> bool {
        self.created.is_some_and(|created| {
            !self.config.has_unknown()
                && created.config.spelling() == self.config.spelling()
                && created.planned.spelling() == self.fresh.spelling()
        })
    }
}

pub(super) struct Reviser<'a> {
    pub instance: &'a Instance<'a>,
    pub edits: Vec<Edit>,
    /// Why computed attributes in nested blocks cannot be told, if they may not keep their values.
    pub doubt_in_blocks: Option<String>,
}

impl<'a> Reviser<'a> {
    pub fn new(instance: &'a Instance<'a>) -> Self {
        Reviser {
            instance,
            edits: Vec::new(),
            doubt_in_blocks: None,
        }
    }

    /// Takes the whole objects, and gives the slot's planned value.
    pub fn top_level(&mut self, slot: &Slot, object: Versions) -> Value {
        match self.inherited(slot, object) {
            Some(value) => value,
            None => self.attribute(slot, object.get(&slot.name), &slot.name),
        }
    }

    pub fn attribute(&mut self, slot: &Slot, versions: Versions, path: &str) -> Value {
        let earlier = self.edits.len();
        let value = self.compared(slot, versions, path);
        let own = &self.edits[earlier..];
        // What an apply made of a request is opaque, but it does not differ from that request.
        if !own.is_empty() && own.iter().all(|edit| !edit.is_certain) && versions.is_as_created() {
            self.edits.truncate(earlier);
            return self.kept(slot, versions, path);
        }
        value
    }

    fn compared(&mut self, slot: &Slot, versions: Versions, path: &str) -> Value {
        if slot.is_extra || slot.about.write_only {
            return versions.fresh.clone();
        }
        if slot.is_unset(versions.config) {
            if let Some(reason) = &self.doubt_in_blocks
                && versions.fresh.is_unknown()
            {
                let value = self.instance.origins.undetermined(&slot.ty, reason.clone());
                return self.instance.with_own_mark(slot, value, path);
            }
            return self.unset(slot, versions, path);
        }
        match self.blocks(slot, versions, path) {
            Some(value) => self.instance.with_own_mark(slot, value, path),
            None => self.set(slot, versions, path),
        }
    }

    pub fn note(&mut self, slot: &Slot, sameness: Sameness, outcome: Outcome) {
        if sameness == Sameness::Same || outcome == Outcome::Nothing {
            return;
        }
        let mut switches = slot
            .update()
            .replaces_if
            .iter()
            .map(|it| self.instance.is_on(it));
        let outcome = if switches.clone().any(|is_on| is_on == Some(true)) {
            Outcome::Replace
        } else if switches.any(|is_on| is_on.is_none()) {
            outcome.and(Outcome::Replace)
        } else {
            outcome
        };
        let is_certain = sameness == Sameness::Different;
        self.edits.push(Edit {
            is_certain,
            outcome,
        });
    }

    pub fn kept(&self, slot: &Slot, versions: Versions, path: &str) -> Value {
        let marks = versions.config.marks_deep().without_sample();
        let prior = versions.prior.clone().with_marks(&marks);
        self.instance.with_schema_marks(slot, prior, path)
    }

    fn unset(&mut self, slot: &Slot, versions: Versions, path: &str) -> Value {
        let Versions { prior, fresh, .. } = versions;
        let update = slot.update();
        if !slot.about.is_settable() || update.removed == Outcome::Nothing {
            return self.kept(slot, versions, path);
        }
        if slot.about.computed || fresh.has_certain_unknown() {
            // It stays, unless the provider puts a default back.
            let has_default = fresh.is_concrete() && !fresh.is_null();
            let is_put_back = update.removed != Outcome::Unmeasured || !self.instance.schema.legacy;
            if !has_default || !is_put_back {
                return self.kept(slot, versions, path);
            }
        } else if !fresh.is_concrete() && is_blank(prior) {
            return self.kept(slot, versions, path);
        }
        let sameness = self.sameness(slot, prior, fresh);
        if sameness == Sameness::Same {
            return self.kept(slot, versions, path);
        }
        let outcome = if self.instance.only_gains_nulls(prior, fresh) {
            Outcome::InPlace
        } else if prior.is_null() {
            update.added
        } else {
            update.removed
        };
        self.note(slot, sameness, outcome);
        self.removed_blocks(slot, prior);
        fresh.clone()
    }

    fn set(&mut self, slot: &Slot, versions: Versions, path: &str) -> Value {
        let Versions {
            prior,
            config,
            fresh,
            ..
        } = versions;
        let (update, is_legacy) = (slot.update(), self.instance.schema.legacy);
        // The old SDK takes an empty value of a computed argument for none, or else for a removal.
        if is_legacy && slot.about.computed && is_empty(config) {
            if config.as_str().is_none() && !is_blank(prior) {
                self.note(slot, Sameness::Maybe, update.changed);
            }
            return self.kept(slot, versions, path);
        }
        let sameness = self.sameness(slot, prior, fresh);
        if sameness == Sameness::Same
            && prior.equals(fresh, self.instance.engine).as_bool() == Some(true)
        {
            return fresh.clone();
        }
        if sameness == Sameness::Same || self.sameness(slot, prior, config) == Sameness::Same {
            return self.kept(slot, versions, path);
        }
        let outcome = if config.is_unknown() {
            update.unknown
        } else if config.has_unknown() && slot.nested.is_none() {
            update.partly_unknown
        } else if self.instance.only_gains_nulls(prior, config) {
            Outcome::InPlace
        } else if prior.is_null() && !slot.about.required {
            update.added
        } else if is_legacy && is_empty(prior) {
            update.added.and(update.changed)
        } else if is_legacy && is_empty(config) && update.removed != Outcome::Nothing {
            update.removed.and(update.changed)
        } else {
            update.changed
        };
        let outcome = match outcome {
            Outcome::Nothing => return self.kept(slot, versions, path),
            // Blocks that are not at hand may hold any argument.
            Outcome::InPlace if slot.nested.is_some() && !slot.always_updates_in_place() => {
                Outcome::Varies
            }
            _ => outcome,
        };
        self.note(slot, sameness, outcome);
        fresh.clone()
    }
}

fn is_empty(value: &Value) -> bool {
    value.as_str() == Some("") || value.member_count() == Some(0)
}
