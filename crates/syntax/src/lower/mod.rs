//! Has hcl-rs parse a masked value, and turns its tree into ours.
//!
//! Only shapes and spans come from hcl-rs. Every leaf is read from the original text.

mod steps;

mod template;

use std::ops::Range;
use std::rc::Rc;

use foreknown_base::{ExprId, Span};
use hcl::edit::Span as _;
use hcl::edit::expr::{self as shape, Expression as Shape};

use crate::cursor::{Breaks, starts_word, word_length};
use crate::error::{Parsed, limit, too_large};
use crate::escapes::decode;
use crate::limits::{MAX_FILE_BYTES, MAX_OPERATORS, MAX_TREE_DEPTH};
use crate::mask::{Mask, TemplateStyle, hexadecimal};
use crate::options::ParseOptions;
use crate::tree::*;

/// Hands out the expression ids of one file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ids(u32);

impl Ids {
    pub fn count(self) -> u32 {
        self.0
    }

    pub fn reserve(&mut self, count: usize) -> Range<u32> {
        let first = self.0;
        self.0 += count as u32;
        first..self.0
    }

    pub fn expr(&mut self, span: Span, kind: ExprKind) -> Expr {
        let id = ExprId::new(self.reserve(1).start as usize);
        Expr { id, span, kind }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Expression,
    Template,
}

/// Maps an offset in the text that is parsed to one in its file. They differ inside a JSON string.
pub(crate) type Locate<'a> = &'a dyn Fn(usize) -> usize;

/// Parses a text that is one expression or one template.
pub(crate) fn fragment(text: &str, form: Form, ids: &mut Ids, locate: Locate) -> Parsed<Expr> {
    if text.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut mask = Mask::new(text, ParseOptions::default());
    mask.is_fragment = true;
    let masked = match form {
        Form::Template => mask.template_file(),
        Form::Expression => mask.value(Breaks::Skip).and_then(|()| {
            let detail = "The expression ends before this.";
            match mask.cursor.peek(Breaks::Skip) {
                None => Ok(()),
                Some(_) => Err(mask
                    .cursor
                    .unexpected("Extra characters after expression", detail)),
            }
        }),
    };
    masked
        .and_then(|()| lower(&mask, ids, locate))
        .map_err(|mut error| {
            let range = error.span.range();
            error.span = Span::new(locate(range.start), locate(range.end));
            error
        })
}

/// The tree of the value that was last masked.
pub(crate) fn lower(mask: &Mask, ids: &mut Ids, locate: Locate) -> Parsed<Expr> {
    let mut lowering = Lowering {
        mask,
        ids,
        locate,
        depth: 0,
        too_deep: false,
    };
    // Most arguments are one string or reference, which has no shape to find.
    match &mask.shape[..] {
        word if word.iter().all(|&byte| byte == b'_') => return Ok(lowering.word(mask.range())),
        [b'[', inside @ .., b']'] if inside.iter().all(|&byte| byte == b' ') => {
            return Ok(lowering.bracketed(mask.range(), &shape::Array::new()));
        }
        _ => {}
    }
    let shape = std::str::from_utf8(&mask.shape)
        .ok()
        .and_then(|shape| hcl::edit::parser::parse_expr(shape).ok());
    match shape.map(|shape| lowering.expr(&shape)) {
        Some(expr) if !lowering.too_deep => Ok(expr),
        _ => {
            let detail = format!(
                "foreknown reads at most {MAX_OPERATORS} chained operators, in a value at most \
                 {MAX_TREE_DEPTH} operations deep. Move a part of it into a local value."
            );
            let range = mask.start..mask.range().end.min(mask.cursor.text.len());
            Err(limit("Expression too complex", detail, range))
        }
    }
}

struct Lowering<'a> {
    mask: &'a Mask<'a>,
    ids: &'a mut Ids,
    locate: Locate<'a>,
    depth: usize,
    too_deep: bool,
}

impl<'a> Lowering<'a> {
    /// Where a node of the shape lies in the text.
    fn range(&self, span: Option<Range<usize>>) -> Range<usize> {
        let span = span.unwrap_or_default();
        self.mask.start + span.start..self.mask.start + span.end
    }

    fn text(&self, range: &Range<usize>) -> &'a str {
        self.mask.cursor.text.get(range.clone()).unwrap_or_default()
    }

    fn span(&self, range: &Range<usize>) -> Span {
        Span::new((self.locate)(range.start), (self.locate)(range.end))
    }

    fn name(&self, range: Range<usize>) -> Name {
        Name {
            text: self.text(&range).into(),
            span: self.span(&range),
        }
    }

    fn node(&mut self, range: &Range<usize>, kind: ExprKind) -> Expr {
        self.ids.expr(self.span(range), kind)
    }

    fn expr(&mut self, shape: &Shape) -> Expr {
        let range = self.range(shape.span());
        if self.depth >= MAX_TREE_DEPTH {
            self.too_deep = true;
            return self.node(&range, ExprKind::Unread);
        }
        self.depth += 1;
        let expr = match shape {
            Shape::Variable(_) => self.word(range),
            Shape::Array(items) => self.bracketed(range, items),
            _ => {
                let kind = self.operation(shape, &range);
                self.node(&range, kind)
            }
        };
        self.depth -= 1;
        expr
    }

    fn operation(&mut self, shape: &Shape, range: &Range<usize>) -> ExprKind {
        match shape {
            Shape::Parenthesis(inner) => ExprKind::Parentheses(Box::new(self.expr(inner.inner()))),
            Shape::Traversal(traversal) => self.traversal(traversal),
            Shape::FuncCall(call) => self.call(call),
            Shape::UnaryOp(unary) => {
                let operator = if self.text(range).starts_with('-') {
                    UnaryOperator::Negate
                } else {
                    UnaryOperator::Not
                };
                ExprKind::Unary(operator, Box::new(self.expr(&unary.expr)))
            }
            Shape::BinaryOp(binary) => self.binary(binary),
            Shape::Conditional(choice) => self.conditional(choice),
            Shape::ForExpr(each) => self.for_expression(each),
            // The mask holds no other shape.
            _ => ExprKind::Unread,
        }
    }

    /// What was masked as a name.
    fn word(&mut self, range: Range<usize>) -> Expr {
        let kind = match self.text(&range) {
            "null" => ExprKind::Null,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            text if text.starts_with(starts_word) => match text.find('.') {
                Some(dot) => ExprKind::Traversal(Box::new(self.dotted_names(&range, dot))),
                None => ExprKind::Variable(text.into()),
            },
            text if text.starts_with(|c: char| c.is_ascii_digit()) => number(text),
            _ => ExprKind::Unread,
        };
        self.node(&range, kind)
    }

    /// A quoted string with no tags.
    fn string(&mut self, range: Range<usize>) -> Expr {
        let inside = self.text(&(range.start + 1..range.end - 1));
        let text = decode(inside, TemplateStyle::Quoted, self.mask.options);
        self.node(&range, ExprKind::String(text.into()))
    }

    /// What was masked as a tuple.
    fn bracketed(&mut self, range: Range<usize>, items: &shape::Array) -> Expr {
        let templates = &self.mask.templates;
        if let Ok(at) = templates.binary_search_by_key(&range.start, |found| found.range.start) {
            let kind = self.template(&templates[at], items);
            return self.node(&templates[at].range, kind);
        }
        let kind = match self.text(&range).as_bytes().first() {
            Some(b'"') => return self.string(range),
            Some(b'{') => self.object(items),
            _ => ExprKind::Tuple(items.iter().map(|item| self.expr(item)).collect()),
        };
        self.node(&range, kind)
    }

    fn object(&mut self, keys_and_values: &shape::Array) -> ExprKind {
        let mut items = Vec::with_capacity(keys_and_values.len() / 2);
        let mut shapes = keys_and_values.iter();
        while let (Some(key), Some(value)) = (shapes.next(), shapes.next()) {
            let range = self.range(key.span());
            let key = match self.text(&range) {
                word if key.is_variable()
                    && word.starts_with(starts_word)
                    && (self.mask.options.legacy || !word.contains('.')) =>
                {
                    self.node(&range, ExprKind::String(word.into()))
                }
                _ => self.expr(key),
            };
            let value = self.expr(value);
            items.push(ObjectItem { key, value });
        }
        ExprKind::Object(items)
    }

    fn call(&mut self, call: &shape::FuncCall) -> ExprKind {
        let mut name = self.name(self.range(call.name.name.span()));
        if word_length(&name.text) < name.text.len() {
            name.text = name.text.split_whitespace().collect::<String>().into();
        }
        ExprKind::Call(Box::new(FunctionCall {
            name,
            arguments: call.args.iter().map(|item| self.expr(item)).collect(),
            expands_last: call.args.expand_final(),
        }))
    }

    fn binary(&mut self, binary: &shape::BinaryOp) -> ExprKind {
        let range = self.range(binary.operator.span());
        let operator = match self.text(&range) {
            "||" => BinaryOperator::Or,
            "&&" => BinaryOperator::And,
            "==" => BinaryOperator::Equal,
            "!=" => BinaryOperator::NotEqual,
            "<" => BinaryOperator::Less,
            "<=" => BinaryOperator::LessOrEqual,
            ">" => BinaryOperator::Greater,
            ">=" => BinaryOperator::GreaterOrEqual,
            "+" => BinaryOperator::Add,
            "-" => BinaryOperator::Subtract,
            "*" => BinaryOperator::Multiply,
            "/" => BinaryOperator::Divide,
            _ => BinaryOperator::Modulo,
        };
        ExprKind::Binary(Box::new(Binary {
            left: self.expr(&binary.lhs_expr),
            operator,

            right: self.expr(&binary.rhs_expr),
        }))
    }

    fn conditional(&mut self, choice: &shape::Conditional) -> ExprKind {
        ExprKind::Conditional(Box::new(Conditional {
            condition: self.expr(&choice.cond_expr),
            then: self.expr(&choice.true_expr),
            otherwise: self.expr(&choice.false_expr),
        }))
    }

    fn for_expression(&mut self, each: &shape::ForExpr) -> ExprKind {
        let intro = &each.intro;
        ExprKind::For(Box::new(For {
            key_variable: (intro.key_var.as_ref()).map(|key| self.name(self.range(key.span()))),
            value_variable: self.name(self.range(intro.value_var.span())),
            collection: self.expr(&intro.collection_expr),
            key: each.key_expr.as_ref().map(|key| self.expr(key)),
            value: self.expr(&each.value_expr),
            groups: each.grouping,
            condition: each.cond.as_ref().map(|filter| self.expr(&filter.expr)),
        }))
    }
}

fn number(text: &str) -> ExprKind {
    let decimal: Rc<str> = match hexadecimal(text) {
        Some(value) => value.to_string().into(),
        None if text.contains(['e', 'E']) => text.replace(".e", "e").replace(".E", "e").into(),
        None => text.into(),
    };
    ExprKind::Number(decimal)
}
