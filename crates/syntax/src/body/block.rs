//! Reads a block's labels and braces.

use super::{BodyParser, DEFINITION_REQUIRED};
use crate::Span;
use crate::cursor::Breaks::{End, Skip};
use crate::error::{Parsed, limit};
use crate::limits::MAX_BLOCK_NESTING;
use crate::tree::{Block, Body, Name};

impl BodyParser<'_> {
    pub(super) fn block(&mut self, kind: Name) -> Parsed<Block> {
        let breaks = if self.mask.options.legacy { Skip } else { End };
        let mut labels = Vec::new();
        while self.mask.cursor.peek(breaks) != Some(b'{') {
            let Some(label) = self.label()? else {
                let detail = match self.mask.cursor.byte(0) {
                    Some(b'=') => "A block takes no `=`: its `{` follows the labels.",
                    _ => "A block's `{` should come here, on the line of its header.",
                };
                let cursor = &self.mask.cursor;
                return Err(cursor.unexpected("Invalid block definition", detail));
            };
            labels.push(label);
        }
        let open = self.mask.cursor.at;
        if self.depth == MAX_BLOCK_NESTING {
            let detail = format!("foreknown reads at most {MAX_BLOCK_NESTING} levels of blocks.");
            return Err(limit("Nesting too deep", detail, open..open + 1));
        }
        self.mask.cursor.at += 1;
        self.depth += 1;
        let has_lines = matches!(self.mask.cursor.peek(End), None | Some(b'\n' | b'}'));
        let is_one_line = !(has_lines || self.mask.options.legacy || self.mask.elision().is_some());
        let mut body = Body::default();
        if !(is_one_line && self.closes_on_its_line(&mut body)) {
            self.items(&mut body, Some(open));
        }
        self.depth -= 1;
        body.span = Span::new(open, self.mask.cursor.at);
        Ok(Block::new(kind, labels, body, &mut self.ids))
    }

    /// Reads the one argument of `name { key = value }`. False if the body has more to be read.
    fn closes_on_its_line(&mut self, body: &mut Body) -> bool {
        let start = self.mask.cursor.at;
        let argument = match (self.mask.cursor.take_word(), self.mask.cursor.peek(End)) {
            (Some(name), Some(b'=')) => {
                let text = self.mask.cursor.text[name.clone()].into();
                let span = name.into();
                self.attribute(Name { text, span }, body)
            }
            (name, next) => {
                let has_label = next == Some(b'"') || !self.mask.cursor.word().is_empty();
                let summary = match name {
                    Some(_) if has_label || next == Some(b'{') => "Argument definition required",
                    _ => DEFINITION_REQUIRED,
                };
                let detail = "A block on one line can hold one argument, and no block.";
                Err(self.mask.cursor.unexpected(summary, detail))
            }
        };
        if let Err(error) = argument {
            self.recover(body, start, *error);
            return false;
        }
        let cursor = &mut self.mask.cursor;
        if cursor.peek(End) == Some(b'}') {
            cursor.at += 1;
            return true;
        }
        if cursor.byte(0).is_some() && !self.skip_elision(body) {
            let error = self.mask.cursor.unexpected(
                "Invalid single-argument block definition",
                "A block that starts its body on the line of its `{` holds one argument and \
                 ends on that line. Put each argument on a line of its own.",
            );
            self.recover(body, start, *error);
            body.has_unread = true;
        }
        false
    }
}
