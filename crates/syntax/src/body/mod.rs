//! Finds the blocks and arguments of a native-syntax file.

mod block;

use crate::cursor::Breaks::{End, Skip};
use crate::error::{Parsed, limit, mistake, stray_character};
use crate::limits::MAX_ERRORS;
use crate::lower::{Ids, lower};
use crate::mask::Mask;
use crate::recover::{self, indent_at};
use crate::reshape::Keep;
use crate::tree::{Attribute, Body, ExprKind, File, Name, SyntaxError};
use crate::{ParseOptions, Span};

const DEFINITION_REQUIRED: &str = "Argument or block definition required";

pub(crate) fn read(text: &str, options: ParseOptions) -> File {
    let mut parser = BodyParser::new(text, options);
    let mut body = Body::default();
    parser.items(&mut body, None);
    if parser.met_unclosed_block {
        // The blocks after a missing `}` were read as nested. Their layout says where they belong.
        parser = BodyParser {
            closes_by_layout: true,
            ..BodyParser::new(text, options)
        };
        body = Body::default();
        parser.items(&mut body, None);
    }
    body.span = Span::new(0, text.len());
    File {
        body,
        errors: parser.errors,
        expression_count: parser.ids.count(),
    }
}

struct BodyParser<'a> {
    mask: Mask<'a>,
    ids: Ids,
    errors: Vec<SyntaxError>,
    depth: usize,
    met_unclosed_block: bool,
    /// The header of a top-level block ends whatever blocks are open, unless it is indented further.
    closes_by_layout: bool,
    /// Where the top-level block that is being read starts.
    outermost: usize,
    /// Where blocks last ended without a `}`.
    last_cut: Option<usize>,
}

impl<'a> BodyParser<'a> {
    fn new(text: &'a str, options: ParseOptions) -> Self {
        BodyParser {
            mask: Mask::new(text, options),
            ids: Ids::default(),
            errors: Vec::new(),
            depth: 0,
            met_unclosed_block: false,
            closes_by_layout: false,
            outermost: 0,
            last_cut: None,
        }
    }

    /// Reads up to and past the `}` that answers the `{` at `open`, or to the end of the file.
    fn items(&mut self, body: &mut Body, open: Option<usize>) {
        loop {
            let next = self.mask.cursor.peek(Skip);
            let start = self.mask.cursor.at;
            match (next, open) {
                (None, None) => break,
                (Some(b'}'), Some(_)) => {
                    self.mask.cursor.at += 1;
                    break;
                }
                (_, Some(open)) if next.is_none() || self.is_at_next_outermost_block() => {
                    self.cut_short(body, open);
                    break;
                }
                (Some(b'}'), None) if !self.errors.is_empty() => {
                    self.mask.cursor.at += 1;
                    continue;
                }
                (_, None) => self.outermost = start,
                _ => {}
            }
            if let Err(error) = self.item(body) {
                self.recover(body, start, *error);
            }
        }
        self.remove_repeats(body);
    }

    fn is_at_next_outermost_block(&self) -> bool {
        let cursor = &self.mask.cursor;
        self.closes_by_layout
            && recover::starts_top_level_block(cursor.rest())
            && indent_at(cursor.text, cursor.at) <= indent_at(cursor.text, self.outermost)
    }

    fn cut_short(&mut self, body: &mut Body, open: usize) {
        body.has_unread = true;
        self.met_unclosed_block = true;
        self.last_cut = Some(self.mask.cursor.at);
        // After any mistake, braces that do not pair are most likely its doing.
        if self.errors.is_empty() {
            let detail = "This `{` is never closed with `}`.";
            let error = mistake("Unclosed configuration block", detail, open..open + 1);
            self.report(*error);
        }
    }

    fn report(&mut self, error: SyntaxError) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
    }

    fn recover(&mut self, body: &mut Body, start: usize, error: SyntaxError) {
        let text = self.mask.cursor.text;
        let mut end = recover::end_of_item(text, start, self.depth);
        match body.attributes.last_mut() {
            Some(broken)
                if broken.span.start as usize == start || continues(text, broken, start) =>
            {
                let skipped = text[..end].trim_end().len() as u32;
                broken.value.kind = ExprKind::Unread;
                broken.value.span.end = skipped.max(broken.value.span.start);
                broken.span.end = broken.value.span.end;
            }
            _ => body.has_unread = true,
        }
        self.report(error);
        if self.errors.len() == MAX_ERRORS {
            let detail = format!("foreknown stops reading a file after {MAX_ERRORS} errors.");
            let error = limit("Too many syntax errors", detail, end..end);
            self.errors.push(*error);
        }
        if self.errors.len() >= MAX_ERRORS {
            body.has_unread = true;
            end = text.len();
        }
        self.mask.cursor.at = end;
    }

    fn item(&mut self, body: &mut Body) -> Parsed {
        if self.skip_elision(body) {
            return Ok(());
        }
        let name = self.item_name()?;
        let breaks = if self.mask.options.legacy { Skip } else { End };
        match self.mask.cursor.peek(breaks) {
            Some(b'=') if !matches!(self.mask.cursor.byte(1), Some(b'=' | b'>')) => {
                self.attribute(name, body)?;
                self.end_of_argument(body)
            }
            Some(next) if matches!(next, b'"' | b'{') || !self.mask.cursor.word().is_empty() => {
                let block = self.block(name)?;
                let is_closed = self.last_cut != Some(self.mask.cursor.at);
                body.blocks.push(block);
                if is_closed && !self.is_at_end_of_item(body) {
                    let summary = "Missing newline after block definition";
                    let detail = "A line break should follow a block's `}`.";
                    let error = self.mask.cursor.unexpected(summary, detail);
                    self.recover(body, self.mask.cursor.at, *error);
                }
                Ok(())
            }
            _ => {
                let detail = "This name needs `=` and a value, or `{` and a body.";
                let cursor = &self.mask.cursor;
                Err(stray_character(cursor.rest(), cursor.at)
                    .unwrap_or_else(|| mistake(DEFINITION_REQUIRED, detail, name.span.range())))
            }
        }
    }

    fn item_name(&mut self) -> Parsed<Name> {
        if self.mask.cursor.is_at("\"") && !self.mask.options.legacy {
            let detail = "An argument's name is written without quotes.";
            return Err(self.mask.cursor.unexpected("Invalid argument name", detail));
        }
        self.label()?.ok_or_else(|| {
            let detail = match self.mask.cursor.byte(0) {
                Some(b'}') => "This `}` closes nothing.",
                _ => "An argument (`name = value`) or a block should start here.",
            };
            self.mask.cursor.unexpected(DEFINITION_REQUIRED, detail)
        })
    }

    /// The bare or quoted name at the cursor.
    fn label(&mut self) -> Parsed<Option<Name>> {
        let cursor = &mut self.mask.cursor;
        if cursor.is_at("\"") {
            return self.mask.label().map(Some);
        }
        let word = if self.mask.options.legacy {
            cursor.dotted_word()
        } else {
            cursor.word()
        };
        let span = Span::new(cursor.at, cursor.at + word.len());
        cursor.at += word.len();
        Ok((!word.is_empty()).then(|| Name {
            text: word.into(),
            span,
        }))
    }

    /// Adds the argument even if its value is broken, so that its name stays declared.
    fn attribute(&mut self, name: Name, body: &mut Body) -> Parsed {
        self.mask.cursor.at += 1;
        if self.mask.options.legacy {
            self.mask.cursor.peek(Skip);
        }
        let value =
            (self.mask.value(End)).and_then(|()| lower(&self.mask, &mut self.ids, &|at| at));
        let (value, result) = match value {
            Ok(value) => (value, Ok(())),
            Err(error) => {
                let span = Span::new(self.mask.start, self.mask.start);
                (self.ids.expr(span, ExprKind::Unread), Err(error))
            }
        };
        let span = name.span.to(value.span);
        body.attributes.push(Attribute { name, value, span });
        result
    }

    fn end_of_argument(&mut self, body: &mut Body) -> Parsed {
        if self.is_at_end_of_item(body) {
            return Ok(());
        }
        let cursor = &self.mask.cursor;
        Err(if cursor.is_at(",") {
            let detail = "Arguments are separated by line breaks. Remove the comma.";
            cursor.unexpected("Unexpected comma after argument", detail)
        } else {
            let detail = "The value ends before this, so a line break should come here.";
            cursor.unexpected("Missing newline after argument", detail)
        })
    }

    fn is_at_end_of_item(&mut self, body: &mut Body) -> bool {
        let cursor = &mut self.mask.cursor;
        if self.mask.options.legacy {
            if cursor.peek(Skip) == Some(b',') {
                cursor.at += 1;
            }
            return true;
        }
        matches!(cursor.peek(End), None | Some(b'\n')) || self.skip_elision(body)
    }

    /// Moves past an elision, and any words that go with it, as in `... more settings ...`.
    fn skip_elision(&mut self, body: &mut Body) -> bool {
        let Some(length) = self.mask.elision() else {
            return false;
        };
        let cursor = &mut self.mask.cursor;
        cursor.at += length;
        let rest = cursor.rest();
        let words = rest.find(['\n', '=', '{', '}', '#']).unwrap_or(rest.len());
        if !rest[words..].starts_with(['=', '{']) {
            cursor.at += words;
        }
        body.elided = true;
        true
    }

    /// Keeps the first of each name, or in Terraform 0.11, where repeats are no error, the last.
    fn remove_repeats(&mut self, body: &mut Body) {
        if self.mask.options.legacy {
            body.remove_repeated_attributes(Keep::Last);
            return;
        }
        for name in body.remove_repeated_attributes(Keep::First) {
            let detail = format!("`{}` is already set above. Remove one of them.", name.text);
            self.report(*mistake("Attribute redefined", detail, name.span.range()));
        }
    }
}

/// Whether the line at `start` goes on with the argument above it, as `? a : b` would.
fn continues(text: &str, above: &Attribute, start: usize) -> bool {
    let operators = ['?', ':', '&', '|', '+', '-', '*', '=', '!', '.', '[', '('];
    let between = text.get(above.span.end as usize..start);
    text[start..].starts_with(operators) && between.is_some_and(|gap| gap.trim().is_empty())
}
