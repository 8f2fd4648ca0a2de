//! The escapes of literal text.

use std::borrow::Cow;

use crate::mask::TemplateStyle;
use crate::options::ParseOptions;

/// The character that the backslash at the start of `text` stands for, and the escape's length.
pub(crate) fn escape(text: &str, options: ParseOptions) -> Option<(char, usize)> {
    let coded = |start: usize, end: usize, radix: u32| {
        let mut digits = text.get(start..end)?.chars();
        let code = digits.try_fold(0, |code, digit| Some(code * radix + digit.to_digit(radix)?))?;
        Some((char::from_u32(code)?, end))
    };
    let character = match text.as_bytes().get(1)? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'"' => '"',
        b'\\' => '\\',
        b'u' => return coded(2, 6, 16),
        b'U' => return coded(2, 10, 16),
        _ if !options.legacy => return None,
        b'a' => '\x07',
        b'b' => '\x08',
        b'f' => '\x0c',
        b'v' => '\x0b',
        b'x' => return coded(2, 4, 16),
        _ => return coded(1, 4, 8),
    };
    Some((character, 2))
}

/// Literal text as the string that it stands for.
pub(crate) fn decode(text: &str, style: TemplateStyle, options: ParseOptions) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'\\' | b'{')) {
        return text.into();
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['\\', '$', '%']) {
        decoded.push_str(&rest[..at]);
        rest = &rest[at..];
        let first = char::from(rest.as_bytes()[0]);
        let (character, length) = match first {
            '\\' if style == TemplateStyle::Quoted => escape(rest, options).unwrap_or((first, 1)),
            '$' if rest.starts_with("$${") => (first, 2),
            '%' if rest.starts_with("%%{") && !options.legacy => (first, 2),
            _ => (first, 1),
        };
        decoded.push(character);
        rest = &rest[length..];
    }
    (decoded + rest).into()
}
