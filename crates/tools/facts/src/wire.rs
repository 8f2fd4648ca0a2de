//! Protocol buffers by field number. Versions 5 and 6 of the plugin protocol differ in so few
//! fields that one reader serves both.

use anyhow::{Result, anyhow, bail};
use prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};

#[derive(Default)]
pub struct Message<'a> {
    numbers: Vec<(u32, u64)>,
    chunks: Vec<(u32, &'a [u8])>,
}

impl<'a> Message<'a> {
    pub fn read(mut bytes: &'a [u8]) -> Result<Self> {
        let mut message = Message::default();
        while !bytes.is_empty() {
            let (tag, wire_type) = decode_key(&mut bytes).map_err(|error| anyhow!("{error}"))?;
            let number = decode_varint(&mut bytes).map_err(|error| anyhow!("{error}"))?;
            match (wire_type, bytes.split_at_checked(number as usize)) {
                (WireType::Varint, _) => message.numbers.push((tag, number)),
                (WireType::LengthDelimited, Some((chunk, rest))) => {
                    message.chunks.push((tag, chunk));
                    bytes = rest;
                }
                _ => bail!("field {tag} of the provider's reply cannot be read"),
            }
        }
        Ok(message)
    }

    pub fn number(&self, tag: u32) -> u64 {
        let found = self.numbers.iter().find(|(found, _)| *found == tag);
        found.map_or(0, |(_, number)| *number)
    }

    pub fn flag(&self, tag: u32) -> bool {
        self.number(tag) != 0
    }

    pub fn bytes(&self, tag: u32) -> &'a [u8] {
        self.repeated(tag).next().unwrap_or_default()
    }

    pub fn text(&self, tag: u32) -> String {
        String::from_utf8_lossy(self.bytes(tag)).into()
    }

    pub fn message(&self, tag: u32) -> Result<Message<'a>> {
        Message::read(self.bytes(tag))
    }

    pub fn messages(&self, tag: u32) -> Result<Vec<Message<'a>>> {
        self.repeated(tag).map(Message::read).collect()
    }

    fn repeated(&self, tag: u32) -> impl Iterator<Item = &'a [u8]> {
        let chunks = self.chunks.iter().filter(move |(found, _)| *found == tag);
        chunks.map(|(_, chunk)| *chunk)
    }
}

/// A message of strings, bytes and other messages.
pub fn write(fields: &[(u32, &[u8])]) -> Vec<u8> {
    let mut message = Vec::new();
    for (tag, bytes) in fields {
        encode_key(*tag, WireType::LengthDelimited, &mut message);
        encode_varint(bytes.len() as u64, &mut message);
        message.extend_from_slice(bytes);
    }
    message
}
