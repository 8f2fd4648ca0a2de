//! Values as YAML, laid out to the byte as the engine does it.

use foreknown_value::{Value, View};

use super::json_writer::digits;
use crate::Limit;
use crate::error::Outcome;

/// A quoted string is folded at the first space past this column.
const WIDTH: usize = 80;
const MAX_INLINE_KEY_BYTES: usize = 128;

/// The value must be concrete.
pub fn to_yaml(value: &Value) -> Outcome<String> {
    let mut writer = Writer {
        out: String::new(),
        column: 0,
        only_indicators: true,
    };
    let is_scalar = value.member_count().is_none();
    writer.node(value, if is_scalar { 2 } else { 0 })?;
    writer.line(0);
    if is_scalar && value.as_str().is_none() {
        writer.push("...\n");
    }
    Ok(writer.out)
}

struct Writer {
    out: String,
    column: usize,
    /// Whether the line so far holds only spaces and the `-`, `?` or `:` that start an entry.
    only_indicators: bool,
}

impl Writer {
    fn push(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.chars().count();
        self.only_indicators = false;
    }

    fn word(&mut self, text: &str) {
        if self.column > 0 && !self.out.ends_with(' ') {
            self.push(" ");
        }
        self.push(text);
    }

    fn end_line(&mut self, line_break: char) {
        self.out.push(line_break);
        self.column = 0;
        self.only_indicators = true;
    }

    /// Moves to this column, on a new line unless the current one can still take an entry.
    fn line(&mut self, indent: usize) {
        if !self.only_indicators || self.column > indent {
            self.end_line('\n');
        }
        self.out.extend((self.column..indent).map(|_| ' '));
        self.column = indent;
    }

    fn indicated(&mut self, indicator: &str, value: &Value, indent: usize) -> Outcome<()> {
        self.line(indent);
        self.push(indicator);
        self.only_indicators = true;
        self.node(value, indent + 2)
    }

    /// `indent` is where its entries, or its further lines, start.
    fn node(&mut self, value: &Value, indent: usize) -> Outcome<()> {
        match value.view() {
            View::Null | View::Pending(_) => self.word("null"),
            View::Bool(truth) => self.word(if truth { "true" } else { "false" }),
            View::Number(number) => self.word(&digits(number)?),
            View::String(text) | View::Symbolic(text) if suits_block(text) => {
                self.block(text, indent)?
            }
            View::String(text) | View::Symbolic(text) => self.quoted(text, Some(indent))?,
            View::List([]) | View::Set([]) | View::Tuple([]) => self.word("[]"),
            View::Map([]) | View::Object([]) => self.word("{}"),
            View::List(members) | View::Set(members) | View::Tuple(members) => {
                members
                    .iter()
                    .try_for_each(|member| self.indicated("-", member, indent))?;
            }
            View::Map(entries) | View::Object(entries) => {
                entries
                    .iter()
                    .try_for_each(|(key, member)| self.entry(key, member, indent))?;
            }
        }
        Ok(Limit::StringBytes.check(self.out.len())?)
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) -> Outcome<()> {
        if key.len() > MAX_INLINE_KEY_BYTES || key.contains(is_line_break) {
            self.indicated("?", &key.into(), indent)?;
            return self.indicated(":", value, indent);
        }
        self.line(indent);
        self.quoted(key, None)?;
        self.push(":");
        self.node(
            value,
            if value.items().is_some() {
                indent
            } else {
                indent + 2
            },
        )
    }

    fn block(&mut self, text: &str, indent: usize) -> Outcome<()> {
        self.word("|");
        if text.starts_with(' ') || text.starts_with(is_line_break) {
            self.push("2");
        }
        match text.strip_suffix(is_line_break) {
            None => self.push("-"),
            Some(rest) if rest.is_empty() || rest.ends_with(is_line_break) => self.push("+"),
            Some(_) => {}
        }
        self.end_line('\n');
        for c in text.chars() {
            if is_line_break(c) {
                self.end_line(c);
                continue;
            }
            if self.column == 0 {
                self.line(indent);
                Limit::StringBytes.check(self.out.len())?;
            }
            self.push(c.encode_utf8(&mut [0; 4]));
        }
        Ok(())
    }

    fn quoted(&mut self, text: &str, fold_to: Option<usize>) -> Outcome<()> {
        self.word("\"");
        for (at, c) in text.char_indices() {
            let is_inner_space =
                c == ' ' && at > 0 && at + 1 < text.len() && !text[..at].ends_with(' ');
            if let Some(indent) = fold_to
                && is_inner_space
                && self.column > WIDTH
            {
                self.line(indent);
                self.push(if text[at + 1..].starts_with(' ') {
                    "\\"
                } else {
                    ""
                });
                Limit::StringBytes.check(self.out.len())?;
            } else if is_printable(c) && !is_line_break(c) && c != '"' && c != '\\' {
                self.push(c.encode_utf8(&mut [0; 4]));
            } else {
                self.push(&escaped(c));
            }
        }
        self.push("\"");
        Ok(())
    }
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

fn suits_block(text: &str) -> bool {
    text.contains('\n')
        && text.chars().all(is_printable)
        && !text.split(is_line_break).any(|line| line.ends_with(' '))
}

fn escaped(c: char) -> String {
    let letters = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}"
        .chars()
        .zip("0abtnvfre\"\\NLP".chars());
    match (letters.into_iter().find(|&(plain, _)| plain == c), c as u32) {
        (Some((_, letter)), _) => format!("\\{letter}"),
        (None, code @ ..=0xff) => format!("\\x{code:02X}"),
        (None, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (None, code) => format!("\\U{code:08X}"),
    }
}
