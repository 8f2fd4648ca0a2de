//! Rewrites one value, byte for byte, as text that hcl-rs reads rightly and in linear time.
//!
//! hcl-rs misreads line breaks, numbers, heredocs and repeated keys, and can take exponential time
//! to refuse a mistake. So it is shown only a value's shape, and only once the mask found no mistake:
//!
//! | Written | Masked |
//! |---|---|
//! | comments, line breaks | spaces |
//! | `name`, `a.b.c`, numbers, elisions | `_____` |
//! | `a - b`, `-a` | `_ + _`, `!_`, since a `-` would join a name |
//! | `{a = 1}` | `[_ , _]` |
//! | `"x${a}y"`, heredocs | `[   _, ]` |
//!
//! Lengths never change, so each span that hcl-rs gives is right in the original text too.

mod brackets;
mod pieces;
mod template;

use std::ops::Range;

pub(crate) use pieces::{Piece, PieceKind, Template, TemplateStyle};

use crate::ParseOptions;
use crate::cursor::{Breaks, Cursor, starts_word, word_length};
use crate::error::{Parsed, limit, mistake, too_deep};
use crate::limits::{MAX_NESTING, MAX_TERMS};

pub(crate) struct Mask<'a> {
    pub cursor: Cursor<'a>,
    pub options: ParseOptions,
    /// The offset in the text of the first byte of `shape`.
    pub start: usize,
    pub shape: Vec<u8>,
    /// Every template but plain quoted strings, by where it starts.
    pub templates: Vec<Template>,
    /// A heredoc's last line needs no line break.
    pub is_fragment: bool,
    terms: usize,
    depth: usize,
}

impl<'a> Mask<'a> {
    pub fn new(text: &'a str, options: ParseOptions) -> Self {
        Mask {
            cursor: Cursor::new(text),
            options,
            start: 0,
            shape: Vec::new(),
            templates: Vec::new(),
            is_fragment: false,
            terms: 0,
            depth: 0,
        }
    }

    /// Masks the value at the cursor, in place of the last one.
    pub fn value(&mut self, breaks: Breaks) -> Parsed {
        self.cursor.peek(breaks);
        self.restart();
        self.expression(breaks)
    }

    /// Where the masked value lies in the text.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.shape.len()
    }

    fn restart(&mut self) {
        self.start = self.cursor.at;
        self.shape.clear();
        self.templates.clear();
        (self.terms, self.depth) = (0, 0);
    }

    fn put(&mut self, at: usize, byte: u8, length: usize) {
        self.shape.resize(at - self.start, b' ');
        self.shape.resize(at - self.start + length, byte);
    }

    /// Moves past `length` bytes, and masks each as `byte`.
    fn replace(&mut self, length: usize, byte: u8) {
        self.put(self.cursor.at, byte, length);
        self.cursor.at += length;
    }

    /// Moves past `token` and keeps it, if it comes next.
    fn keep(&mut self, token: &str, breaks: Breaks) -> bool {
        self.cursor.peek(breaks);
        let is_next = self.cursor.is_at(token);
        if is_next {
            token.bytes().for_each(|byte| self.replace(1, byte));
        }
        is_next
    }

    fn descend(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(too_deep(self.cursor.token()));
        }
        Ok(())
    }

    fn count_term(&mut self) -> Parsed {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            let detail = format!("foreknown reads at most {MAX_TERMS} terms in one argument.");
            return Err(limit("Expression too large", detail, self.cursor.token()));
        }
        Ok(())
    }

    fn expression(&mut self, breaks: Breaks) -> Parsed {
        self.descend()?;
        self.operand(breaks)?;
        while self.operator(breaks)? {
            self.operand(breaks)?;
        }
        if self.keep("?", breaks) {
            self.expression(breaks)?;
            if !self.keep(":", breaks) {
                return Err(self.cursor.unexpected(
                    "Missing false expression in conditional",
                    "A `?` needs a `:` and a second result. \
                     To break a conditional over lines, put it in parentheses.",
                ));
            }
            self.expression(breaks)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn operator(&mut self, breaks: Breaks) -> Parsed<bool> {
        let Some(first) = self.cursor.peek(breaks) else {
            return Ok(false);
        };
        match (first, self.cursor.byte(1)) {
            (b'/', Some(b'*')) => return Ok(false),
            (b'<', _) if self.elision().is_some() => return Ok(false),
            (b'<', _) if self.cursor.heredoc_opener().is_some() => return Ok(false),
            (b'=' | b'!' | b'<' | b'>', Some(second @ b'='))
            | (b'&', Some(second @ b'&'))
            | (b'|', Some(second @ b'|')) => {
                self.replace(1, first);
                self.replace(1, second);
            }
            (b'-', _) => self.replace(1, b'+'),
            (b'+' | b'*' | b'/' | b'%' | b'<' | b'>', _) => self.replace(1, first),
            _ => return Ok(false),
        }
        self.count_term().map(|()| true)
    }

    fn operand(&mut self, breaks: Breaks) -> Parsed {
        let depth = self.depth;
        while matches!(self.cursor.peek(breaks), Some(b'-' | b'!')) {
            self.descend()?;
            self.count_term()?;
            self.replace(1, b'!');
        }
        self.term(breaks)?;
        self.steps(breaks)?;
        self.depth = depth;
        Ok(())
    }

    fn term(&mut self, breaks: Breaks) -> Parsed {
        self.count_term()?;
        if let Some(length) = self.elision() {
            self.replace(length, b'_');
            return Ok(());
        }
        match self.cursor.byte(0) {
            Some(b'"') => self.quoted(),
            Some(b'<') if self.cursor.heredoc_opener().is_some() => self.heredoc(),
            Some(b'(') => self.parentheses(),
            Some(b'[') => self.tuple(),
            Some(b'{') => self.object(),
            Some(b'0'..=b'9') => self.number(),
            _ => self.name(breaks),
        }
    }

    pub fn elision(&self) -> Option<usize> {
        self.options.elisions.then(|| self.cursor.elision())?
    }

    fn number(&mut self) -> Parsed {
        let rest = self.cursor.rest();
        let is_hexadecimal = self.options.legacy && hexadecimal(rest).is_some();
        let length = if is_hexadecimal {
            word_length(rest)
        } else {
            number_length(rest)
        };
        let mut marks = rest[..length].bytes().filter(|b| b".eE".contains(b));
        let is_valid = match (marks.next(), marks.next(), marks.next()) {
            (_, None, _) => true,
            (Some(b'.'), Some(b'e' | b'E'), None) => true,
            _ => is_hexadecimal,
        };
        if !is_valid {
            return Err(mistake(
                "Invalid number literal",
                "This is not a number. A version or an address needs quotes.",
                self.cursor.at..self.cursor.at + length,
            ));
        }
        self.replace(length, b'_');
        Ok(())
    }

    /// A variable with the names that directly follow it, a keyword or a call.
    fn name(&mut self, breaks: Breaks) -> Parsed {
        let Some(mut name) = self.cursor.take_word() else {
            return Err(match self.cursor.byte(0) {
                None => self.cursor.unexpected(
                    "Missing expression",
                    "The text ends where a value should come.",
                ),
                Some(b'\n') => self.cursor.unexpected(
                    "Invalid expression",
                    "The line ends where a value should come. \
                     To break an expression over lines, put it in parentheses.",
                ),
                Some(b'<') if self.cursor.is_at("<<") => self.cursor.unexpected(
                    "Invalid expression",
                    "A heredoc starts with `<<` or `<<-` and a bare word, \
                     and nothing may follow that on the line, not even a space.",
                ),
                Some(_) => self
                    .cursor
                    .unexpected("Invalid expression", "A value should come here."),
            });
        };
        // hcl-rs is slow at steps, and most are plain names.
        while self.cursor.is_at(".") && self.cursor.rest()[1..].starts_with(starts_word) {
            self.cursor.at += 1;
            self.cursor.take_word();
            self.count_term()?;
        }
        if self.cursor.at > name.end {
            self.put(name.start, b'_', self.cursor.at - name.start);
            return Ok(());
        }
        while self.cursor.peek(breaks) == Some(b':') && self.cursor.is_at("::") {
            self.cursor.at += 2;
            self.cursor.peek(breaks);
            let Some(part) = self.cursor.take_word() else {
                let detail = "A function's name should follow `::`.";
                return Err(self.cursor.unexpected("Missing function name", detail));
            };
            name.end = part.end;
            if self.cursor.peek(breaks) != Some(b'(') && !self.cursor.is_at("::") {
                let detail = "A name with `::` is a function, so `(` should follow it.";
                return Err(self.cursor.unexpected("Missing open parenthesis", detail));
            }
        }
        self.put(name.start, b'_', name.len());
        if self.cursor.byte(0) == Some(b'(') {
            self.arguments(name)?;
        }
        Ok(())
    }

    fn steps(&mut self, breaks: Breaks) -> Parsed {
        let mut in_attribute_splat = false;
        loop {
            match self.cursor.peek(breaks) {
                Some(b'.' | b'[') if self.elision().is_some() => return Ok(()),
                Some(b'.') if !self.cursor.is_at("...") => {
                    self.replace(1, b'.');
                    if self.cursor.peek(breaks) != Some(b'*') {
                        self.attribute_name()?;
                    } else if in_attribute_splat && !self.options.legacy {
                        return Err(self.cursor.unexpected(
                            "Nested splat expression not allowed",
                            "One `.*` cannot follow another. Write `[*]` for both.",
                        ));
                    } else {
                        in_attribute_splat = true;
                        self.descend()?;
                        self.replace(1, b'*');
                    }
                }
                Some(b'[') => {
                    in_attribute_splat = false;
                    self.index(breaks)?;
                }
                _ => return Ok(()),
            }
            self.count_term()?;
        }
    }

    fn attribute_name(&mut self) -> Parsed {
        let rest = self.cursor.rest();
        let length = if !rest.starts_with(|c: char| c.is_ascii_digit()) {
            self.cursor.word().len()
        } else if self.options.legacy {
            word_length(rest)
        } else {
            number_length(rest)
        };
        if length == 0 {
            let detail = "A name should follow the dot.";
            return Err(self.cursor.unexpected("Invalid attribute name", detail));
        }
        if rest[..length].contains('.') {
            return Err(mistake(
                "Invalid legacy index syntax",
                "Two indexes in a row read as one number. Write them as `[0][1]`.",
                self.cursor.at..self.cursor.at + length,
            ));
        }
        self.replace(length, b'_');
        Ok(())
    }
}

/// The engine takes every digit, dot and exponent in a row as one number, and judges it afterwards.
fn number_length(text: &str) -> usize {
    let (mut at, mut length) = (0, 0);
    loop {
        match text.as_bytes()[at..] {
            [b'.', ..] => {
                at += 1;
                continue;
            }
            [b'0'..=b'9', ..] => at += 1,
            [b'e' | b'E', b'0'..=b'9', ..] => at += 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => at += 3,
            _ => return length,
        }
        length = at;
    }
}

/// The value of the `0x1F` that starts `text`, as Terraform 0.11 allows.
pub(crate) fn hexadecimal(text: &str) -> Option<u64> {
    let digits = text.strip_prefix("0x")?;
    u64::from_str_radix(&digits[..word_length(digits)], 16).ok()
}
