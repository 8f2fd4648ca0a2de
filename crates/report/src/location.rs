use serde::{Deserialize, Serialize};

/// A stretch of one workspace file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Location {
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// UTF-8 byte offsets; the end is exclusive.
    pub start: u32,
    pub end: u32,
}
