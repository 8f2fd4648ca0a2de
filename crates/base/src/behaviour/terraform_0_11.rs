//! Terraform 0.11, whose language is an older one.
//!
//! This is the list of all that is modelled of it. No code asks whether the engine is 0.11: it asks
//! for one of these, and what takes more than a line or two is in a module called `legacy`.

use super::releases::{ALWAYS, Behaviour};

const TERRAFORM_0_11: Behaviour = Behaviour::before((0, 12, 0), ALWAYS);

// Syntax and blocks

/// Quoted argument names, commas between arguments, and the like.
pub const LOOSE_SYNTAX: Behaviour = TERRAFORM_0_11;
/// A nested block may be written as an argument, and a map as a block.
pub const BLOCKS_ARE_ARGUMENTS: Behaviour = TERRAFORM_0_11;
/// A name may start with a digit, and none is reserved.
pub const ANY_NAME_ALLOWED: Behaviour = TERRAFORM_0_11;
/// References in `depends_on`, and types, are written in quotes.
pub const REFERENCES_ARE_QUOTED: Behaviour = TERRAFORM_0_11;
/// A variable's `type` converts nothing, and its scalars are kept as text.
pub const VARIABLES_ARE_UNTYPED: Behaviour = TERRAFORM_0_11;
/// `count`, `for_each` and `depends_on` in a module call are plain inputs.
pub const MODULE_ARGUMENTS_UNRESERVED: Behaviour = TERRAFORM_0_11;
/// A module call may have `version` whatever its source is.
pub const VERSION_WITH_ANY_SOURCE: Behaviour = TERRAFORM_0_11;

// References

/// `terraform.env` is the workspace.
pub const TERRAFORM_ENV: Behaviour = TERRAFORM_0_11;
/// `count.index` is 0 in a block without `count`.
pub const COUNT_INDEX_EVERYWHERE: Behaviour = TERRAFORM_0_11;
/// A reference without a key reads the first instance, and is not checked before it is evaluated.
pub const INSTANCE_KEYS_OPTIONAL: Behaviour = TERRAFORM_0_11;

// Expressions

/// Strings, numbers and bools convert to each other freely.
pub const LOOSE_CONVERSIONS: Behaviour = TERRAFORM_0_11;
/// `"${true}"` is a string.
pub const INTERPOLATIONS_ARE_TEXT: Behaviour = TERRAFORM_0_11;
/// `["${list}"]` is the list itself.
pub const LISTS_ARE_SPLICED: Behaviour = TERRAFORM_0_11;
/// Division drops the remainder unless a number in it is written with a point.
pub const INTEGER_DIVISION: Behaviour = TERRAFORM_0_11;
/// A conditional chooses only between scalars, and is unknown if either arm is.
pub const SCALAR_CONDITIONALS: Behaviour = TERRAFORM_0_11;
/// A string need not be UTF-8, and its length is in bytes.
pub const STRINGS_ARE_BYTES: Behaviour = TERRAFORM_0_11;
/// `format` writes its complaint into its result.
pub const FORMAT_NEVER_FAILS: Behaviour = TERRAFORM_0_11;
/// The functions that 0.12 dropped or changed.
pub const FUNCTIONS_OF_0_11: Behaviour = TERRAFORM_0_11;
/// Where today's language refuses an expression, foreknown cannot tell what this release does.
pub const EXPRESSION_ERRORS_UNMODELLED: Behaviour = TERRAFORM_0_11;

// Resources

/// An unknown `count` has a headline of its own.
pub const COMPUTED_COUNT_HEADLINE: Behaviour = TERRAFORM_0_11;
/// An empty list given to a resource is left out of its plan, and cannot be read back.
pub const DROPS_EMPTY_LISTS: Behaviour = TERRAFORM_0_11;
/// Providers get flat text and no typed values, so only old releases of them can run.
pub const FLAT_PROVIDER_PROTOCOL: Behaviour = TERRAFORM_0_11;
/// The outputs of a remote state are its own attributes.
pub const REMOTE_STATE_IS_FLAT: Behaviour = TERRAFORM_0_11;
