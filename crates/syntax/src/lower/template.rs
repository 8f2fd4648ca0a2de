//! Builds a template from its pieces: trims at `~`, removes a heredoc's indent, and nests directives.

use std::borrow::Cow;

use hcl::edit::expr::{self as shape, Expression as Shape};

use super::Lowering;
use crate::escapes::decode;
use crate::mask::{Piece, PieceKind, Template, TemplateStyle};
use crate::tree::{Expr, ExprKind, ForDirective, IfDirective, TemplatePart};

/// The text of each piece that is a literal.
type Literals<'a> = Vec<Option<Cow<'a, str>>>;

/// What is left of a template while its parts are built.
struct Remaining<'a> {
    pieces: &'a [Piece],
    literals: Literals<'a>,
    next: usize,
    expressions: Box<dyn Iterator<Item = &'a Shape> + 'a>,
}

impl<'a> Lowering<'a> {
    pub(super) fn template(&mut self, template: &Template, expressions: &shape::Array) -> ExprKind {
        let mut parts = self.parts(&mut Remaining {
            pieces: &template.pieces,
            literals: self.literals(template),
            next: 0,
            expressions: Box::new(expressions.iter()),
        });
        match (parts.pop(), parts.is_empty()) {
            (None, _) => ExprKind::String("".into()),
            (Some(TemplatePart::Literal(text)), true) => ExprKind::String(text),
            (Some(TemplatePart::Interpolation(only)), _) if template.pieces.len() == 1 => {
                ExprKind::Interpolation(Box::new(only))
            }
            (Some(last), _) => {
                parts.push(last);
                ExprKind::Template(parts)
            }
        }
    }

    fn literals(&self, template: &Template) -> Literals<'a> {
        let options = self.mask.options;
        let text_of = |piece: &Piece| {
            matches!(piece.kind, PieceKind::Literal)
                .then(|| decode(self.text(&piece.range), template.style, options))
        };
        let mut literals: Literals = template.pieces.iter().map(text_of).collect();
        // A `~` trims the one piece beside it, which is at most a line.
        for (at, piece) in template.pieces.iter().enumerate() {
            if literals[at].is_some() {
                continue;
            }
            let tag = self.text(&piece.range);
            if tag[2..].starts_with('~')
                && let Some(Some(before)) = literals[..at].last_mut()
            {
                *before = before.trim_end().to_owned().into();
            }
            if tag.ends_with("~}")
                && let Some(Some(after)) = literals.get_mut(at + 1)
            {
                *after = after.trim_start().to_owned().into();
            }
        }
        if template.style == TemplateStyle::IndentedHeredoc {
            remove_indent(&mut literals);
        }
        literals
    }

    /// Builds parts up to and past the next `else`, `endif` or `endfor` of this level.
    fn parts(&mut self, remaining: &mut Remaining) -> Vec<TemplatePart> {
        let mut parts = Vec::new();
        self.depth += 1;
        loop {
            let mut text = String::new();
            while let Some(Some(literal)) = remaining.literals.get(remaining.next) {
                text.push_str(literal);
                remaining.next += 1;
            }
            if !text.is_empty() {
                parts.push(TemplatePart::Literal(text.into()));
            }
            match self.tag(remaining) {
                Some(part) => parts.push(part),
                None => break,
            }
        }
        self.depth -= 1;
        parts
    }

    fn tag(&mut self, remaining: &mut Remaining) -> Option<TemplatePart> {
        let piece = remaining.pieces.get(remaining.next)?;
        remaining.next += 1;
        let last = |remaining: &Remaining| remaining.next - 1;
        let pieces = remaining.pieces;
        Some(match &piece.kind {
            PieceKind::Literal | PieceKind::Else | PieceKind::End => return None,
            PieceKind::Interpolation => TemplatePart::Interpolation(self.next_expr(remaining)?),
            PieceKind::If => TemplatePart::If(Box::new(IfDirective {
                condition: self.next_expr(remaining)?,
                then: self.parts(remaining),
                otherwise: match pieces[last(remaining)].kind {
                    PieceKind::Else => self.parts(remaining),
                    _ => Vec::new(),
                },
                span: self.span(&(piece.range.start..pieces[last(remaining)].range.end)),
            })),
            PieceKind::For(variables) => TemplatePart::For(Box::new(ForDirective {
                key_variable: variables.0.clone().map(|key| self.name(key)),
                value_variable: self.name(variables.1.clone()),
                collection: self.next_expr(remaining)?,
                body: self.parts(remaining),
                span: self.span(&(piece.range.start..pieces[last(remaining)].range.end)),
            })),
        })
    }

    fn next_expr(&mut self, remaining: &mut Remaining) -> Option<Expr> {
        remaining.expressions.next().map(|shape| self.expr(shape))
    }
}

/// Removes the smallest indent from every line. A tag that starts a line has none, and blank lines
/// are neither counted nor changed.
fn remove_indent(literals: &mut Literals) {
    let mut starts_line = true;
    let mut lines = Vec::new();
    for literal in literals {
        let ends_line = literal.as_ref().is_some_and(|text| text.ends_with('\n'));
        if starts_line {
            let Some(text) = literal else { return };
            if !(ends_line && text.trim().is_empty()) {
                lines.push(text);
            }
        }
        starts_line = ends_line;
    }
    let indent_of = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
    let indent = lines.iter().map(|line| indent_of(line)).min().unwrap_or(0);
    for line in lines {
        let length = line.chars().take(indent).map(char::len_utf8).sum();
        match line {
            Cow::Borrowed(text) => *text = &text[length..],
            Cow::Owned(text) => text.replace_range(..length, ""),
        }
    }
}
