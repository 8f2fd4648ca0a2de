//! The secret parts of a constant: a default, a line of a variables file, a flag.

use foreknown_report::{LeftOutReason, Workspace};
use foreknown_syntax::{Expr, ExprKind, Span, parse_expression};

use super::demand::{Demand, is_secret_text};
use super::lookalikes::is_secret_name;
use super::secret::{Form, Place, Secret};

/// Collects the secret parts of a value that refers to nothing.
pub(super) struct Constant<'a> {
    place: Place,
    name: &'a str,
    found: &'a mut Vec<Secret>,
}

impl<'a> Constant<'a> {
    pub fn new(place: Place, name: &'a str, found: &'a mut Vec<Secret>) -> Self {
        Constant { place, name, found }
    }

    pub fn add(&mut self, expr: &Expr, demand: &Demand) {
        match &expr.kind {
            ExprKind::Null | ExprKind::Bool(_) => {}
            ExprKind::String(text) => {
                if is_secret_text(text, demand) {
                    self.push(expr.span, Form::String(text.clone()), demand);
                }
            }
            ExprKind::Number(_) => {
                if demand.reason != LeftOutReason::Credential {
                    self.push(expr.span, Form::Number, demand);
                }
            }
            ExprKind::Parentheses(inner) | ExprKind::Unary(_, inner) => self.add(inner, demand),
            ExprKind::Tuple(members) => {
                if let Some(demand) = demand.on_member(None) {
                    members.iter().for_each(|member| self.add(member, &demand));
                }
            }
            ExprKind::Object(items) => {
                for item in items {
                    let key = item.key.as_string();
                    if demand.covers_keys && demand.path.is_empty() {
                        match key {
                            Some(key) => self.push(item.key.span, Form::Key(key.clone()), demand),
                            None => self.add(&item.key, demand),
                        }
                    }
                    if let Some(demand) = demand.on_member(key) {
                        self.add(&item.value, &demand);
                    }
                }
            }
            _ => self.push(expr.span, Form::Unread, demand),
        }
    }

    /// Whatever stands under a name such as `password`.
    pub fn add_named(&mut self, name: &str, expr: &Expr) {
        match &expr.kind {
            _ if is_secret_name(name) => self.add(expr, &Demand::new(LeftOutReason::Credential)),
            ExprKind::Tuple(members) => members.iter().for_each(|one| self.add_named("", one)),
            ExprKind::Object(items) => {
                for item in items {
                    self.add_named(item.key.as_string().map_or("", |key| key), &item.value);
                }
            }
            _ => {}
        }
    }

    /// The text of a flag, which is an expression or else the string itself.
    pub fn add_text(&mut self, workspace: &Workspace, demand: &Demand) {
        let text = self.place.text(workspace);
        let parsed = parse_expression(text).expr;
        let is_all = parsed.span.len() as usize == text.trim().len();
        match parsed.kind {
            ExprKind::Tuple(_) | ExprKind::Object(_) if is_all => {
                self.add(&parsed, demand);
                let mut read = Vec::new();
                add_literals(&parsed, &mut read);
                for span in lines_between(text, read) {
                    self.push(span, Form::Unread, demand);
                }
            }
            ExprKind::Bool(_) | ExprKind::String(_) if is_all => self.add(&parsed, demand),
            ExprKind::Number(_) if is_all => self.push(parsed.span, Form::Number, demand),
            _ if is_secret_text(text, demand) => {
                self.push(Span::new(0, text.len()), Form::Text, demand);
            }
            _ => {}
        }
    }

    fn push(&mut self, span: Span, form: Form, demand: &Demand) {
        self.found.push(Secret {
            place: self.place.clone(),
            span,
            form,
            name: self.name.into(),
            reason: demand.reason,
        });
    }
}

pub(super) fn add_literals(expr: &Expr, spans: &mut Vec<Span>) {
    match &expr.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {
            spans.push(expr.span);
        }
        ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::Parentheses(_) => {
            expr.for_each_child(&mut |child| add_literals(child, spans));
        }
        ExprKind::Unread => {}
        _ => spans.push(expr.span),
    }
}

/// What lies outside these spans, but for the punctuation that joins them.
pub(super) fn lines_between(text: &str, mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort();
    spans.push(Span::new(text.len(), text.len()));
    let is_joint = |c: char| c.is_whitespace() || "=:,{}[]()\u{feff}".contains(c);
    let (mut lines, mut done) = (Vec::new(), 0);
    for span in spans {
        let gap = Span::new(done, span.start as usize).text(text);
        for line in gap.split_inclusive('\n') {
            let rest = line.trim_start_matches(is_joint);
            let start = done + line.len() - rest.len();
            if !rest.is_empty() {
                lines.push(Span::new(start, start + rest.trim_end().len()));
            }
            done += line.len();
        }
        done = done.max(span.end as usize);
    }
    lines
}
