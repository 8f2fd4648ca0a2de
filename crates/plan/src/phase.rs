//! What a walk over the graph is for.

use std::rc::Rc;

use crate::apply::applying::Applying;

#[derive(Clone)]
pub(crate) enum Phase {
    /// Each block is evaluated once, with every variable and resource unknown.
    Validate,
    /// Each instance is evaluated, with the values that a plan has.
    Plan,
    /// As for a plan, but with a stand-in for every value that only apply has.
    Apply(Rc<Applying>),
}

impl Phase {
    pub fn is_validate(&self) -> bool {
        matches!(self, Phase::Validate)
    }

    pub fn applying(&self) -> Option<&Applying> {
        match self {
            Phase::Apply(applying) => Some(applying),
            Phase::Validate | Phase::Plan => None,
        }
    }
}
