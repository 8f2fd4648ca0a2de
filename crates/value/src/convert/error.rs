//! Why a conversion fails, and where in the value.

use std::fmt;

use super::can_convert;
use crate::{Type, path_step, quoted};

/// Displays as a clause: "at `[1].port`, a number is needed, and this is a tuple".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConvertError {
    path: String,
    reason: String,
    /// Not the engine's error but foreknown's limit, so it never leaves this module.
    pub(super) is_too_large: bool,
}

impl ConvertError {
    pub(super) fn new(reason: impl Into<String>) -> ConvertError {
        ConvertError {
            path: String::new(),
            reason: reason.into(),
            is_too_large: false,
        }
    }

    pub(super) fn missing(attribute: &str) -> ConvertError {
        ConvertError::new(format!("the attribute {} is needed", quoted(attribute)))
    }

    pub(super) fn mixed(to: &Type) -> ConvertError {
        ConvertError::new(format!(
            "the members of {} must share one type, and these do not",
            with_article(to)
        ))
    }

    /// Names the innermost part of `from` that does not fit.
    pub(super) fn mismatch(from: &Type, to: &Type) -> ConvertError {
        let misfit = |from: &Type, to: &Type| {
            (!can_convert(from, to)).then(|| ConvertError::mismatch(from, to))
        };
        let inner = match (from, to) {
            (Type::Object(from), Type::Object(to)) => {
                to.attributes()
                    .iter()
                    .find_map(|(name, wanted)| match from.attribute(name) {
                        Some(given) => Some(misfit(given, wanted)?.at_key(name)),
                        None => (!to.is_optional(name)).then(|| ConvertError::missing(name)),
                    })
            }
            (Type::Tuple(_), Type::List(wanted) | Type::Set(wanted))
            | (Type::Object(_), Type::Map(wanted))
                if wanted.is_dynamic() =>
            {
                Some(ConvertError::mixed(to))
            }
            (Type::Tuple(given), Type::List(wanted) | Type::Set(wanted)) => {
                (given.iter().enumerate())
                    .find_map(|(index, given)| Some(misfit(given, wanted)?.at_index(index)))
            }
            (Type::Object(given), Type::Map(wanted)) => (given.attributes().iter())
                .find_map(|(name, given)| Some(misfit(given, wanted)?.at_key(name))),
            (Type::Tuple(given), Type::Tuple(wanted)) if given.len() != wanted.len() => {
                Some(ConvertError::new(format!(
                    "a tuple of length {} is needed, and this has length {}",
                    wanted.len(),
                    given.len()
                )))
            }
            (Type::Tuple(given), Type::Tuple(wanted)) => {
                (given.iter().zip(wanted.iter()).enumerate()).find_map(
                    |(index, (given, wanted))| Some(misfit(given, wanted)?.at_index(index)),
                )
            }
            (Type::List(given) | Type::Set(given), Type::List(wanted) | Type::Set(wanted))
            | (Type::Map(given), Type::Map(wanted)) => {
                misfit(given, wanted).map(|error| error.within("[*]"))
            }
            _ => None,
        };
        inner.unwrap_or_else(|| {
            ConvertError::new(format!(
                "{} is needed, and this is {}",
                with_article(to),
                with_article(from)
            ))
        })
    }

    pub(super) fn at_index(self, index: usize) -> ConvertError {
        self.within(&format!("[{index}]"))
    }

    pub(super) fn at_key(self, key: &str) -> ConvertError {
        self.within(&path_step(key))
    }

    fn within(mut self, step: &str) -> ConvertError {
        self.path.insert_str(0, step);
        self
    }
}

fn with_article(ty: &Type) -> String {
    let article = if matches!(ty, Type::Object(_)) {
        "an"
    } else {
        "a"
    };
    format!("{article} {}", ty.describe())
}

impl fmt::Display for ConvertError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "at `{}`, ", self.path.trim_start_matches('.'))?;
        }
        f.write_str(&self.reason)
    }
}

impl std::error::Error for ConvertError {}
