//! An expression together with its surroundings and its traced values.

use foreknown_base::prose::one_line;
use foreknown_plan::Plan;
use foreknown_syntax::{Attribute, Body, Expr, ExprKind, For, Span, Step};
use foreknown_value::{Site, Value};

use crate::build::{self, Binding, Built};
use crate::module_file::{Block, ModuleFile};

#[derive(Clone, Copy)]
pub(crate) struct Expression<'a> {
    pub at: ModuleFile<'a>,
    pub expr: &'a Expr,
}

/// The start of a traversal, up to one of its steps.
#[derive(Clone, Copy)]
pub(crate) struct Prefix<'a> {
    pub of: Expression<'a>,
    pub span: Span,
}

impl<'a> Expression<'a> {
    pub fn at_site(plan: &'a Plan, site: Site) -> Option<Expression<'a>> {
        let at = ModuleFile::of(plan, site)?;
        Some(at.expression(at.file.expression_at(site.span())?))
    }

    /// Another expression of the same file.
    pub fn with(self, expr: &'a Expr) -> Expression<'a> {
        self.at.expression(expr)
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

    pub fn built(self) -> Built {
        self.into()
    }

    /// The text with which `new` can take its place.
    pub fn fitted(self, new: &Built) -> String {
        let needed = match self.parent() {
            Some(parent) => Binding::needed_in(parent.expr, self.expr),
            None => Binding::Conditional,
        };
        new.printed_within(needed)
    }

    /// A copy with some of its parts, which are in order, replaced.
    pub fn rewritten(self, parts: impl IntoIterator<Item = (Expression<'a>, Built)>) -> Built {
        let (mut text, mut start) = (String::new(), self.expr.span.start);
        for (old, new) in parts {
            if old.is(self) {
                return new;
            }
            let end = old.expr.span.start;
            text += self.at.text(Span { start, end });
            text += &old.fitted(&new);
            start = old.expr.span.end;
        }
        let end = self.expr.span.end;
        text += self.at.text(Span { start, end });
        Built::verbatim(&text, &self.expr.kind)
    }

    /// Itself and all that is inside it, parents first.
    pub fn parts(self) -> Vec<Expression<'a>> {
        let mut parts = Vec::new();
        self.expr.walk(&mut |expr| parts.push(self.with(expr)));
        parts
    }

    /// The top-level block that it is in.
    pub fn block(self) -> Option<Block<'a>> {
        self.at.block_around(self.expr.span)
    }

    /// The argument that it is part of, and the block that directly holds that.
    pub fn argument(self) -> Option<(Block<'a>, &'a Attribute)> {
        let span = self.expr.span;
        let inner = |body: &'a Body| body.blocks.iter().find(|block| block.span.covers(span));
        let mut block = self.block()?;
        while let Some(nested) = inner(&block.syntax.body) {
            block.syntax = nested;
        }
        let mut arguments = block.syntax.body.attributes.iter();
        Some((block, arguments.find(|each| each.span.covers(span))?))
    }

    pub fn argument_name(self) -> Option<&'a str> {
        Some(&self.argument()?.1.name.text)
    }

    /// The address of the local that it is part of.
    pub fn local_around(self) -> Option<String> {
        let (block, argument) = self.argument()?;
        (block.kind() == "locals").then(|| format!("local.{}", argument.name.text))
    }

    /// The expressions around it, innermost first.
    pub fn ancestors(self) -> Vec<Expression<'a>> {
        let mut path = Vec::new();
        let mut next = self.argument().map(|(_, argument)| &argument.value);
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

    /// The expression that takes its value, past any parentheses or `"${…}"`; `None` if the argument does.
    pub fn taker(self) -> Option<Expression<'a>> {
        let mut ancestors = self.ancestors().into_iter();
        ancestors.find(|outer| outer.bare().is(*outer))
    }

    /// The call of this function of which it is the one argument.
    pub fn call_around(self, function: &str) -> Option<Expression<'a>> {
        let taker = self.taker()?;
        taker.argument_of(&[function])?;
        Some(taker)
    }

    /// The `for` expressions whose names it can use, innermost first.
    pub fn loops(self) -> Vec<(Expression<'a>, &'a For)> {
        let ancestors = self.ancestors().into_iter();
        ancestors
            .filter_map(|outer| Some((outer, outer.as_loop()?)))
            .filter(|(_, each)| !each.collection.span.covers(self.expr.span))
            .collect()
    }

    pub fn whole(self) -> Prefix<'a> {
        self.ending_at(self.expr.span.end)
    }

    pub fn before(self, step: &Step) -> Prefix<'a> {
        self.ending_at(step.span.start)
    }

    pub fn through(self, step: &Step) -> Prefix<'a> {
        self.ending_at(step.span.end)
    }

    fn ending_at(self, end: u32) -> Prefix<'a> {
        let start = self.expr.span.start;
        Prefix {
            of: self,
            span: Span { start, end },
        }
    }

    /// The steps of a traversal; none for anything else.
    pub fn steps(self) -> &'a [Step] {
        match &self.expr.kind {
            ExprKind::Traversal(traversal) => &traversal.steps,
            _ => &[],
        }
    }

    /// The uses in it of a loop's variable, or of `each`.
    pub fn uses_of(self, name: &str) -> Vec<Expression<'a>> {
        let mut parts = self.parts();
        parts.retain(|part| part.expr.as_keyword() == Some(name));
        parts
    }

    /// Whether it means the same anywhere in its module.
    pub fn is_movable(self) -> bool {
        let bound = (self.loops().into_iter()).flat_map(|(_, each)| variables(each));
        let mut names = bound.chain(["each", "count", "self"]);
        names.all(|name| self.uses_of(name).is_empty())
    }

    /// The `variable` block that it names, in a module that has callers.
    pub fn as_input(self) -> Option<Block<'a>> {
        if self.at.is_root() {
            return None;
        }
        self.at.variable(self.name_in("var")?)
    }

    /// What it evaluated to, in the first few of its evaluations.
    pub fn values(self) -> Vec<Value> {
        let Some(trace) = self.at.plan.trace() else {
            return Vec::new();
        };
        let record = trace.get(self.at.file.id, self.expr.id);
        let samples = record.into_iter().flat_map(|record| &record.samples);
        samples.map(|sample| sample.value.clone()).collect()
    }

    /// An evaluation with something unknown in it, or else the first.
    pub fn value(self) -> Option<Value> {
        let values = self.values();
        let unknown = values.iter().find(|value| value.has_unknown());
        unknown.or(values.first()).cloned()
    }

    pub fn has_unknown(self) -> bool {
        self.values().iter().any(Value::has_unknown)
    }

    /// Whether this holds for every evaluation. Not if there are none, or more than the trace keeps.
    pub fn always(self, holds: impl Fn(&Value) -> bool) -> bool {
        let Some(trace) = self.at.plan.trace() else {
            return false;
        };
        let record = trace.get(self.at.file.id, self.expr.id);
        record.is_some_and(|record| {
            record.count as usize == record.samples.len()
                && record.samples.iter().all(|sample| holds(&sample.value))
        })
    }

    /// `wanted`, or a variant of it that nothing in this argument is called.
    pub fn unused_name(self, wanted: &str) -> String {
        let whole = self.ancestors().last().copied().unwrap_or(self);
        let loops = whole.parts().into_iter().filter_map(Expression::as_loop);
        let bound: Vec<&str> = loops.flat_map(variables).collect();
        unused(wanted, |name| {
            bound.contains(&name) || !whole.uses_of(name).is_empty()
        })
    }
}

impl<'a> Prefix<'a> {
    pub fn text(self) -> &'a str {
        self.of.at.text(self.span).trim_end()
    }

    pub fn is_whole(self) -> bool {
        self.span == self.of.expr.span
    }

    pub fn built(self) -> Built {
        self.into()
    }
}

impl From<Expression<'_>> for Built {
    fn from(code: Expression) -> Built {
        let is_bare_key = code.expr.as_string().is_some() && !code.text().starts_with(['"', '<']);
        if is_bare_key {
            return build::string(code.text());
        }
        Built::verbatim(code.text(), &code.expr.kind)
    }
}

impl From<Prefix<'_>> for Built {
    fn from(prefix: Prefix) -> Built {
        build::name(prefix.text())
    }
}

/// The names that a `for` expression binds.
pub(crate) fn variables(each: &For) -> impl Iterator<Item = &str> {
    let names = each.key_variable.iter().chain([&each.value_variable]);
    names.map(|name| &*name.text)
}

/// `wanted`, or else `wanted_2` and so on.
pub(crate) fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    let mut names = [wanted.to_string()].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
