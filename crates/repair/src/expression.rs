//! An expression together with its surroundings and its traced values.

use std::rc::Rc;

use foreknown_plan::Plan;
use foreknown_plan::config::span;
use foreknown_syntax::{Attribute, Body, Expr, ExprKind, For, Span, Step};
use foreknown_value::{Site, Value};

use crate::module_file::{ModuleFile, Section};
use crate::prose::one_line;

/// How many locals one may name in turn before it is taken for a cycle.
const MAX_ALIASES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Expression<'a> {
    pub at: ModuleFile<'a>,
    pub expr: &'a Expr,
}

impl<'a> Expression<'a> {
    pub fn at_site(plan: &'a Plan, site: Site) -> Option<Expression<'a>> {
        let at = ModuleFile::of(plan, site)?;
        Some(at.code(at.file.expression_at(span(site))?))
    }

    pub fn with(self, expr: &'a Expr) -> Expression<'a> {
        self.at.code(expr)
    }

    pub fn is(self, other: Expression) -> bool {
        std::ptr::eq(self.expr, other.expr)
    }

    pub fn text(self) -> &'a str {
        self.at.text(self.expr.span)
    }

    /// Fit to stand between backticks.
    pub fn brief(self) -> String {
        one_line(self.text())
    }

    /// Its text, in parentheses if an operator or an index would otherwise take only part of it.
    pub fn operand(self) -> String {
        match self.expr.kind {
            ExprKind::Conditional(_) | ExprKind::Binary(_) | ExprKind::Unary(..) => {
                format!("({})", self.text())
            }
            _ => self.text().into(),
        }
    }

    /// Itself and all that is inside it, parents first.
    pub fn parts(self) -> Vec<Expression<'a>> {
        let mut parts = Vec::new();
        self.expr.walk(&mut |expr| parts.push(self.with(expr)));
        parts
    }

    pub fn section(self) -> Option<Section<'a>> {
        self.at.section_around(self.expr.span)
    }

    /// The argument that it is part of, and the block that directly holds that.
    pub fn attribute(self) -> Option<(Section<'a>, &'a Attribute)> {
        let mut block = self.section()?.block;
        let inner = |body: &'a Body| {
            body.blocks
                .iter()
                .find(|block| block.span.covers(self.expr.span))
        };
        while let Some(nested) = inner(&block.body) {
            block = nested;
        }
        let attribute = block
            .body
            .attributes
            .iter()
            .find(|attribute| attribute.span.covers(self.expr.span))?;
        Some((Section { at: self.at, block }, attribute))
    }

    /// The expressions around it, innermost first.
    pub fn ancestors(self) -> Vec<Expression<'a>> {
        let (mut path, mut next) = (
            Vec::new(),
            self.attribute().map(|(_, attribute)| &attribute.value),
        );
        while let Some(outer) = next.take().filter(|outer| outer.id != self.expr.id) {
            path.push(self.with(outer));
            outer.for_each_child(&mut |child| {
                if child.span.covers(self.expr.span) {
                    next = Some(child);
                }
            });
        }
        path.reverse();
        path
    }

    pub fn parent(self) -> Option<Expression<'a>> {
        self.ancestors().first().copied()
    }

    /// The expression that takes its value, past any parentheses; `None` if the argument does.
    pub fn taker(self) -> Option<Expression<'a>> {
        let mut ancestors = self.ancestors().into_iter();
        ancestors.find(|outer| !matches!(outer.expr.kind, ExprKind::Parentheses(_)))
    }

    /// The `for` expressions whose names it can use, innermost first.
    pub fn loops(self) -> Vec<(Expression<'a>, &'a For)> {
        let loops = self
            .ancestors()
            .into_iter()
            .filter_map(|outer| Some((outer, outer.as_loop()?)));
        loops
            .filter(|(_, each)| !each.collection.span.covers(self.expr.span))
            .collect()
    }

    pub fn as_loop(self) -> Option<&'a For> {
        match &self.expr.kind {
            ExprKind::For(each) => Some(each),
            _ => None,
        }
    }

    /// The function's name and its arguments, unless the last is expanded.
    pub fn as_call(self) -> Option<(&'a str, Vec<Expression<'a>>)> {
        match &self.expr.kind {
            ExprKind::Call(call) if !call.expands_last => {
                let arguments = call.arguments.iter().map(|argument| self.with(argument));
                Some((
                    call.name.text.trim_start_matches("core::"),
                    arguments.collect(),
                ))
            }
            _ => None,
        }
    }

    /// The one argument of a call to one of these functions.
    pub fn argument_of(self, names: &[&str]) -> Option<Expression<'a>> {
        let (name, arguments) = self.as_call()?;
        (names.contains(&name) && arguments.len() == 1).then(|| arguments[0])
    }

    /// Without the parentheses or the `"${…}"` around it.
    pub fn bare(self) -> Expression<'a> {
        match &self.expr.kind {
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) => {
                self.with(inner).bare()
            }
            _ => self,
        }
    }

    /// The `name` of `root.name`, with nothing after it.
    pub fn name_in(self, root: &str) -> Option<&'a Rc<str>> {
        match self.expr.as_reference()? {
            (start, [step]) if &**start == root => step.as_attribute(),
            _ => None,
        }
    }

    /// If it is a reference that starts with `address`, the span of that part.
    pub fn span_of(self, address: &str) -> Option<Span> {
        let (root, steps) = self.expr.as_reference()?;
        let mut names = address.split('.');
        let (mut steps, mut end) = (steps.iter(), self.expr.span.end);
        (names.next()? == &**root).then_some(())?;
        for name in names {
            end = steps
                .next()
                .filter(|step| step.as_attribute().is_some_and(|own| &**own == name))?
                .span
                .end;
        }
        Some(Span {
            end,
            ..self.expr.span
        })
    }

    /// Its text up to one of its steps.
    pub fn before(self, step: &Step) -> &'a str {
        self.at
            .text(Span {
                end: step.span.start,
                ..self.expr.span
            })
            .trim_end()
    }

    /// What it stands for, through the locals that only name it.
    pub fn resolved(self) -> Expression<'a> {
        let next = |code: &Expression<'a>| Some(code.at.local(code.name_in("local")?)?.bare());
        let aliases = std::iter::successors(Some(self.bare()), next);
        aliases.take(MAX_ALIASES).last().unwrap_or(self)
    }

    /// The uses in it of a loop's variable, or of `each`.
    pub fn uses_of(self, name: &str) -> Vec<Expression<'a>> {
        let mut parts = self.parts();
        parts.retain(|part| part.expr.as_keyword() == Some(name));
        parts
    }

    /// Whether it means the same anywhere in its module.
    pub fn is_movable(self) -> bool {
        let loops = self.loops();
        let bound = loops
            .iter()
            .flat_map(|(_, each)| each.key_variable.iter().chain([&each.value_variable]));
        let mut names = bound
            .map(|name| &*name.text)
            .chain(["each", "count", "self"]);
        names.all(|name| self.uses_of(name).is_empty())
    }

    /// What it evaluated to, in the first few of its evaluations.
    pub fn values(self) -> Vec<Value> {
        let trace = self.at.plan.trace();
        let record = trace
            .as_ref()
            .and_then(|trace| trace.get(self.at.file.id, self.expr.id));
        let samples = record.into_iter().flat_map(|record| &record.samples);
        samples.map(|sample| sample.value.clone()).collect()
    }

    /// An evaluation with something unknown in it, or else the first.
    pub fn value(self) -> Option<Value> {
        let values = self.values();
        values
            .iter()
            .find(|value| value.has_unknown())
            .or(values.first())
            .cloned()
    }

    pub fn has_unknown(self) -> bool {
        self.values().iter().any(Value::has_unknown)
    }

    /// Whether this holds for every evaluation. Not if there are none, or more than the trace keeps.
    pub fn always(self, holds: impl Fn(&Value) -> bool) -> bool {
        let trace = self.at.plan.trace();
        let record = trace
            .as_ref()
            .and_then(|trace| trace.get(self.at.file.id, self.expr.id));
        record.is_some_and(|record| {
            record.count as usize == record.samples.len()
                && record.samples.iter().all(|sample| holds(&sample.value))
        })
    }

    /// `wanted`, or a variant of it that nothing in this argument is called.
    pub fn unused_name(self, wanted: &str) -> String {
        let whole = self.ancestors().last().copied().unwrap_or(self);
        let is_bound = |name: &str| {
            let mut loops = whole.parts().into_iter().filter_map(Expression::as_loop);
            loops.any(|each| {
                each.key_variable
                    .iter()
                    .chain([&each.value_variable])
                    .any(|bound| &*bound.text == name)
            })
        };
        unused(wanted, |name| {
            is_bound(name) || !whole.uses_of(name).is_empty()
        })
    }
}

/// `wanted`, or else `wanted_2` and so on.
pub(crate) fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [wanted.to_string()]
        .into_iter()
        .chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
