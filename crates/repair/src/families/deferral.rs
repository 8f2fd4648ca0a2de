//! Data sources that wait for apply only because of what they depend on.

use foreknown_plan::config::span;
use foreknown_syntax::ExprKind;
use foreknown_value::{Cause, Deferral, StepKind};

use super::{Candidate, Rank};
use crate::expression::{Expression, unused};
use crate::module_file::{ModuleFile, Section};
use crate::patch::Patch;
use crate::prose::listed;
use crate::trail::Trail;

const READ_EARLIER: &str = "The data source is now read during the plan, before that exists. This is wrong if it needs what it waited for.";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    for step in &trail.steps {
        match &step.kind {
            StepKind::Defers(Deferral::DependsOn { .. }) => {
                found.extend(without_depends_on(trail, step).into_iter().flatten())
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
    let holder = ModuleFile::of(trail.plan, step.site)?.section_around(span(step.site))?;
    let list = holder.argument("depends_on")?;
    let ExprKind::Tuple(members) = &list.expr.kind else {
        return None;
    };
    let target = list.with(
        members
            .iter()
            .find(|member| member.span.covers(span(step.site)))?,
    );
    let mut removal = Patch::default();
    removal.remove_member(list, target.expr.span)?;
    let moved = match holder.kind() {
        "module" => to_the_modules_resources(holder, target, removal.clone()),
        _ => to_the_readers(holder, target, removal.clone()),
    };
    let title = format!(
        "Remove `{}` from the `depends_on` of `{}`",
        target.brief(),
        holder.address()
    );
    let explanation = "A data source is not read during the plan while anything in its `depends_on`, or in that of a module call above it, is to change.";
    let is_also_read = holder
        .parts()
        .iter()
        .any(|part| !part.is(target) && part.span_of(target.text()).is_some());
    let order = match is_also_read {
        true => format!(
            "In `{}`, only what uses a value of `{}` still waits for it.",
            holder.address(),
            target.brief()
        ),
        false => format!(
            "`{}` no longer waits for `{}`.",
            holder.address(),
            target.brief()
        ),
    };
    let dropped = Candidate::new(
        "drop-depends-on",
        Rank::Unordered,
        title,
        explanation,
        removal,
    )
    .noting(order)
    .noting(READ_EARLIER);
    Some(moved.into_iter().chain([dropped]).collect())
}

fn to_the_readers(data: Section, target: Expression, mut patch: Patch) -> Option<Candidate> {
    let (mut seen, mut next, mut resources) = (vec![data.address()], 0, Vec::new());
    let module = data.at.module();
    while let Some(address) = seen.get(next).cloned() {
        let index = module
            .items
            .iter()
            .position(|item| item.address() == address)?;
        for reader in module
            .links_to(index)
            .map(|(reader, _)| module.items[reader].address())
        {
            match data.at.section(&reader) {
                Some(section)
                    if section.kind() == "resource"
                        && !resources.contains(&format!("`{reader}`")) =>
                {
                    patch.add_to_list(section, "depends_on", target.text())?;
                    resources.push(format!("`{reader}`"));
                }
                None if !seen.contains(&reader) => seen.push(reader),
                _ => {}
            }
        }
        next += 1;
    }
    let title = format!(
        "Move the `depends_on` of `{}` to {}",
        data.address(),
        listed(resources)?
    );
    let explanation = "A resource can wait for another and still be planned; a data source that waits is not read until apply.";
    Some(
        Candidate::new(
            "move-depends-on",
            Rank::Reordered,
            title,
            explanation,
            patch,
        )
        .noting(waits_no_longer(target)),
    )
}

fn waits_no_longer(target: Expression) -> String {
    format!(
        "Those resources still wait for `{}`. {READ_EARLIER}",
        target.brief()
    )
}

/// The module's resources wait for a variable, and the call passes what it waited for.
fn to_the_modules_resources(
    call: Section,
    target: Expression,
    mut patch: Patch,
) -> Option<Candidate> {
    const NAME: &str = "wait_for";
    let (index, _) = call.at.module().call(call.block.label(0)?)?;
    let child = call.at.plan.nodes()[call.at.node].child(index)?;
    let inside = ModuleFile::all(call.at.plan, child)
        .next()
        .filter(|place| !place.is_published())?;
    // Another module below would wait as a whole, data sources and all.
    let resources: Vec<Section> = inside
        .sections()
        .filter(|section| section.kind() == "resource")
        .collect();
    inside
        .sections()
        .all(|section| section.kind() != "module")
        .then_some(())?;
    for resource in &resources {
        patch.add_to_list(*resource, "depends_on", &format!("var.{NAME}"))?;
    }
    match (inside.section(&format!("var.{NAME}")), call.argument(NAME)) {
        (Some(_), Some(_)) => patch.add_to_list(call, NAME, target.text())?,
        (declared, _) => {
            patch.add_argument(
                call.argument("source")?,
                NAME,
                &format!("[{}]", target.text()),
            );
            let block = format!(
                "variable \"{NAME}\" {{\n  description = \"What must exist before this module's resources are created.\"\n  type        = any\n  default     = []\n}}"
            );
            match inside
                .sections()
                .filter(|section| section.kind() == "variable")
                .last()
            {
                _ if declared.is_some() => {}
                Some(last) => patch.add_block_after(last, &block),
                None => patch.add_block_before(inside.sections().next()?, &block),
            }
        }
    }
    resources.first()?;
    let title = format!(
        "Make only the resources of `{}` wait for `{}`",
        call.address(),
        target.brief()
    );
    let explanation = "`depends_on` on a module call also holds back every data source in the module; a variable holds back only what refers to it.";
    let candidate = Candidate::new(
        "move-depends-on",
        Rank::Reordered,
        title,
        explanation,
        patch,
    );
    Some(
        candidate
            .noting(waits_no_longer(target))
            .noting(format!("The module has a new, optional input, `{NAME}`.")),
    )
}

/// Only a direct reference to a resource holds a data source back.
fn through_a_local(trail: &Trail, step: &Cause) -> Option<Candidate> {
    let data = ModuleFile::of(trail.plan, step.site)?.section_around(span(step.site))?;
    let reference = data.parts().into_iter().find(|part| {
        part.expr.span.start == step.site.start && part.expr.as_reference().is_some()
    })?;
    let (_, steps) = reference
        .expr
        .as_reference()
        .filter(|_| reference.is_movable() && !reference.has_unknown())?;
    let words: Vec<&str> = steps
        .iter()
        .filter_map(|step| Some(&**step.as_attribute()?))
        .collect();
    let name = unused(&words.join("_"), |name| data.at.local(name).is_some());
    let mut patch = Patch::default();
    patch.add_block_before(
        data,
        &format!("locals {{\n  {name} = {}\n}}", reference.text()),
    );
    for same in data
        .parts()
        .into_iter()
        .filter(|part| part.text() == reference.text())
    {
        patch.replace(same, &format!("local.{name}"));
    }
    let title = format!("Refer to `{}` through a local", reference.brief());
    let explanation = "The value is known; only the direct reference to a resource that is to be created holds the data source back.";
    Some(
        Candidate::new(
            "refer-through-a-local",
            Rank::Unordered,
            title,
            explanation,
            patch,
        )
        .noting(READ_EARLIER),
    )
}
