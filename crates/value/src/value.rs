use std::borrow::Cow;
use std::rc::Rc;

pub use foreknown_unicode::normalised;

use crate::collection::{Entries, Items, Summary, flag};
use crate::{Entry, Key, Marks, Number, Pending, Type, set_order, symbol};

/// `==` is identity, for tests and caches: see [`Value::equals`] for the language's.
#[derive(Clone)]
pub struct Value {
    pub(crate) repr: Repr,
    pub(crate) marks: Marks,
}

#[derive(Clone)]
pub(crate) enum Repr {
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    Symbolic(Rc<str>),
    List(Rc<Items>),
    Set(Rc<Items>),
    Tuple(Rc<Items>),
    Map(Rc<Entries>),
    Object(Rc<Entries>),
    Pending(Rc<Pending>),
}

/// A value, for matching on. Marks are not shown.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Null,
    Bool(bool),
    Number(&'a Number),
    String(&'a Rc<str>),
    /// An opaque string: text with [symbols](crate::symbol) in it.
    Symbolic(&'a Rc<str>),
    List(&'a [Value]),
    /// In the engine's order.
    Set(&'a [Value]),
    Tuple(&'a [Value]),
    /// In order of key.
    Map(&'a [Entry]),
    Object(&'a [Entry]),
    Pending(&'a Pending),
}

impl From<Repr> for Value {
    fn from(repr: Repr) -> Value {
        Value {
            repr,
            marks: Marks::NONE,
        }
    }
}

impl Value {
    /// The largest [`size`](Self::size) that conversion, functions and the evaluator allow.
    pub const MAX_SIZE: u32 = 4_000_000;

    /// The literal `null`, which has no type.
    pub const NULL: Value = Value::null(Type::Dynamic);

    pub const fn null(ty: Type) -> Value {
        Value {
            repr: Repr::Null(ty),
            marks: Marks::NONE,
        }
    }

    pub fn bool(value: bool) -> Value {
        Repr::Bool(value).into()
    }

    pub fn number(value: impl Into<Number>) -> Value {
        Repr::Number(value.into()).into()
    }

    /// Normalises the text. If it holds symbols, the string is opaque.
    pub fn string(text: impl Into<Rc<str>>) -> Value {
        let text = text.into();
        if text.is_ascii() {
            return Repr::String(text).into();
        }
        let text = match normalised(&text) {
            Cow::Borrowed(_) => text,
            Cow::Owned(changed) => changed.into(),
        };
        if symbol::has_symbol(&text) {
            Repr::Symbolic(text).into()
        } else {
            Repr::String(text).into()
        }
    }

    pub fn tuple(members: Vec<Value>) -> Value {
        Repr::Tuple(Rc::new(Items::new(members, None))).into()
    }

    /// Every member must have the type `element`, or be of dynamic type.
    pub fn list(element: Type, members: Vec<Value>) -> Value {
        Repr::List(Rc::new(Items::new(members, Some(Type::list(element))))).into()
    }

    /// Sorts the members, drops repeats, and moves their marks to the set.
    pub fn set(element: Type, members: Vec<Value>) -> Value {
        let mut marks = Marks::NONE;
        let members = members
            .into_iter()
            .map(|member| member.take_marks_deep(&mut marks));
        let members = set_order::arrange(members.collect());
        let items = Items::of_set(members, Type::set(element), None);
        Value {
            repr: Repr::Set(Rc::new(items)),
            marks,
        }
    }

    /// Of entries with one key, the last stays.
    pub fn map(element: Type, entries: Vec<Entry>) -> Value {
        Repr::Map(Rc::new(Entries::new(entries, Some(Type::map(element))))).into()
    }

    /// Of entries with one key, the last stays.
    pub fn object(entries: Vec<Entry>) -> Value {
        Repr::Object(Rc::new(Entries::new(entries, None))).into()
    }

    pub fn view(&self) -> View<'_> {
        match &self.repr {
            Repr::Null(_) => View::Null,
            Repr::Bool(value) => View::Bool(*value),
            Repr::Number(number) => View::Number(number),
            Repr::String(text) => View::String(text),
            Repr::Symbolic(text) => View::Symbolic(text),
            Repr::List(items) => View::List(&items.members),
            Repr::Set(items) => View::Set(&items.members),
            Repr::Tuple(items) => View::Tuple(&items.members),
            Repr::Map(entries) => View::Map(&entries.members),
            Repr::Object(entries) => View::Object(&entries.members),
            Repr::Pending(pending) => View::Pending(pending),
        }
    }

    pub fn ty(&self) -> &Type {
        match &self.repr {
            Repr::Null(ty) => ty,
            Repr::Bool(_) => &Type::Bool,
            Repr::Number(_) => &Type::Number,
            Repr::String(_) | Repr::Symbolic(_) => &Type::String,
            Repr::List(items) | Repr::Set(items) | Repr::Tuple(items) => (items.ty)
                .get_or_init(|| Type::tuple(items.members.iter().map(|item| item.ty().clone()))),
            Repr::Map(entries) | Repr::Object(entries) => entries.ty.get_or_init(|| {
                let members = entries.members.iter();
                Type::object(members.map(|(key, member)| (key.clone(), member.ty().clone())))
            }),
            Repr::Pending(pending) => &pending.ty,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.repr, Repr::Null(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.repr {
            Repr::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<&Number> {
        match &self.repr {
            Repr::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text of a string whose every character is known.
    pub fn as_str(&self) -> Option<&str> {
        match &self.repr {
            Repr::String(text) => Some(text),
            _ => None,
        }
    }

    /// The text of a known or opaque string: fit to join or to use as a key, but not to inspect.
    pub fn as_key(&self) -> Option<&Key> {
        match &self.repr {
            Repr::String(text) | Repr::Symbolic(text) => Some(text),
            _ => None,
        }
    }

    /// The members of a list, set or tuple.
    pub fn items(&self) -> Option<&[Value]> {
        match &self.repr {
            Repr::List(items) | Repr::Set(items) | Repr::Tuple(items) => Some(&items.members),
            _ => None,
        }
    }

    /// The entries of a map or object, in order of key.
    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.repr {
            Repr::Map(entries) | Repr::Object(entries) => Some(&entries.members),
            _ => None,
        }
    }

    /// A member of a map or object, without the marks of the whole.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let entries = self.entries()?;
        let found = entries.binary_search_by(|(name, _)| (**name).cmp(key));
        found.ok().map(|index| &entries[index].1)
    }

    /// The values directly inside a collection; none for anything else.
    pub fn members(&self) -> impl Iterator<Item = &Value> {
        let entries = self.entries().unwrap_or_default().iter();
        (self.items().unwrap_or_default().iter()).chain(entries.map(|(_, member)| member))
    }

    /// How many members a collection stores. A set with unknown members may turn out to have fewer.
    pub fn member_count(&self) -> Option<usize> {
        (self.items().map(<[_]>::len)).or_else(|| self.entries().map(<[_]>::len))
    }

    /// The same collection and marks, with each member replaced by one of the same type.
    /// A set is not sorted again.
    pub fn map_members(&self, mut change: impl FnMut(&Value) -> Value) -> Value {
        let mut items = |old: &Items| old.members.iter().map(&mut change).collect::<Vec<_>>();
        let repr = match &self.repr {
            Repr::List(old) => Repr::List(Rc::new(Items::new(items(old), old.ty.get().cloned()))),
            Repr::Tuple(old) => Repr::Tuple(Rc::new(Items::new(items(old), old.ty.get().cloned()))),
            Repr::Set(old) => Repr::Set(Rc::new(Items::of_set(
                items(old),
                self.ty().clone(),
                old.cause.clone(),
            ))),
            Repr::Map(old) | Repr::Object(old) => {
                let members = old
                    .members
                    .iter()
                    .map(|(key, member)| (key.clone(), change(member)));
                let entries = Rc::new(Entries::new(members.collect(), old.ty.get().cloned()));
                match self.repr {
                    Repr::Map(_) => Repr::Map(entries),
                    _ => Repr::Object(entries),
                }
            }
            _ => return self.clone(),
        };
        Value {
            repr,
            marks: self.marks.clone(),
        }
    }

    /// The number of values in it if nothing were shared. 32 bytes of text count as one, and a
    /// number that is not a 64-bit integer as 64 or more.
    pub fn size(&self) -> u32 {
        self.summary().size
    }

    /// How deeply collections nest in it, up to 255.
    pub fn depth(&self) -> u8 {
        self.summary().depth
    }

    pub(crate) fn has_flag(&self, flags: u8) -> bool {
        self.summary().flags & flags != 0
    }

    pub(crate) fn summary(&self) -> Summary {
        let mut summary = match &self.repr {
            Repr::Null(_) | Repr::Bool(_) => Summary::LEAF,
            Repr::Number(number) => Summary {
                size: number.size(),
                ..Summary::LEAF
            },
            Repr::String(text) => Summary::of_text(text),
            Repr::Symbolic(text) => Summary {
                flags: flag::OPAQUE,
                ..Summary::of_text(text)
            },
            Repr::List(items) | Repr::Set(items) | Repr::Tuple(items) => items.summary,
            Repr::Map(entries) | Repr::Object(entries) => entries.summary,
            Repr::Pending(pending) => pending.summary,
        };
        if !self.marks.is_empty() {
            summary.flags |= flag::MARKED;
            summary.reach = summary.reach.max(self.marks.reach());
            if self.marks.is_sample() {
                summary.flags |= flag::OPAQUE;
            }
        }
        summary
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::bool(value)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::string(text)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::string(text)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Value {
        Value::number(number)
    }
}
