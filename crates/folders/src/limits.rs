//! How much of a folder or zip is read.

pub const MAX_FILES: usize = 50_000;
pub const MAX_FILE_BYTES: u64 = 32 << 20;
/// Of all the files that are read.
pub const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// The zip itself, which may hold much that is skipped.
pub const MAX_ZIP_BYTES: usize = 512 << 20;
/// A path on Linux.
pub const MAX_PATH_BYTES: u64 = 4096;
