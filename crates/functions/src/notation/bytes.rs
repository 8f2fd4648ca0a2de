//! Bytes as text: Base64, hexadecimal, URL queries and gzip.

use std::io::Read;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use flate2::bufread::MultiGzDecoder;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::limits::Limit;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub fn to_base64(bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

/// Line breaks are skipped.
pub fn from_base64(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text.replace(['\r', '\n'], "")).ok()
}

pub fn to_hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

pub fn from_hex(digits: &[u8]) -> Option<Vec<u8>> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    digits
        .chunks(2)
        .map(|pair| Some(digit(&pair[0])? << 4 | digit(pair.get(1)?)?))
        .collect()
}

pub fn to_query(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~')
        .remove(b' ');
    let escaped = utf8_percent_encode(text, ESCAPED).to_string();
    escaped.replace(' ', "+")
}

/// `None` if a `%` starts no escape, which the engine refuses and browsers let stand.
pub fn from_query(text: &str) -> Option<Vec<u8>> {
    for escape in text.split('%').skip(1) {
        from_hex(escape.as_bytes().get(..2)?)?;
    }
    Some(percent_decode_str(&text.replace('+', " ")).collect())
}

/// `None` if it is not gzip.
pub fn gunzip(packed: &[u8]) -> Result<Option<Vec<u8>>, Limit> {
    let most = Limit::StringBytes.value();
    let mut bytes = Vec::new();
    let mut reader = MultiGzDecoder::new(packed).take(most as u64 + 1);
    if reader.read_to_end(&mut bytes).is_err() {
        return Ok(None);
    }
    if bytes.len() > most {
        return Err(Limit::StringBytes);
    }
    Ok(Some(bytes))
}
