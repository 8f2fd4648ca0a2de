//! Secrets among the values of variables: in variables files, flags and the environment.

use foreknown_plan::{Plan, SourceFile};
use foreknown_report::{LeftOutReason, VariableSetting, Workspace};
use foreknown_syntax::{Expr, ExprKind, Span, parse_expression};

use super::lookalikes::is_secret_name;
use super::sources::Sources;
use super::tracing::{Demand, is_secret_text};
use super::{Form, Place, Purpose, Secret};

/// All but the values that tracing finds.
pub(super) fn find(
    sources: &Sources,
    workspace: &Workspace,
    plan: Option<&Plan>,
    purpose: Purpose,
    found: &mut Vec<Secret>,
) {
    let root = &workspace.root;
    // `file` is where the value is written; `None` for a flag.
    let reason_against = |name: &str, file: Option<&str>| {
        let is_read = sources.references(root, "var", name) > 0;
        if !is_read && !sources.declares_variable(root, name) {
            return Some(LeftOutReason::Unused);
        }
        if purpose != Purpose::Sharing {
            return None;
        }
        let Some(plan) = plan else {
            return Some(LeftOutReason::Unchecked);
        };
        if is_read && plan.secrecy().is_given_in(name, file) {
            return None;
        }
        Some(LeftOutReason::Unused)
    };
    let all_of = |reason| Demand {
        covers_keys: true,
        ..Demand::new(reason)
    };
    let by_name = Demand::new(LeftOutReason::Credential);
    for file in &sources.variable_files {
        for attribute in &file.body.attributes {
            let name = &attribute.name.text;
            let item = format!("var.{name}");
            let mut constant = Constant::new(Place::File(file.path.clone()), &item, found);
            if let Some(reason) = reason_against(name, Some(&file.path)) {
                constant.add(&attribute.value, &all_of(reason));
            }
            constant.add_named(name, &attribute.value);
        }
        add_unread(file, found);
    }
    for (index, setting) in workspace.variables.iter().enumerate() {
        let (name, reason) = match setting {
            VariableSetting::Environment { name, .. } => (name, Some(LeftOutReason::Environment)),
            VariableSetting::Value { name, .. } => {
                let sets_it = |later: &VariableSetting| matches!(later, VariableSetting::Value { name: other, .. } if other == name);
                if workspace.variables[index + 1..].iter().any(sets_it) {
                    (name, Some(LeftOutReason::Unused))
                } else {
                    (name, reason_against(name, None))
                }
            }
            VariableSetting::File(_) => continue,
        };
        let item = format!("var.{name}");
        let mut constant = Constant::new(Place::Setting(index), &item, found);
        if let Some(reason) = reason {
            constant.add_text(workspace, &all_of(reason));
        } else if is_secret_name(name) {
            constant.add_text(workspace, &by_name);
        }
    }
    for name in workspace.assumptions.keys() {
        let mut constant = Constant::new(Place::Assumption(name.clone()), name, found);
        if is_secret_name(name) {
            constant.add_text(workspace, &by_name);
        }
    }
}

/// Nothing says whose value a comment or a broken line holds.
fn add_unread(file: &SourceFile, found: &mut Vec<Secret>) {
    let mut read = Vec::new();
    for attribute in &file.body.attributes {
        read.push(attribute.name.span);
        add_literals(&attribute.value, &mut read);
    }
    for span in lines_between(&file.text, read) {
        found.push(Secret {
            place: Place::File(file.path.clone()),
            span,
            form: Form::Unread,
            name: format!("{}:comments", file.path),
            reason: LeftOutReason::Unused,
        });
    }
}

fn add_literals(expr: &Expr, spans: &mut Vec<Span>) {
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
fn lines_between(text: &str, mut spans: Vec<Span>) -> Vec<Span> {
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
    fn add_named(&mut self, name: &str, expr: &Expr) {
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
