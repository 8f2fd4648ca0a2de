//! The choices that a caller makes about how text is read.

/// How loosely a native-syntax file is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ParseOptions {
    /// Accept what Terraform 0.11 did: quoted argument names, commas between arguments and the like.
    pub legacy: bool,
    /// Accept `...` and its variants as "something was left out here".
    pub elisions: bool,
}

/// What a JSON file holds, which decides whether its strings are templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JsonKind {
    /// `.tf.json`
    Configuration,
    /// `.tfvars.json`
    Variables,
}
