/// How a paste is to be read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Which configuration to take, from 1. By default the first, or with `call` the first bare one.
    pub snippet: Option<usize>,
    /// `SOURCE` or `SOURCE@VERSION`: the module that bare arguments are given to.
    pub call: Option<String>,
    /// The name of the file that the text came from, if any.
    pub file_name: Option<String>,
}

impl Options {
    #[must_use]
    pub fn with_snippet(self, snippet: impl Into<Option<usize>>) -> Options {
        Options {
            snippet: snippet.into(),
            ..self
        }
    }

    #[must_use]
    pub fn with_call(self, call: impl Into<Option<String>>) -> Options {
        Options {
            call: call.into(),
            ..self
        }
    }

    #[must_use]
    pub fn with_file_name(self, name: impl Into<Option<String>>) -> Options {
        Options {
            file_name: name.into(),
            ..self
        }
    }
}
