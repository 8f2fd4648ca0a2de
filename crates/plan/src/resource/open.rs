//! Blocks without a schema: an object has what is written in it, and what is read from it.

use foreknown_base::InstanceAddress;
use foreknown_syntax::{Block, Body};
use foreknown_value::{Key, Origin, StepKind, Value};

use super::decoder::Decoder;
use super::gathered::{Gathered, made_kind};

impl Decoder<'_, '_> {
    /// Nested blocks of one kind make a tuple.
    pub fn open_object(&mut self, body: &Body) -> Value {
        let mut entries = Vec::new();
        for attribute in &body.attributes {
            if self.enters(&attribute.name.text) {
                let value = self.evaluate(&attribute.value);
                let value = self.named(value, &attribute.name, attribute.value.span);
                entries.push((attribute.name.text.clone(), value));
            }
        }
        let mut gathered: Vec<(Key, Gathered)> = Vec::new();
        for block in &body.blocks {
            if !self.evaluator.run.spend(gathered.len() as u64 / 16) {
                break;
            }
            match made_kind(block) {
                Some(kind) if self.enters(&kind.text) => {
                    self.gather_open(block, Gathered::of(&mut gathered, kind.text.clone()))
                }
                Some(_) => {}
                None => self.dynamic_without_label(block),
            }
        }
        for (kind, blocks) in gathered {
            let objects = || {
                blocks
                    .objects
                    .iter()
                    .map(|(_, object)| object.clone())
                    .collect()
            };
            let lost = blocks.failed.clone().or(blocks.unknown.clone());
            entries.push((
                kind,
                lost.unwrap_or_else(|| blocks.finished(Value::tuple(objects()))),
            ));
        }
        Value::object(entries)
    }

    pub fn gather_open(&mut self, block: &Block, gathered: &mut Gathered) {
        self.expand(block, gathered, &mut |decoder, body, _| {
            decoder.open_object(body)
        });
    }
}

/// Adds `id` and the mentioned names where they are not written, in nested blocks too. `unset`
/// gives the value at a path.
pub(super) fn complete(
    config: &Value,
    body: &Body,
    mentioned: &[Key],
    unset: &dyn Fn(&str) -> Value,
) -> Value {
    let names: Vec<Key> = mentioned.iter().cloned().chain(["id".into()]).collect();
    complete_at(config, &[body], &names, "", unset)
}

/// `bodies` are those that the object may have come from.
fn complete_at(
    object: &Value,
    bodies: &[&Body],
    names: &[Key],
    prefix: &str,
    unset: &dyn Fn(&str) -> Value,
) -> Value {
    let Some(written) = object.entries() else {
        return object.clone();
    };
    let lacking = names.iter().filter(|name| object.get(name).is_none());
    let mut entries: Vec<_> = lacking
        .map(|name| (name.clone(), unset(&format!("{prefix}{name}"))))
        .collect();
    for (name, value) in written {
        let blocks = bodies.iter().flat_map(|body| &body.blocks);
        let blocks = blocks.filter(|block| made_kind(block).is_some_and(|kind| kind.text == *name));
        let inner: Vec<&Body> = blocks
            .map(
                |block| match (&*block.kind.text, block.body.blocks.first()) {
                    ("dynamic", Some(content)) => &content.body,
                    _ => &block.body,
                },
            )
            .collect();
        let value = match value.items() {
            Some(members) if !inner.is_empty() => {
                // The last name is the `id`, which only the resource itself is sure to have.
                let names = if prefix.is_empty() {
                    &names[..names.len() - 1]
                } else {
                    names
                };
                let members = members.iter().enumerate();
                let members = members.map(|(index, member)| {
                    complete_at(
                        member,
                        &inner,
                        names,
                        &format!("{prefix}{name}[{index}]."),
                        unset,
                    )
                });
                Value::tuple(members.collect()).with_marks(value.marks())
            }
            _ => value.clone(),
        };
        entries.push((name.clone(), value));
    }
    Value::object(entries).with_marks(object.marks())
}

/// Undoes [`complete`], but for the `id`. `address` is the resource's, as its origins have it.
pub(super) fn without_guesses(value: &Value, address: &InstanceAddress) -> Value {
    let is_guess = |name: &str, member: &Value| match member.own_cause().map(|cause| &cause.kind) {
        Some(StepKind::Origin(
            Origin::Computed { resource, path, .. } | Origin::Deferred { resource, path },
        )) => resource == address && **path != *"id" && path.ends_with(name),
        Some(StepKind::Origin(Origin::Missing(_) | Origin::Error)) => name != "id",
        _ => false,
    };
    let kept = match (value.entries(), value.items()) {
        _ if !value.has_unknown() || value.ty().is_collection() => return value.clone(),
        (Some(entries), _) => {
            let entries = entries
                .iter()
                .filter(|(name, member)| !is_guess(name, member));
            Value::object(
                entries
                    .map(|(name, member)| (name.clone(), without_guesses(member, address)))
                    .collect(),
            )
        }
        (_, Some(members)) => Value::tuple(
            members
                .iter()
                .map(|member| without_guesses(member, address))
                .collect(),
        ),
        _ => return value.clone(),
    };
    kept.with_marks(value.marks())
}
