//! A proposed edit, before the search has tried it.

use crate::build::Built;
use crate::kind::Kind;
use crate::patch::Patch;

pub(crate) struct Candidate {
    pub kind: Kind,
    pub rank: Rank,
    /// Starts with a capital in ASCII.
    pub title: String,
    pub explanation: String,
    pub patch: Patch,
    pub consequences: Vec<String>,
    /// Said only if the comparison after apply does not prove them.
    pub assumptions: Vec<String>,
    pub rekeyed: Vec<Rekeyed>,
}

/// How much a repair changes or assumes, least first. It orders the trials, and the repairs of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    SameMeaning,
    /// The same values, if the provider forms them as it usually does.
    KnownParts,
    /// A safeguard goes, which this configuration does not use.
    Simpler,
    /// The order of creation is kept by other means.
    Reordered,
    NewInput,
    /// Something is no longer waited for.
    Unordered,
    NamedKeys,
    PositionalKeys,
    /// It reads more from the cloud while planning.
    NewDataSource,
    /// It rests on something that only apply can tell.
    Assumed,
}

/// A block whose instances get new keys.
pub(crate) struct Rekeyed {
    /// With its module path.
    pub block: String,
    /// The blocks of its module that take their keys from it, with `for_each = block`.
    pub followers: Vec<String>,
    /// An instance's old key, in terms of the new `each`.
    pub old_key: Option<Built>,
    /// What stands in a template for an old key that only the state has.
    pub old_key_hint: String,
}

/// Candidates of one approach are ways of writing one repair, and the best stands for all.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Approach {
    kind: Kind,
    is_upstream: bool,
}

impl Candidate {
    pub fn new(
        kind: Kind,
        rank: Rank,
        title: impl Into<String>,
        explanation: impl Into<String>,
        patch: Patch,
    ) -> Candidate {
        Candidate {
            kind,
            rank,
            title: title.into(),
            explanation: explanation.into(),
            patch,
            consequences: Vec::new(),
            assumptions: Vec::new(),
            rekeyed: Vec::new(),
        }
    }

    pub fn noting(mut self, consequence: impl Into<String>) -> Candidate {
        self.consequences.push(consequence.into());
        self
    }

    pub fn assuming(mut self, assumption: impl Into<String>) -> Candidate {
        self.assumptions.push(assumption.into());
        self
    }

    pub fn approach(&self) -> Approach {
        Approach {
            kind: self.kind,
            is_upstream: self.patch.touches_published,
        }
    }
}
