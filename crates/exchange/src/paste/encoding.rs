//! Bytes to text, in the encodings that editors and shells write.

use foreknown_syntax::limits::MAX_FILE_BYTES;

use super::error::PasteError;

/// Reads UTF-8, UTF-16 of either byte order with or without a mark, or else Windows-1252.
/// Also gives the encoding's name if it is not UTF-8.
pub fn decode(bytes: &[u8]) -> Result<(String, Option<&'static str>), PasteError> {
    if bytes.len() > 2 * MAX_FILE_BYTES {
        return Err(PasteError::TooLarge);
    }
    let (text, encoding) = match (utf16_order(bytes), std::str::from_utf8(bytes)) {
        (Some(unit), _) => {
            let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
            let text = char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
            (text.collect(), Some("UTF-16"))
        }
        (None, Ok(text)) => (text.to_owned(), None),
        (None, Err(_)) => (mixed_with_windows_1252(bytes), Some("Windows-1252")),
    };
    let is_odd = |c: &char| c.is_control() && !"\t\n\r\x0c\x1b".contains(*c);
    let nuls = text.matches('\0').count();
    if nuls > text.len() / 200 || text.chars().filter(is_odd).count() > 8 + text.len() / 50 {
        return Err(PasteError::Binary);
    }
    Ok((text, encoding))
}

/// Without a mark, UTF-16 shows itself by the zero half of each ASCII character.
fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let pairs = || bytes.chunks_exact(2).take(1000);
    let is_zero_at = |half: usize| {
        let is_ascii = |pair: &&[u8]| pair[half] == 0 && pair[1 - half] != 0;
        pairs().filter(is_ascii).count() * 2 > pairs().count()
    };
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ if is_zero_at(1) => Some(u16::from_le_bytes),
        _ if is_zero_at(0) => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// Keeps whatever is valid UTF-8, since such files are often a mixture.
fn mixed_with_windows_1252(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| {
            let special = FROM_0X80.chars().nth(usize::from(byte & 0x7f));
            special.unwrap_or(char::from(byte))
        }));
    }
    text
}
