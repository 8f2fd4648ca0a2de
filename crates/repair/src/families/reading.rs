//! Where a computed attribute is taken from its resource.

use foreknown_syntax::{ExprKind, Span, Step, StepKind};
use foreknown_value::{Cause, Origin, StepKind as Because};

use crate::expression::Expression;
use crate::patch::Patch;
use crate::trail::Trail;

/// A place where a computed attribute is read.
pub(super) struct Reading<'a> {
    pub code: Expression<'a>,
    /// The step that takes the attribute, or the splat around it.
    pub step: &'a Step,
    /// With its module path.
    pub resource: &'a str,
    pub attribute: &'a str,
    /// Not through a local, a variable or an output that holds the resource.
    is_direct: bool,
}

impl<'a> Reading<'a> {
    pub fn type_name(&self) -> &'a str {
        self.resource.rsplit('.').nth(1).unwrap_or_default()
    }

    /// From the start of the expression to the attribute.
    pub fn span(&self) -> Span {
        Span {
            end: self.step.span.end,
            ..self.code.expr.span
        }
    }

    pub fn is_splat(&self) -> bool {
        matches!(self.step.kind, StepKind::Splat(_))
    }

    pub fn replace(&self, patch: &mut Patch, text: &str) {
        match self.span() == self.code.expr.span {
            true => patch.replace(self.code, text),
            false => patch.splice(self.code.at, self.span(), text),
        }
    }
}

/// Where the unknowns of a trail are first read from their resources and data sources.
pub(super) fn readings<'a>(trail: &Trail<'a>) -> Vec<Reading<'a>> {
    let all: Vec<Reading> = trail
        .expressions()
        .iter()
        .filter_map(|code| reading(trail, *code))
        .collect();
    let direct: Vec<_> = all
        .iter()
        .filter(|found| found.is_direct)
        .map(|found| (found.resource, found.attribute))
        .collect();
    all.into_iter()
        .filter(|found| found.is_direct || !direct.contains(&(found.resource, found.attribute)))
        .collect()
}

fn reading<'a>(trail: &Trail<'a>, code: Expression<'a>) -> Option<Reading<'a>> {
    let ExprKind::Traversal(traversal) = &code.expr.kind else {
        return None;
    };
    let cause = code.value()?.causes().into_iter().next()?;
    let chain: Vec<&Cause> = cause.main_chain().collect();
    let (place, resource, path) = trail
        .origins()
        .filter_map(|(step, origin)| match origin {
            Origin::Computed { resource, path, .. } | Origin::Deferred { resource, path } => {
                Some((
                    chain
                        .iter()
                        .position(|other| other.identity() == step.identity())?,
                    &**resource,
                    &**path,
                ))
            }
            _ => None,
        })
        .min()?;
    let attribute = path.split(['.', '[']).next()?;
    let takes_it = |step: &Step| step.as_attribute().is_some_and(|name| &**name == attribute);
    // The first step of `var.id` only names the variable.
    let is_named = |root: &str| {
        code.expr
            .as_reference()
            .is_some_and(|(own, _)| &**own == root)
    };
    let skipped = usize::from(["var", "local", "module"].into_iter().any(is_named));
    let step = traversal
        .steps
        .iter()
        .skip(skipped)
        .find(|step| match &step.kind {
            StepKind::Splat(each) => matches!(&each[..], [only] if takes_it(only)),
            _ => takes_it(step),
        })?;
    let is_direct = !chain[..place]
        .iter()
        .any(|step| matches!(step.kind, Because::Named { .. }));
    Some(Reading {
        code,
        step,
        resource,
        attribute,
        is_direct,
    })
}
