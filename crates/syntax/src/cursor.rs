//! A position in native-syntax text, and the smallest things that can be read there.

use std::ops::Range;

use crate::SyntaxError;
use crate::error::{mistake, stray_character};

/// What a line break means at some place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breaks {
    /// It ends an argument or an object's item.
    End,
    /// It is white space, as inside brackets.
    Skip,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    /// Always on a character boundary.
    pub at: usize,
    /// A search for `*/` from here on is known to fail, so it is not made again.
    unclosed_comment: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        Cursor {
            text,
            at,
            unclosed_comment: usize::MAX,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn byte(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    pub fn is_at(&self, token: &str) -> bool {
        self.text.as_bytes()[self.at..].starts_with(token.as_bytes())
    }

    /// Moves past white space and comments, and gives the byte that follows.
    pub fn peek(&mut self, breaks: Breaks) -> Option<u8> {
        loop {
            match self.byte(0)? {
                b' ' | b'\t' => self.at += 1,
                b'\r' if self.byte(1) == Some(b'\n') => self.at += 1,
                b'\n' if breaks == Breaks::Skip => self.at += 1,
                b'#' => self.at = self.line_end(),
                b'/' if self.byte(1) == Some(b'/') => self.at = self.line_end(),
                b'/' if self.byte(1) == Some(b'*') && self.at < self.unclosed_comment => {
                    match self.rest()[2..].find("*/") {
                        Some(length) => self.at += length + 4,
                        None => self.unclosed_comment = self.at,
                    }
                }
                byte => return Some(byte),
            }
        }
    }

    /// The offset of the next line break, or of the end.
    pub fn line_end(&self) -> usize {
        let rest = self.rest();
        self.at + rest.find('\n').unwrap_or(rest.len())
    }

    /// The identifier that starts here; empty if there is none.
    pub fn word(&self) -> &'a str {
        let rest = self.rest();
        if !rest.starts_with(starts_word) {
            return "";
        }
        &rest[..word_length(rest)]
    }

    /// Terraform 0.11's bare names may also hold dots.
    pub fn dotted_word(&self) -> &'a str {
        let rest = self.rest();
        let mut length = self.word().len();
        while length > 0 && rest[length..].starts_with('.') {
            length += 1 + word_length(&rest[length + 1..]);
        }
        &rest[..length]
    }

    pub fn take_word(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        self.at += self.word().len();
        (self.at > start).then_some(start..self.at)
    }

    /// The length of the elision that starts here: dots, alone or in brackets.
    pub fn elision(&self) -> Option<usize> {
        let rest = self.rest();
        let closer = match self.byte(0)? {
            b'[' => ']',
            b'(' => ')',
            b'{' => '}',
            b'<' => '>',
            _ => return after_dots(rest).map(|after| rest.len() - after.len()),
        };
        let inside = after_dots(rest[1..].trim_start_matches(' '))?;
        let after = inside.trim_start_matches(' ').strip_prefix(closer)?;
        Some(rest.len() - after.len())
    }

    /// The word or character that starts here.
    pub fn token(&self) -> Range<usize> {
        let character = self.rest().chars().next().map_or(0, char::len_utf8);
        self.at..self.at + self.word().len().max(character)
    }

    /// An error at the next token. A stray character has its own, whatever was expected.
    pub fn unexpected(&self, summary: &'static str, detail: &str) -> Box<SyntaxError> {
        if self.is_at("/*") {
            let detail = "This comment is never closed with `*/`.";
            return mistake(summary, detail, self.at..self.at + 2);
        }
        stray_character(self.rest(), self.at)
            .unwrap_or_else(|| mistake(summary, detail, self.token()))
    }
}

pub(crate) fn starts_word(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

/// How many bytes at the start of `text` could continue an identifier.
pub(crate) fn word_length(text: &str) -> usize {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let plain = text.bytes().take_while(is_plain).count();
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    text.find(|c| c != '-' && !unicode_ident::is_xid_continue(c))
        .unwrap_or(text.len())
}

fn after_dots(text: &str) -> Option<&str> {
    (text.starts_with("..") || text.starts_with('…')).then(|| text.trim_start_matches(['.', '…']))
}
