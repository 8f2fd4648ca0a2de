//! Bytes that are not UTF-8, which the engines accept in a comment.
//!
//! In text each is one private-use character, so that the text can be edited like any other and
//! still give the other bytes back. Spans are offsets in that text, not in the file.

use std::borrow::Cow;

/// What a byte is added to.
const BASE: u32 = 0x10_fe00;
pub(crate) const STAND_IN_LENGTH: usize = 4;

/// The text of a configuration or variables file.
pub fn to_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_stand_in(character) {
                // Otherwise it would come back as one byte.
                text.extend(character.encode_utf8(&mut [0; 4]).bytes().map(stand_in));
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text
}

/// Undoes [`to_text`].
pub fn to_bytes(text: &str) -> Cow<'_, [u8]> {
    if find(text).is_none() {
        return Cow::Borrowed(text.as_bytes());
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        if is_stand_in(character) {
            bytes.push((u32::from(character) - BASE) as u8);
        } else {
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
    }
    Cow::Owned(bytes)
}

fn stand_in(byte: u8) -> char {
    char::from_u32(BASE + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub(crate) fn is_stand_in(character: char) -> bool {
    (BASE + 0x80..=BASE + 0xff).contains(&u32::from(character))
}

/// The offset of the first stand-in.
pub(crate) fn find(text: &str) -> Option<usize> {
    if text.is_ascii() {
        return None;
    }
    text.find(is_stand_in)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_from_their_text() {
        let every_byte: Vec<u8> = (0..=255).collect();
        let samples: [&[u8]; 4] = [
            b"# Jos\xe9, Jos\xc3\xa9\r\n",
            b"\xf0\x9f",
            "\u{10fee9}".as_bytes(),
            &every_byte,
        ];
        for bytes in samples {
            assert_eq!(to_bytes(&to_text(bytes)), bytes);
        }
        assert_eq!(to_text("José".as_bytes()), "José");
    }
}
