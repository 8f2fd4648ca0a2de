//! The one type to which several can all be converted.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::mem::discriminant;

use super::can_convert;
use super::rules::member_types;
use crate::Type;

/// The type that the engine picks for a conditional's arms or a list's members; `None` if there is
/// none, or there are no types. An open type beside a collection leaves the result open.
pub fn unify<'a>(types: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    let mut types = types.into_iter();
    let first = types.next()?;
    let mut others: Vec<&Type> = types.filter(|ty| *ty != first).collect();
    if others.is_empty() {
        return Some(first.clone());
    }
    if others.len() > 1 {
        let mut seen = HashSet::new();
        others.retain(|ty| seen.insert(*ty));
    }
    others.insert(0, first);
    unify_distinct(&others)
}

/// What is certain of a type that was unified beside a hidden one: that may be a string, which would
/// win over a bool or a number.
pub fn loosened(ty: &Type) -> Type {
    match ty {
        Type::Dynamic | Type::Bool | Type::Number => Type::Dynamic,
        Type::String => Type::String,
        Type::List(element) => Type::list(loosened(element)),
        Type::Set(element) => Type::set(loosened(element)),
        Type::Map(element) => Type::map(loosened(element)),
        Type::Tuple(elements) => Type::tuple(elements.iter().map(loosened)),
        Type::Object(object) => Type::object(
            object
                .attributes()
                .iter()
                .map(|(name, ty)| (name.clone(), loosened(ty))),
        ),
    }
}

fn unify_distinct(types: &[&Type]) -> Option<Type> {
    let typed = || types.iter().copied().filter(|ty| !ty.is_dynamic());
    let first = typed().next()?;
    if !first.is_primitive() && typed().all(|ty| discriminant(ty) == discriminant(first)) {
        return if typed().count() < types.len() {
            Some(Type::Dynamic)
        } else {
            unify_one_kind(types)
        };
    }
    let has = |test: fn(&Type) -> bool| typed().any(test);
    if has(|ty| matches!(ty, Type::Object(_))) && has(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    let is_ordered = |ty: &Type| matches!(ty, Type::List(_) | Type::Tuple(_));
    let merged = match first {
        _ if typed().all(Type::is_mapping) => unify_as_collections(types, Type::map),
        _ if typed().all(is_ordered) => unify_as_collections(types, Type::list),
        _ => None,
    };
    merged.or_else(|| most_general(types))
}

fn unify_one_kind(types: &[&Type]) -> Option<Type> {
    match types[0] {
        Type::Object(first) => {
            let names = || first.attributes().iter().map(|(name, _)| name);
            let has_same_names = |ty: &&Type| matches!(ty, Type::Object(other) if names().eq(other.attributes().iter().map(|(name, _)| name)));
            if types.iter().all(has_same_names) {
                let object = Type::object(names().cloned().zip(unify_by_position(types)?));
                if all_convert(types, &object) {
                    return Some(object);
                }
            }
            collection_of(types, Type::map)
        }
        Type::Tuple(first) => {
            if types
                .iter()
                .all(|ty| matches!(ty, Type::Tuple(other) if other.len() == first.len()))
            {
                let tuple = Type::tuple(unify_by_position(types)?);
                if all_convert(types, &tuple) {
                    return Some(tuple);
                }
            }
            collection_of(types, Type::list)
        }
        Type::Map(_) => collection_of(types, Type::map),
        Type::Set(_) => collection_of(types, Type::set),
        _ => collection_of(types, Type::list),
    }
}

/// For tuples of one length, or objects with the same names.
fn unify_by_position(types: &[&Type]) -> Option<Vec<Type>> {
    let mut rows: Vec<_> = types.iter().map(|ty| member_types(ty)).collect();
    (member_types(types[0]).map(|_| {
        unify(
            rows.iter_mut()
                .filter_map(Iterator::next)
                .collect::<Vec<_>>(),
        )
    }))
    .collect()
}

/// The collection that holds the members of them all.
fn collection_of(types: &[&Type], kind: fn(Type) -> Type) -> Option<Type> {
    let members: Vec<&Type> = types.iter().flat_map(|ty| member_types(ty)).collect();
    Some(kind(unify(members)?)).filter(|collection| all_convert(types, collection))
}

/// Tuples beside lists, or objects beside maps, first become one collection among themselves.
fn unify_as_collections(types: &[&Type], kind: fn(Type) -> Type) -> Option<Type> {
    let is_structure = |ty: &&Type| matches!(ty, Type::Tuple(_) | Type::Object(_));
    let structures: Vec<&Type> = types.iter().copied().filter(is_structure).collect();
    let merged = collection_of(&structures, kind)?;
    let replaced: Vec<&Type> = types
        .iter()
        .map(|ty| if is_structure(ty) { &merged } else { ty })
        .collect();
    unify(replaced).filter(Type::is_collection)
}

fn all_convert(types: &[&Type], to: &Type) -> bool {
    types.iter().all(|ty| can_convert(ty, to))
}

/// Of the given types that would hold all the others, the first that none is preferred to.
fn most_general(types: &[&Type]) -> Option<Type> {
    let fitting = types.iter().copied().filter(|ty| all_convert(types, ty));
    fitting
        .reduce(|best, ty| {
            if preference(ty, best).is_gt() {
                ty
            } else {
                best
            }
        })
        .cloned()
}

/// Greater if `a` is preferred, and equal if neither is.
fn preference(a: &Type, b: &Type) -> Ordering {
    if discriminant(a) != discriminant(b) {
        let rank = |ty: &Type| match ty {
            Type::Dynamic => 0,
            Type::Bool | Type::Number | Type::Set(_) | Type::Object(_) => 1,
            Type::Tuple(_) => 2,
            Type::String | Type::List(_) | Type::Map(_) => 3,
        };
        return rank(a).cmp(&rank(b));
    }
    if member_types(a).count() != member_types(b).count() {
        return Ordering::Equal;
    }
    let (mut wins, mut loses) = (false, false);
    for (a, b) in member_types(a).zip(member_types(b)) {
        let order = preference(a, b);
        wins |= order.is_gt();
        loses |= order.is_lt();
    }
    wins.cmp(&loses)
}
