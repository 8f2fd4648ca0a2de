//! Which built-in functions exist, and how they treat their arguments.

use super::releases::{ALWAYS, Behaviour, NEVER};

/// The hashes of files, such as `filesha256`.
pub const FUNCTIONS_OF_0_11_12: Behaviour = Behaviour::since((0, 11, 12), ALWAYS);
/// Functions that came with Terraform 0.12's new language, or early in that series.
pub const FUNCTIONS_OF_0_12: Behaviour = Behaviour::since((0, 12, 0), ALWAYS);
pub const SUM: Behaviour = Behaviour::since((0, 13, 0), ALWAYS);
/// `alltrue`, `anytrue`, `textencodebase64` and `textdecodebase64`.
pub const FUNCTIONS_OF_0_14: Behaviour = Behaviour::since((0, 14, 0), ALWAYS);
/// `one`, `sensitive` and `nonsensitive`.
pub const FUNCTIONS_OF_0_15: Behaviour = Behaviour::since((0, 15, 0), ALWAYS);
/// `startswith`, `endswith` and `timecmp`.
pub const FUNCTIONS_OF_1_3: Behaviour = Behaviour::since((1, 3, 0), ALWAYS);
/// `strcontains` and `plantimestamp`.
pub const FUNCTIONS_OF_1_5: Behaviour = Behaviour::since((1, 5, 0), ALWAYS);
pub const ISSENSITIVE: Behaviour = Behaviour::since((1, 8, 0), (1, 7, 0));
pub const TEMPLATESTRING: Behaviour = Behaviour::since((1, 9, 0), (1, 7, 0));
pub const EPHEMERALASNULL: Behaviour = Behaviour::since((1, 10, 0), (1, 11, 0));
/// `base64gunzip`, `cidrcontains` and `urldecode`.
pub const FUNCTIONS_OF_OPENTOFU: Behaviour = Behaviour::since(NEVER, (1, 7, 0));
/// `assumenotnull` and the others that refine an unknown.
pub const ASSUME_FUNCTIONS: Behaviour = Behaviour::since(NEVER, (1, 13, 0));
/// `contains` can look for null.
pub const CONTAINS_TAKES_NULL: Behaviour = Behaviour::since(NEVER, (1, 13, 0));
/// In `yamldecode`, `<<` takes a sequence of mappings too.
pub const YAML_MERGES_SEQUENCES: Behaviour = Behaviour::since(NEVER, (1, 12, 0));
/// A function's name may start with `core::` or `provider::NAME::`.
pub const FUNCTION_NAMESPACES: Behaviour = Behaviour::since((1, 8, 0), (1, 7, 0));
/// The built-in provider has `encode_expr`, `encode_tfvars` and `decode_tfvars`.
pub const TFVARS_FUNCTIONS: Behaviour = Behaviour::since((1, 8, 0), (1, 10, 0));
/// `list` and `map` work. Later they only give an error.
pub const LIST_AND_MAP_FUNCTIONS: Behaviour = Behaviour::before((0, 15, 0), ALWAYS);

/// Any function gives an unknown when anything in an argument is unknown.
pub const CALL_NEEDS_WHOLE_ARGUMENTS: Behaviour = Behaviour::before((0, 12, 0), ALWAYS);
/// `merge` gives an unknown when anything in its maps is unknown, takes no null, and gives an object.
pub const MERGE_NEEDS_WHOLE_MAPS: Behaviour = Behaviour::before((0, 13, 0), ALWAYS);
/// `merge` of nothing but nulls is null.
pub const MERGE_OF_NULLS_IS_NULL: Behaviour = Behaviour::before((0, 14, 3), ALWAYS);
/// `contains` is true if a comparison is unknown.
pub const CONTAINS_TAKES_UNKNOWN_FOR_MATCH: Behaviour = Behaviour::before((0, 13, 0), ALWAYS);
/// A set's unknown members count as different from all others, so its length and order are known.
pub const UNKNOWN_MEMBERS_ARE_DISTINCT: Behaviour = Behaviour::before((0, 14, 0), ALWAYS);
/// `flatten` and `formatlist` take an unknown of no type for something other than a list.
pub const UNTYPED_IS_NO_LIST: Behaviour = Behaviour::before((1, 0, 1), ALWAYS);
/// `lookup` gives an unknown when anything in its map is unknown.
pub const LOOKUP_NEEDS_WHOLE_MAP: Behaviour = Behaviour::before((0, 14, 0), ALWAYS);
/// The unknown result of most functions is as sensitive as their arguments.
pub const UNKNOWN_CALL_KEEPS_MARKS: Behaviour = Behaviour::since((1, 10, 0), (1, 10, 0));
/// So is that of `lookup`, `base64decode`, the conversions and the functions that take a path.
pub const MORE_UNKNOWN_CALLS_KEEP_MARKS: Behaviour = Behaviour::since((1, 10, 0), NEVER);
/// `format` and `formatlist` give an unknown for a `null` that has no type.
pub const FORMAT_OF_BARE_NULL_IS_UNKNOWN: Behaviour =
    Behaviour::since((1, 6, 0), ALWAYS).until((1, 12, 0), (1, 10, 0));
/// Their result keeps its type and prefix beside an unknown of no type.
pub const FORMAT_TAKES_UNTYPED: Behaviour = Behaviour::since((1, 12, 0), (1, 10, 0));
/// `element` counts a negative index from the end of a list.
pub const ELEMENT_TAKES_NEGATIVE_INDEX: Behaviour = Behaviour::since((1, 10, 0), (1, 10, 0));
/// And from the end of a tuple, where earlier it had to be a multiple of the length.
pub const ELEMENT_TAKES_NEGATIVE_INDEX_OF_TUPLE: Behaviour =
    Behaviour::since((1, 12, 0), (1, 10, 0));
/// `substr` with a length of zero gives all that follows the offset.
pub const SUBSTR_OF_NO_LENGTH_IS_THE_REST: Behaviour =
    Behaviour::since((0, 12, 0), ALWAYS).until((0, 13, 0), ALWAYS);
/// A null given to `transpose` is an error of the argument, not of the call.
pub const TRANSPOSE_BLAMES_ITS_ARGUMENT: Behaviour = Behaviour::since(NEVER, (1, 10, 0));
pub const CIDRNETMASK_REJECTS_IPV6: Behaviour = Behaviour::since((1, 2, 0), ALWAYS);
/// `formatdate` and `timeadd` take only what RFC 3339 allows.
pub const STRICT_TIMESTAMPS: Behaviour = Behaviour::since((1, 6, 0), ALWAYS);

/// `jsondecode` rejects a repeated key unless its values have one type.
pub const JSON_REPEATED_KEYS_NEED_ONE_TYPE: Behaviour = Behaviour::since((1, 12, 0), (1, 10, 0));
/// `yamldecode` gives an unknown for a document that is null.
pub const YAML_NULL_IS_UNKNOWN: Behaviour = Behaviour::before((1, 4, 0), ALWAYS);
/// `yamldecode` reads numbers with underscores, and a sign before `0x`.
pub const YAML_HAS_LOOSE_NUMBERS: Behaviour = Behaviour::before((1, 10, 0), (1, 9, 0));

/// `nonsensitive` fails on a known value that is not sensitive.
pub const NONSENSITIVE_NEEDS_SENSITIVE: Behaviour = Behaviour::before((1, 7, 0), (1, 7, 0));
/// `issensitive` of an unknown is unknown, unless that is sensitive already.
pub const ISSENSITIVE_OF_OPEN_UNKNOWN_IS_UNKNOWN: Behaviour = Behaviour::since((1, 10, 0), NEVER);
/// It is unknown even then.
pub const ISSENSITIVE_OF_ANY_UNKNOWN_IS_UNKNOWN: Behaviour = Behaviour::since(NEVER, (1, 11, 0));
pub const EPHEMERALASNULL_KEEPS_REFINEMENTS: Behaviour = Behaviour::since(ALWAYS, NEVER);

/// `templatefile` fails when its result is null.
pub const TEMPLATEFILE_REJECTS_NULL: Behaviour = Behaviour::since((1, 11, 0), NEVER);
/// `templatestring` converts its result to a string, which is as sensitive as any of its variables.
pub const TEMPLATESTRING_GIVES_A_STRING: Behaviour = Behaviour::since((1, 9, 0), NEVER);
/// `encode_expr` and `encode_tfvars` take a partly unknown value, and the latter a map.
pub const TFVARS_ENCODERS_TAKE_ANY_VALUE: Behaviour = Behaviour::since(ALWAYS, NEVER);
/// In `fileset`, `[!a]` is `[^a]`, and braces may hold a `/`.
pub const NEWER_GLOB_SYNTAX: Behaviour = Behaviour::since(NEVER, ALWAYS);
