//! How far foreknown goes. Past a limit it says so, and cannot tell whether the configuration plans.

/// Expressions evaluated and members built, in one run.
pub const MAX_STEPS: u64 = 10_000_000;
/// Values inside one value, counting shared ones each time, and 32 bytes of text as one.
pub const MAX_VALUE_SIZE: u32 = foreknown_value::Value::MAX_SIZE;
/// Collections inside each other.
pub const MAX_VALUE_DEPTH: u8 = 100;
/// Resource and module instances in one run.
pub const MAX_INSTANCES: usize = 250_000;
/// Module calls inside each other.
pub const MAX_MODULE_DEPTH: usize = 32;
/// Module calls in the whole tree, before `count` and `for_each`.
pub const MAX_MODULE_CALLS: usize = 5_000;
/// Expressions being evaluated inside each other, through templates too.
pub const MAX_EVALUATION_DEPTH: usize = 400;
/// Bytes in a string that a template builds.
pub const MAX_STRING_BYTES: usize = 16 << 20;
/// Blocks and locals in the whole tree, counting a module once for each call of it.
pub const MAX_ITEMS: usize = 500_000;
/// Errors, warnings and notes in one report.
pub const MAX_FINDINGS: usize = 2_000;
