use crate::Limit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallError {
    pub kind: ErrorKind,
    /// A sentence that names the function. It quotes nothing sensitive.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The engine points at the closing parenthesis.
    TooFewArguments,
    /// The engine points at the first surplus argument, which has this index.
    TooManyArguments(usize),
    /// The engine points at the argument with this index.
    Argument(usize),
    /// The engine points at the function's name.
    Call,
    /// Not the engine's error but foreknown's, so `try` and `can` must not catch it.
    Limit(Limit),
}

impl CallError {
    /// The index of the argument to point at, if not the whole call.
    pub fn argument(&self) -> Option<usize> {
        match self.kind {
            ErrorKind::TooManyArguments(index) | ErrorKind::Argument(index) => Some(index),
            _ => None,
        }
    }
}

/// An error inside a function. The wrapper makes a sentence of its clause.
pub(crate) struct Failure {
    pub kind: ErrorKind,
    pub clause: String,
}

pub(crate) type Outcome<T = foreknown_value::Value> = Result<T, Failure>;

impl Failure {
    pub fn call(clause: impl Into<String>) -> Failure {
        Failure {
            kind: ErrorKind::Call,
            clause: clause.into(),
        }
    }

    pub fn argument(index: usize, clause: impl Into<String>) -> Failure {
        Failure {
            kind: ErrorKind::Argument(index),
            clause: clause.into(),
        }
    }

    /// The same fault, where the engine blames the call and not an argument.
    pub fn of_call(self) -> Failure {
        match self.kind {
            ErrorKind::Argument(_) => Failure::call(self.clause),
            _ => self,
        }
    }
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Failure {
        Failure {
            kind: ErrorKind::Limit(limit),
            clause: limit.to_string(),
        }
    }
}
