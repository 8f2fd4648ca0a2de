//! What a provider plans when an argument of an existing object is edited.

use serde::{Deserialize, Serialize};

/// Measured for an argument or a kind of nested block.
///
/// The arguments inside a list's blocks, or a single block, have facts of their own. A set or a
/// map of blocks counts as one value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Update {
    /// From one known value to another. For a list of blocks: from one length to another.
    pub changed: Outcome,
    pub added: Outcome,
    pub removed: Outcome,
    /// From a known value to an unknown.
    pub unknown: Outcome,
    /// From a known collection to one with an unknown member.
    pub partly_unknown: Outcome,
    /// Bool arguments that, when true, turn an update of this one into a replacement.
    pub replaces_if: Vec<String>,
    /// The attributes that an update of this argument makes unknown. Only at the top level.
    pub recomputes: Vec<Recomputed>,
    /// Differences that the provider takes for no change.
    pub ignores: Vec<Respelling>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// No plan showed it.
    #[default]
    Unmeasured,
    /// The object keeps the value that it has.
    Nothing,
    InPlace,
    Replace,
    /// It differs with the values, as for a disk that can grow and cannot shrink.
    Varies,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Recomputed {
    pub attribute: String,
    /// A bool argument that must be true.
    pub only_if: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Respelling {
    Case,
    FinalDot,
    /// White space before and after the text.
    OuterSpace,
    /// Spaces in JSON, and the order of its keys.
    JsonLayout,
    /// In an IAM policy: the order within lists, and a list of one for its member.
    PolicyLists,
    /// A name, or a shorter path, for the URL that ends in it.
    PathForUrl,
}

impl Outcome {
    pub fn has_replaced(&self) -> bool {
        matches!(self, Outcome::Replace | Outcome::Varies)
    }

    /// What two measurements of one edit come to.
    pub fn and(self, other: Outcome) -> Outcome {
        match (self, other) {
            (Outcome::Unmeasured, measured) | (measured, Outcome::Unmeasured) => measured,
            _ if self == other => self,
            _ => Outcome::Varies,
        }
    }
}
