//! JSON straight to values, with tuples for arrays and objects for objects.

use std::fmt;

use foreknown_value::{Number, Value};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

pub(crate) struct Json(pub Value);

impl Default for Json {
    fn default() -> Json {
        Json(Value::NULL)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(ToValue).map(Json)
    }
}

struct ToValue;

/// By its digits, so that 0.1 is the number that the same digits are in a configuration.
fn number<E: Error>(digits: impl ToString) -> Result<Value, E> {
    let number = Number::parse(&digits.to_string());
    number
        .map(Value::number)
        .ok_or_else(|| E::custom("not a number"))
}

impl<'de> Visitor<'de> for ToValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::NULL)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Value, E> {
        number(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Value, E> {
        number(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Value, E> {
        number(value)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Value, A::Error> {
        let mut members = Vec::new();
        while let Some(Json(member)) = array.next_element()? {
            members.push(member);
        }
        Ok(Value::tuple(members))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, Json(member))) = object.next_entry()? {
            entries.push((key, member));
        }
        Ok(Value::object(entries))
    }
}
