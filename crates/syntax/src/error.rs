//! Building syntax errors.

use std::ops::Range;

use crate::limits::{MAX_FILE_BYTES, MAX_NESTING};
use crate::{SyntaxError, stray_bytes};

/// Boxed, to keep the frames of the recursive readers small.
pub(crate) type Parsed<T = ()> = Result<T, Box<SyntaxError>>;

pub(crate) fn mistake(
    summary: &'static str,
    detail: impl Into<String>,
    at: Range<usize>,
) -> Box<SyntaxError> {
    Box::new(SyntaxError {
        summary,
        detail: detail.into(),
        span: at.into(),
        is_limit: false,
    })
}

pub(crate) fn limit(summary: &'static str, detail: String, at: Range<usize>) -> Box<SyntaxError> {
    let mut error = mistake(summary, detail, at);
    error.is_limit = true;
    error
}

pub(crate) fn too_large() -> Box<SyntaxError> {
    let megabytes = MAX_FILE_BYTES >> 20;
    let detail = format!("foreknown reads at most {megabytes} MB of text in one file.");
    limit("File too large", detail, 0..0)
}

pub(crate) fn too_deep(at: Range<usize>) -> Box<SyntaxError> {
    let detail = format!(
        "foreknown reads at most {MAX_NESTING} levels of nesting in one value. \
         Move a part of it into a local value."
    );
    limit("Nesting too deep", detail, at)
}

pub(crate) fn not_text(at: usize) -> Box<SyntaxError> {
    let detail = "This file holds NUL bytes, so it is binary or UTF-16. \
                  A configuration must be UTF-8 text.";
    mistake("Invalid character encoding", detail, at..at + 1)
}

pub(crate) fn stray_byte(at: usize) -> Box<SyntaxError> {
    let detail = "This is not UTF-8, which all but comments must be. Save the file as UTF-8.";
    let range = at..at + stray_bytes::STAND_IN_LENGTH;
    mistake("Invalid character encoding", detail, range)
}

/// The error for a character that has no place outside strings and comments, if `rest` starts with one.
pub(crate) fn stray_character(rest: &str, at: usize) -> Option<Box<SyntaxError>> {
    let character = rest.chars().next()?;
    if stray_bytes::is_stand_in(character) {
        return Some(stray_byte(at));
    }
    let (summary, detail) = match character {
        '&' | '|' if rest[1..].starts_with(character) => return None,
        '&' | '|' => (
            "Unsupported operator",
            format!("There is no `{character}` operator. Did you mean `{character}{character}`?"),
        ),
        '~' if rest.starts_with("~}") => return None,
        '^' | '~' => (
            "Unsupported operator",
            format!("There is no `{character}` operator."),
        ),
        _ => ("Invalid character", describe_stray(character)?),
    };
    Some(mistake(summary, detail, at..at + character.len_utf8()))
}

fn describe_stray(character: char) -> Option<String> {
    let code = character as u32;
    Some(match character {
        '\'' | '`' | '‘' | '’' => "A string is written between double quotes (`\"`).".into(),
        '“' | '”' => "This is a curly quote. A string needs straight ones (`\"`).".into(),
        ';' => "Arguments end at a line break, and items at a comma. Remove the `;`.".into(),
        '\r' => "This line ends with a lone CR. Save the file with LF or CRLF.".into(),
        '\u{a0}' => "This is a no-break space. Replace it with an ordinary one.".into(),
        '$' => "`${ }` belongs inside a quoted string. Here, write the expression alone.".into(),
        '@' | '\\' => format!("`{character}` has no meaning outside a string."),
        ' ' | '\t' | '\n' => return None,
        _ if character.is_ascii_graphic() || unicode_ident::is_xid_start(character) => return None,
        _ => format!("The character U+{code:04X} has no meaning outside a string."),
    })
}
