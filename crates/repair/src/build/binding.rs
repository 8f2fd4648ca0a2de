//! Operator precedence, which decides where parentheses go.

use foreknown_syntax::{BinaryOperator, Expr, ExprKind, StepKind};

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Conditional,
    Or,
    And,
    Equality,
    Comparison,
    Sum,
    Product,
    Unary,
    /// A step after `a[*].b` would apply to each member, and not to the list.
    Splat,
    Term,
}

impl Binding {
    pub fn of(kind: &ExprKind) -> Binding {
        match kind {
            ExprKind::Conditional(_) => Binding::Conditional,
            ExprKind::Binary(binary) => Binding::of_operator(binary.operator),
            ExprKind::Unary(..) => Binding::Unary,
            ExprKind::Traversal(traversal) => match traversal.steps.last().map(|step| &step.kind) {
                Some(StepKind::Splat(_)) => Binding::Splat,
                _ => Binding::Term,
            },
            _ => Binding::Term,
        }
    }

    pub(super) fn of_operator(operator: BinaryOperator) -> Binding {
        use BinaryOperator::*;
        match operator {
            Or => Binding::Or,
            And => Binding::And,
            Equal | NotEqual => Binding::Equality,
            Less | LessOrEqual | Greater | GreaterOrEqual => Binding::Comparison,
            Add | Subtract => Binding::Sum,
            Multiply | Divide | Modulo => Binding::Product,
        }
    }

    /// What an expression needs to take the place of `child`.
    pub fn needed_in(parent: &Expr, child: &Expr) -> Binding {
        match &parent.kind {
            ExprKind::Binary(binary) => match Binding::of_operator(binary.operator) {
                Binding::Or => Binding::And,
                Binding::And => Binding::Equality,
                Binding::Equality | Binding::Comparison => Binding::Sum,
                _ => Binding::Unary,
            },
            ExprKind::Unary(..) => Binding::Unary,
            ExprKind::Conditional(_) => Binding::Or,
            ExprKind::For(each) if each.collection.id == child.id => Binding::Or,
            ExprKind::Traversal(traversal) if traversal.source.id == child.id => Binding::Term,
            _ => Binding::Conditional,
        }
    }
}
