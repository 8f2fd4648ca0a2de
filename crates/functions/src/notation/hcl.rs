//! Values in the language's own syntax, laid out as `terraform fmt` would.

use std::fmt::Write;

use foreknown_unicode::is_printable;
use foreknown_value::{Entry, Value, View};

use super::json_writer::digits;
use crate::Limit;
use crate::error::Outcome;

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

/// The value must be concrete.
pub fn to_expression(value: &Value) -> Outcome<String> {
    let mut writer = Writer::default();
    writer.value(value)?;
    writer.finish()
}

/// One `name = value` for each entry.
pub fn to_arguments(entries: &[Entry]) -> Outcome<String> {
    let mut writer = Writer::default();
    writer.entries(entries)?;
    writer.finish()
}

#[derive(Default)]
struct Line {
    key: Option<String>,
    text: String,
    /// Brackets opened, less those closed.
    opens: isize,
}

impl Line {
    /// A key whose value goes on to further lines is not aligned with its neighbours.
    fn aligned_width(&self) -> Option<usize> {
        if self.opens != 0 {
            return None;
        }
        Some(self.key.as_ref()?.chars().count())
    }
}

#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    line: Line,
    bytes: usize,
}

impl Writer {
    fn push(&mut self, text: &str, opens: isize) -> Outcome<()> {
        self.line.text.push_str(text);
        self.line.opens += opens;
        self.bytes += text.len();
        Ok(Limit::StringBytes.check(self.bytes)?)
    }

    fn end_line(&mut self) {
        self.lines.push(std::mem::take(&mut self.line));
    }

    fn value(&mut self, value: &Value) -> Outcome<()> {
        match value.view() {
            View::Null | View::Pending(_) => self.push("null", 0),
            View::Bool(truth) => self.push(if truth { "true" } else { "false" }, 0),
            View::Number(number) => self.push(&digits(number)?, 0),
            View::String(text) | View::Symbolic(text) => self.push(&quoted(text), 0),
            View::List(members) | View::Set(members) | View::Tuple(members) => {
                self.push("[", 1)?;
                for (index, member) in members.iter().enumerate() {
                    self.push(if index == 0 { "" } else { ", " }, 0)?;
                    self.value(member)?;
                }
                self.push("]", -1)
            }
            View::Map([]) | View::Object([]) => self.push("{}", 0),
            View::Map(entries) | View::Object(entries) => {
                self.push("{", 1)?;
                self.end_line();
                self.entries(entries)?;
                self.push("}", -1)
            }
        }
    }

    fn entries(&mut self, entries: &[Entry]) -> Outcome<()> {
        for (key, member) in entries {
            self.bytes += key.len();
            self.line.key = Some(if is_identifier(key) {
                key.to_string()
            } else {
                quoted(key)
            });
            self.value(member)?;
            self.end_line();
        }
        Ok(())
    }

    fn finish(mut self) -> Outcome<String> {
        self.end_line();
        let mut out = String::new();
        // For each level of indentation, the brackets that its first line opened.
        let mut levels: Vec<isize> = Vec::new();
        for run in self
            .lines
            .chunk_by(|a, b| a.aligned_width().is_some() && b.aligned_width().is_some())
        {
            let width = run
                .iter()
                .filter_map(Line::aligned_width)
                .max()
                .unwrap_or(0);
            for line in run {
                let mut closes = -line.opens;
                while closes > 0
                    && let Some(open) = levels.pop()
                {
                    if open > closes {
                        levels.push(open - closes);
                    }
                    closes -= open;
                }
                out += &"  ".repeat(levels.len());
                if let Some(key) = &line.key {
                    let padding = " ".repeat(width.saturating_sub(key.chars().count()));
                    _ = write!(out, "{key}{padding} = ");
                }
                _ = writeln!(out, "{}", line.text);
                if line.opens > 0 {
                    levels.push(line.opens);
                }
                Limit::StringBytes.check(out.len())?;
            }
        }
        out.pop();
        Ok(out)
    }
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for (at, c) in text.char_indices() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            '$' | '%' if text[at + 1..].starts_with('{') => out.extend([c, c]),
            _ if is_printable(c) => out.push(c),
            ..='\u{ffff}' => _ = write!(out, "\\u{:04x}", c as u32),
            _ => _ = write!(out, "\\U{:08x}", c as u32),
        }
    }
    out + "\""
}
