//! The ways in which unknowns can turn out.

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Filling {
    pub shape: Shape,
    pub reach: Reach,
}

/// A value whose origin rules a shape out is as in [`Shape::Ascending`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Each value is opaque: it equals itself, and nothing more is known of it.
    Symbolic,
    /// Different strings that sort early, and collections of their usual size.
    Ascending,
    /// Strings in the reverse order that sort late, and collections of three.
    Descending,
    /// Collections of one.
    Single,
    /// Only what is drawn at random differs from [`Shape::Ascending`].
    Redrawn,
    Empty,
    Null,
    /// Strings that hold separators, quotes and capitals.
    Punctuated,
    /// Strings that read as numbers.
    Digits,
    /// Every string is this one.
    Equal(Rc<str>),
}

/// Which values take the shape.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The attributes of one resource or data source, by its address without keys.
    Block(Rc<str>),
    /// Whatever providers compute. Unset variables stay opaque.
    Computed,
    /// Unset variables and what a paste leaves out, too.
    Inputs,
}

impl Filling {
    pub fn of(shape: Shape) -> Filling {
        Filling {
            shape,
            reach: Reach::Computed,
        }
    }
}
