//! The core counts UTF-8 bytes. An editor counts UTF-16 units, and `\r\n` as one.

/// Each character with its byte offset and its width in an editor.
pub(crate) fn widths(text: &str) -> impl Iterator<Item = (u32, char, u32)> {
    text.char_indices().map(|(at, character)| {
        let is_dropped = character == '\r' && text.as_bytes().get(at + 1) == Some(&b'\n');
        let width = if is_dropped { 0 } else { character.len_utf16() };
        (at as u32, character, width as u32)
    })
}

pub fn to_editor(text: &str, byte: u32) -> u32 {
    let before = widths(text).take_while(|&(at, ..)| at < byte);
    before.map(|(.., width)| width).sum()
}

pub fn from_editor(text: &str, units: u32) -> u32 {
    let mut passed = 0;
    for (at, _, width) in widths(text) {
        passed += width;
        if passed > units {
            return at;
        }
    }
    text.len() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_survive_wide_characters_and_crlf() {
        let text = "é🙂\r\nx";
        for (byte, units) in [(0, 0), (2, 1), (8, 4), (9, 5)] {
            assert_eq!(to_editor(text, byte), units);
            assert_eq!(from_editor(text, units), byte);
        }
        assert_eq!(from_editor(text, 2), 2, "inside a surrogate pair");
    }
}
