//! Cuts strings, heredocs and template files into pieces, and masks each as a tuple of its expressions.

use std::ops::Range;

use super::Mask;
use super::pieces::{Piece, PieceKind, Template, TemplateStyle};
use crate::cursor::{Breaks, Cursor};
use crate::error::{Parsed, mistake, stray_byte};
use crate::escapes::{decode, escape};
use crate::stray_bytes;
use crate::tree::Name;

/// A template while it is read.
struct Open {
    pieces: Vec<Piece>,
    /// The keyword of each directive that has not ended.
    directives: Vec<&'static str>,
    /// Its place in [`Mask::templates`].
    slot: usize,
}

impl<'a> Cursor<'a> {
    /// The marker of the heredoc that starts here, and where its first line begins.
    pub fn heredoc_opener(&self) -> Option<(&'a str, usize)> {
        let mut cursor = *self;
        cursor.at += ["<<-", "<<"].iter().find(|sign| self.is_at(sign))?.len();
        let marker = &self.text[cursor.take_word()?];
        let line_break = ["\n", "\r\n"].iter().find(|end| cursor.is_at(end))?;
        Some((marker, cursor.at + line_break.len()))
    }
}

impl Mask<'_> {
    /// Reads a block's quoted label, which is a string with no tags.
    pub fn label(&mut self) -> Parsed<Name> {
        self.restart();
        self.quoted()?;
        let range = self.range();
        if !self.templates.is_empty() && !self.options.legacy {
            let detail = "A label is fixed text, so it cannot hold `${ }` or `%{ }`.";
            return Err(mistake("Invalid string literal", detail, range));
        }
        let inside = &self.cursor.text[range.start + 1..range.end - 1];
        Ok(Name {
            text: decode(inside, TemplateStyle::Quoted, self.options).into(),
            span: range.into(),
        })
    }

    pub(super) fn quoted(&mut self) -> Parsed {
        let quote = self.cursor.at;
        self.replace(1, b'[');
        let mut literal = self.literal(TemplateStyle::Quoted)?;
        if self.cursor.is_at("\"") {
            self.replace(1, b']');
            return Ok(());
        }
        let mut open = self.open(quote, TemplateStyle::Quoted);
        loop {
            self.push_literal(&mut open, literal)?;
            match self.cursor.byte(0) {
                Some(b'"') => break,
                Some(b'\n' | b'\r') => {
                    return Err(mistake(
                        "Invalid multi-line string",
                        "This string is not closed on its line. Add the `\"`; \
                         for several lines, use `\\n` or a heredoc.",
                        quote..self.cursor.at,
                    ));
                }
                Some(_) => self.tag(&mut open)?,
                None => {
                    let detail = "The text ends before this string's closing `\"`.";
                    return Err(self
                        .cursor
                        .unexpected("Unterminated template string", detail));
                }
            }
            literal = self.literal(TemplateStyle::Quoted)?;
        }
        self.replace(1, b']');
        self.close(open)
    }

    pub(super) fn heredoc(&mut self) -> Parsed {
        let (marker, first_line) = self.cursor.heredoc_opener().unwrap_or_default();
        let style = if self.cursor.is_at("<<-") {
            TemplateStyle::IndentedHeredoc
        } else {
            TemplateStyle::Heredoc
        };
        let mut open = self.open(self.cursor.at, style);
        self.replace(1, b'[');
        self.cursor.at = first_line;
        loop {
            let line = &self.cursor.text[self.cursor.at..self.cursor.line_end()];
            let is_last = line.len() == self.cursor.rest().len();
            if line.trim() == marker && (!is_last || self.is_fragment || self.options.legacy) {
                self.cursor.at += line.trim_end_matches('\r').len();
                self.put(self.cursor.at - 1, b']', 1);
                return self.close(open);
            }
            if is_last {
                self.cursor.at = self.cursor.text.len();
                let detail =
                    format!("The heredoc needs a line that is just `{marker}`, then a line break.");
                return Err(self
                    .cursor
                    .unexpected("Unterminated template string", &detail));
            }
            self.template_line(&mut open, style)?;
        }
    }

    /// Masks the whole text as a template. The opening bracket takes the place of the first byte,
    /// which is never part of an expression.
    pub fn template_file(&mut self) -> Parsed {
        self.restart();
        self.put(self.start, b'[', 1);
        let mut open = self.open(self.start, TemplateStyle::File);
        while self.cursor.byte(0).is_some() {
            self.template_line(&mut open, TemplateStyle::File)?;
        }
        self.shape.push(b']');
        self.close(open)
    }

    fn template_line(&mut self, open: &mut Open, style: TemplateStyle) -> Parsed {
        loop {
            let literal = self.literal(style)?;
            let ends_line = self.cursor.text[literal.clone()].ends_with('\n');
            self.push_literal(open, literal)?;
            if ends_line || self.cursor.byte(0).is_none() {
                return Ok(());
            }
            self.tag(open)?;
        }
    }

    fn open(&mut self, start: usize, style: TemplateStyle) -> Open {
        self.templates.push(Template {
            range: start..start,
            style,
            pieces: Vec::new(),
        });
        Open {
            pieces: Vec::new(),
            directives: Vec::new(),
            slot: self.templates.len() - 1,
        }
    }

    fn close(&mut self, open: Open) -> Parsed {
        if let Some(keyword) = open.directives.last() {
            let detail = format!("A `%{{ {} }}` is missing.", ending_of(keyword));
            let end = self.cursor.at;
            return Err(mistake("Unexpected end of template", detail, end..end));
        }
        let template = &mut self.templates[open.slot];
        template.range.end = self.cursor.at;
        template.pieces = open.pieces;
        Ok(())
    }

    fn push_literal(&mut self, open: &mut Open, range: Range<usize>) -> Parsed {
        if !range.is_empty() {
            let kind = PieceKind::Literal;
            open.pieces.push(Piece { range, kind });
        }
        self.count_term()
    }

    /// Moves to the next tag, the end of a quoted string, or past the end of a line.
    fn literal(&mut self, style: TemplateStyle) -> Parsed<Range<usize>> {
        let is_quoted = style == TemplateStyle::Quoted;
        let (bytes, start) = (self.cursor.text.as_bytes(), self.cursor.at);
        let is_special = |byte: &u8| matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r');
        let mut at = start;
        loop {
            let rest = &bytes[at..];
            at += rest.iter().position(is_special).unwrap_or(rest.len());
            match bytes[at..] {
                [b'$', b'$', b'{', ..] => at += 3,
                [b'%', ..] if self.options.legacy => at += 1,
                [b'%', b'%', b'{', ..] => at += 3,
                [] | [b'$' | b'%', b'{', ..] => break,
                [b'"' | b'\n' | b'\r', ..] if is_quoted => break,
                [b'\\', ..] if is_quoted => at += self.escape_length(at)?,
                [b'\n', ..] => {
                    at += 1;
                    break;
                }
                _ => at += 1,
            }
        }
        if let Some(offset) = stray_bytes::find(&self.cursor.text[start..at]) {
            return Err(stray_byte(start + offset));
        }
        self.cursor.at = at;
        Ok(start..at)
    }

    fn escape_length(&self, at: usize) -> Parsed<usize> {
        match escape(&self.cursor.text[at..], self.options) {
            Some((_, length)) => Ok(length),
            None => Err(mistake(
                "Invalid escape sequence",
                "The escapes are `\\n`, `\\r`, `\\t`, `\\\"`, `\\\\`, `\\uNNNN` and \
                 `\\UNNNNNNNN`. For a backslash itself, write two.",
                at..at + 1,
            )),
        }
    }

    fn tag(&mut self, open: &mut Open) -> Parsed {
        let start = self.cursor.at;
        let is_directive = self.cursor.is_at("%");
        self.cursor.at += 2 + usize::from(self.cursor.byte(2) == Some(b'~'));
        let (kind, extra) = if is_directive {
            self.directive(open, start)?
        } else {
            let extra = "Extra characters after interpolation expression";
            (PieceKind::Interpolation, extra)
        };
        let has_expression = !matches!(kind, PieceKind::Else | PieceKind::End);
        if has_expression {
            self.expression(Breaks::Skip)?;
        }
        self.cursor.peek(Breaks::Skip);
        self.cursor.at += usize::from(self.cursor.is_at("~}"));
        match self.cursor.byte(0) {
            Some(b'}') => self.replace(1, if has_expression { b',' } else { b' ' }),
            None | Some(b'"') if !is_directive => {
                let summary = "Unclosed template interpolation sequence";
                let detail = "This `${` is never closed with `}`.";
                return Err(mistake(summary, detail, start..start + 2));
            }
            _ => {
                let detail = "A `}` should come here. To write `${` or `%{` as text, \
                              double its first character.";
                return Err(self.cursor.unexpected(extra, detail));
            }
        }
        let range = start..self.cursor.at;
        open.pieces.push(Piece { range, kind });
        Ok(())
    }

    /// Reads a directive up to its expression. Also gives the headline for text left over in it.
    fn directive(&mut self, open: &mut Open, start: usize) -> Parsed<(PieceKind, &'static str)> {
        self.cursor.peek(Breaks::Skip);
        let Some(word) = self.cursor.take_word() else {
            let detail = "`if`, `for` or the like should follow `%{`. As text, write `%%{`.";
            return Err(self.cursor.unexpected("Invalid template directive", detail));
        };
        let tag = start..word.end;
        let keyword = &self.cursor.text[word.clone()];
        let (extra, unexpected) = match keyword {
            "if" => {
                self.descend()?;
                open.directives.push("if");
                return Ok((PieceKind::If, "Extra characters in if marker"));
            }
            "for" => {
                self.descend()?;
                open.directives.push("for");
                let variables = Box::new(self.loop_variables("Invalid 'for' directive")?);
                return Ok((PieceKind::For(variables), "Extra characters in for marker"));
            }
            "else" => (
                "Extra characters in else marker",
                "Unexpected else directive",
            ),
            "endif" => (
                "Extra characters in endif marker",
                "Unexpected endif directive",
            ),
            "endfor" => (
                "Extra characters in endfor marker",
                "Unexpected endfor directive",
            ),
            _ => {
                let detail = "The directives are `if`, `else`, `endif`, `for` and `endfor`. \
                              To write `%{` as text, write `%%{`.";
                return Err(mistake("Invalid template control keyword", detail, word));
            }
        };
        match open.directives.pop() {
            Some("if") if keyword == "else" => {
                open.directives.push("else");
                Ok((PieceKind::Else, extra))
            }
            Some(opener) if keyword == ending_of(opener) => {
                self.depth -= 1;
                Ok((PieceKind::End, extra))
            }
            Some(opener) => {
                let detail = format!("`{}` should come first.", ending_of(opener));
                Err(mistake(unexpected, detail, tag))
            }
            None => Err(mistake(unexpected, "No directive is open here.", tag)),
        }
    }
}

fn ending_of(keyword: &str) -> &'static str {
    if keyword == "for" { "endfor" } else { "endif" }
}
