//! Values that are read back from a resource, although the configuration has them.

use foreknown_base::Code;
use foreknown_plan::Diagnostic;
use foreknown_syntax::{Step, StepKind};
use foreknown_value::Value;

use crate::build::call;
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::meaning::name_of;
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

/// A reference to an attribute that the resource's block sets as an argument.
struct ReadBack<'a> {
    code: Expression<'a>,
    resource: Block<'a>,
    /// The step that takes the attribute, or the splat around it.
    step: &'a Step,
    attribute: &'a str,
    given: Expression<'a>,
}

/// Terraform 0.11 leaves an empty list out of a planned resource.
pub(super) fn is_dropped_argument(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() && diagnostic.code() == Code::DroppedArgument
}

/// Where the planned attribute is unknown, though the argument is not.
pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let involved = trail
        .expressions()
        .iter()
        .filter(|code| trail.involves(**code));
    let read_backs = involved.filter_map(|code| ReadBack::of(*code));
    read_backs.filter_map(|each| each.of_unknown()).collect()
}

/// Where the planned resource lacks the attribute.
pub(super) fn propose_for_dropped(trail: &Trail) -> Vec<Candidate> {
    let Some((site, block)) = trail.diagnostic.site.zip(trail.block()) else {
        return Vec::new();
    };
    let failing = (block.parts().into_iter()).filter(|part| part.expr.span.start == site.start);
    let read_backs = failing.filter_map(ReadBack::of);
    read_backs.filter_map(|each| each.of_dropped()).collect()
}

impl<'a> ReadBack<'a> {
    fn of(code: Expression<'a>) -> Option<ReadBack<'a>> {
        let resource = code.referenced_block()?;
        if resource.kind() != "resource" {
            return None;
        }
        let step = match code.steps().get(1..)? {
            [key, step, ..] if matches!(key.kind, StepKind::Index(_)) && resource.is_repeated() => {
                step
            }
            [step, ..] => step,
            [] => return None,
        };
        let attribute = match &step.kind {
            StepKind::Splat(each) if each.len() == 1 => name_of(&each[0])?,
            _ => name_of(step)?,
        };
        let given = resource
            .argument(attribute)
            .filter(|given| given.is_movable())?;
        Some(ReadBack {
            code,
            resource,
            step,
            attribute,
            given,
        })
    }

    fn is_splat(&self) -> bool {
        matches!(self.step.kind, StepKind::Splat(_))
    }

    fn of_unknown(&self) -> Option<Candidate> {
        // An unknown argument is no better than the attribute.
        if self.given.value()?.is_unknown() || !self.code.value()?.is_unknown() {
            return None;
        }
        if self.is_splat() {
            return self.without_flatten();
        }
        let mut patch = Patch::default();
        patch.replace_prefix(self.code.through(self.step), self.given);
        Some(self.candidate(patch))
    }

    fn of_dropped(&self) -> Option<Candidate> {
        let mut new = legacy_list(self.given).built();
        if self.is_splat() {
            if self.code.call_around("flatten").is_some() || !is_single(self.resource) {
                return self.without_flatten();
            }
            new = call!("list", new);
        }
        let mut patch = Patch::default();
        patch.replace_prefix(self.code.through(self.step), new);
        Some(self.candidate(patch))
    }

    /// With one instance, `flatten(resource[*].list)` is that list.
    fn without_flatten(&self) -> Option<Candidate> {
        let flatten = self.code.call_around("flatten")?;
        if !is_single(self.resource) {
            return None;
        }
        Some(self.candidate(Patch::replacing(flatten, legacy_list(self.given))))
    }

    fn candidate(&self, patch: Patch) -> Candidate {
        let (attribute, resource) = (self.attribute, self.resource.address());
        let candidate = Candidate::new(
            Kind::ReadTheInput,
            Rank::NewInput,
            format!("Use what `{attribute}` is set to, not what `{resource}` gives back"),
            "The argument is there during the plan; the planned resource does not keep it as it was given.",
            patch,
        );
        candidate.noting(format!(
            "It no longer waits for `{resource}`, nor sees what the provider adds to `{attribute}`."
        ))
    }
}

fn is_single(resource: Block) -> bool {
    let is_one = |count: &Value| {
        count.as_str() == Some("1")
            || count.as_number().and_then(|count| count.to_usize()) == Some(1)
    };
    let count = resource.argument("count");
    resource.argument("for_each").is_none() && count.is_none_or(|count| count.always(is_one))
}

/// Terraform 0.11 writes a list that is computed as `["${list}"]`.
fn legacy_list(given: Expression) -> Expression {
    match given.as_tuple().as_deref() {
        Some([only]) if only.always(|member| member.items().is_some()) => only.bare(),
        _ => given.bare(),
    }
}
