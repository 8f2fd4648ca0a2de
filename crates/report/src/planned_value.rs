use std::collections::BTreeMap;
use std::fmt::Write;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

pub(crate) const UNKNOWN: &str = "$unknown";
pub(crate) const OPAQUE: &str = "$opaque";
pub(crate) const UNDETERMINED: &str = "$undetermined";
pub(crate) const SENSITIVE: &str = "$sensitive";
/// For a number that JSON readers would not hold.
pub(crate) const NUMBER: &str = "$number";
/// Around a map that has one of these tags as a key, which would otherwise read as that tag.
pub(crate) const MAP: &str = "$map";
const TAGS: [&str; 6] = [UNKNOWN, OPAQUE, UNDETERMINED, SENSITIVE, NUMBER, MAP];

/// A value as a plan holds it. In JSON, what has no value yet is `{"$unknown": true}`,
/// `{"$opaque": true}` or `{"$undetermined": true}`, and a secret is `{"$sensitive": true}`.
/// A map that has such a key of its own is wrapped, as `{"$map": {"$unknown": true}}`.
#[derive(Clone, Debug, PartialEq)]
pub enum PlannedValue {
    Null,
    Bool(bool),
    /// Decimal digits.
    Number(String),
    String(String),
    List(Vec<PlannedValue>),
    Map(BTreeMap<String, PlannedValue>),
    Unknown,
    Opaque,
    Undetermined,
    /// A secret that is not shown.
    Sensitive,
}

impl PlannedValue {
    /// As the engine prints a plan, over several lines.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write_text(&mut text, 0);
        text
    }

    fn write_text(&self, out: &mut String, indent: usize) {
        let inner = indent + 2;
        match self {
            PlannedValue::Null => out.push_str("null"),
            PlannedValue::Bool(value) => _ = write!(out, "{value}"),
            PlannedValue::Number(digits) => out.push_str(digits),
            PlannedValue::String(text) => _ = write!(out, "{text:?}"),
            PlannedValue::Unknown => out.push_str("(known after apply)"),
            PlannedValue::Opaque => out.push_str("(known at plan time)"),
            PlannedValue::Undetermined => out.push_str("(cannot tell)"),
            PlannedValue::Sensitive => out.push_str("(sensitive value)"),
            PlannedValue::List(items) if items.is_empty() => out.push_str("[]"),
            PlannedValue::Map(entries) if entries.is_empty() => out.push_str("{}"),
            PlannedValue::List(items) => {
                out.push_str("[\n");
                for item in items {
                    _ = write!(out, "{:inner$}", "");
                    item.write_text(out, inner);
                    out.push_str(",\n");
                }
                _ = write!(out, "{:indent$}]", "");
            }
            PlannedValue::Map(entries) => {
                out.push_str("{\n");
                let width = entries
                    .keys()
                    .map(|key| key.chars().count())
                    .max()
                    .unwrap_or(0)
                    .min(40);
                for (key, item) in entries {
                    _ = write!(
                        out,
                        "{:inner$}{:width$} = ",
                        "",
                        key.escape_debug().to_string()
                    );
                    item.write_text(out, inner);
                    out.push('\n');
                }
                _ = write!(out, "{:indent$}}}", "");
            }
        }
    }

    fn from_json(json: &Json) -> Self {
        match json {
            Json::Null => PlannedValue::Null,
            Json::Bool(value) => PlannedValue::Bool(*value),
            Json::Number(number) => PlannedValue::Number(number.to_string()),
            Json::String(text) => PlannedValue::String(text.clone()),
            Json::Array(items) => PlannedValue::List(items.iter().map(Self::from_json).collect()),
            Json::Object(entries) => {
                Self::from_tag(entries).unwrap_or_else(|| Self::from_entries(entries))
            }
        }
    }

    fn from_tag(object: &serde_json::Map<String, Json>) -> Option<Self> {
        if object.len() != 1 {
            return None;
        }
        let (key, value) = object.iter().next()?;
        match (key.as_str(), value) {
            (UNKNOWN, Json::Bool(true)) => Some(PlannedValue::Unknown),
            (OPAQUE, Json::Bool(true)) => Some(PlannedValue::Opaque),
            (UNDETERMINED, Json::Bool(true)) => Some(PlannedValue::Undetermined),
            (SENSITIVE, Json::Bool(true)) => Some(PlannedValue::Sensitive),
            (NUMBER, Json::String(digits)) => Some(PlannedValue::Number(digits.clone())),
            (MAP, Json::Object(entries)) => Some(Self::from_entries(entries)),
            _ => None,
        }
    }

    fn from_entries(entries: &serde_json::Map<String, Json>) -> Self {
        let entry = |(key, item): (&String, &Json)| (key.clone(), Self::from_json(item));
        PlannedValue::Map(entries.iter().map(entry).collect())
    }
}

fn tagged<S: Serializer>(
    serializer: S,
    tag: &str,
    value: &impl Serialize,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry(tag, value)?;
    map.end()
}

fn serialize_number<S: Serializer>(digits: &str, serializer: S) -> Result<S::Ok, S::Error> {
    const EXACT_IN_JAVASCRIPT: u64 = (1 << 53) - 1;
    match (digits.parse::<i64>(), digits.parse::<f64>()) {
        (Ok(whole), _) if whole.unsigned_abs() <= EXACT_IN_JAVASCRIPT => {
            serializer.serialize_i64(whole)
        }
        (_, Ok(float)) if float.is_normal() || digits == "-0" => serializer.serialize_f64(float),
        _ => tagged(serializer, NUMBER, &digits),
    }
}

impl Serialize for PlannedValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            PlannedValue::Null => serializer.serialize_unit(),
            PlannedValue::Bool(value) => serializer.serialize_bool(*value),
            PlannedValue::Number(digits) => serialize_number(digits, serializer),
            PlannedValue::String(text) => serializer.serialize_str(text),
            PlannedValue::List(items) => items.serialize(serializer),
            PlannedValue::Map(entries) if TAGS.iter().any(|tag| entries.contains_key(*tag)) => {
                tagged(serializer, MAP, entries)
            }
            PlannedValue::Map(entries) => entries.serialize(serializer),
            PlannedValue::Unknown => tagged(serializer, UNKNOWN, &true),
            PlannedValue::Opaque => tagged(serializer, OPAQUE, &true),
            PlannedValue::Undetermined => tagged(serializer, UNDETERMINED, &true),
            PlannedValue::Sensitive => tagged(serializer, SENSITIVE, &true),
        }
    }
}

impl<'de> Deserialize<'de> for PlannedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer).map(|json| Self::from_json(&json))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_round_trips() {
        let json = r#"{"a":[1,0.5,"x",null,{"$unknown":true}],"b":{"$opaque":true},"c":{"$number":"1e400"},"d":{"$sensitive":true}}"#;
        let value: PlannedValue = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&value).unwrap(), json);
    }

    #[test]
    fn a_map_that_looks_like_a_tag_stays_a_map() {
        let map = |key: &str, value| PlannedValue::Map([(key.into(), value)].into());
        let lookalike = map(UNKNOWN, PlannedValue::Bool(true));
        let json = serde_json::to_string(&lookalike).unwrap();
        assert_eq!(json, r#"{"$map":{"$unknown":true}}"#);
        for tag in TAGS {
            for inner in [
                PlannedValue::Bool(true),
                PlannedValue::Unknown,
                lookalike.clone(),
            ] {
                let value = map(tag, inner);
                let json = serde_json::to_string(&value).unwrap();
                assert_eq!(serde_json::from_str::<PlannedValue>(&json).unwrap(), value);
            }
        }
    }

    #[test]
    fn prints_unknowns_as_the_engine_does() {
        let value: PlannedValue =
            serde_json::from_str(r#"{"id":{"$unknown":true},"tags":["a"]}"#).unwrap();
        assert_eq!(
            value.to_text(),
            "{\n  id   = (known after apply)\n  tags = [\n    \"a\",\n  ]\n}"
        );
    }
}
