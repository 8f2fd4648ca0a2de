//! Checks a reference's path against the resource's type, as the engine does before it evaluates.

use crate::expr::hint;
use foreknown_syntax::{ExprKind, Step, StepKind};
use foreknown_value::{Site, Type, Value};

use super::place::Place;
use crate::Problem;
use crate::config::{Item, Link, PathStep, Resource};
use crate::expr::stand_in;
use crate::setup::Setup;

pub(super) fn check(setup: &Setup, node: usize, link: &Link) -> Option<Problem> {
    let Item::Resource(resource) = &setup.module(node).items[link.target] else {
        return None;
    };
    let path = link
        .path
        .strip_prefix(&[PathStep::Key])
        .unwrap_or(&link.path);
    if !matches!(path.first(), Some(PathStep::Attribute(_)))
        || setup
            .run
            .engine
            .has(foreknown_base::behaviour::LOOSE_LANGUAGE)
    {
        return None;
    }
    let whole = setup
        .planner(setup.graph.vertex(node, link.target), resource)
        .instance_type();
    let (mut ty, mut reached) = (&whole, resource.address.to_string());
    for step in path {
        ty = match (step, ty) {
            (PathStep::Attribute(name), Type::Object(object)) => match object.attribute(name) {
                Some(inner) => inner,
                None => {
                    let hint = hint(name, object.attributes().iter().map(|(name, _)| &**name));
                    return Some(Problem::error(
                        "Unsupported attribute",
                        format!("`{reached}` has no attribute `{name}`.{hint}"),
                        link.site,
                    ));
                }
            },
            (PathStep::Attribute(name), _) if ty.is_primitive() => {
                let detail = format!(
                    "`{reached}` is a {}, so it has no attribute `{name}`.",
                    ty.describe()
                );
                return Some(Problem::error("Unsupported attribute", detail, link.site));
            }
            (PathStep::Key, Type::List(element) | Type::Map(element)) => element,
            _ => return None,
        };
        match step {
            PathStep::Attribute(name) => reached += &format!(".{name}"),
            _ => reached += "[…]",
        }
    }
    None
}

/// The names in `ignore_changes` that the resource does not have.
pub(super) fn check_ignored<'a>(
    resource: &'a Resource,
    ty: &'a Type,
) -> impl Iterator<Item = Problem> + 'a {
    let argument = resource.declared.ignored();
    let listed = argument
        .into_iter()
        .flat_map(|argument| match &argument.expr().kind {
            ExprKind::Tuple(members) => &members[..],
            _ => &[],
        });
    listed.filter_map(move |member| {
        let (Type::Object(object), (name, _)) = (ty, member.as_reference()?) else {
            return None;
        };
        let site = crate::config::site(argument?.file, member.span);
        object.attribute(name).is_none().then(|| {
            let hint = hint(name, object.attributes().iter().map(|(name, _)| &**name));
            Problem::error(
                "Unsupported attribute",
                format!(
                    "`{}` has no attribute `{name}` to ignore.{hint}",
                    resource.address
                ),
                site,
            )
        })
    })
}

fn is_repeated(resource: &Resource) -> bool {
    resource.declared.repetition().is_some()
}

/// Whether a key is missing, or is there with no `count` or `for_each`.
pub(super) fn is_misused(resource: &Resource, rest: &[Step]) -> bool {
    match rest.first().map(|step| &step.kind) {
        Some(StepKind::Attribute(name)) => &**name == "count" || is_repeated(resource),
        Some(StepKind::Index(key)) => {
            matches!(key.kind, ExprKind::Number(_) | ExprKind::String(_)) && !is_repeated(resource)
        }
        _ => false,
    }
}

impl Place<'_> {
    /// The mistake has been reported, unless the block is elided: then its `count` may be left out.
    pub(super) fn read_misused(
        &self,
        resource: &Resource,
        value: Value,
        rest: &[Step],
        site: Site,
    ) -> (Value, usize) {
        match resource.declared.body().elided && !is_repeated(resource) {
            true => (value, usize::from(rest[0].as_attribute().is_none())),
            false => (stand_in(site), rest.len()),
        }
    }
}
