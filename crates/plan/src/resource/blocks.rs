//! Nested blocks of one kind, to a list, a set, a map or a single object.

use foreknown_base::behaviour;
use foreknown_diagnostics::ResourceMessage;
use foreknown_providers::facts::{Nesting, Syntax};
use foreknown_providers::{Nested, Slot};
use foreknown_syntax::{Block, Body, Span};
use foreknown_value::Value;

use super::decoder::Decoder;
use super::gathered::Gathered;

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

    fn check_labels(&mut self, nested: &Nested, written: &Block) {
        let (block, wanted) = (
            written.kind.text.clone(),
            usize::from(nested.nesting == Nesting::Map),
        );
        if let Some(label) = written.labels.get(wanted) {
            self.report_misfit(ResourceMessage::ExtraLabel { block, wanted }, label.span);
        } else if written.labels.len() < wanted && !written.body.is_json {
            self.report_misfit(ResourceMessage::MissingLabel { block }, written.header);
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

        if let Some(unknown) = &gathered.unknown {
            // Otherwise one block with unknown arguments stands for them all.
            let is_whole = self.has(behaviour::UNKNOWN_BLOCKS)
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
        Some(if nested.is_single() {
            collection.with_marks(&gathered.marks.without_sample())
        } else {
            gathered.finished(collection)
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
        let count = gathered.objects.len();
        let most = if nested.is_single() {
            1
        } else {
            nested.max as usize
        };
        if count < nested.min as usize && !body.is_incomplete() {
            self.too_few(slot, nested, header);
        } else if most > 0
            && let Some(&surplus) = gathered.headers.get(most)
        {
            let (owner, name) = (self.owner(), slot.name.clone());
            let message = if nested.is_single() {
                ResourceMessage::DuplicateBlock { owner, name, count }
            } else {
                ResourceMessage::TooManyBlocks {
                    owner,
                    name,
                    most,
                    count,
                }
            };
            let diagnostic = self.misfit(message, surplus);
            self.evaluator.diagnostics.extend(diagnostic);
        }
    }

    pub fn too_few(&mut self, slot: &Slot, nested: &Nested, header: Span) -> Value {
        let (owner, name) = (self.owner(), slot.name.clone());
        let message = if nested.is_single() {
            ResourceMessage::MissingBlock { owner, name }
        } else {
            ResourceMessage::TooFewBlocks {
                owner,
                name,
                least: nested.min,
            }
        };
        self.report_misfit(message, header)
    }
}
