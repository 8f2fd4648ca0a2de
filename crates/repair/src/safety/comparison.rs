//! How two pretended applies differ, block by block.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_plan::Diagnostic;
use foreknown_plan::apply::{Applied, Object, ObjectKind};
use foreknown_plan::diagnostics::Wording;
use foreknown_value::{Key, Marks, StepKind, Value};

/// What an apply came to.
pub(super) struct Outcome {
    blocks: BTreeMap<(ObjectKind, Rc<str>), Vec<Object>>,
    errors: Vec<Diagnostic>,
    wording: Wording,
    is_complete: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    /// An error with this headline that the earlier configuration does not have.
    Fails(String),
    Fewer(Rc<str>),
    More(Rc<str>),
    /// An argument, or an output, has another value.
    Value(Place),
    Moves(Rc<str>),
    /// The earlier configuration fails there, or foreknown cannot tell what it gives.
    Unseen(Place),
}

/// A block, or one of its arguments.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub block: Rc<str>,
    pub argument: Option<Key>,
}

#[derive(Default)]
pub(super) struct Comparison {
    pub differences: BTreeSet<Difference>,
    /// Where either apply has no value, so that diagnostic no difference proves nothing.
    pub blind: BTreeSet<Place>,
    pub is_complete: bool,
}

impl Outcome {
    pub fn of(applied: Applied) -> Outcome {
        let mut blocks: BTreeMap<_, Vec<Object>> = BTreeMap::new();
        for object in applied.objects {
            let key = (object.kind, object.block.clone());
            blocks.entry(key).or_default().push(object);
        }
        let diagnostics = applied.plan.diagnostics.iter();
        let errors = diagnostics.filter(|diagnostic| diagnostic.is_error());
        Outcome {
            blocks,
            errors: errors.cloned().collect(),
            wording: applied.plan.wording(),
            is_complete: applied.is_complete,
        }
    }

    /// The resources and data sources that have an instance.
    pub fn existing(&self) -> BTreeSet<&str> {
        self.blocks.keys().map(|(_, block)| &**block).collect()
    }

    /// Every value that the instances of a resource give to one argument.
    pub fn values_at(&self, place: &Place) -> Vec<&Value> {
        let key = (ObjectKind::Resource, place.block.clone());
        let instances = self.blocks.get(&key).into_iter().flatten();
        instances
            .filter_map(|instance| instance.arguments.get(place.argument.as_ref()?))
            .collect()
    }
}

impl Place {
    pub fn overlaps(&self, other: &Place) -> bool {
        let is_whole = self.argument.is_none() || other.argument.is_none();
        self.block == other.block && (is_whole || self.argument == other.argument)
    }
}

impl Comparison {
    pub fn of(before: &Outcome, after: &Outcome) -> Comparison {
        let mut comparison = Comparison {
            is_complete: before.is_complete && after.is_complete,
            ..Comparison::default()
        };
        if after.errors.len() > before.errors.len() {
            let mut errors = after.errors.iter();
            let is_old =
                |error: &Diagnostic| before.errors.iter().any(|old| old.code() == error.code());
            let new = errors
                .find(|error| !is_old(error))
                .unwrap_or(&after.errors[0]);
            let headline = after.wording.summary(&new.message);
            comparison.differences.insert(Difference::Fails(headline));
        }
        let keys: BTreeSet<_> = before.blocks.keys().chain(after.blocks.keys()).collect();
        // A data source counts only through what is made of its answer.
        for key in keys {
            if key.0 != ObjectKind::DataSource {
                let [old, new] = [before, after].map(|side| side.blocks.get(key));
                let [old, new] = [old, new].map(|instances| instances.map_or(&[][..], |all| all));
                comparison.add_block(&key.1, old, new);
            }
        }
        comparison
    }

    /// Whether the earlier configuration gave all that the later one is compared with.
    pub fn has_seen_all(&self) -> bool {
        let mut differences = self.differences.iter();
        !differences.any(|difference| matches!(difference, Difference::Unseen(_)))
    }

    pub fn moves_an_instance(&self) -> bool {
        let mut differences = self.differences.iter();
        differences.any(|difference| matches!(difference, Difference::Moves(_)))
    }

    pub fn changes_a_value(&self) -> bool {
        let mut differences = self.differences.iter();
        differences.any(|difference| matches!(difference, Difference::Value(_)))
    }

    /// Whether the later configuration cannot be applied, or lacks instances.
    pub fn is_broken(&self) -> bool {
        let mut differences = self.differences.iter();
        differences.any(|found| matches!(found, Difference::Fails(_) | Difference::Fewer(_)))
    }

    fn add_block(&mut self, block: &Rc<str>, old: &[Object], new: &[Object]) {
        let whole = Place {
            block: block.clone(),
            argument: None,
        };
        let is_certain = |instances: &[Object]| instances.iter().all(|each| each.is_certain);
        if !is_certain(old) || !is_certain(new) {
            self.blind.insert(whole.clone());
        }
        let difference = match (is_certain(old), is_certain(new)) {
            (false, true) => Difference::Unseen(whole),
            (false, false) if old.len() != new.len() => Difference::Unseen(whole),
            (true, false) => Difference::Value(whole),
            _ if new.len() < old.len() => Difference::Fewer(block.clone()),
            _ if new.len() > old.len() => Difference::More(block.clone()),
            _ => return self.add_instances(block, old, new),
        };
        self.differences.insert(difference);
    }

    /// An address that both have is one instance. The rest are paired by their arguments.
    fn add_instances(&mut self, block: &Rc<str>, old: &[Object], new: &[Object]) {
        let mut arrived: BTreeMap<&str, &Object> =
            new.iter().map(|each| (&*each.address, each)).collect();
        let mut left = Vec::new();
        for instance in old {
            match arrived.remove(&*instance.address) {
                Some(same) => self.add_arguments(instance, same),
                None => left.push(instance),
            }
        }
        if left.is_empty() {
            return;
        }
        self.differences.insert(Difference::Moves(block.clone()));
        let mut arrived: Vec<&Object> = arrived.into_values().collect();
        for instances in [&mut left, &mut arrived] {
            instances.sort_by_cached_key(|instance| {
                let values = instance.arguments.values();
                values.map(Value::spelling).collect::<Vec<_>>()
            });
        }
        for (old, new) in left.into_iter().zip(arrived) {
            self.add_arguments(old, new);
        }
    }

    fn add_arguments(&mut self, old: &Object, new: &Object) {
        let names: BTreeSet<&Key> = old.arguments.keys().chain(new.arguments.keys()).collect();
        let unset = Value::NULL;
        for name in names {
            let [before, after] = [old, new].map(|side| side.arguments.get(name));
            let [before, after] = [before, after].map(|value| value.unwrap_or(&unset));
            let place = || Place {
                block: old.block.clone(),
                argument: (old.kind != ObjectKind::Output).then(|| name.clone()),
            };
            if before.has_undetermined() || after.has_undetermined() {
                self.blind.insert(place());
            }
            match likeness(old.kind, before, after) {
                Likeness::Same => {}
                Likeness::Unseen => _ = self.differences.insert(Difference::Unseen(place())),
                Likeness::Different => _ = self.differences.insert(Difference::Value(place())),
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    Unseen,
    Different,
}

fn likeness(kind: ObjectKind, before: &Value, after: &Value) -> Likeness {
    let (mut old_marks, mut new_marks) = (Marks::NONE, Marks::NONE);
    let before = before.clone().take_marks_deep(&mut old_marks);
    let after = after.clone().take_marks_deep(&mut new_marks);
    let contents = contents(kind, &before, &after);
    // The engine updates an instance when only that changes.
    if contents == Likeness::Same && old_marks.is_sensitive() != new_marks.is_sensitive() {
        return Likeness::Different;
    }
    contents
}

fn contents(kind: ObjectKind, before: &Value, after: &Value) -> Likeness {
    if before == after && !before.has_undetermined() {
        return Likeness::Same;
    }
    if before.is_undetermined() {
        if after.is_undetermined() && operations(before) == operations(after) {
            return Likeness::Same;
        }
        return Likeness::Unseen;
    }
    // To a resource that takes any type, a list and a tuple of the same members differ.
    let ignores_types = kind == ObjectKind::Output || before.has_undetermined();
    if !ignores_types {
        return Likeness::Different;
    }
    if before.is_null() && after.is_null() {
        return Likeness::Same;
    }
    let has_same_shape = before.member_count().is_some()
        && before.member_count() == after.member_count()
        && keys(before).eq(keys(after));
    if !has_same_shape {
        return Likeness::Different;
    }
    let pairs = before.members().zip(after.members());
    let members = pairs.map(|(before, after)| contents(kind, before, after));
    members.max().unwrap_or(Likeness::Same)
}

fn keys(value: &Value) -> impl Iterator<Item = &Key> {
    let entries = value.entries().unwrap_or_default();
    entries.iter().map(|(key, _)| key)
}

/// What an undetermined value has been through, which is all that tells two of them apart.
fn operations(value: &Value) -> Vec<&StepKind> {
    let steps = value
        .own_cause()
        .into_iter()
        .flat_map(|cause| cause.main_chain());
    let kinds = steps.map(|step| &step.kind);
    kinds
        .filter(|kind| !matches!(kind, StepKind::Named { .. }))
        .collect()
}
