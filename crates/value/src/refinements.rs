//! What is known about an unknown: not null, a prefix, bounds.

use std::cmp::Ordering;
use std::rc::Rc;

use foreknown_base::{Engine, behaviour};
use unicode_segmentation::UnicodeSegmentation;

use crate::{Number, Type, Value, View, normalised, symbol};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    pub value: Number,
    pub inclusive: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refinements {
    pub not_null: bool,
    /// Of a string. Never empty; may hold symbols.
    pub prefix: Option<Rc<str>>,
    /// Of a number, or of a collection's length.
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
}

impl Refinements {
    pub const NONE: Refinements = Refinements {
        not_null: false,
        prefix: None,
        lower: None,
        upper: None,
    };
    pub const NOT_NULL: Refinements = Refinements {
        not_null: true,
        prefix: None,
        lower: None,
        upper: None,
    };

    /// Drops the last character of `text`, unless nothing that follows could combine with it.
    pub fn starting_with(self, text: &str) -> Refinements {
        const ENDS_A_CHARACTER: &str = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";
        let text = normalised(text);
        let last = text.graphemes(true).next_back().unwrap_or_default();
        let is_whole =
            (last.len() == 1 && ENDS_A_CHARACTER.contains(last)) || symbol::ends_with_symbol(&text);
        let end = if is_whole {
            text.len()
        } else {
            text.len() - last.len()
        };
        self.starting_with_exactly(&text[..end])
    }

    pub fn starting_with_exactly(self, text: &str) -> Refinements {
        Refinements {
            prefix: (!text.is_empty()).then(|| text.into()),
            ..self
        }
    }

    /// A number's least value, or a collection's least length.
    pub fn at_least(self, value: impl Into<Number>) -> Refinements {
        Refinements {
            lower: Some(Bound {
                value: value.into(),
                inclusive: true,
            }),
            ..self
        }
    }

    /// A number's greatest value, or a collection's greatest length.
    pub fn at_most(self, value: impl Into<Number>) -> Refinements {
        Refinements {
            upper: Some(Bound {
                value: value.into(),
                inclusive: true,
            }),
            ..self
        }
    }

    pub(crate) fn min_length(&self) -> usize {
        self.lower
            .as_ref()
            .and_then(|bound| bound.value.to_usize())
            .unwrap_or(0)
    }

    pub fn max_length(&self) -> Option<usize> {
        self.upper.as_ref().and_then(|bound| bound.value.to_usize())
    }

    /// Whether the bounds rule out this number or length.
    pub(crate) fn excludes(&self, number: &Number) -> bool {
        let outside = |bound: &Option<Bound>, side| {
            bound
                .as_ref()
                .is_some_and(|bound| match number.cmp(&bound.value) {
                    Ordering::Equal => !bound.inclusive,
                    order => order == side,
                })
        };
        outside(&self.lower, Ordering::Less) || outside(&self.upper, Ordering::Greater)
    }

    /// Everything that either says.
    fn and(&self, other: Refinements) -> Refinements {
        let tighter = |old: &Option<Bound>, new: Option<Bound>, inwards| match (old, new) {
            (Some(old), Some(new)) => Some(match new.value.cmp(&old.value) {
                Ordering::Equal if !new.inclusive => new,
                order if order == inwards => new,
                _ => old.clone(),
            }),
            (old, new) => new.or_else(|| old.clone()),
        };
        let prefixes = self.prefix.iter().cloned().chain(other.prefix);
        Refinements {
            not_null: self.not_null || other.not_null,
            prefix: prefixes.max_by_key(|prefix| prefix.len()),
            lower: tighter(&self.lower, other.lower, Ordering::Greater),
            upper: tighter(&self.upper, other.upper, Ordering::Less),
        }
    }

    fn only_number(&self) -> Option<&Number> {
        let (lower, upper) = (self.lower.as_ref()?, self.upper.as_ref()?);
        (lower.inclusive && lower == upper).then_some(&lower.value)
    }
}

impl Value {
    /// An unknown with more known about it, where the engine has refinements and its type is known.
    /// A range of one number becomes that number, and a list of one length a list of unknowns.
    pub fn refined(self, refinements: Refinements, engine: Engine) -> Value {
        let Some(old) = self.as_pending() else {
            return self;
        };
        if !self.is_unknown() || old.ty.is_dynamic() || !engine.has(behaviour::REFINEMENTS) {
            return self;
        }
        let refinements = old.refinements.and(refinements);
        if refinements == old.refinements {
            return self;
        }
        let member = |ty: &Type| {
            Value::pending(
                old.doubt.clone(),
                ty.clone(),
                Refinements::NONE,
                old.cause.clone(),
            )
        };
        let length = refinements
            .max_length()
            .filter(|most| *most == refinements.min_length());
        let settled = match (&old.ty, length) {
            _ if !refinements.not_null => None,
            (Type::Number, _) => refinements.only_number().cloned().map(Value::number),
            (Type::List(element), Some(length)) => Some(Value::list(
                (**element).clone(),
                vec![member(element); length],
            )),
            (Type::Set(element), Some(length @ (0 | 1))) => Some(Value::set(
                (**element).clone(),
                vec![member(element); length],
            )),
            (Type::Map(element), Some(0)) => Some(Value::map((**element).clone(), Vec::new())),
            _ => None,
        };
        let value = settled.unwrap_or_else(|| {
            Value::pending(
                old.doubt.clone(),
                old.ty.clone(),
                refinements,
                old.cause.clone(),
            )
        });
        Value {
            marks: self.marks,
            ..value
        }
    }

    /// A fresh unknown that is not null, where the engine can say so.
    pub fn unknown_not_null(ty: Type, engine: Engine) -> Value {
        Value::unknown(ty).refined(Refinements::NOT_NULL, engine)
    }

    pub fn is_certainly_not_null(&self) -> bool {
        match self.view() {
            View::Null => false,
            View::Pending(pending) => pending.refinements.not_null,
            View::Symbolic(text) => symbol::lone_name(text).is_none(),
            // A sample may stand for a choice between a collection and null.
            _ => !self.marks.is_sample(),
        }
    }

    /// Whether it is a set whose unknown members may turn out equal to others.
    pub fn has_unknown_length(&self, engine: Engine) -> bool {
        matches!(self.view(), View::Set([_, _, ..]))
            && self.has_unknown()
            && !engine.has(behaviour::UNKNOWN_MEMBERS_ARE_DISTINCT)
    }

    /// The length of a collection, without its marks: a fresh unknown where the engine cannot count.
    pub fn length(&self, engine: Engine) -> Value {
        let between = |least: usize, most: Option<usize>| {
            let bounds = Refinements::NOT_NULL.at_least(least);
            let bounds = bounds.at_most(most.map_or(Number::from(i64::MAX), Number::from));
            Value::unknown(Type::Number).refined(bounds, engine)
        };
        let stored = self.member_count().unwrap_or(0);
        match self.view() {
            _ if self.has_unknown_length(engine) => between(1, Some(stored)),
            _ if self.marks.is_sample() => Value::opaque_call(Type::Number, "length", [self]),
            View::Pending(pending) => match &pending.ty {
                Type::Tuple(elements) => Value::number(elements.len()),
                Type::Object(object) => Value::number(object.attributes().len()),
                _ if self.is_opaque() => Value::opaque_call(Type::Number, "length", [self]),
                _ => between(
                    pending.refinements.min_length(),
                    pending.refinements.max_length(),
                ),
            },
            _ => Value::number(stored),
        }
    }
}
