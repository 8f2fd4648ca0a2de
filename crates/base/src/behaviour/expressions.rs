//! Operators, conditionals, templates, traversals and conversion.

use super::releases::{ALWAYS, Behaviour, NEVER};

/// An unknown can be known not to be null, to have a prefix, or to lie within bounds.
pub const REFINEMENTS: Behaviour = Behaviour::since((1, 6, 0), ALWAYS);
/// One known operand decides `&&` or `||`, and the other's errors are dropped.
pub const SHORT_CIRCUIT: Behaviour = Behaviour::since((1, 12, 0), (1, 10, 0));
/// `try` and `can` look at their argument's result, and not at every value that it refers to.
pub const TRY_LOOKS_AT_RESULT: Behaviour = Behaviour::since((1, 6, 0), ALWAYS);
/// A conditional with an unknown condition takes the marks of the condition and both arms.
pub const UNKNOWN_CHOICE_KEEPS_MARKS: Behaviour = Behaviour::since((1, 6, 0), ALWAYS);
/// So does one with a known condition.
pub const KNOWN_CHOICE_KEEPS_MARKS: Behaviour = Behaviour::since((1, 10, 0), (1, 10, 0));
/// The unknown result of an access, arithmetic or a `for` keeps the marks of what went in.
pub const UNKNOWN_RESULT_KEEPS_MARKS: Behaviour = Behaviour::since((1, 10, 0), (1, 10, 0));
/// The `if` of a `for` is checked even when the collection is unknown.
pub const FILTER_CHECKED_OVER_UNKNOWN: Behaviour = Behaviour::since((1, 10, 0), (1, 10, 0));
/// `object["name"]` on an unknown object has the attribute's type, and fails if there is none.
pub const INDEX_SEES_UNKNOWN_OBJECT: Behaviour = Behaviour::since((1, 13, 0), NEVER);
/// A splat of an unknown that is no sequence is unknown, as it may be null. Earlier it had one member.
pub const SPLAT_OF_UNKNOWN_MAY_BE_EMPTY: Behaviour = Behaviour::since((1, 1, 0), ALWAYS);
/// Object type constraints take `optional(type, default)`.
pub const OPTIONAL_ATTRIBUTES: Behaviour = Behaviour::since((1, 3, 0), ALWAYS);
/// A variable's type may be written in quotes: `"string"`, `"list"` or `"map"`.
pub const QUOTED_TYPES: Behaviour = Behaviour::before((0, 15, 0), ALWAYS);
/// An object type may not name an attribute twice.
pub const OBJECT_TYPE_NAMES_ARE_UNIQUE: Behaviour = Behaviour::since((1, 6, 0), ALWAYS);
/// A splat of an unknown list keeps its marks.
pub const UNKNOWN_SPLAT_KEEPS_MARKS: Behaviour = Behaviour::since((1, 6, 0), ALWAYS);
/// `convert(value, type)` exists.
pub const CONVERT_FUNCTION: Behaviour = Behaviour::since((1, 15, 0), (1, 13, 0));
/// Comparing a collection with null gives a result that is not as sensitive as its members.
pub const NULL_TEST_IGNORES_INNER_MARKS: Behaviour = Behaviour::since(NEVER, (1, 12, 0));
/// A template may not run another, and `templatestring` takes only a plain reference and reads no files.
pub const TEMPLATES_ARE_RESTRICTED: Behaviour = Behaviour::before(NEVER, (1, 7, 0));
