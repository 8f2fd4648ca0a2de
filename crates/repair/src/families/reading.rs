//! Where a computed attribute is taken from its resource.

use foreknown_base::InstanceAddress;
use foreknown_syntax::{Step, StepKind};
use foreknown_value::{self as value, Cause, Origin};

use crate::build::Built;
use crate::expression::{Expression, Prefix};
use crate::meaning::name_of;
use crate::module_file::{Block, block_at};
use crate::trail::Trail;

/// A place where a computed attribute is read.
pub(super) struct Reading<'a> {
    pub code: Expression<'a>,
    /// The step that takes the attribute, or the splat around it.
    step: &'a Step,
    /// With its module path.
    pub resource: &'a InstanceAddress,
    pub attribute: &'a str,
    /// Not through a local, a variable or an output that holds the resource.
    is_direct: bool,
}

impl<'a> Reading<'a> {
    pub fn type_name(&self) -> &'a str {
        self.resource.resource().type_name()
    }

    /// `None` for a resource that a paste leaves out.
    pub fn block(&self) -> Option<Block<'a>> {
        block_at(self.code.at.plan, self.resource.as_str())
    }

    /// The instance, or the instances, that the attribute is taken from.
    pub fn holder(&self) -> Built {
        self.code.before(self.step).built()
    }

    /// From the start of the expression to the attribute.
    pub fn taken(&self) -> Prefix<'a> {
        self.code.through(self.step)
    }

    pub fn is_splat(&self) -> bool {
        matches!(self.step.kind, StepKind::Splat(_))
    }
}

/// Where the unknowns of a trail are first read from their resources and data sources.
pub(super) fn readings<'a>(trail: &Trail<'a>) -> Vec<Reading<'a>> {
    let expressions = trail.expressions().iter();
    let mut all: Vec<Reading> = expressions
        .filter_map(|code| reading(trail, *code))
        .collect();
    let direct = all.iter().filter(|found| found.is_direct);
    let direct: Vec<_> = direct
        .map(|found| (found.resource, found.attribute))
        .collect();
    all.retain(|found| found.is_direct || !direct.contains(&(found.resource, found.attribute)));
    all
}

fn reading<'a>(trail: &Trail<'a>, code: Expression<'a>) -> Option<Reading<'a>> {
    if code.steps().is_empty() {
        return None;
    }
    let cause = code.value()?.causes().into_iter().next()?;
    let chain: Vec<&Cause> = cause.main_chain().collect();
    let origins = trail.origins().filter_map(|(step, origin)| {
        let (Origin::Computed { resource, path, .. } | Origin::Deferred { resource, path }) =
            origin
        else {
            return None;
        };
        let distance = chain
            .iter()
            .position(|other| other.identity() == step.identity())?;
        Some((distance, resource, &**path))
    });
    let (distance, resource, path) = origins.min()?;
    let attribute = path.split(['.', '[']).next()?;
    let takes_it = |step: &&Step| match &step.kind {
        StepKind::Splat(each) => matches!(&each[..], [only] if name_of(only) == Some(attribute)),
        _ => name_of(step) == Some(attribute),
    };
    // The first step of `var.id` only names the variable.
    let is_named = ["var", "local", "module"]
        .iter()
        .any(|root| code.prefix(root).is_some());
    let step = code.steps()[usize::from(is_named)..]
        .iter()
        .find(takes_it)?;
    let mut between = chain[..distance].iter();
    Some(Reading {
        code,
        step,
        resource,
        attribute,
        is_direct: !between.any(|step| matches!(step.kind, value::StepKind::Named { .. })),
    })
}
