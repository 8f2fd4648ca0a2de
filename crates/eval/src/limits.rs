//! How far foreknown goes. Past a limit it says so, and cannot tell whether the configuration plans.

/// Expressions evaluated and members built.
#[derive(Clone, Copy)]
pub struct Steps {
    /// Past this the one argument is undetermined, and the run goes on.
    pub in_argument: u64,
    pub in_run: u64,
}

/// For a paste, a link or a zip, and on the page.
pub const MAX_STEPS: Steps = Steps {
    in_argument: 10_000_000,
    in_run: 25_000_000,
};
/// For a folder on the user's own disk, whose size is no accident and no one else's choice.
pub const MAX_STEPS_ON_DISK: Steps = Steps {
    in_argument: 100_000_000,
    in_run: 400_000_000,
};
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
/// Bytes in a file that a host reads.
pub const MAX_FILE_BYTES: usize = foreknown_functions::Limit::FileBytes.value();
/// Bytes of binary files that a run holds on to. Others are read again when they are wanted.
pub const MAX_KEPT_BYTES: usize = 64 << 20;
