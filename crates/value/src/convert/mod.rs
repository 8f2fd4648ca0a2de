//! Conversion of values to types, unification of types, and defaults of optional attributes.
//!
//! An unknown keeps its cause through a conversion. Only a set that loses its shape, or the list made
//! from one, comes out fresh.

mod collections;
mod defaults;
mod error;
mod growth;
mod rules;
mod scalars;
#[cfg(test)]
mod tests;
mod unify;

use foreknown_base::Engine;

pub use defaults::Defaults;
pub use error::ConvertError;
pub use rules::can_convert;
pub use unify::{loosened, unify};

use crate::{Doubt, Pending, Refinements, Type, Value, View};

/// `None` when the value is right as it is.
type Changed = Result<Option<Value>, ConvertError>;

/// The value as one of type `to`, with its marks. If nothing changes, the result is the same shared value.
pub fn convert(value: &Value, to: &Type, engine: Engine) -> Result<Value, ConvertError> {
    match changed(value, to, engine) {
        Err(error) if error.is_too_large => Ok(growth::too_large(value, to.without_optional())),
        changed => Ok(changed?.unwrap_or_else(|| value.clone())),
    }
}

fn changed(value: &Value, to: &Type, engine: Engine) -> Changed {
    let converted = match (value.view(), to) {
        (_, Type::Dynamic) => None,
        (View::Tuple(_) | View::Object(_), _) => collections::convert(value, to, engine)?,
        _ if rules::is_exactly(value.ty(), to) => None,
        (View::Null, _) if can_convert(value.ty(), to) => {
            Some(Value::null(rules::result_type(value.ty(), to)))
        }
        (View::Pending(pending), _) => Some(convert_pending(value, pending, to, engine)?),
        (View::List(_) | View::Set(_) | View::Map(_), _) => {
            collections::convert(value, to, engine)?
        }
        _ => Some(scalars::convert(value, to, engine)?),
    };
    Ok(converted.map(|converted| converted.with_marks(value.marks())))
}

fn convert_pending(
    value: &Value,
    pending: &Pending,
    to: &Type,
    engine: Engine,
) -> Result<Value, ConvertError> {
    let from = &pending.ty;
    let is_assumed_valid = value.is_undetermined()
        || (value.is_opaque() && from.is_sequence() && to.is_sequence() && from.has_dynamic());
    let ty = if can_convert(from, to) {
        rules::result_type(from, to)
    } else if is_assumed_valid || scalars::converts_loosely(from, to, engine) {
        to.without_optional()
    } else {
        return Err(ConvertError::mismatch(from, to));
    };
    let kept = Refinements {
        not_null: pending.refinements.not_null,
        ..Refinements::NONE
    };
    if matches!(pending.doubt, Doubt::Opaque(_)) && ty != Type::String {
        return Ok(Value::pending(pending.doubt.clone(), ty, kept, None));
    }
    let length = match from {
        _ if !ty.is_collection() => None,
        Type::Tuple(elements) => Some((elements.len(), Some(elements.len()))),
        Type::Object(object) => Some((object.attributes().len(), Some(object.attributes().len()))),
        _ => (from.is_collection()).then(|| {
            (
                pending.refinements.min_length(),
                pending.refinements.max_length(),
            )
        }),
    };
    let refinements = match length {
        Some((least, most)) => {
            // Members that turn out equal become one.
            let least = if matches!(ty, Type::Set(_)) {
                least.min(1)
            } else {
                least
            };
            most.into_iter()
                .fold(kept.at_least(least), Refinements::at_most)
        }
        None => kept,
    };
    Ok(value.retyped(ty).refined(refinements, engine))
}
