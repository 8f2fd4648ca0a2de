//! Parsed files, kept from one run to the next while their text stays the same.

use std::cell::OnceCell;

use std::rc::Rc;

use foreknown_report::Location;
use foreknown_syntax::{
    self as syntax, Body, Expr, JsonKind, LineIndex, Options, Span, SyntaxError,
};
use foreknown_value::Site;
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub struct SourceFile {
    /// What a [`Site`] calls it. A path keeps its number for as long as the cache lives.
    pub id: u32,
    pub path: Rc<str>,
    pub text: Rc<str>,
    /// Empty for a template or a lone expression.
    pub body: Body,
    /// The whole of a template or a lone expression.
    pub expression: Option<Expr>,
    pub errors: Vec<SyntaxError>,
    pub expression_count: u32,
    lines: OnceCell<LineIndex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Grammar {
    Native(Options),
    Json(JsonKind),
    Template,
    Expression,
}

impl SourceFile {
    fn parse(id: u32, path: Rc<str>, text: Rc<str>, grammar: Grammar) -> SourceFile {
        let of_file = |file: syntax::File| (file.body, None, file.errors, file.expression_count);
        let of_fragment = |part: syntax::Fragment| {
            (
                Body::default(),
                Some(part.expr),
                part.errors,
                part.expression_count,
            )
        };
        let (body, expression, errors, expression_count) = match grammar {
            Grammar::Native(options) => of_file(syntax::parse_file(&text, options)),
            Grammar::Json(kind) => of_file(syntax::parse_json_file(&text, kind)),
            Grammar::Template => of_fragment(syntax::parse_template(&text)),
            Grammar::Expression => of_fragment(syntax::parse_expression(&text)),
        };
        SourceFile {
            id,
            path,
            text,
            body,
            expression,
            errors,
            expression_count,
            lines: OnceCell::new(),
        }
    }

    /// The outermost expression with exactly this span.
    pub fn expression_at(&self, span: Span) -> Option<&Expr> {
        let mut found = None;
        self.walk(&mut |expr| {
            if expr.span == span && found.is_none() {
                found = Some(expr);
            }
        });
        found
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    /// A stretch of this file, in no module instance in particular.
    pub fn site(&self, span: Span) -> Site {
        crate::config::site(self.id, span)
    }

    pub fn location(&self, span: Span) -> Location {
        let (start, end) = (
            self.lines().position(span.start),
            self.lines().position(span.end),
        );
        Location {
            file: self.path.to_string(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            start: span.start,
            end: span.end,
        }
    }

    /// Visits every expression in the file, parents first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.body.walk(visit);
        self.expression.iter().for_each(|expr| expr.walk(visit));
    }
}

#[derive(Default)]
pub(crate) struct SourceCache {
    files: FxHashMap<(Rc<str>, Grammar), Rc<SourceFile>>,
}

impl SourceCache {
    pub fn parse(&mut self, path: &str, text: &Rc<str>, grammar: Grammar) -> Rc<SourceFile> {
        let key = (Rc::from(path), grammar);
        let id = match self.files.get(&key) {
            Some(file) if Rc::ptr_eq(&file.text, text) || file.text == *text => {
                return file.clone();
            }
            Some(file) => file.id,
            None => self.files.len() as u32,
        };
        let file = Rc::new(SourceFile::parse(id, key.0.clone(), text.clone(), grammar));
        self.files.insert(key, file.clone());
        file
    }
}
