//! Data sources that look up what the same configuration creates.

use foreknown_value::{Origin, Value};

use super::reading::{Reading, readings};
use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::module_file::{Section, section_at};
use crate::patch::Patch;
use crate::prose::listed;
use crate::trail::Trail;

const WHY: &str = "What this configuration creates cannot be looked up before it exists, but the plan knows much of it already.";

const UNREAD: &str = "Remove the data source if nothing else reads it.";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let deferred = trail.origins().filter_map(|(_, origin)| match origin {
        Origin::Deferred { resource, .. } => section_at(trail.plan, resource),
        _ => None,
    });
    let mut found: Vec<Candidate> = deferred
        .filter_map(|data| the_resource_itself(trail, data))
        .collect();
    found.extend(readings(trail).iter().filter_map(the_resources_found));
    found
}

/// `data "aws_vpc"` whose arguments come from an `aws_vpc`.
fn the_resource_itself(trail: &Trail, data: Section) -> Option<Candidate> {
    let type_name = data.block.label(0).filter(|_| !data.is_repeated())?;
    let references = data
        .parts()
        .into_iter()
        .map(Expression::resolved)
        .filter(|part| part.span_of(type_name).is_some());
    let mut resources = references
        .filter(|reference| reference.is_movable())
        .map(|reference| {
            let (_, steps) = reference.expr.as_reference()?;
            let attribute = steps
                .iter()
                .skip(1)
                .find(|step| step.as_attribute().is_some());
            Some(attribute.map_or(reference.text(), |step| reference.before(step)))
        });
    let resource = resources.find_map(|resource| resource)?;
    let (address, mut patch) = (data.address(), Patch::default());
    for code in trail
        .expressions()
        .iter()
        .filter(|code| code.at.node == data.at.node)
    {
        if let Some(span) = code.span_of(&address) {
            patch.splice(code.at, span, resource);
        }
    }
    let candidate = Candidate::new(
        "use-the-resource",
        Rank::Simpler,
        format!("Use `{resource}` in place of `{address}`"),
        WHY,
        patch,
    );
    Some(
        candidate
            .assuming(format!("It assumes that `{address}` finds that resource."))
            .noting(UNREAD),
    )
}

/// `data "aws_subnets"` in a new VPC, whose `ids` are those of the subnets that are created in it.
fn the_resources_found(reading: &Reading) -> Option<Candidate> {
    let data = section_at(reading.code.at.plan, reading.resource)
        .filter(|data| data.kind() == "data" && !data.is_repeated())?;
    let type_name = reading.type_name();
    let singular = type_name
        .strip_suffix("_ids")
        .or(type_name.strip_suffix('s'))?;
    let attribute = reading
        .attribute
        .strip_suffix('s')
        .filter(|_| data.at.node == reading.code.at.node)?;
    let unknowns: Vec<String> = data
        .parts()
        .into_iter()
        .filter_map(|part| origin_of(&part.value()?))
        .collect();
    let tags = wanted_tags(data)?;
    let is_found = |instance: &Value| {
        let is_inside = instance
            .members()
            .filter_map(origin_of)
            .any(|origin| unknowns.contains(&origin));
        let tag = |name: &str| instance.get("tags")?.get(name)?.as_str();
        is_inside
            && tags.iter().all(|(name, values)| {
                tag(name).is_some_and(|tag| values.iter().any(|value| matches(value, tag)))
            })
    };
    let (mut lists, mut names) = (Vec::new(), Vec::new());
    let member = reading.code.unused_name(singular.rsplit('_').next()?);
    for resource in data
        .at
        .sections()
        .filter(|section| section.kind() == "resource" && section.block.label(0) == Some(singular))
    {
        let (address, (_, value)) = (
            resource.address(),
            resource
                .at
                .evaluate(&resource.address())
                .into_iter()
                .next()?,
        );
        let instances: Vec<&Value> = if resource.is_repeated() {
            value.members().collect()
        } else {
            vec![&value]
        };
        match instances
            .iter()
            .filter(|instance| is_found(instance))
            .count()
        {
            0 => continue,
            count if count < instances.len() => return None,
            _ if resource.is_repeated() => lists.push(format!(
                "[for {member} in {address} : {member}.{attribute}]"
            )),
            _ => lists.push(format!("[{address}.{attribute}]")),
        }
        names.push(format!("`{address}`"));
    }
    let mut text = match &lists[..] {
        [only] => only.clone(),
        _ if lists.iter().all(|list| !list.starts_with("[for ")) => {
            lists.join(", ").replace("], [", ", ")
        }
        _ => format!("concat({})", lists.join(", ")),
    };
    if reading.code.taker().is_none()
        && matches!(reading.code.value()?.ty(), foreknown_value::Type::Set(_))
    {
        text = format!("toset({text})");
    }
    let (names, mut patch) = (listed(names)?, Patch::default());
    reading.replace(&mut patch, &text);
    let candidate = Candidate::new(
        "use-the-resource",
        Rank::NewInput,
        format!("Use {names} in place of `{}`", data.address()),
        WHY,
        patch,
    );
    Some(
        candidate
            .assuming(format!(
                "It assumes that `{}` is meant to find {names} and nothing else.",
                data.address()
            ))
            .noting(UNREAD),
    )
}

/// The computed attribute that an unknown value is.
fn origin_of(value: &Value) -> Option<String> {
    let cause = value.own_cause().filter(|_| value.is_unknown())?;
    cause.main_chain().find_map(|step| match &step.kind {
        foreknown_value::StepKind::Origin(Origin::Computed { resource, path, .. }) => {
            Some(format!("{resource}.{path}"))
        }
        _ => None,
    })
}

/// The values that each tag may have. `None` if a filter tests something else that is known.
fn wanted_tags(data: Section) -> Option<Vec<(String, Vec<String>)>> {
    let texts = |values: &Value| {
        values
            .members()
            .map(|value| value.as_str().map(String::from))
            .collect::<Option<Vec<_>>>()
    };
    let mut tags = Vec::new();
    if let Some(given) = data.argument("tags") {
        for (name, value) in given.value()?.entries()? {
            tags.push((name.to_string(), vec![value.as_str()?.into()]));
        }
    }
    for filter in data.nested("filter") {
        let (name, values) = (
            filter.argument("name")?.value()?,
            filter.argument("values")?.value()?,
        );
        if !values.has_unknown() {
            tags.push((name.as_str()?.strip_prefix("tag:")?.into(), texts(&values)?));
        }
    }
    Some(tags)
}

/// A filter's value may have `*` for any text.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text
        .strip_prefix(start)
        .and_then(|text| text.strip_suffix(end));
    let find = |text: &'_ str, piece: &str| text.find(piece).map(|at| at + piece.len());
    inner.is_some_and(|inner| {
        middle
            .split('*')
            .try_fold(0, |at, piece| Some(at + find(&inner[at..], piece)?))
            .is_some()
    })
}
