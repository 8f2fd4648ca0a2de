//! Functions of maps and objects.

use std::collections::BTreeMap;

use foreknown_value::{Entry, Key};

use super::prelude::*;
use super::sequence::sequence;

const MAP: Parameter = any("map").marks(Marking::Outer);
const LISTS_BY_KEY: Kind = Kind::Map(&STRINGS);

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    generic(
        "lookup", &[any("map").marks(Marking::OuterEvenIfUnknown), string("key").marks(Marking::OuterEvenIfUnknown)],
        lookup_type, lookup,
    ).rest(anything("default").marks(Marking::Own)).unrefined().reads_opaque(),
    generic("keys", &[MAP.or_unknown()], |call| type_by_entry(call, |_| Type::String), keys).reads_opaque(),
    generic("values", &[MAP], |call| type_by_entry(call, Type::clone), values).reads_opaque(),
    generic(
        "zipmap", &[parameter("keys", STRINGS).marks(Marking::Outer), any("values").marks(Marking::Outer)],
        zipmap_type, zipmap,
    ).reads_opaque(),
    function("transpose", &[parameter("map", LISTS_BY_KEY)], LISTS_BY_KEY, transpose),
];

/// A map if that is the type of the result, and otherwise an object.
pub fn mapping(call: &Call, entries: Vec<Entry>) -> Value {
    match &call.ty {
        Type::Map(element) => Value::map((**element).clone(), entries),
        _ => Value::object(entries),
    }
}

fn lookup_type(call: &Call) -> Outcome<Type> {
    let (map, default) = (&call.arguments[0], call.arguments.get(2));
    if call.arguments.len() > 3 {
        return Err(Failure::call("it takes two or three arguments"));
    }
    match (map.ty(), call.arguments[1].as_str()) {
        (Type::Map(element), _) => match default.map(|default| call.convert(default, element)) {
            Some(Err(failure)) => Err(Failure::argument(
                2,
                format!("it does not fit the map's elements: {}", failure.clause),
            )),
            _ => Ok((**element).clone()),
        },
        (Type::Object(object), Some(key)) => {
            let may_be_key = |(name, _): &(Key, Type)| symbol::could_equal(name, key);
            match (object.attribute(key), default) {
                (Some(ty), _) => Ok(ty.clone()),
                _ if map.has_opaque() && object.attributes().iter().any(may_be_key) => {
                    Ok(Type::Dynamic)
                }
                _ if is_sample(map) => Ok(Type::Dynamic),
                (None, Some(default)) => Ok(default.ty().clone()),
                (None, None) => Err(Failure::argument(0, missing_key(call).clause)),
            }
        }
        (Type::Object(_), None) => Ok(Type::Dynamic),
        _ => Err(call.mismatch(0, "a map or object")),
    }
}

fn missing_key(call: &Call) -> Failure {
    Failure::call(format!("there is no key {}, and no default", call.shown(1)))
}

pub fn lookup(call: &Call) -> Outcome {
    let (map, key) = (&call.arguments[0].as_keyed_sample(), call.text(1));
    let entries = map
        .entries()
        .ok_or_else(|| call.mismatch(0, "a map or object"))?;
    if map.has_unknown() && call.has(behaviour::LOOKUP_NEEDS_WHOLE_MAP) {
        return Ok(call.unknown());
    }
    if let Some(found) = map.get(key) {
        return Ok(found.clone());
    }
    let default = call
        .arguments
        .get(2)
        .map(|default| call.convert(default, &call.ty))
        .transpose()?;
    let is_opaque = map.has_opaque() || call.arguments[1].is_opaque();
    let possible: Vec<_> = entries
        .iter()
        .filter(|(name, _)| is_opaque && symbol::could_equal(name, key))
        .collect();
    let chooser = match possible.first() {
        _ if is_sample(map) && (default.is_none() || !possible.is_empty()) => map,
        Some(_) if call.arguments[1].is_opaque() => &call.arguments[1],
        Some((name, _)) => &Value::string(name.clone()),
        None => return default.ok_or_else(|| missing_key(call)),
    };
    let candidates: Vec<_> = possible
        .iter()
        .map(|(_, member)| member)
        .chain(&default)
        .collect();
    Ok(call.pick(chooser, &candidates))
}

/// A list for a map and a tuple for an object.
fn type_by_entry(call: &Call, type_of: fn(&Type) -> Type) -> Outcome<Type> {
    match call.arguments[0].ty() {
        Type::Map(element) => Ok(Type::list(type_of(element))),
        Type::Object(object) => Ok(Type::tuple(
            object.attributes().iter().map(|(_, ty)| type_of(ty)),
        )),
        _ if call.name == "keys" => Err(call.mismatch(0, "a map or object")),
        _ => Err(call.mismatch(0, "a map or object").of_call()),
    }
}

fn keys(call: &Call) -> Outcome {
    let map = &call.arguments[0];
    let keys = match (map.view(), map.ty()) {
        (View::Pending(_), Type::Object(object)) => object
            .attributes()
            .iter()
            .map(|(key, _)| Value::string(key.clone()))
            .collect(),
        (View::Pending(_), _) => return Ok(call.withheld()),
        _ => call
            .entries(0)?
            .iter()
            .map(|(key, _)| Value::string(key.clone()))
            .collect(),
    };
    Ok(sampled_like(sequence(call, keys), [map]))
}

fn values(call: &Call) -> Outcome {
    if call.arguments[0].is_opaque() {
        return Ok(call.opaque());
    }
    let members = call
        .entries(0)
        .map_err(Failure::of_call)?
        .iter()
        .map(|(_, member)| member.clone());
    Ok(sampled_like(
        sequence(call, members.collect()),
        call.arguments,
    ))
}

fn zipmap_type(call: &Call) -> Outcome<Type> {
    let keys = &call.arguments[0];
    match call.arguments[1].ty() {
        Type::List(element) => Ok(Type::Map(element.clone())),
        Type::Tuple(_) if keys.has_unknown() || keys.is_opaque() => Ok(Type::Dynamic),
        Type::Tuple(types) => Ok(Type::object(zipped(call.items(0)?, types)?)),
        _ => Err(call.mismatch(1, "a list or tuple").of_call()),
    }
}

fn zipped<T: Clone>(keys: &[Value], values: &[T]) -> Outcome<Vec<(Key, T)>> {
    if keys.len() != values.len() {
        return Err(Failure::call(format!(
            "there are {} keys and {} values",
            keys.len(),
            values.len()
        )));
    }
    let pairs = keys
        .iter()
        .zip(values)
        .map(|(key, value)| Some((key.as_key()?.clone(), value.clone())));
    pairs
        .collect::<Option<_>>()
        .ok_or_else(|| Failure::call("a key is null"))
}

fn zipmap(call: &Call) -> Outcome {
    if call.arguments[0].has_unknown() {
        return Ok(call.unknown());
    }
    if call.arguments.iter().all(Value::is_opaque) {
        return Ok(call.opaque());
    }
    let (key_list, value_list) = (call.arguments[0].as_sample(), call.arguments[1].as_sample());
    let keys = key_list.items().unwrap_or_default();
    let mut values = value_list
        .items()
        .ok_or_else(|| call.mismatch(1, "a list or tuple").of_call())?
        .to_vec();
    let are_in_step = key_list.marks().sample_name() == value_list.marks().sample_name()
        && (keys.len() == values.len() || !is_sample(&key_list));
    if !are_in_step {
        let chooser = if is_sample(&value_list) {
            &value_list
        } else {
            &key_list
        };
        values = (0..keys.len())
            .map(|index| call.pick_at(&format!("[{index}]"), chooser, &value_list))
            .collect::<Outcome<_>>()?;
    }
    Ok(mapping(call, zipped(keys, &values)?).with_marks(&key_list.marks_deep()))
}

fn transpose(call: &Call) -> Outcome {
    if call.has_unknown() {
        return Ok(call.unknown());
    }
    let null = || {
        if call.has(behaviour::TRANSPOSE_BLAMES_ITS_ARGUMENT) {
            Failure::argument(0, "it holds a null")
        } else {
            Failure::call("the map holds a null")
        }
    };
    let mut transposed: BTreeMap<Key, Vec<Value>> = BTreeMap::new();
    for (key, list) in call.entries(0)? {
        let key = Value::string(key.clone());
        for member in list.items().ok_or_else(null)? {
            transposed
                .entry(member.as_key().ok_or_else(null)?.clone())
                .or_default()
                .push(key.clone());
        }
    }
    Ok(mapping(
        call,
        transposed
            .into_iter()
            .map(|(key, keys)| (key, Value::list(Type::String, keys)))
            .collect(),
    ))
}
