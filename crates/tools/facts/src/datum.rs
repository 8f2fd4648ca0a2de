//! Values as they are sent to a provider and come back.

use std::collections::BTreeMap;

use anyhow::Result;
use rmpv::Value as Packed;

pub type Object = BTreeMap<String, Datum>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Datum {
    Null,
    Unknown,
    Bool(bool),
    Number(String),
    Text(String),
    Sequence(Vec<Datum>),
    Entries(Object),
}

impl Datum {
    pub fn text(text: impl Into<String>) -> Datum {
        Datum::Text(text.into())
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &self.pack())?;
        Ok(bytes)
    }

    pub fn decode(mut bytes: &[u8]) -> Result<Datum> {
        Ok(Datum::unpack(rmpv::decode::read_value(&mut bytes)?))
    }

    fn pack(&self) -> Packed {
        match self {
            Datum::Null => Packed::Nil,
            Datum::Unknown => Packed::Ext(0, vec![0]),
            Datum::Bool(flag) => Packed::Boolean(*flag),
            Datum::Number(text) => text
                .parse::<i64>()
                .map_or(text.as_str().into(), Packed::from),
            Datum::Text(text) => text.as_str().into(),
            Datum::Sequence(members) => Packed::Array(members.iter().map(Datum::pack).collect()),
            Datum::Entries(entries) => {
                let entries = entries.iter().map(|(k, v)| (k.as_str().into(), v.pack()));
                Packed::Map(entries.collect())
            }
        }
    }

    fn unpack(packed: Packed) -> Datum {
        match packed {
            Packed::Nil | Packed::Binary(_) => Datum::Null,
            Packed::Ext(..) => Datum::Unknown,
            Packed::Boolean(flag) => Datum::Bool(flag),
            Packed::Integer(_) | Packed::F32(_) | Packed::F64(_) => {
                Datum::Number(packed.to_string())
            }
            Packed::String(text) => Datum::Text(text.into_str().unwrap_or_default()),
            // A value of any type comes after the type that it has.
            Packed::Array(mut pair) if matches!(pair[..], [Packed::Binary(_), _]) => {
                Datum::unpack(pair.remove(1))
            }
            Packed::Array(members) => {
                Datum::Sequence(members.into_iter().map(Datum::unpack).collect())
            }
            Packed::Map(entries) => {
                let entry = |(key, value): (Packed, Packed)| {
                    (
                        key.as_str().unwrap_or_default().into(),
                        Datum::unpack(value),
                    )
                };
                Datum::Entries(entries.into_iter().map(entry).collect())
            }
        }
    }

    /// Whether it is null or has nothing in it: the old SDK does not tell these apart.
    pub fn is_blank(&self) -> bool {
        match self {
            Datum::Null => true,
            Datum::Text(text) => text.is_empty(),
            Datum::Sequence(members) => members.is_empty(),
            Datum::Entries(entries) => entries.is_empty(),
            _ => false,
        }
    }

    pub fn mentions(&self, token: &str) -> bool {
        match self {
            Datum::Text(text) => text.contains(token),
            Datum::Sequence(members) => members.iter().any(|member| member.mentions(token)),
            Datum::Entries(entries) => entries.values().any(|value| value.mentions(token)),
            _ => false,
        }
    }
}
