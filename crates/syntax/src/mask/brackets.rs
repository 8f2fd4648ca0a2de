//! Masks what stands between brackets: tuples, objects, arguments, indexes and `for`.

use std::ops::Range;

use super::Mask;
use super::pieces::LoopVariables;
use crate::SyntaxError;
use crate::cursor::Breaks::{self, End, Skip};
use crate::error::{Parsed, mistake};

const INVALID_FOR: &str = "Invalid 'for' expression";

impl Mask<'_> {
    pub(super) fn parentheses(&mut self) -> Parsed {
        self.replace(1, b'(');
        self.expression(Skip)?;
        self.require(")", "Unbalanced parentheses", "A `)` should come here.")
    }

    pub(super) fn index(&mut self, breaks: Breaks) -> Parsed {
        self.replace(1, b'[');
        if !self.keep("*", breaks) {
            self.expression(Skip)?;
            let detail = "A `]` should end the index here.";
            return self.require("]", "Missing close bracket on index", detail);
        }
        if !self.keep("]", breaks) {
            let summary = "Missing close bracket on splat index";
            return Err(self.cursor.unexpected(summary, "A splat is written `[*]`."));
        }
        self.descend()
    }

    pub(super) fn arguments(&mut self, name: Range<usize>) -> Parsed {
        let opener = name.start..self.cursor.at + 1;
        self.replace(1, b'(');
        while !self.keep(")", Skip) {
            self.expression(Skip)?;
            if self.keep("...", Skip) {
                let detail = "Only the last argument can be expanded with `...`.";
                return self.require(")", "Missing closing parenthesis", detail);
            }
            if !self.keep(",", Skip) && !self.cursor.is_at(")") {
                return Err(self.missing_separator(
                    (
                        "Missing argument separator",
                        "A `,` or `)` should come here.",
                    ),
                    ("Unterminated function call", opener),
                ));
            }
        }
        Ok(())
    }

    pub(super) fn tuple(&mut self) -> Parsed {
        let open = self.cursor.at;
        self.replace(1, b'[');
        if self.starts_for() {
            return self.for_expression("]");
        }
        let mut elided = false;
        loop {
            elided |= self.skip_elisions();
            if self.keep("]", Skip) {
                if elided {
                    self.unread_if_empty(open);
                }
                return Ok(());
            }
            self.expression(Skip)?;
            if self.keep(",", Skip) || self.cursor.is_at("]") {
                continue;
            }
            let follows_heredoc = self.templates.last().is_some_and(|template| {
                template.range.end == self.range().end && template.style.is_heredoc()
            });
            let is_excused = self.elision().is_some() || self.options.legacy && follows_heredoc;
            if !(is_excused && self.imply_comma()) {
                return Err(self.missing_separator(
                    ("Missing item separator", "A `,` or `]` should come here."),
                    ("Unterminated tuple constructor expression", open..open + 1),
                ));
            }
        }
    }

    pub(super) fn object(&mut self) -> Parsed {
        let open = self.cursor.at;
        self.cursor.at += 1;
        if self.starts_for() {
            self.put(open, b'{', 1);
            return self.for_expression("}");
        }
        self.put(open, b'[', 1);
        let mut elided = false;
        loop {
            elided |= self.skip_elisions();
            if self.cursor.peek(Skip) == Some(b'}') {
                self.replace(1, b']');
                if elided {
                    self.unread_if_empty(open);
                }
                return Ok(());
            }
            self.object_key(open)?;
            self.expression(End)?;
            let is_loose = self.options.legacy || self.elision().is_some();
            match self
                .cursor
                .peek(if self.options.legacy { Skip } else { End })
            {
                Some(b',' | b'\n') => self.replace(1, b','),
                Some(b'}') => {}
                Some(_) if is_loose && self.imply_comma() => {}
                _ => {
                    return Err(self.missing_separator(
                        (
                            "Missing attribute separator",
                            "A line break, a `,` or a `}` should come here.",
                        ),
                        ("Unterminated object constructor expression", open..open + 1),
                    ));
                }
            }
        }
    }

    /// A key and the `=` after it.
    fn object_key(&mut self, open: usize) -> Parsed {
        match self.cursor.dotted_word().len() {
            length if length > 0 && self.options.legacy => self.replace(length, b'_'),
            _ => self.expression(End)?,
        }
        match self.cursor.peek(End) {
            Some(b'=' | b':') if !self.cursor.is_at("=>") => self.replace(1, b','),
            Some(b'{') if self.options.legacy && self.imply_comma() => {}
            Some(b'\n' | b',') => {
                let detail = "This key needs `=` and a value.";
                return Err(self.cursor.unexpected("Missing attribute value", detail));
            }
            _ => {
                return Err(self.missing_separator(
                    (
                        "Missing key/value separator",
                        "An `=` should follow the key. Inside a value, \
                         nested objects need it too: `name = { ... }`.",
                    ),
                    ("Unterminated object constructor expression", open..open + 1),
                ));
            }
        }
        if self.options.legacy {
            self.cursor.peek(Skip);
        }
        Ok(())
    }

    fn starts_for(&mut self) -> bool {
        self.cursor.peek(Skip) == Some(b'f') && self.cursor.word() == "for" && !self.options.legacy
    }

    fn for_expression(&mut self, closer: &str) -> Parsed {
        self.keep("for", Skip);
        let (key, value) = self.loop_variables(INVALID_FOR)?;
        if let Some(key) = key {
            self.put(key.start, b'_', key.len());
            self.put(key.end, b',', 1);
        }
        self.put(value.start, b'_', value.len());
        self.cursor.at -= "in".len();
        self.keep("in", Skip);
        self.expression(Skip)?;
        self.require(":", INVALID_FOR, "A `:` should follow the collection.")?;
        self.expression(Skip)?;
        if closer == "}" {
            let detail = "A `for` between braces gives `key => value`.";
            self.require("=>", INVALID_FOR, detail)?;
            self.expression(Skip)?;
            self.keep("...", Skip);
        } else if self.cursor.is_at("=>") {
            let detail = "`key => value` makes an object, so this `for` needs braces.";
            return Err(self.cursor.unexpected(INVALID_FOR, detail));
        }
        self.cursor.peek(Skip);
        if self.cursor.word() == "if" {
            self.keep("if", Skip);
            self.expression(Skip)?;
        }
        let detail = "The `for` should end here, or go on with `if`.";
        self.require(closer, INVALID_FOR, detail)
    }

    /// Reads `key, value in` or `value in`, and masks none of it.
    pub(super) fn loop_variables(&mut self, summary: &'static str) -> Parsed<LoopVariables> {
        let cursor = &mut self.cursor;
        let mut key = None;
        loop {
            cursor.peek(Skip);
            let Some(name) = cursor.take_word() else {
                return Err(cursor.unexpected(summary, "A variable's name should come here."));
            };
            if cursor.peek(Skip) == Some(b',') && key.is_none() {
                cursor.at += 1;
                key = Some(name);
            } else if cursor.word() == "in" {
                cursor.take_word();
                return Ok((key, name));
            } else {
                return Err(cursor.unexpected(summary, "`in` should follow the variables."));
            }
        }
    }

    fn require(&mut self, token: &str, summary: &'static str, detail: &str) -> Parsed {
        if self.keep(token, Skip) {
            return Ok(());
        }
        Err(self.cursor.unexpected(summary, detail))
    }

    /// Blames the next token, or the opening bracket if the text has ended.
    fn missing_separator(
        &self,
        (summary, detail): (&'static str, &str),
        (unclosed, opener): (&'static str, Range<usize>),
    ) -> Box<SyntaxError> {
        match self.cursor.byte(0) {
            Some(_) => self.cursor.unexpected(summary, detail),
            None => mistake(unclosed, "This bracket is never closed.", opener),
        }
    }

    /// Writes a comma that the text lacks, if there is room for one.
    fn imply_comma(&mut self) -> bool {
        let end = self.range().end;
        let has_room = end < self.cursor.at;
        if has_room {
            self.put(end, b',', 1);
        }
        has_room
    }

    /// Moves past elisions that stand for items of a collection.
    fn skip_elisions(&mut self) -> bool {
        let mut skipped = false;
        while self.cursor.peek(Skip).is_some()
            && let Some(length) = self.elision()
        {
            self.cursor.at += length;
            if self.cursor.peek(Skip) == Some(b',') {
                self.cursor.at += 1;
            }
            skipped = true;
        }
        skipped
    }

    /// A collection whose every item was left out is not an empty one.
    fn unread_if_empty(&mut self, open: usize) {
        let inside = &self.shape[open + 1 - self.start..self.shape.len() - 1];
        if inside.iter().all(|&byte| byte == b' ') {
            self.put(open, b'_', self.cursor.at - open);
        }
    }
}
