//! Which part of a value is secret, and why.

use std::rc::Rc;

use foreknown_report::LeftOutReason;

use super::lookalikes::is_real;

/// A longer path is cut, which only makes more of a value secret.
const MAX_PATH: usize = 6;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Demand {
    pub reason: LeftOutReason,
    /// The keys that lead to the part; `None` is any key or position.
    pub path: Vec<Option<Rc<str>>>,
    pub covers_keys: bool,
    /// It is one of several things that are joined, and may be no secret itself.
    pub is_mixed: bool,
}

impl Demand {
    pub fn new(reason: LeftOutReason) -> Demand {
        Demand {
            reason,
            path: Vec::new(),
            covers_keys: false,
            is_mixed: false,
        }
    }

    /// All of a value that the configuration itself calls sensitive.
    pub fn declared() -> Demand {
        Demand {
            covers_keys: true,
            ..Demand::new(LeftOutReason::Sensitive)
        }
    }

    /// The demand on a member with this key, if any of it is secret.
    pub fn on_member(&self, key: Option<&Rc<str>>) -> Option<Demand> {
        let Some((first, rest)) = self.path.split_first() else {
            return Some(self.clone());
        };
        if first.as_ref().zip(key).is_some_and(|(a, b)| a != b) {
            return None;
        }
        Some(Demand {
            path: rest.to_vec(),
            ..self.clone()
        })
    }

    pub fn under(&self, steps: impl IntoIterator<Item = Option<Rc<str>>>) -> Demand {
        let path = steps.into_iter().chain(self.path.iter().cloned());
        Demand {
            path: path.take(MAX_PATH).collect(),
            ..self.clone()
        }
    }

    pub fn whole(&self) -> Demand {
        Demand {
            path: Vec::new(),
            ..self.clone()
        }
    }

    pub fn mixed(&self) -> Demand {
        Demand {
            is_mixed: true,
            ..self.whole()
        }
    }
}

pub(crate) fn is_secret_text(text: &str, demand: &Demand) -> bool {
    if demand.is_mixed && !text.contains(char::is_alphanumeric) {
        return false;
    }
    match demand.reason {
        LeftOutReason::Credential => is_real(text),
        _ => !text.is_empty(),
    }
}
