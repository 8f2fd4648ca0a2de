//! Follows a secret into the parts of an expression that it comes from.

use foreknown_report::LeftOutReason;
use foreknown_syntax::{Expr, ExprKind, FunctionCall, Span, TemplatePart};

use super::scope::Scope;
use super::{Tracer, name_in};
use crate::secrets::demand::{Demand, is_secret_text};
use crate::secrets::secret::{Form, Ingredient, Place, Secret};

impl<'a> Tracer<'a> {
    pub fn follow(&mut self, expr: &'a Expr, scope: &Scope<'a>, demand: &Demand) {
        if !self.followed.insert((expr, demand.clone())) {
            return;
        }
        if demand.reason == LeftOutReason::Sensitive {
            self.ingredients.push(Ingredient {
                file: scope.file.path.clone(),
                span: expr.span,
                is_whole: demand.path.is_empty() && !demand.is_mixed,
            });
        }
        match &expr.kind {
            ExprKind::String(text) if is_secret_text(text, demand) => {
                self.add(scope, expr.span, Form::String(text.clone()), demand);
            }
            ExprKind::Number(_) if demand.covers_keys && !demand.is_mixed => {
                self.add(scope, expr.span, Form::Number, demand);
            }
            ExprKind::Unread => self.add(scope, expr.span, Form::Unread, demand),
            ExprKind::Template(parts) => self.template(expr, parts, scope, demand),
            ExprKind::Interpolation(inner)
            | ExprKind::Parentheses(inner)
            | ExprKind::Unary(_, inner) => self.follow(inner, scope, demand),
            ExprKind::Tuple(members) => {
                let demand = demand.on_member(None).unwrap_or_else(|| demand.whole());
                for member in members {
                    self.follow(member, scope, &demand);
                }
            }
            ExprKind::Object(items) => {
                for item in items {
                    let key = item.key.as_string();
                    if let Some(key) = key
                        && demand.covers_keys
                        && demand.path.is_empty()
                    {
                        self.add(scope, item.key.span, Form::Key(key.clone()), demand);
                    }
                    if let Some(demand) = demand.on_member(key) {
                        self.follow(&item.value, scope, &demand);
                    }
                }
            }
            ExprKind::Variable(root) => self.reference(root, &[], scope, demand),
            ExprKind::Traversal(traversal) => match expr.as_reference() {
                Some((root, steps)) => self.reference(root, steps, scope, demand),
                None => {
                    let demand = demand.under(traversal.steps.iter().map(name_in));
                    self.follow(&traversal.source, scope, &demand);
                }
            },
            ExprKind::Call(call) => self.call(call, expr.span, scope, demand),
            ExprKind::Conditional(choice) => {
                self.follow(&choice.then, scope, demand);
                self.follow(&choice.otherwise, scope, demand);
            }
            ExprKind::For(each) => {
                let demand = demand.on_member(None).unwrap_or_else(|| demand.whole());
                self.follow(&each.value, &scope.in_loop(each), &demand);
            }
            _ => {}
        }
    }

    /// The literal text between the interpolations, a line at a time.
    fn template(
        &mut self,
        expr: &'a Expr,
        parts: &[TemplatePart],
        scope: &Scope<'a>,
        demand: &Demand,
    ) {
        let (text, demand) = (&*scope.file.text, demand.mixed());
        let mut inner = Vec::new();
        expr.for_each_child(&mut |child| {
            inner.push(child.span);
            self.follow(child, scope, &demand);
        });
        let mut runs = Vec::new();
        add_literal_runs(parts, &mut runs);
        let written = expr.span.text(text);
        let mut done = expr.span.start as usize;
        if written.starts_with("<<") {
            done += written.find('\n').unwrap_or(0);
        }
        for run in runs {
            let rest = Span::new(done, expr.span.end as usize).text(text);
            let mut places = rest
                .match_indices(run)
                .map(|(at, _)| Span::new(done + at, done + at + run.len()));
            let Some(span) = places.find(|span| !inner.iter().any(|one| one.contains(span.start)))
            else {
                // It is written with escapes, so all of the template has to go.
                return self.add(scope, expr.span, Form::String(written.into()), &demand);
            };
            done = span.end as usize;
            if is_secret_text(run, &demand) {
                self.add(scope, span, Form::Text, &demand);
            }
        }
    }

    fn call(&mut self, call: &'a FunctionCall, span: Span, scope: &Scope<'a>, demand: &Demand) {
        let name = call.name.text.trim_start_matches("core::");
        if name.starts_with("file") || name == "templatefile" {
            self.files_read(scope.file, span, demand.reason);
        }
        let arguments = &call.arguments[..];
        let (first, rest) = arguments.split_at(arguments.len().min(1));
        let (passed, demand) = match name {
            _ if name.starts_with("file") => return,
            "length" | "contains" | "can" | "issensitive" | "timeadd" | "formatdate" => return,
            "lookup" | "element" => {
                if let Some(default) = arguments.get(2) {
                    self.follow(default, scope, demand);
                }
                let key = rest.first().and_then(Expr::as_string).cloned();
                (first, demand.under([key]))
            }
            "merge" | "concat" | "try" | "coalesce" | "coalescelist" | "tomap" | "tolist"
            | "toset" | "tostring" | "tonumber" | "sensitive" | "nonsensitive" | "distinct"
            | "compact" | "ephemeralasnull" => (arguments, demand.clone()),
            "split" | "regex" | "regexall" | "indent" => (rest, demand.whole()),
            "join" | "templatefile" => (rest, demand.mixed()),
            "format" | "formatlist" => {
                self.format_text(first, scope, demand);
                (rest, demand.mixed())
            }
            "substr" | "replace" | "slice" | "trim" | "trimprefix" | "trimsuffix" | "parseint"
            | "textencodebase64" | "textdecodebase64" | "convert" => (first, demand.whole()),
            _ if name.starts_with("cidr") => (first, demand.whole()),
            _ => (arguments, demand.whole()),
        };
        for argument in passed {
            self.follow(argument, scope, &demand);
        }
    }

    /// The text of a format before its first verb, and after the letter of each.
    fn format_text(&mut self, format: &'a [Expr], scope: &Scope<'a>, demand: &Demand) {
        let Some(format) = format.first().filter(|format| format.as_string().is_some()) else {
            return;
        };
        let (written, demand) = (format.span.text(&scope.file.text), demand.mixed());
        if !written.starts_with('"') {
            return;
        }
        let mut start = format.span.start as usize + 1;
        for (index, piece) in written[1..written.len() - 1].split('%').enumerate() {
            let letter = piece.find(|c: char| c.is_ascii_alphabetic());
            let verb = match index {
                0 => 0,
                _ => letter.map_or(piece.len(), |at| at + 1),
            };
            if is_secret_text(&piece[verb..], &demand) {
                let span = Span::new(start + verb, start + piece.len());
                self.add(scope, span, Form::Text, &demand);
            }
            start += piece.len() + 1;
        }
    }

    fn add(&mut self, scope: &Scope, span: Span, form: Form, demand: &Demand) {
        let line = scope.file.lines().position(span.start).line;
        self.found.push(Secret {
            place: Place::File(scope.file.path.clone()),
            span,
            form,
            name: format!("{}:{line}", scope.file.path),
            reason: demand.reason,
        });
    }
}

/// The stretches of literal text that need no escape, and so are written as they read.
fn add_literal_runs<'p>(parts: &'p [TemplatePart], runs: &mut Vec<&'p str>) {
    for part in parts {
        match part {
            TemplatePart::Literal(text) => {
                let pieces = text.split(|c: char| c.is_control() || "\"\\${%".contains(c));
                runs.extend(pieces.map(str::trim).filter(|run| !run.is_empty()));
            }
            TemplatePart::Interpolation(_) => {}
            TemplatePart::If(directive) => {
                add_literal_runs(&directive.then, runs);
                add_literal_runs(&directive.otherwise, runs);
            }
            TemplatePart::For(directive) => add_literal_runs(&directive.body, runs),
        }
    }
}
