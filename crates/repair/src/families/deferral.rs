//! Data sources that wait for apply only because of what they depend on.

use foreknown_base::prose::listed_code;
use foreknown_value::{Cause, Deferral, StepKind};

use crate::build::{self, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::{Expression, unused};
use crate::kind::Kind;
use crate::meaning::name_of;
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

const READ_EARLIER: &str = "The data source is now read during the plan, before that exists. This is wrong if it needs what it waited for.";
/// The input through which a module's resources wait.
const WAIT_FOR: &str = "wait_for";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    for step in &trail.steps {
        match &step.kind {
            StepKind::Defers(Deferral::DependsOn { .. }) => {
                found.extend(without_depends_on(trail, step).unwrap_or_default())
            }
            StepKind::Defers(Deferral::Reference { .. }) => {
                found.extend(through_a_local(trail, step))
            }
            _ => {}
        }
    }
    found
}

fn without_depends_on(trail: &Trail, step: &Cause) -> Option<Vec<Candidate>> {
    let holder = Block::around(trail.plan, step.site)?;
    let list = holder.argument("depends_on")?;
    let mut members = list.as_tuple()?.into_iter();
    let target = members.find(|member| member.expr.span.covers(step.site.span()))?;
    let mut removal = Patch::default();
    removal.remove_member(list, target)?;
    let moved = match holder.kind() {
        "module" => to_the_modules_resources(holder, target, removal.clone()),
        _ => to_the_readers(holder, target, removal.clone()),
    };
    Some(
        moved
            .into_iter()
            .chain([dropped(holder, target, removal)])
            .collect(),
    )
}

fn dropped(holder: Block, target: Expression, removal: Patch) -> Candidate {
    let mut others = holder.parts().into_iter().filter(|part| !part.is(target));
    let is_also_read = others.any(|part| part.prefix(target.text()).is_some());
    let (holder, target) = (holder.address(), target.brief());
    let order = if is_also_read {
        format!("In `{holder}`, only what uses a value of `{target}` still waits for it.")
    } else {
        format!("`{holder}` no longer waits for `{target}`.")
    };
    let candidate = Candidate::new(
        Kind::DropDependsOn,
        Rank::Unordered,
        format!("Remove `{target}` from the `depends_on` of `{holder}`"),
        "A data source is not read during the plan while anything in its `depends_on`, or in that of a module call above it, is to change.",
        removal,
    );
    candidate.noting(order).noting(READ_EARLIER)
}

fn to_the_readers(data: Block, target: Expression, mut patch: Patch) -> Option<Candidate> {
    let resources = resources_that_read(data);
    for resource in &resources {
        patch.add_to_list(*resource, "depends_on", &target.built())?;
    }
    let resources = listed_code(resources.iter().map(|resource| resource.address()))?;
    let candidate = Candidate::new(
        Kind::MoveDependsOn,
        Rank::Reordered,
        format!(
            "Move the `depends_on` of `{}` to {resources}",
            data.address()
        ),
        "A resource can wait for another and still be planned; a data source that waits is not read until apply.",
        patch,
    );
    Some(candidate.noting(still_waiting(target)))
}

/// Directly, or through locals.
fn resources_that_read(data: Block<'_>) -> Vec<Block<'_>> {
    let (mut sources, mut resources) = (vec![data.address()], Vec::<Block>::new());
    let mut next = 0;
    while let Some(source) = sources.get(next) {
        for reader in data.at.readers_of(source) {
            match data.at.block(&reader) {
                Some(block) if block.kind() != "resource" => {}
                Some(block) if !resources.iter().any(|seen| seen.is(block)) => {
                    resources.push(block)
                }
                None if !sources.contains(&reader) => sources.push(reader),
                _ => {}
            }
        }
        next += 1;
    }
    resources
}

fn still_waiting(target: Expression) -> String {
    format!(
        "Those resources still wait for `{}`. {READ_EARLIER}",
        target.brief()
    )
}

/// The module's resources wait for a variable, and the call passes what it waited for.
fn to_the_modules_resources(
    call: Block,
    target: Expression,
    mut patch: Patch,
) -> Option<Candidate> {
    let inside = call.called_module()?;
    let of_kind = |kind| inside.blocks().filter(move |block| block.kind() == kind);
    // Another module below would wait as a whole, data sources and all.
    if inside.is_published() || of_kind("module").next().is_some() {
        return None;
    }
    of_kind("resource").next()?;
    for resource in of_kind("resource") {
        patch.add_to_list(resource, "depends_on", &name("var").attribute(WAIT_FOR))?;
    }
    if call.argument(WAIT_FOR).is_some() {
        patch.add_to_list(call, WAIT_FOR, &target.built())?;
    } else {
        patch.add_argument(
            call.argument("source")?,
            WAIT_FOR,
            &build::tuple([target.built()]),
        );
    }
    if inside.variable(WAIT_FOR).is_none() {
        let description = "What must exist before this module's resources are created.";
        let block = build::optional_input(WAIT_FOR, description, name("any"), build::tuple([]));
        match of_kind("variable").last() {
            Some(last) => patch.add_block_after(last, &block),
            None => patch.add_block_before(inside.blocks().next()?, &block),
        }
    }
    let candidate = Candidate::new(
        Kind::MoveDependsOn,
        Rank::Reordered,
        format!(
            "Make only the resources of `{}` wait for `{}`",
            call.address(),
            target.brief()
        ),
        "`depends_on` on a module call also holds back every data source in the module; a variable holds back only what refers to it.",
        patch,
    );
    let new_input = format!("The module has a new, optional input, `{WAIT_FOR}`.");
    Some(candidate.noting(still_waiting(target)).noting(new_input))
}

/// Only a direct reference to a resource holds a data source back.
fn through_a_local(trail: &Trail, step: &Cause) -> Option<Candidate> {
    let data = Block::around(trail.plan, step.site)?;
    let references = (data.parts().into_iter()).filter(|part| part.expr.as_reference().is_some());
    let references: Vec<Expression> = references.collect();
    let reference = *references
        .iter()
        .find(|each| each.expr.span.start == step.site.start)?;
    if !reference.is_movable() || reference.has_unknown() {
        return None;
    }
    let words = reference.steps().iter().filter_map(name_of);
    let words: Vec<&str> = words
        .filter(|word| foreknown_base::quoting::is_identifier(word))
        .collect();
    let local = unused(&words.join("_"), |name| data.at.local(name).is_some());
    let mut patch = Patch::default();
    patch.add_block_before(
        data,
        &build::block("locals", &[], vec![(&local, reference.built())]),
    );
    for same in references.into_iter().filter(|each| each.means(reference)) {
        patch.replace(same, name("local").attribute(&local));
    }
    let candidate = Candidate::new(
        Kind::ReferThroughALocal,
        Rank::Unordered,
        format!("Refer to `{}` through a local", reference.brief()),
        "The value is known; only the direct reference to a resource that is to be created holds the data source back.",
        patch,
    );
    Some(candidate.noting(READ_EARLIER))
}
