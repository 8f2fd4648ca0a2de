//! What travels with a value, whatever its state: sensitive, ephemeral, private, changed, and sample.

use std::rc::Rc;

use crate::collection::flag;
use crate::{Cause, Site, StepKind, Value, View, symbol};

/// `==` compares which marks there are, not their causes, and overlooks the private and the changed one.
#[derive(Clone, Debug, Default)]
pub struct Marks(Option<Rc<Set>>);

#[derive(Clone, Debug, Default)]
struct Set {
    sensitive: Option<Mark>,
    ephemeral: Option<Mark>,
    is_private: bool,
    changed: Option<Cause>,
    sample: Option<Rc<str>>,
}

#[derive(Clone, Debug)]
struct Mark(Option<Cause>);

impl Marks {
    pub const NONE: Marks = Marks(None);

    /// With no cause, the evaluator gives it one in [`Value::derived`].
    pub fn sensitive(cause: Option<Cause>) -> Marks {
        Marks::from(Set {
            sensitive: Some(Mark(cause)),
            ..Set::default()
        })
    }

    pub fn ephemeral(cause: Option<Cause>) -> Marks {
        Marks::from(Set {
            ephemeral: Some(Mark(cause)),
            ..Set::default()
        })
    }

    /// For a secret that the engine does not mark, such as a value from the environment. It travels
    /// as the sensitive mark does, and decides only what is shown.
    pub fn private() -> Marks {
        Marks::from(Set {
            is_private: true,
            ..Set::default()
        })
    }

    /// For a known value that a planned change makes other than it was. It travels as the private
    /// mark does, and only gives that value a cause.
    pub fn changed(cause: Cause) -> Marks {
        Marks::from(Set {
            changed: Some(cause),
            ..Set::default()
        })
    }

    /// For a collection whose members stand for a number of them that the opaque `name` decides.
    pub fn sample(name: Rc<str>) -> Marks {
        Marks::from(Set {
            sample: Some(name),
            ..Set::default()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn is_sensitive(&self) -> bool {
        self.0.as_ref().is_some_and(|set| set.sensitive.is_some())
    }

    pub fn is_ephemeral(&self) -> bool {
        self.0.as_ref().is_some_and(|set| set.ephemeral.is_some())
    }

    pub fn is_private(&self) -> bool {
        self.0.as_ref().is_some_and(|set| set.is_private)
    }

    /// Sensitive, ephemeral or private.
    pub fn is_secret(&self) -> bool {
        self.is_sensitive() || self.is_ephemeral() || self.is_private()
    }

    pub fn is_sample(&self) -> bool {
        self.sample_name().is_some()
    }

    pub fn sample_name(&self) -> Option<&Rc<str>> {
        self.0.as_ref()?.sample.as_ref()
    }

    pub fn sensitive_cause(&self) -> Option<&Cause> {
        self.0.as_ref()?.sensitive.as_ref()?.0.as_ref()
    }

    pub fn ephemeral_cause(&self) -> Option<&Cause> {
        self.0.as_ref()?.ephemeral.as_ref()?.0.as_ref()
    }

    pub fn change_cause(&self) -> Option<&Cause> {
        self.0.as_ref()?.changed.as_ref()
    }

    /// These and the others.
    pub fn with(mut self, other: &Marks) -> Marks {
        self.add(other);
        self
    }

    /// Where both have a mark, the cause that was there stays.
    pub fn add(&mut self, other: &Marks) {
        let Some(new) = &other.0 else { return };
        let Some(old) = &self.0 else {
            return self.clone_from(other);
        };
        let adds_unseen =
            (new.is_private && !old.is_private) || (new.changed.is_some() && old.changed.is_none());
        if self.kinds() | other.kinds() != self.kinds() || adds_unseen {
            *self = Marks::from(Set {
                sensitive: old.sensitive.clone().or_else(|| new.sensitive.clone()),
                ephemeral: old.ephemeral.clone().or_else(|| new.ephemeral.clone()),
                is_private: old.is_private || new.is_private,
                changed: old.changed.clone().or_else(|| new.changed.clone()),
                sample: old.sample.clone().or_else(|| new.sample.clone()),
            });
        }
    }

    /// What lifts the sensitive mark lifts the private and the changed one too.
    pub fn without_sensitive(&self) -> Marks {
        self.edited(|set| (set.sensitive, set.is_private, set.changed) = (None, false, None))
    }

    pub fn without_ephemeral(&self) -> Marks {
        self.edited(|set| set.ephemeral = None)
    }

    /// The marks that a member inherits from its collection.
    pub fn without_sample(&self) -> Marks {
        if self.is_sample() {
            self.edited(|set| set.sample = None)
        } else {
            self.clone()
        }
    }

    pub(crate) fn lacks_cause(&self) -> bool {
        self.each().any(|mark| mark.0.is_none())
    }

    pub(crate) fn map_causes(&self, change: impl Fn(Option<&Cause>) -> Option<Cause>) -> Marks {
        self.edited(|set| {
            for mark in set.sensitive.iter_mut().chain(&mut set.ephemeral) {
                mark.0 = change(mark.0.as_ref());
            }
        })
    }

    /// With one more step on the way of a change.
    pub(crate) fn with_change_step(&self, kind: impl FnOnce() -> StepKind, site: Site) -> Marks {
        let Some(earlier) = self.change_cause() else {
            return self.clone();
        };
        let cause = Cause::new(kind(), site, None, vec![earlier.clone()]);
        self.edited(|set| set.changed = Some(cause))
    }

    pub(crate) fn reach(&self) -> u16 {
        self.each()
            .flat_map(|mark| &mark.0)
            .chain(self.change_cause())
            .map(|cause| cause.reach() + 1)
            .max()
            .unwrap_or(0)
    }

    fn each(&self) -> impl Iterator<Item = &Mark> {
        self.0
            .iter()
            .flat_map(|set| set.sensitive.iter().chain(&set.ephemeral))
    }

    fn kinds(&self) -> u8 {
        u8::from(self.is_sensitive())
            | u8::from(self.is_ephemeral()) << 1
            | u8::from(self.is_sample()) << 2
    }

    fn edited(&self, edit: impl FnOnce(&mut Set)) -> Marks {
        let Some(set) = &self.0 else {
            return Marks::NONE;
        };
        let mut set = Set::clone(set);
        edit(&mut set);
        Marks::from(set)
    }
}

impl From<Set> for Marks {
    fn from(set: Set) -> Marks {
        let is_secret = set.sensitive.is_some() || set.ephemeral.is_some() || set.is_private;
        let any = is_secret || set.changed.is_some() || set.sample.is_some();
        Marks(any.then(|| Rc::new(set)))
    }
}

impl PartialEq for Marks {
    fn eq(&self, other: &Marks) -> bool {
        self.kinds() == other.kinds()
    }
}

impl Value {
    /// The marks of the value as a whole.
    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    /// Whether it, or anything in it, is marked.
    pub fn has_marks(&self) -> bool {
        self.has_flag(flag::MARKED)
    }

    /// As [`Value::has_marks`], but for the private and the changed mark, which must not change a result.
    pub fn has_public_marks(&self) -> bool {
        self.marks_deep() != Marks::NONE
    }

    /// Without the private mark, on it or on anything in it.
    pub fn without_private(&self) -> Value {
        self.with_marks_edited(|set| set.is_private = false)
    }

    /// As a provider gives it back: what was sensitive is still a secret, and the engine no longer knows.
    pub fn with_sensitive_as_private(&self) -> Value {
        self.with_marks_edited(|set| set.is_private |= set.sensitive.take().is_some())
    }

    /// Without the changed mark, on it or on anything in it.
    pub fn without_change_marks(&self) -> Value {
        self.with_marks_edited(|set| set.changed = None)
    }

    fn with_marks_edited(&self, edit: fn(&mut Set)) -> Value {
        if !self.has_marks() {
            return self.clone();
        }
        Value {
            marks: self.marks.edited(edit),
            ..self.map_members(|member| member.with_marks_edited(edit))
        }
    }

    /// With the private mark on each string that is secret, and on each map that has such a key.
    pub fn with_private_text(&self, is_secret: &dyn Fn(&str) -> bool) -> Value {
        let entries = self.entries().unwrap_or_default();
        let mut texts = entries.iter().map(|(key, _)| key).chain(self.as_key());
        if texts.any(|text| is_secret(text)) {
            return self.clone().with_marks(&Marks::private());
        }
        let value = self.map_members(|member| member.with_private_text(is_secret));
        // A set's members carry no marks of their own.
        if matches!(value.view(), View::Set(_)) && value.marks_deep().is_private() {
            return self.clone().with_marks(&Marks::private());
        }
        value
    }

    /// The marks of the value and of everything in it.
    pub fn marks_deep(&self) -> Marks {
        let mut marks = self.marks.clone();
        if self.has_marks() {
            self.members()
                .for_each(|member| marks.add(&member.marks_deep()));
        }
        marks
    }

    /// Adds marks. Only a collection can be a sample: a scalar computed from one becomes opaque.
    pub fn with_marks(mut self, marks: &Marks) -> Value {
        let (Some(name), None) = (marks.sample_name(), self.member_count()) else {
            self.marks.add(marks);
            return self;
        };
        if !matches!(self.view(), View::Pending(_)) {
            let name = symbol::distinguished(&format!("{name}…"), &self.spelling());
            self = Value {
                marks: self.marks.clone(),
                ..Value::opaque(self.ty().clone(), &name)
            };
        }
        self.with_marks(&marks.without_sample())
    }

    /// Replaces the marks of the value as a whole.
    pub fn with_only_marks(self, marks: &Marks) -> Value {
        self.unmarked().with_marks(marks)
    }

    /// Without the marks of the value as a whole.
    pub fn unmarked(self) -> Value {
        Value {
            marks: Marks::NONE,
            ..self
        }
    }

    /// Moves the marks of the value as a whole into `marks`.
    pub fn take_marks(self, marks: &mut Marks) -> Value {
        marks.add(&self.marks);
        self.unmarked()
    }

    /// Moves every mark in the value into `marks`.
    pub fn take_marks_deep(self, marks: &mut Marks) -> Value {
        let value = self.take_marks(marks);
        if value.has_marks() {
            value.map_members(|member| member.clone().take_marks_deep(marks))
        } else {
            value
        }
    }
}
