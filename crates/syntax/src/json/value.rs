//! JSON with spans, repeated keys and numbers as they were written.

use std::ops::Range;

use crate::SyntaxError;
use crate::error::{Parsed, mistake, too_deep};
use crate::limits::MAX_NESTING;
use crate::stray_bytes;

pub(super) struct Json<'a> {
    pub range: Range<usize>,
    pub kind: JsonValue<'a>,
}

pub(super) enum JsonValue<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(Text),
    Array(Vec<Json<'a>>),
    Object(Vec<(Text, Json<'a>)>),
}

/// A decoded string that knows where each of its characters was written.
pub(super) struct Text {
    pub decoded: String,
    /// With the quotes.
    pub range: Range<usize>,
    /// The offsets in `decoded` and in the file at which each escape ends.
    escapes: Vec<(usize, usize)>,
}

impl Text {
    pub fn locate(&self, offset: usize) -> usize {
        let before = self.escapes.partition_point(|&(at, _)| at <= offset);
        let last = self.escapes[..before].last().copied();
        let (decoded, written) = last.unwrap_or((0, self.range.start + 1));
        written + (offset - decoded)
    }
}

pub(super) fn parse(text: &str) -> Parsed<Json<'_>> {
    let at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    let mut reader = JsonParser { text, at };
    let value = reader.value(0)?;
    match reader.peek() {
        None => Ok(value),
        Some(_) => Err(reader.error("Extraneous data after value", "The JSON ends before this.")),
    }
}

struct JsonParser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> JsonParser<'a> {
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text[self.at..].trim_start_matches([' ', '\t', '\r', '\n']);
        self.at = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn error(&self, summary: &'static str, detail: &str) -> Box<SyntaxError> {
        let end = self.text.ceil_char_boundary(self.at + 1);
        mistake(summary, detail, self.at..end)
    }

    fn value(&mut self, depth: usize) -> Parsed<Json<'a>> {
        let (next, start) = (self.peek(), self.at);
        let kind = match next {
            Some(b'{' | b'[') if depth == MAX_NESTING => return Err(too_deep(start..start + 1)),
            Some(b'{') => self.object(depth + 1)?,
            Some(b'[') => self.array(depth + 1)?,
            Some(b'"') => JsonValue::String(self.string()?),
            Some(b'-' | b'+' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z') => self.word()?,
            None => return Err(self.error("Missing value", "The text ends before a value.")),
            Some(b'}') => return Err(self.error("Missing JSON value", "A value should come here.")),
            Some(b']') => {
                return Err(self.error("Missing array element value", "A value should come here."));
            }
            Some(b'/' | b'#') => {
                let detail = "JSON has no comments. In a block, a property named `//` is one.";
                return Err(self.error("Invalid start of value", detail));
            }
            Some(_) => return Err(self.error("Invalid start of value", "This starts no value.")),
        };
        let range = start..self.at;
        Ok(Json { range, kind })
    }

    fn word(&mut self) -> Parsed<JsonValue<'a>> {
        let rest = &self.text[self.at..];
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-._".contains(byte);
        let word = &rest[..rest.bytes().take_while(is_part).count()];
        let value = match word {
            "null" => JsonValue::Null,
            "true" | "false" => JsonValue::Bool(word == "true"),
            _ if is_number(word) => JsonValue::Number(word),
            _ if word.starts_with(char::is_alphabetic) => {
                let detail = "JSON's words are `true`, `false` and `null`. A string needs quotes.";
                return Err(self.error("Invalid JSON keyword", detail));
            }
            _ => return Err(self.error("Invalid JSON number", "JSON has no such number.")),
        };
        self.at += word.len();
        Ok(value)
    }

    fn array(&mut self, depth: usize) -> Parsed<JsonValue<'a>> {
        let open = self.at;
        self.at += 1;
        let mut items = Vec::new();
        while !self.take(b']') {
            items.push(self.value(depth)?);
            self.separator(open, b']')?;
        }
        Ok(JsonValue::Array(items))
    }

    fn object(&mut self, depth: usize) -> Parsed<JsonValue<'a>> {
        let open = self.at;
        self.at += 1;
        let mut members = Vec::new();
        while !self.take(b'}') {
            let key = self.value(depth)?;
            let JsonValue::String(name) = key.kind else {
                let detail = "A property's name is a quoted string.";
                return Err(mistake("Invalid object property name", detail, key.range));
            };
            if !self.take(b':') {
                let summary = match self.peek() {
                    Some(b'}' | b',') => "Missing object value",
                    _ => "Missing property value colon",
                };
                return Err(self.error(summary, "A `:` and a value should follow the name."));
            }
            members.push((name, self.value(depth)?));
            self.separator(open, b'}')?;
        }
        Ok(JsonValue::Object(members))
    }

    /// Moves past the comma after an item, or up to the closing bracket.
    fn separator(&mut self, open: usize, closer: u8) -> Parsed {
        let trailing = match closer {
            b'}' => "Trailing comma in object",
            _ => "Trailing comma in array",
        };
        let (next, at) = (self.peek(), self.at);
        let (summary, detail, at) = match next {
            Some(next) if next == closer => return Ok(()),
            Some(b',') => {
                self.at += 1;
                if self.peek() != Some(closer) {
                    return Ok(());
                }
                (trailing, "JSON allows no comma after the last item.", at)
            }
            None => ("Unclosed object", "This bracket is never closed.", open),
            Some(b']') => ("Mismatched braces", "An object ends with `}`.", at),
            Some(b'}') => ("Mismatched brackets", "An array ends with `]`.", at),
            // The engine spells it so.
            Some(_) => (
                "Missing attribute seperator comma",
                "A `,` should come here.",
                at,
            ),
        };
        self.at = at;
        Err(self.error(summary, detail))
    }

    fn string(&mut self) -> Parsed<Text> {
        let start = self.at;
        self.at += 1;
        let (mut decoded, mut escapes) = (String::new(), Vec::new());
        loop {
            let rest = &self.text[self.at..];
            let is_plain = |byte: &u8| !matches!(byte, b'"' | b'\\' | ..b' ');
            let plain = rest.bytes().take_while(is_plain).count();
            let mut written = self.at;
            for (index, piece) in rest[..plain].split(stray_bytes::is_stand_in).enumerate() {
                // The engines' JSON reader replaces what is not UTF-8.
                if index > 0 {
                    decoded.push(char::REPLACEMENT_CHARACTER);
                    written += stray_bytes::STAND_IN_LENGTH;
                    escapes.push((decoded.len(), written));
                }
                decoded.push_str(piece);
                written += piece.len();
            }
            self.at += plain;
            if rest[plain..].starts_with('"') {
                self.at += 1;
                let range = start..self.at;
                return Ok(Text {
                    decoded,
                    range,
                    escapes,
                });
            }
            let Some((character, length)) = escape(&rest[plain..]) else {
                let detail = "This string is not closed on its line, or holds a bad escape.";
                return Err(self.error("Invalid JSON string", detail));
            };
            decoded.push(character);
            self.at += length;
            escapes.push((decoded.len(), self.at));
        }
    }
}

fn escape(text: &str) -> Option<(char, usize)> {
    let character = match text.strip_prefix('\\')?.bytes().next()? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'b' => '\x08',
        b'f' => '\x0c',
        same @ (b'"' | b'\\' | b'/') => char::from(same),
        _ => {
            let units = [Some(utf16_unit(text)?), utf16_unit(&text[6..])];
            let first = char::decode_utf16(units.into_iter().flatten()).next()?;
            let character = first.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}

fn utf16_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    // Rust's parser takes a sign, and JSON does not.
    if digits.starts_with('+') {
        return None;
    }
    u16::from_str_radix(digits, 16).ok()
}

fn is_number(word: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    is_digits(whole)
        && (whole == "0" || !whole.starts_with('0'))
        && is_digits(fraction)
        && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}
