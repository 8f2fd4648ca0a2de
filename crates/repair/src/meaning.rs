//! What an expression means, however it is spelled. The families match these forms, and never text.

use foreknown_syntax::{BinaryOperator, Expr, ExprKind, For, Step, StepKind, TemplatePart};

use crate::build::Built;
use crate::expression::{Expression, Prefix};
use crate::module_file::Block;

/// How many locals one may name in turn before it is taken for a cycle.
const MAX_ALIASES: usize = 16;

/// `condition ? then : otherwise`
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub condition: Expression<'a>,
    pub then: Expression<'a>,
    pub otherwise: Expression<'a>,
}

/// Something unknown compared with something known, turned so that the unknown is on the left.
pub(crate) struct Comparison<'a> {
    pub subject: Expression<'a>,
    pub operator: BinaryOperator,
    pub constant: Expression<'a>,
}

impl<'a> Expression<'a> {
    /// Without the parentheses or the `"${…}"` around it.
    pub fn bare(self) -> Expression<'a> {
        self.with(bare(self.expr))
    }

    /// What it stands for, through the locals that only name it.
    pub fn resolved(self) -> Expression<'a> {
        let next = |code: &Expression<'a>| Some(code.at.local(code.name_in("local")?)?.bare());
        let aliases = std::iter::successors(Some(self.bare()), next);
        aliases.take(MAX_ALIASES).last().unwrap_or(self)
    }

    /// Whether the two are one expression, apart from their spelling.
    pub fn means(self, other: Expression) -> bool {
        are_same(self.expr, other.expr)
    }

    pub fn means_built(self, built: &Built) -> bool {
        are_same(self.expr, &built.parsed())
    }

    /// The function's name and its bare arguments, unless the last is expanded.
    pub fn as_call(self) -> Option<(&'a str, Vec<Expression<'a>>)> {
        let ExprKind::Call(call) = &self.expr.kind else {
            return None;
        };
        if call.expands_last {
            return None;
        }
        let arguments = call.arguments.iter().map(|each| self.with(each).bare());
        Some((function(&call.name.text), arguments.collect()))
    }

    /// The function that it calls, with any arguments.
    pub fn function(self) -> Option<&'a str> {
        match &self.expr.kind {
            ExprKind::Call(call) => Some(function(&call.name.text)),
            _ => None,
        }
    }

    /// The one argument of a call to one of these functions.
    pub fn argument_of(self, functions: &[&str]) -> Option<Expression<'a>> {
        match self.as_call()? {
            (name, arguments) if functions.contains(&name) && arguments.len() == 1 => {
                Some(arguments[0])
            }
            _ => None,
        }
    }

    pub fn as_loop(self) -> Option<&'a For> {
        match &self.expr.kind {
            ExprKind::For(each) => Some(each),
            _ => None,
        }
    }

    pub fn as_choice(self) -> Option<Choice<'a>> {
        let ExprKind::Conditional(choice) = &self.expr.kind else {
            return None;
        };
        Some(Choice {
            condition: self.with(&choice.condition).bare(),
            then: self.with(&choice.then).bare(),
            otherwise: self.with(&choice.otherwise).bare(),
        })
    }

    pub fn as_comparison(self) -> Option<Comparison<'a>> {
        let ExprKind::Binary(binary) = &self.expr.kind else {
            return None;
        };
        let [left, right] = [&binary.left, &binary.right].map(|side| self.with(side).bare());
        let turned = turned(binary.operator)?;
        let (subject, operator, constant) = match (left.has_unknown(), right.has_unknown()) {
            (true, false) => (left, binary.operator, right),
            (false, true) => (right, turned, left),
            _ => return None,
        };
        Some(Comparison {
            subject,
            operator,
            constant,
        })
    }

    /// The members of a list that is written out.
    pub fn as_tuple(self) -> Option<Vec<Expression<'a>>> {
        match &self.expr.kind {
            ExprKind::Tuple(members) => Some(members.iter().map(|each| self.with(each)).collect()),
            _ => None,
        }
    }

    /// `null` or `""`.
    pub fn is_null_or_blank(self) -> bool {
        let expr = bare(self.expr);
        expr.kind == ExprKind::Null || expr.as_string().is_some_and(|text| text.is_empty())
    }

    /// `[]` or `{}`, converted or not.
    pub fn is_empty_collection(self) -> bool {
        let bare = self.bare();
        let inner = bare.argument_of(&["tolist", "tomap", "toset"]);
        match &inner.unwrap_or(bare).expr.kind {
            ExprKind::Tuple(members) => members.is_empty(),
            ExprKind::Object(items) => items.is_empty(),
            _ => false,
        }
    }

    /// The `name` of `root.name`, with nothing after it.
    pub fn name_in(self, root: &str) -> Option<&'a str> {
        match self.expr.as_reference()? {
            (start, [step]) if &**start == root => name_of(step),
            _ => None,
        }
    }

    /// If it is a reference that starts with `address`, that part of it.
    pub fn prefix(self, address: &str) -> Option<Prefix<'a>> {
        let (root, steps) = self.expr.as_reference()?;
        let mut names = address.split('.');
        if names.next()? != &**root {
            return None;
        }
        let (mut steps, mut last) = (steps.iter(), None);
        for name in names {
            last = Some(steps.next().filter(|step| name_of(step) == Some(name))?);
        }
        match (last, steps.next()) {
            (Some(last), _) => Some(self.through(last)),
            (None, Some(next)) => Some(self.before(next)),
            (None, None) => Some(self.whole()),
        }
    }

    /// The resource, data source or module call that a reference starts with.
    pub fn referenced_block(self) -> Option<Block<'a>> {
        let (root, steps) = self.expr.as_reference()?;
        let count = match &**root {
            "var" | "local" => return None,
            "data" | "ephemeral" => 2,
            _ => 1,
        };
        let mut address = root.to_string();
        for step in steps.get(..count)? {
            address = format!("{address}.{}", name_of(step)?);
        }
        self.at.block(&address)
    }

    /// Whether it is this reference and no more, such as `each.value`.
    pub fn is_reference_to(self, address: &str) -> bool {
        self.bare().prefix(address).is_some_and(Prefix::is_whole)
    }
}

impl<'a> Comparison<'a> {
    /// If it only asks whether a length is zero: what is measured, and the result if that has members.
    pub fn as_test_of_length(&self) -> Option<(Expression<'a>, bool)> {
        use BinaryOperator::*;
        let measured = self.subject.resolved().argument_of(&["length"])?;
        let number = self.constant.value()?.as_number()?.to_usize()?;
        match (self.operator, number) {
            (Greater | NotEqual, 0) | (GreaterOrEqual, 1) => Some((measured, true)),
            (Equal | LessOrEqual, 0) | (Less, 1) => Some((measured, false)),
            _ => None,
        }
    }
}

/// The `name` of `.name` or of `["name"]`.
pub(crate) fn name_of(step: &Step) -> Option<&str> {
    match &step.kind {
        StepKind::Attribute(name) => Some(name),
        StepKind::Index(key) => bare(key).as_string().map(|name| &**name),
        StepKind::Splat(_) => None,
    }
}

fn bare(mut expr: &Expr) -> &Expr {
    while let ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) = &expr.kind {
        expr = inner;
    }
    expr
}

fn function(name: &str) -> &str {
    name.trim_start_matches("core::")
}

/// The comparison that gives the same result with its sides swapped.
fn turned(operator: BinaryOperator) -> Option<BinaryOperator> {
    use BinaryOperator::*;
    match operator {
        Equal | NotEqual => Some(operator),
        Less => Some(Greater),
        LessOrEqual => Some(GreaterOrEqual),
        Greater => Some(Less),
        GreaterOrEqual => Some(LessOrEqual),
        _ => None,
    }
}

/// The parser limits how deep expressions nest, and so how deep this goes.
fn are_same(a: &Expr, b: &Expr) -> bool {
    use ExprKind::*;
    match (&bare(a).kind, &bare(b).kind) {
        (Template(a), Template(b)) => pairwise(a, b, are_same_parts),
        (Tuple(a), Tuple(b)) => pairwise(a, b, are_same),
        (Object(a), Object(b)) => pairwise(a, b, |a, b| {
            are_same(&a.key, &b.key) && are_same(&a.value, &b.value)
        }),
        (Traversal(a), Traversal(b)) => {
            are_same(&a.source, &b.source) && pairwise(&a.steps, &b.steps, are_same_steps)
        }
        (Call(a), Call(b)) => {
            function(&a.name.text) == function(&b.name.text)
                && a.expands_last == b.expands_last
                && pairwise(&a.arguments, &b.arguments, are_same)
        }
        (Unary(operator, a), Unary(other, b)) => operator == other && are_same(a, b),
        (Binary(a), Binary(b)) => {
            let is_straight = a.operator == b.operator && are_same(&a.left, &b.left);
            if is_straight {
                return are_same(&a.right, &b.right);
            }
            turned(a.operator) == Some(b.operator)
                && are_same(&a.left, &b.right)
                && are_same(&a.right, &b.left)
        }
        (Conditional(a), Conditional(b)) => {
            are_same(&a.condition, &b.condition)
                && are_same(&a.then, &b.then)
                && are_same(&a.otherwise, &b.otherwise)
        }
        (For(a), For(b)) => {
            let names = |each: &foreknown_syntax::For| {
                let key = each.key_variable.as_ref().map(|key| key.text.clone());
                (key, each.value_variable.text.clone(), each.groups)
            };
            names(a) == names(b)
                && are_same(&a.collection, &b.collection)
                && are_same(&a.value, &b.value)
                && pairwise(a.key.as_slice(), b.key.as_slice(), are_same)
                && pairwise(a.condition.as_slice(), b.condition.as_slice(), are_same)
        }
        (Unread, _) => false,
        (a, b) => a == b,
    }
}

fn are_same_steps(a: &Step, b: &Step) -> bool {
    match (&a.kind, &b.kind) {
        (StepKind::Index(a), StepKind::Index(b)) => are_same(a, b),
        (StepKind::Splat(a), StepKind::Splat(b)) => pairwise(a, b, are_same_steps),
        _ => name_of(a).is_some() && name_of(a) == name_of(b),
    }
}

fn are_same_parts(a: &TemplatePart, b: &TemplatePart) -> bool {
    match (a, b) {
        (TemplatePart::Interpolation(a), TemplatePart::Interpolation(b)) => are_same(a, b),
        _ => a == b,
    }
}

fn pairwise<T>(a: &[T], b: &[T], are_same: impl Fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_same(a, b))
}

#[cfg(test)]
mod tests {
    use foreknown_syntax::parse_expression;

    use super::*;

    fn same(a: &str, b: &str) -> bool {
        are_same(&parse_expression(a).expr, &parse_expression(b).expr)
    }

    #[test]
    fn spelling_does_not_count() {
        for (a, b) in [
            ("toset(var.a)", "core::toset( (var.a) /* why */ )"),
            ("a.b.c", r#""${a.b["c"]}""#),
            ("a[*].id", "a.*.id"),
            ("a.0", "a[0]"),
            ("1 <= length(x)", "length(x) >= 1"),
            (
                "[for x in a : x if x != null]",
                "[for x in a: x if null != x]",
            ),
        ] {
            assert!(same(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn meaning_does() {
        for (a, b) in [
            ("a - b", "b - a"),
            ("a < b", "b < a"),
            ("a[*].b[0]", "a.*.b[0]"),
            ("a[b]", "a.b"),
            ("f(a)", "f(a...)"),
            ("[for x in a : x]", "[for x in a : x if x]"),
        ] {
            assert!(!same(a, b), "{a} and {b}");
        }
    }
}
