//! The way from a value to one of its parts.

use std::fmt;
use std::rc::Rc;

use crate::quoting::path_step;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PathStep {
    /// An attribute of an object, or a key of a map.
    Key(Rc<str>),
    /// A position in a list, a set or a tuple.
    Index(usize),
    /// A key that is a secret.
    Hidden,
}

/// Displays as it would follow a reference: `[0].email`. The default is the value itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributePath(Box<[PathStep]>);

impl AttributePath {
    pub fn steps(&self) -> &[PathStep] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<&[PathStep]> for AttributePath {
    fn from(steps: &[PathStep]) -> AttributePath {
        AttributePath(steps.into())
    }
}

impl fmt::Display for AttributePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in self.steps() {
            match step {
                PathStep::Key(key) => f.write_str(&path_step(key))?,
                PathStep::Index(index) => write!(f, "[{index}]")?,
                PathStep::Hidden => f.write_str("[…]")?,
            }
        }
        Ok(())
    }
}
