//! JSON to values, with tuples for arrays and objects for objects.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::fmt;

use foreknown_value::{Key, Number, Value};
use serde::de::{Deserialize, Deserializer, Error, Visitor};
use serde_json::value::RawValue;

/// As serde_json allows.
const MAX_DEPTH: usize = 128;

pub(crate) struct Json(pub Value);

impl Default for Json {
    fn default() -> Json {
        Json(Value::NULL)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Json, D::Error> {
        let value = value_of(<&RawValue>::deserialize(deserializer)?, MAX_DEPTH);
        value.map(Json).ok_or_else(|| Error::custom("not a value"))
    }
}

/// From its text, since the engine writes numbers with more digits than a double has.
fn value_of(json: &RawValue, room: usize) -> Option<Value> {
    let text = json.get();
    let member = |json| value_of(json, room.checked_sub(1)?);
    Some(match text.as_bytes().first()? {
        b'n' => Value::NULL,
        b't' => true.into(),
        b'f' => false.into(),
        b'"' => serde_json::from_str::<String>(text).ok()?.as_str().into(),
        b'[' => {
            let members: Vec<&RawValue> = serde_json::from_str(text).ok()?;
            Value::tuple(members.into_iter().map(member).collect::<Option<_>>()?)
        }
        b'{' => {
            let entries: BTreeMap<Name, &RawValue> = serde_json::from_str(text).ok()?;
            let entry = |(Name(key), json)| Some((key, member(json)?));
            Value::object(entries.into_iter().map(entry).collect::<Option<_>>()?)
        }
        _ => Value::number(Number::parse(text)?),
    })
}

/// A key or an address. Each instance repeats those of the others, so all copies share one text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name(pub Key);

thread_local! {
    /// A derived `Deserialize` has no way to pass this along.
    static NAMES: RefCell<HashSet<Key>> = RefCell::default();
}

/// For when a file has been read: a key may be a secret.
pub(crate) fn forget_names() {
    NAMES.take();
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        deserializer.deserialize_str(ToName)
    }
}

struct ToName;

impl Visitor<'_> for ToName {
    type Value = Name;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<Name, E> {
        NAMES.with_borrow_mut(|names| {
            if let Some(name) = names.get(text) {
                return Ok(Name(name.clone()));
            }
            let name = Key::from(text);
            names.insert(name.clone());
            Ok(Name(name))
        })
    }
}
