//! Small fixed sets of the language's own words.

use std::fmt;

/// Which kind of block declares a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

impl Mode {
    /// The type of its block.
    pub fn keyword(self) -> &'static str {
        match self {
            Mode::Managed => "resource",
            Mode::Data => "data",
            Mode::Ephemeral => "ephemeral",
        }
    }

    /// What its addresses start with.
    pub fn prefix(self) -> &'static str {
        match self {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
        }
    }
}

/// An argument that decides how many instances a block has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repetition {
    Count,
    ForEach,
    /// OpenTofu's `lifecycle { enabled = … }`.
    Enabled,
}

impl Repetition {
    pub fn keyword(self) -> &'static str {
        match self {
            Repetition::Count => "count",
            Repetition::ForEach => "for_each",
            Repetition::Enabled => "enabled",
        }
    }
}

impl fmt::Display for Repetition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}

/// A block with a `condition` and an `error_message`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleKind {
    Validation,
    Precondition,
    Postcondition,
    Assert,
}

impl RuleKind {
    pub fn keyword(self) -> &'static str {
        match self {
            RuleKind::Validation => "validation",
            RuleKind::Precondition => "precondition",
            RuleKind::Postcondition => "postcondition",
            RuleKind::Assert => "assert",
        }
    }
}

impl fmt::Display for RuleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}
