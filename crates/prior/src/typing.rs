//! Gives values that were read from JSON the types of their schema.

use foreknown_value::{Type, Value, View};

/// How an object's values were written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// In a state file, where a value of any type stands beside its type.
    State,
    /// As plain JSON.
    Plain,
}

/// `value` as one of type `ty`, with its marks. An attribute that it lacks is null.
///
/// A part of another shape is from another version of the schema. Only the provider can upgrade
/// that, so it is opaque.
pub fn typed(value: &Value, ty: &Type, encoding: Encoding) -> Value {
    if value.ty() == ty {
        return value.clone();
    }
    let member = |value: &Value, ty: &Type| typed(value, ty, encoding);
    let members = |items: &[Value], ty: &Type| -> Vec<Value> {
        items.iter().map(|item| member(item, ty)).collect()
    };
    let converted = match (value.view(), ty) {
        (_, Type::Dynamic) => of_any_type(value, encoding),
        _ if value.is_null() => Value::null(ty.clone()),
        (View::Pending(_), _) => value.retyped(ty.clone()),
        (_, Type::Object(object)) if value.entries().is_some() => {
            let attributes = object.attributes().iter().map(|(name, ty)| {
                (
                    name.clone(),
                    member(value.get(name).unwrap_or(&Value::NULL), ty),
                )
            });
            Value::object(attributes.collect())
        }
        (_, Type::Map(element)) if let Some(entries) = value.entries() => {
            let entries = entries
                .iter()
                .map(|(key, each)| (key.clone(), member(each, element)));
            let entries: Vec<_> = entries.collect();
            Value::map(
                element_type(element, entries.first().map(|(_, first)| first)),
                entries,
            )
        }
        (_, Type::List(element)) if let Some(items) = value.items() => {
            let items = members(items, element);
            Value::list(element_type(element, items.first()), items)
        }
        (_, Type::Set(element)) if let Some(items) = value.items() => {
            let items = members(items, element);
            Value::set(element_type(element, items.first()), items)
        }
        (_, Type::Tuple(types))
            if value
                .items()
                .is_some_and(|items| items.len() == types.len()) =>
        {
            let pairs = value.members().zip(types.iter());
            Value::tuple(pairs.map(|(each, ty)| member(each, ty)).collect())
        }
        _ => Value::opaque(ty.clone(), "a value that the provider will upgrade"),
    };
    converted.with_marks(value.marks())
}

/// An object whose schema is not at hand. Only an attribute that may have any type tells its own.
pub fn without_schema(object: &Value, encoding: Encoding) -> Value {
    object.map_members(|attribute| typed(attribute, &Type::Dynamic, encoding))
}

fn element_type(declared: &Type, first: Option<&Value>) -> Type {
    match first {
        Some(first) if declared.has_dynamic() => first.ty().clone(),
        _ => declared.clone(),
    }
}

fn of_any_type(value: &Value, encoding: Encoding) -> Value {
    if encoding == Encoding::State
        && value.member_count() == Some(2)
        && let Some(inner) = value.get("value")
        && let Some(ty) = value.get("type").and_then(written_type)
    {
        return typed(inner, &ty, Encoding::Plain);
    }
    value.clone()
}

/// Such as `"string"` or `["list", ["object", { "id": "number" }]]`.
fn written_type(written: &Value) -> Option<Type> {
    let Some([kind, inner, ..]) = written.items() else {
        return match written.as_str()? {
            "string" => Some(Type::String),
            "number" => Some(Type::Number),
            "bool" => Some(Type::Bool),
            "dynamic" => Some(Type::Dynamic),
            _ => None,
        };
    };
    match kind.as_str()? {
        "list" => written_type(inner).map(Type::list),
        "set" => written_type(inner).map(Type::set),
        "map" => written_type(inner).map(Type::map),
        "tuple" => {
            let types: Option<Vec<_>> = inner.items()?.iter().map(written_type).collect();
            types.map(Type::tuple)
        }
        "object" => {
            let entries = inner.entries()?.iter();
            let attributes: Option<Vec<_>> = entries
                .map(|(name, ty)| Some((name.clone(), written_type(ty)?)))
                .collect();
            attributes.map(Type::object)
        }
        _ => None,
    }
}
