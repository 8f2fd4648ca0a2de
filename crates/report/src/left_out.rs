use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that a link, a zip or a copied report does not carry. It never holds the secret itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// What puts it back: a variable such as `var.token`, a path, or a place such as `main.tf:12`.
    pub name: String,
    pub reason: LeftOutReason,
    /// The user asked for it to go after all.
    pub is_put_back: bool,
}

/// The surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LeftOutReason {
    /// A file that is a state or a saved plan. It cannot be put back.
    Prior,
    /// Sensitive or ephemeral, or what such a value is made from.
    Sensitive,
    Environment,
    /// It has the name or the form of a password, a key or a token.
    Credential,
    /// Such as `.env`, a key or a certificate.
    SecretFile,
    OutsideProject,
    /// A value that nothing uses, or a comment among variable values.
    Unused,
    /// Without an analysis, nothing says that it is harmless.
    Unchecked,
}

impl LeftOutReason {
    pub fn words(self) -> &'static str {
        match self {
            LeftOutReason::Prior => "a state or a plan is never shared",
            LeftOutReason::Sensitive => "it is sensitive",
            LeftOutReason::Environment => "it comes from the environment",
            LeftOutReason::Credential => "it looks like a password or key",
            LeftOutReason::SecretFile => "such files hold secrets",
            LeftOutReason::OutsideProject => "it is outside the project",
            LeftOutReason::Unused => "nothing uses it",
            LeftOutReason::Unchecked => "it could not be checked for secrets",
        }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.reason.words())
    }
}
