//! The nested blocks of one kind, as they are found.

use foreknown_syntax::{Block, Name};
use foreknown_value::{Key, Marks, Operation, Site, Value};

/// The kind of block that this is, or makes. `None` for a `dynamic` block that does not say.
pub(super) fn made_kind(block: &Block) -> Option<&Name> {
    match &*block.kind.text {
        "dynamic" => block.labels.first(),
        _ => Some(&block.kind),
    }
}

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
