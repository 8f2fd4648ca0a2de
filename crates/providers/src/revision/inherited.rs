//! Maps such as `tags_all` and `effective_labels`, which join an argument with a provider's setting.

use foreknown_value::{Entry, Type, Value};

use super::edits::{Reviser, Versions};
use super::sameness::Sameness;
use crate::Slot;
use crate::facts::{Case, Formula, Input};
use crate::formulas::ATTRIBUTION_LABEL;

/// google's maps of this name also hold what others have put on the object.
const WITH_FOREIGN_ENTRIES: &str = "effective_";

impl Reviser<'_> {
    /// The planned value, if the slot is such a map. `object` has the whole objects.
    pub fn inherited(&mut self, slot: &Slot, object: Versions) -> Option<Value> {
        let versions = object.get(&slot.name);
        if !matches!(slot.ty, Type::Map(_)) || !slot.about.computed || !versions.config.is_null() {
            return None;
        }
        let source = self
            .instance
            .schema
            .slot(slot.about.cases.iter().find_map(source)?)?;
        let mut of_source = Reviser::new(self.instance);
        of_source.attribute(source, object.get(&source.name), &source.name);
        let is_source_edited = !of_source.edits.is_empty();

        let planned = self.joined(slot, source, object);
        // A first plan leaves it unknown when there is nothing to join, so a pretended apply hides it.
        let stays_empty = versions.prior.is_opaque() && planned.member_count() == Some(0);
        let sameness = self.sameness(slot, versions.prior, &planned);
        let is_same = sameness == Sameness::Same
            || (stays_empty && !is_source_edited)
            || (versions.prior.is_null() && planned.member_count() == Some(0));
        if is_same {
            return Some(self.kept(slot, versions, &slot.name));
        }
        if !is_source_edited {
            self.note(source, sameness, source.update().changed);
        }
        Some(planned)
    }

    fn joined(&self, slot: &Slot, source: &Slot, object: Versions) -> Value {
        let Versions { prior, fresh, .. } = object.get(&slot.name);
        let mut inputs = slot
            .about
            .cases
            .iter()
            .filter_map(|case| self.instance.input(&case.input));
        let mut entries: Vec<Entry> = match fresh.entries() {
            Some(entries) => entries.to_vec(),
            None if fresh.is_opaque() || inputs.any(Value::has_unknown) => return fresh.clone(),
            None => Vec::new(),
        };
        // The label is only added to new objects.
        if prior.get(ATTRIBUTION_LABEL).is_none() {
            entries.retain(|(key, _)| &**key != ATTRIBUTION_LABEL);
        }
        if slot.name.starts_with(WITH_FOREIGN_ENTRIES) {
            let managed = object.prior.get(&format!("terraform_{}", source.name));
            let managed = managed.unwrap_or(object.get(&source.name).prior);
            let all = prior.entries().unwrap_or_default().iter();
            let foreign = all.filter(|(key, _)| managed.get(key).is_none()).cloned();
            entries = foreign.chain(entries).collect();
        }
        Value::map(Type::String, entries).with_marks(fresh.marks())
    }
}

/// The argument whose entries the case copies.
fn source(case: &Case) -> Option<&str> {
    match (&case.input, &case.then) {
        (Input::Argument(name), Formula::Entries(_))
            if case.then.inputs().contains(&&case.input) =>
        {
            Some(name)
        }
        _ => None,
    }
}
