//! Nested blocks of one kind, to a list, a set, a map or a single object.

use foreknown_base::behaviour;
use foreknown_providers::facts::{Nesting, Syntax};
use foreknown_providers::{Nested, Slot};
use foreknown_syntax::{Block, Body, Span};
use foreknown_value::{Key, Marks, Operation, Site, Value};

use super::decoder::Decoder;
use crate::Problem;

/// The blocks of one kind, written or generated.
#[derive(Default)]
pub(super) struct Gathered {
    /// Each with its label, if it has one.
    pub objects: Vec<(Option<Key>, Value)>,
    pub headers: Vec<Site>,
    /// Set when a `dynamic` block makes an unknown number of them.
    pub unknown: Option<Value>,
    /// Set when a `dynamic` block has an error, and so makes none.
    pub failed: Option<Value>,
    /// Those of each `for_each`. A sample means that their number is opaque.
    pub marks: Marks,
}

impl Gathered {
    pub fn of<K: PartialEq>(all: &mut Vec<(K, Gathered)>, key: K) -> &mut Gathered {
        let position = all
            .iter()
            .position(|(found, _)| *found == key)
            .unwrap_or_else(|| {
                all.push((key, Gathered::default()));
                all.len() - 1
            });
        &mut all[position].1
    }

    /// The collection of them, with the causes and marks that it takes from them.
    pub fn finished(&self, collection: Value) -> Value {
        let site = self.headers.first().copied().unwrap_or_default();
        let objects = self.objects.iter().map(|(_, object)| object);
        let marks = match collection.member_count() {
            Some(_) => self.marks.clone(),
            None => self.marks.without_sample(),
        };
        collection
            .derived(|| Operation::Conversion, site, objects)
            .with_marks(&marks)
    }
}

impl Decoder<'_, '_> {
    pub fn gather(&mut self, slot: &Slot, block: &Block, gathered: &mut Gathered) {
        let Some(nested) = &slot.nested else { return };
        if *block.kind.text != *"dynamic" {
            self.check_labels(nested, block);
        }
        self.expand(block, gathered, &mut |decoder, body, header| {
            decoder.object(&nested.schema, body, header)
        });
    }

    fn check_labels(&mut self, nested: &Nested, block: &Block) {
        let (kind, wanted) = (
            &block.kind.text,
            usize::from(nested.nesting == Nesting::Map),
        );
        if let Some(label) = block.labels.get(wanted) {
            let detail = format!("A `{kind}` block takes {} label.", ["no", "one"][wanted]);
            self.disagree(format!("Extraneous label for {kind}"), detail, label.span);
        } else if block.labels.len() < wanted && !block.body.is_json {
            self.disagree(
                format!("Missing key for {kind}"),
                format!("A `{kind}` block takes one label."),
                block.header,
            );
        }
    }

    /// `None` if that is the same as writing none.
    pub fn collect(
        &mut self,
        slot: &Slot,
        gathered: Gathered,
        body: &Body,
        header: Span,
    ) -> Option<Value> {
        let nested = slot.nested.as_ref()?;
        let engine = self.evaluator.run.engine;
        if let Some(unknown) = &gathered.unknown {
            // Otherwise one block with unknown arguments stands for them all.
            let is_whole = engine.has(behaviour::UNKNOWN_BLOCKS)
                && nested.syntax == Syntax::Blocks
                && !nested.is_single();
            if is_whole || unknown.is_undetermined() {
                return Some(unknown.retyped(slot.ty.clone()));
            }
        } else if !gathered.marks.is_sample() {
            self.check_count(slot, nested, &gathered, body, header);
        }
        if let Some(stand_in) = &gathered.failed {
            return Some(stand_in.retyped(slot.ty.clone()));
        }
        if gathered.objects.is_empty() && !slot.about.required {
            return None;
        }
        let collection = nested.collect(gathered.objects.clone());
        Some(match nested.is_single() {
            true => collection.with_marks(&gathered.marks.without_sample()),
            false => gathered.finished(collection),
        })
    }

    fn check_count(
        &mut self,
        slot: &Slot,
        nested: &Nested,
        gathered: &Gathered,
        body: &Body,
        header: Span,
    ) {
        let (name, count) = (&slot.name, gathered.objects.len());
        let most = if nested.is_single() {
            1
        } else {
            nested.max as usize
        };
        if count < nested.min as usize && !body.is_incomplete() {
            self.too_few(slot, nested.min, header);
        } else if let Some(&site) = gathered.headers.get(most).filter(|_| most > 0) {
            let summary = match nested.is_single() {
                true => format!("Duplicate {name} block"),
                false => format!("Too many {name} blocks"),
            };
            let detail = format!(
                "{} takes at most {most} of `{name}`, and has {count}.",
                self.place()
            );
            let problem = self.disagreement(summary, detail, header);
            self.evaluator
                .problems
                .extend(problem.map(|problem| Problem {
                    site: Some(site),
                    ..problem
                }));
        }
    }

    pub fn too_few(&mut self, slot: &Slot, least: u32, header: Span) -> Value {
        let name = &slot.name;
        let summary = match slot.nested.as_ref().is_some_and(Nested::is_single) {
            true => format!("Missing {name} block"),
            false => format!("Insufficient {name} blocks"),
        };
        self.disagree(
            summary,
            format!("{} needs at least {least} of `{name}`.", self.place()),
            header,
        )
    }
}
