//! Terraform from 0.12 to 1.2.

use super::releases::{ALWAYS, Behaviour};

/// A variable may have `validation`, with no experiment.
pub const VARIABLE_VALIDATION: Behaviour = Behaviour::since((0, 13, 0), ALWAYS);
/// A provisioner that runs on destroy may refer only to its own resource.
pub const DESTROY_PROVISIONERS_ISOLATED: Behaviour = Behaviour::since((0, 13, 0), ALWAYS);
/// A module call may have `count`, `for_each` and `depends_on`.
pub const MODULE_REPETITION: Behaviour = Behaviour::since((0, 13, 0), ALWAYS);
/// A variable may have `sensitive`, and an output's `sensitive` marks its value.
pub const SENSITIVE_VALUES: Behaviour = Behaviour::since((0, 14, 0), ALWAYS);
/// A data source that refers to a resource waits for it, as if through `depends_on`.
pub const DATA_WAITS_FOR_REFERENCES: Behaviour = Behaviour::since((0, 14, 0), ALWAYS);
/// A module has one `required_providers` block, whose entries may have a `source`.
pub const PROVIDER_SOURCES: Behaviour = Behaviour::since((0, 13, 0), ALWAYS);
/// While validating, a `for_each` set whose members have no type yet is refused.
pub const UNTYPED_SET_REFUSED: Behaviour = Behaviour::before((0, 13, 0), ALWAYS);
/// A `for_each` map may not hold a sensitive value at any depth.
pub const FOR_EACH_REFUSES_INNER_MARKS: Behaviour = Behaviour::before((0, 14, 3), ALWAYS);
/// A call's result is sensitive if anything inside an argument is.
pub const CALLS_TAKE_INNER_MARKS: Behaviour = Behaviour::before((0, 15, 1), ALWAYS);
/// `lookup` and `length` stayed so for longer.
pub const LOOKUP_AND_LENGTH_TAKE_INNER_MARKS: Behaviour = Behaviour::before((0, 15, 4), ALWAYS);
/// As an experiment, object types take `optional(type)`, and `defaults` fills them in.
pub const OPTIONAL_ATTRIBUTES_EXPERIMENT: Behaviour =
    Behaviour::since((0, 14, 0), ALWAYS).until((1, 3, 0), ALWAYS);
/// A validation's `error_message` must be a constant, and a whole sentence.
pub const MESSAGES_ARE_SENTENCES: Behaviour = Behaviour::before((1, 2, 0), ALWAYS);
/// The headline for a module argument of the wrong type names the argument.
/// 0.13.7 has it and 1.3.9 does not; the release between them is a guess.
pub const MODULE_ARGUMENT_HEADLINE: Behaviour = Behaviour::before((1, 2, 0), ALWAYS);
/// `variable_validation` is the only name that `experiments` knows.
pub const ONE_EXPERIMENT: Behaviour = Behaviour::before((0, 14, 0), ALWAYS);
