//! The text of a file that no engine reads: a paste, a provider schema or a recorded contract.

use std::borrow::Cow;

use encoding_rs::UTF_8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    #[error("this is a binary file, or UTF-16 without a byte order mark; save text as UTF-8")]
    Binary,
    #[error("line {line} is not UTF-8; save the file as UTF-8")]
    OtherEncoding { line: usize },
}

/// Reads UTF-8, or UTF-16 with a byte order mark, which is what Windows PowerShell's `>` writes.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, TextError> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    // A terminal or a log may leave a stray NUL in text.
    if text.matches('\0').count() > 1 + text.len() / 200 {
        return Err(TextError::Binary);
    }
    if is_malformed {
        let is_sound = |line: &&str| !line.contains(char::REPLACEMENT_CHARACTER);
        let line = text.lines().take_while(is_sound).count() + 1;
        return Err(TextError::OtherEncoding { line });
    }
    Ok(text)
}
