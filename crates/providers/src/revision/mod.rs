//! One instance that exists already: what its provider plans for it now.

mod blocks;
mod edits;
mod inherited;
mod sameness;
#[cfg(test)]
mod tests;

use foreknown_value::{Key, Value};

use crate::facts::{Outcome, Recomputed};
use crate::{Instance, Slot, builtin};
pub use edits::Request;
use edits::{Edit, Reviser, Versions};

#[derive(Clone, Debug)]
pub struct Revision {
    /// The object as an update would leave it: the prior, with the new arguments and with what
    /// the update makes unknown.
    pub value: Value,
    pub effect: Effect,
    /// The top-level arguments that differ or may differ, in order. An attribute such as
    /// `tags_all` is among them if it changes through the provider's settings alone.
    pub changed: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    NoOp,
    Update,
    Replace {
        forced_by: Vec<Key>,
    },
    /// `reason` is a clause.
    Undetermined {
        reason: String,
    },
}

/// The edits of each top-level argument that has any.
type Edited<'a> = [(&'a Slot, Vec<Edit>)];

impl Instance<'_> {
    /// `prior` is an object of the schema's type. What is opaque in it equals only itself.
    /// `created` is how it was asked for, if that is known.
    pub fn revise(&self, prior: &Value, created: Option<Request>) -> Revision {
        let (config, fresh) = (self.config, &self.plan());
        let object = Versions {
            prior,
            config,
            fresh,
            created,
        };
        let (mut entries, mut edited) = (Vec::new(), Vec::new());
        for slot in &self.schema.slots {
            let mut reviser = Reviser::new(self);
            let value = reviser.top_level(slot, object);
            entries.push((slot.name.clone(), value));
            if !reviser.edits.is_empty() {
                edited.push((slot, reviser.edits));
            }
        }
        let effect = self.effect(&edited);
        if effect != Effect::NoOp {
            let may_be_replaced = matches!(effect, Effect::Undetermined { .. })
                && first_with(&edited, Edit::may_replace).is_some();
            for (slot, (_, value)) in self.schema.slots.iter().zip(&mut entries) {
                let versions = object.get(&slot.name);
                let fresh = versions.fresh;
                if !slot.is_unset(versions.config) {
                    if !self.schema.legacy && slot.nested.is_some() {
                        *value = self.updated_blocks(slot, versions);
                    }
                } else if may_be_replaced && fresh.has_unknown() {
                    *value = self.not_told(slot, "is replaced");
                } else if let Some(recomputed) = self.recomputed(slot, fresh, &edited) {
                    *value = recomputed;
                }
            }
        }
        Revision {
            value: Value::object(entries).with_marks(self.config.marks()),
            effect,
            changed: edited.iter().map(|(slot, _)| slot.name.clone()).collect(),
        }
    }

    fn effect(&self, edited: &Edited) -> Effect {
        let forcing = edited
            .iter()
            .filter(|(_, edits)| edits.iter().any(Edit::replaces));
        let forced_by: Vec<Key> = forcing.map(|(slot, _)| slot.name.clone()).collect();
        if !forced_by.is_empty() {
            return Effect::Replace { forced_by };
        }
        let doubtful = match first_with(edited, Edit::may_replace) {
            Some(doubtful) => doubtful,
            None if first_with(edited, |edit| edit.is_certain).is_some() => return Effect::Update,
            None => match first_with(edited, |_| true) {
                Some(doubtful) => doubtful,
                None => return Effect::NoOp,
            },
        };
        let reason = self.doubt(doubtful);
        Effect::Undetermined { reason }
    }

    fn doubt(&self, (slot, edit): (&Slot, &Edit)) -> String {
        let (name, type_name) = (&slot.name, self.type_name);
        match edit.outcome {
            _ if !edit.is_certain => format!("only real values can tell whether `{name}` changes"),
            Outcome::Varies => {
                format!(
                    "whether this change of `{name}` forces a replacement depends on the values"
                )
            }
            _ => {
                format!("the facts for `{type_name}` do not say what this change of `{name}` does")
            }
        }
    }

    /// The new value of an attribute that is left out, if the update does not keep it.
    fn recomputed(&self, attribute: &Slot, fresh: &Value, edited: &Edited) -> Option<Value> {
        let mut is_possible = false;
        for (slot, edits) in edited {
            let rules = self
                .recomputes(slot)
                .filter(|it| it.attribute == *attribute.name);
            for rule in rules {
                let is_on = rule
                    .only_if
                    .as_ref()
                    .map_or(Some(true), |it| self.is_on(it));
                if is_on == Some(true) && edits.iter().any(|edit| edit.is_certain) {
                    return Some(self.computed_again(attribute, fresh));
                }
                is_possible |= is_on != Some(false);
            }
        }
        if is_possible {
            return Some(self.not_told(attribute, "is updated"));
        }
        self.known_anew(attribute)
    }

    fn recomputes<'s>(&'s self, slot: &'s Slot) -> impl Iterator<Item = &'s Recomputed> {
        // The plugin framework forgets the same attributes on any update, and not every block
        // could be measured for that.
        let is_like_the_rest = !self.schema.legacy && slot.nested.is_some();
        let slots = if is_like_the_rest {
            &self.schema.slots[..]
        } else {
            std::slice::from_ref(slot)
        };
        slots.iter().flat_map(|slot| &slot.update().recomputes)
    }

    /// The plugin framework may forget what is computed in nested blocks, and that is not measured.
    fn updated_blocks(&self, slot: &Slot, versions: Versions) -> Value {
        let mut reviser = Reviser::new(self);
        reviser.doubt_in_blocks = Some(format!(
            "the facts for `{}` do not say what an update keeps in `{}`",
            self.type_name, slot.name
        ));
        reviser.attribute(slot, versions, &slot.name)
    }

    fn computed_again(&self, slot: &Slot, fresh: &Value) -> Value {
        if *self.release.provider == *builtin::NAME || fresh.is_unknown() {
            return fresh.clone();
        }
        let unknown = self.origins.unknown(&slot.name, &slot.ty, false);
        unknown.with_marks(fresh.marks())
    }

    fn not_told(&self, slot: &Slot, event: &str) -> Value {
        let reason = format!(
            "foreknown cannot tell whether `{}` {event}",
            self.origins.resource
        );
        self.with_schema_marks(
            slot,
            self.origins.undetermined(&slot.ty, reason),
            &slot.name,
        )
    }

    /// Whether a bool argument is true; `None` if foreknown does not have its value.
    fn is_on(&self, name: &str) -> Option<bool> {
        match self.config.get(name) {
            Some(value) if !value.is_null() => value.as_bool(),
            _ => Some(false),
        }
    }
}

fn first_with<'a>(
    edited: &'a Edited,
    holds: impl Fn(&Edit) -> bool,
) -> Option<(&'a Slot, &'a Edit)> {
    edited
        .iter()
        .find_map(|(slot, edits)| Some((*slot, edits.iter().find(|edit| holds(edit))?)))
}
