use std::fmt;

/// What bounds the time and memory of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Of the arguments together, or of a result, as `Value::size` counts.
    ValueSize,
    StringBytes,
    FileBytes,
    /// Of work that the sizes do not bound, such as comparing every member with every other.
    Steps,
    NumberDigits,
    DocumentNesting,
    PatternSize,
    PatternNesting,
    PatternClasses,
    PatternSteps,
    KeyBits,
}

impl Limit {
    pub const fn value(self) -> usize {
        match self {
            Limit::ValueSize => foreknown_value::Value::MAX_SIZE as usize,
            Limit::StringBytes => 16 << 20,
            Limit::FileBytes => 32 << 20,
            Limit::Steps => 4_000_000,
            Limit::NumberDigits => 12_000,
            Limit::DocumentNesting => 100,
            Limit::PatternSize => 50_000,
            Limit::PatternNesting => 50,
            Limit::PatternClasses => 64,
            Limit::PatternSteps => 25_000_000,
            Limit::KeyBits => 8192,
        }
    }

    pub(crate) fn check(self, amount: usize) -> Result<(), Limit> {
        if amount <= self.value() {
            Ok(())
        } else {
            Err(self)
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self {
            Limit::ValueSize => "values in a function's arguments or result",
            Limit::StringBytes => "bytes in a string",
            Limit::FileBytes => "bytes in a file",
            Limit::Steps => "steps in one call of a function",
            Limit::NumberDigits => "digits in a number written out",
            Limit::DocumentNesting => "levels of nesting in JSON or YAML",
            Limit::PatternSize => "parts in a regular expression, with its repetitions written out",
            Limit::PatternNesting => "nested groups in a regular expression",
            Limit::PatternClasses => "Unicode classes in a regular expression",
            Limit::PatternSteps => "steps in matching a regular expression",
            Limit::KeyBits => "bits in an RSA key",
        };
        write!(f, "foreknown's limit is {} {what}", self.value())
    }
}
