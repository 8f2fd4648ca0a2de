//! Where an object is sensitive. The engine records that, and updates an instance when it changes.

use std::collections::BTreeSet;

use foreknown_value::{Key, Marks, Value};

/// Each path is from the object down, with an index as its digits. None lies within another.
#[derive(Clone, Default)]
pub struct SensitivePaths(BTreeSet<Vec<Key>>);

impl SensitivePaths {
    /// Of an object that carries marks.
    pub fn of_marks(object: &Value) -> SensitivePaths {
        let mut paths = SensitivePaths::default();
        if object.has_marks() {
            paths.add_below(object, &mut Vec::new(), |part| part.marks().is_sensitive());
        }
        paths
    }

    /// Of a mask that has the object's shape, and is `true` there.
    pub(crate) fn of_mask(mask: &Value) -> SensitivePaths {
        let mut paths = SensitivePaths::default();
        paths.add_below(mask, &mut Vec::new(), |part| part.as_bool() == Some(true));
        paths
    }

    /// Of a state's list of paths, each a list of `{ type, value }`.
    pub(crate) fn of_state(listed: &Value) -> SensitivePaths {
        let steps = |path: &Value| path.members().map(step_in_state).collect();
        let all: BTreeSet<Vec<Key>> = listed.members().filter_map(steps).collect();
        let is_outermost = |path: &&Vec<Key>| {
            !path.is_empty() && !(1..path.len()).any(|length| all.contains(&path[..length]))
        };
        SensitivePaths(all.iter().filter(is_outermost).cloned().collect())
    }

    /// The attributes in which something is sensitive, in order.
    pub fn attributes(&self) -> Vec<Key> {
        let mut names: Vec<Key> = self.0.iter().map(|path| path[0].clone()).collect();
        names.dedup();
        names
    }

    /// Those in one attribute.
    pub fn within<'a>(&'a self, attribute: &'a str) -> impl Iterator<Item = &'a [Key]> {
        let paths = self.0.iter().map(Vec::as_slice);
        paths.filter(move |path| *path[0] == *attribute)
    }

    /// The object with the sensitive mark at each path.
    pub fn marked(&self, object: &Value) -> Value {
        (self.0.iter()).fold(object.clone(), |object, path| marked_at(&object, path))
    }

    fn add_below(&mut self, value: &Value, path: &mut Vec<Key>, is_sensitive: fn(&Value) -> bool) {
        for (index, member) in value.members().enumerate() {
            let holds_nothing = member.members().next().is_none();
            if holds_nothing && !is_sensitive(member) {
                continue;
            }
            path.push(step_to(value, index));
            if is_sensitive(member) {
                self.0.insert(path.clone());
            } else {
                self.add_below(member, path, is_sensitive);
            }
            path.pop();
        }
    }
}

fn step_to(collection: &Value, index: usize) -> Key {
    match collection.entries() {
        Some(entries) => entries[index].0.clone(),
        None => index.to_string().into(),
    }
}

fn marked_at(value: &Value, path: &[Key]) -> Value {
    let Some((step, rest)) = path.split_first() else {
        return value.clone().with_marks(&Marks::sensitive(None));
    };
    let mut indexes = 0..;
    value.map_members(|member| match indexes.next() {
        Some(index) if step_to(value, index) == *step => marked_at(member, rest),
        _ => member.clone(),
    })
}

/// An attribute's name stands bare, and a key or an index beside its type.
fn step_in_state(step: &Value) -> Option<Key> {
    let written = step.get("value")?;
    let key = written.get("value").unwrap_or(written);
    match key.as_number() {
        Some(index) => Some(index.to_string().into()),
        None => key.as_key().cloned(),
    }
}
