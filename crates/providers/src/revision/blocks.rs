//! Pairs nested blocks with the prior's: a list's by their places, a set's by their content.

use foreknown_value::{Key, Value};

use super::edits::{Request, Reviser, Versions};
use super::sameness::{Sameness, is_blank};
use crate::facts::{Formula, Nesting, Outcome};
use crate::{Nested, Schema, Slot};

/// Pairing a set takes a comparison for each two blocks, so larger sets are only compared whole.
const MAX_SET_BLOCKS: usize = 300;

impl Reviser<'_> {
    /// The planned value of configured blocks; `None` if they cannot be taken one by one.
    pub fn blocks(&mut self, slot: &Slot, versions: Versions, path: &str) -> Option<Value> {
        let nested = slot.nested.as_ref()?;
        let (old, new) = (
            members(nested, versions.prior)?,
            members(nested, versions.config)?,
        );
        let planned = match nested.nesting {
            Nesting::Map => return None,
            Nesting::Set if old.len().max(new.len()) > MAX_SET_BLOCKS => return None,
            Nesting::Set => self.set_of_blocks(slot, nested, (&old, &new), path),
            _ => self.placed_blocks(slot, nested, (&old, &new), versions.created, path),
        };
        let planned = nested.collect(planned.into_iter().map(|it| (None, it)).collect());
        let planned = planned.with_marks(versions.config.marks());
        Some(match nested.nesting {
            Nesting::Set => self.instance.with_set_cause(planned),
            _ => planned,
        })
    }

    fn placed_blocks(
        &mut self,
        slot: &Slot,
        nested: &Nested,
        (old, new): (&[&Value], &[&Value]),
        created: Option<Request>,
        path: &str,
    ) -> Vec<Value> {
        if old.len() != new.len() {
            self.note(
                slot,
                Sameness::Different,
                resized(slot, old.len(), new.len()),
            );
        }
        for gone in old.iter().skip(new.len()) {
            self.removed_arguments(&nested.schema, gone);
        }
        let mut planned = Vec::new();
        for (index, config) in new.iter().enumerate() {
            let mut path = if nested.is_single() {
                path.into()
            } else {
                format!("{path}[{index}]")
            };
            let fresh = self.instance.object(&nested.schema, config, &mut path);
            planned.push(match old.get(index) {
                Some(prior) => {
                    let versions = Versions {
                        prior,
                        config,
                        fresh: &fresh,
                        created: created.and_then(|created| {
                            created.part(|blocks| members(nested, blocks)?.get(index).copied())
                        }),
                    };
                    self.block(&nested.schema, versions, &path)
                }
                None => {
                    self.added_arguments(&nested.schema, config);
                    fresh
                }
            });
        }
        planned
    }

    fn set_of_blocks(
        &mut self,
        slot: &Slot,
        nested: &Nested,
        (old, new): (&[&Value], &[&Value]),
        path: &str,
    ) -> Vec<Value> {
        let mut unpaired = old.to_vec();
        let mut sameness = Sameness::Same;
        let mut planned = Vec::new();
        for (index, config) in new.iter().enumerate() {
            let mut path = format!("{path}[{index}]");
            let fresh = self.instance.object(&nested.schema, config, &mut path);
            let (mut closest, mut paired) = (Sameness::Different, None);
            for (position, prior) in unpaired.iter().enumerate() {
                let mut trial = Reviser::new(self.instance);
                let versions = Versions {
                    prior,
                    config,
                    fresh: &fresh,
                    created: None,
                };
                let value = trial.block(&nested.schema, versions, &path);
                if trial.edits.is_empty() {
                    (closest, paired) = (Sameness::Same, Some((position, value)));
                    break;
                }
                if trial.edits.iter().all(|edit| !edit.is_certain) {
                    closest = Sameness::Maybe;
                }
            }
            sameness = sameness.max(closest);
            planned.push(match paired {
                Some((position, value)) => {
                    unpaired.remove(position);
                    value
                }
                None => fresh,
            });
        }
        if old.len() != new.len() {
            sameness = Sameness::Different;
        }
        self.note(slot, sameness, resized(slot, old.len(), new.len()));
        planned
    }

    fn block(&mut self, schema: &Schema, versions: Versions, path: &str) -> Value {
        let mut entries: Vec<(Key, Value)> = Vec::new();
        for slot in &schema.slots {
            let path = format!("{path}.{}", slot.name);
            let value = self.attribute(slot, versions.get(&slot.name), &path);
            entries.push((slot.name.clone(), value));
        }
        Value::object(entries).with_marks(versions.config.marks())
    }

    /// A new block was measured with its required arguments, so the others add their own effects.
    fn added_arguments(&mut self, schema: &Schema, block: &Value) {
        for (slot, value) in arguments(schema, block) {
            if slot.is_unset(value) {
                continue;
            }
            if !slot.about.required {
                self.note(slot, Sameness::Different, slot.update().added);
            }
            if let Some(nested) = placed(slot) {
                for inner in members(nested, value).unwrap_or_default() {
                    self.added_arguments(&nested.schema, inner);
                }
            }
        }
    }

    /// The same for blocks that go.
    pub fn removed_blocks(&mut self, slot: &Slot, prior: &Value) {
        let Some(nested) = placed(slot) else {
            return;
        };
        for block in members(nested, prior).unwrap_or_default() {
            self.removed_arguments(&nested.schema, block);
        }
    }

    fn removed_arguments(&mut self, schema: &Schema, block: &Value) {
        for (slot, value) in arguments(schema, block) {
            self.removed_blocks(slot, value);
            // What is computed or has a default was there when the block's own removal was measured.
            let was_measured = slot.about.required
                || slot.about.computed
                || !matches!(slot.about.unset, Formula::Null | Formula::Unmeasured);
            if !was_measured && !is_blank(value) {
                let sameness = if value.is_opaque() {
                    Sameness::Maybe
                } else {
                    Sameness::Different
                };
                self.note(slot, sameness, slot.update().removed);
            }
        }
    }
}

/// What going from one number of blocks to another does, or to other blocks in a set.
fn resized(slot: &Slot, old: usize, new: usize) -> Outcome {
    let update = slot.update();
    match (old, new) {
        (0, _) => update.added,
        // Only an argument can be empty and still be set, and that is no removal.
        (_, 0) if update.removed == Outcome::Nothing => update.changed,
        (_, 0) => update.removed,
        _ => update.changed,
    }
}

fn placed(slot: &Slot) -> Option<&Nested> {
    let nested = slot.nested.as_ref();
    nested.filter(|nested| !matches!(nested.nesting, Nesting::Set | Nesting::Map))
}

fn arguments<'v>(
    schema: &'v Schema,
    block: &'v Value,
) -> impl Iterator<Item = (&'v Slot, &'v Value)> {
    let settable = schema
        .slots
        .iter()
        .filter(|slot| slot.about.is_settable() && !slot.about.write_only);
    settable.filter_map(|slot| Some((slot, block.get(&slot.name)?)))
}

/// The blocks in a value; `None` if they are not all at hand.
fn members<'v>(nested: &Nested, value: &'v Value) -> Option<Vec<&'v Value>> {
    if value.is_null() {
        return Some(Vec::new());
    }
    let members: Vec<_> = if nested.is_single() {
        vec![value]
    } else {
        value.items()?.iter().collect()
    };
    if value.marks().is_sample() || members.iter().any(|it| it.entries().is_none()) {
        return None;
    }
    Some(members)
}
