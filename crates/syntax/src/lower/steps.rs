//! Nests the flat steps of a traversal under the splats that they follow.

use std::iter::Peekable;
use std::ops::Range;
use std::slice::Iter;

use hcl::edit::expr::{self as shape, TraversalOperator as Operator};
use hcl::edit::{Decorated, Span as _};

use super::Lowering;
use crate::tree::{ExprKind, Step, StepKind, Traversal};

type Operators<'a> = Peekable<Iter<'a, Decorated<Operator>>>;

/// How many of the steps that follow belong to a splat.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// `[*]`.
    AllSteps,
    /// `.*` takes only those written with a dot.
    DottedSteps,
}

impl Lowering<'_> {
    pub(super) fn traversal(&mut self, traversal: &shape::Traversal) -> ExprKind {
        let source = self.expr(&traversal.expr);
        let steps = self.steps(&mut traversal.operators.iter().peekable(), Reach::AllSteps);
        ExprKind::Traversal(match source.kind {
            ExprKind::Traversal(mut start) => {
                start.steps.extend(steps);
                start
            }
            _ => Box::new(Traversal { source, steps }),
        })
    }

    /// `a.b.c`, which was masked as one name. Its first dot is at `dot`.
    pub(super) fn dotted_names(&mut self, range: &Range<usize>, dot: usize) -> Traversal {
        let mut at = range.start + dot;
        let source = self.word(range.start..at);
        let steps = self.text(range)[dot + 1..].split('.').map(|name| {
            let span = self.span(&(at..at + 1 + name.len()));
            at += 1 + name.len();
            let kind = StepKind::Attribute(name.into());
            Step { span, kind }
        });
        let steps = steps.collect();
        Traversal { source, steps }
    }

    fn steps(&mut self, operators: &mut Operators, reach: Reach) -> Vec<Step> {
        let mut steps = Vec::with_capacity(operators.len().min(4));
        while let Some(operator) = operators.next_if(|next| {
            reach == Reach::AllSteps
                || !matches!(next.value(), Operator::Index(_) | Operator::FullSplat(_))
        }) {
            let mut span = self.span(&self.range(operator.span()));
            let kind = match operator.value() {
                Operator::GetAttr(name) => self.dotted(self.range(name.span())),
                Operator::Index(key) => StepKind::Index(self.expr(key)),
                splat => {
                    self.depth += 1;
                    let reach = match splat {
                        Operator::AttrSplat(_) => Reach::DottedSteps,
                        _ => Reach::AllSteps,
                    };
                    let each = self.steps(operators, reach);
                    self.depth -= 1;
                    span = each.last().map_or(span, |last| span.to(last.span));
                    StepKind::Splat(each)
                }
            };
            steps.push(Step { span, kind });
        }
        steps
    }

    fn dotted(&mut self, range: Range<usize>) -> StepKind {
        let text = self.text(&range);
        // In Terraform 0.11 a resource's name may start with a digit.
        let is_index = if self.mask.options.legacy {
            text.bytes().all(|byte| byte.is_ascii_digit())
        } else {
            text.starts_with(|c: char| c.is_ascii_digit())
        };
        if is_index {
            StepKind::Index(self.word(range))
        } else {
            StepKind::Attribute(text.into())
        }
    }
}
