//! Arguments in Terraform 0.11, which gives a provider flat text and no typed values.

use foreknown_base::Site;
use foreknown_value::{Cause, Origin, Type, Value, View};

/// Terraform 0.11 splices lists into lists, wraps a lone block in one, and reads an empty string as unset.
pub(super) fn loosened(value: Value, wanted: &Type) -> Value {
    match (value.view(), wanted) {
        (View::String(text), Type::Number | Type::Bool) if text.is_empty() => Value::NULL,
        (View::String(text), Type::Bool) if matches!(&**text, "0" | "1") => {
            Value::bool(**text == *"1")
        }
        (View::Number(number), Type::Bool) => Value::bool(!number.is_zero()),
        (View::Map(_) | View::Object(_), Type::List(_) | Type::Set(_)) => Value::tuple(vec![value]),
        (View::Tuple([only]) | View::List([only]), Type::Map(_)) => only.clone(),
        (View::Tuple(members), Type::List(_) | Type::Set(_)) => {
            if let Some(lost) = members
                .iter()
                .find(|member| member.as_pending().is_some() && member.ty().is_sequence())
            {
                return lost.retyped(wanted.clone());
            }
            let spliced = members
                .iter()
                .flat_map(|member| member.items().unwrap_or(std::slice::from_ref(member)));
            Value::tuple(spliced.cloned().collect()).with_marks(value.marks())
        }
        _ => value,
    }
}

/// For an argument that today's rules cannot convert.
pub(super) fn unconverted(name: &str, ty: &Type, site: Site) -> Value {
    let reason = format!("how Terraform 0.11 converts this value of `{name}` is not modelled");
    Value::undetermined(
        ty.clone(),
        Cause::origin(Origin::Missing(reason.into()), site),
    )
}
