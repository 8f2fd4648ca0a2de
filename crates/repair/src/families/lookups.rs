//! Data sources that look up what the same configuration creates.

use foreknown_base::prose::listed_code;
use foreknown_providers::listings::{self, Listing};
use foreknown_value::{Origin, StepKind, Type, Value};

use super::reading::{Reading, readings};
use crate::build::{self, Built, call, for_members, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::{Expression, Prefix};
use crate::kind::Kind;
use crate::module_file::{Block, block_at};
use crate::patch::Patch;
use crate::trail::Trail;

const WHY: &str = "What this configuration creates cannot be looked up before it exists, but the plan knows much of it already.";
const UNREAD: &str = "Remove the data source if nothing else reads it.";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let deferred = trail.origins().filter_map(|(_, origin)| match origin {
        Origin::Deferred { resource, .. } => block_at(trail.plan, resource.as_str()),
        _ => None,
    });
    let mut found = Vec::from_iter(deferred.filter_map(|data| the_resource_itself(trail, data)));
    found.extend(readings(trail).iter().filter_map(the_resources_found));
    found
}

/// `data "aws_vpc"` whose arguments come from an `aws_vpc`.
fn the_resource_itself(trail: &Trail, data: Block) -> Option<Candidate> {
    if data.is_repeated() {
        return None;
    }
    let type_name = data.label()?;
    let mut parts = data.parts().into_iter().map(Expression::resolved);
    let reference = parts.find(|part| part.prefix(type_name).is_some() && part.is_movable())?;
    let instance = instance_in(reference);
    let (address, mut patch) = (data.address(), Patch::default());
    for code in trail.expressions() {
        if code.at.node == data.at.node
            && let Some(old) = code.prefix(&address)
        {
            patch.replace_prefix(old, instance);
        }
    }
    let title = format!("Use `{}` in place of `{address}`", instance.text());
    let candidate = Candidate::new(Kind::UseTheResource, Rank::Simpler, title, WHY, patch);
    let assumption = format!("It assumes that `{address}` finds that resource.");
    Some(candidate.assuming(assumption).noting(UNREAD))
}

/// The `aws_vpc.main[0]` of `aws_vpc.main[0].id`.
fn instance_in(reference: Expression) -> Prefix {
    let repeated = reference.referenced_block().is_some_and(Block::is_repeated);
    match reference.steps().get(1 + usize::from(repeated)) {
        Some(attribute) => reference.before(attribute),
        None => reference.whole(),
    }
}

/// `data "aws_subnets"` in a new VPC, whose `ids` are those of the subnets that are created in it.
fn the_resources_found(reading: &Reading) -> Option<Candidate> {
    let data = reading.block()?;
    if data.kind() != "data" || data.is_repeated() || data.at.node != reading.code.at.node {
        return None;
    }
    let listing = listings::listing(reading.type_name(), reading.attribute)?;
    let resources = Query::of(data)?.resources_found(listing)?;
    let mut new = attribute_of_all(&resources, listing, reading.code);
    if reading.code.taker().is_none() && matches!(reading.code.value()?.ty(), Type::Set(_)) {
        new = call!("toset", new);
    }
    let mut patch = Patch::default();
    patch.replace_prefix(reading.taken(), new);
    let names = listed_code(resources.iter().map(|resource| resource.address()))?;
    let address = data.address();
    let title = format!("Use {names} in place of `{address}`");
    let candidate = Candidate::new(Kind::UseTheResource, Rank::NewInput, title, WHY, patch);
    let assumption =
        format!("It assumes that `{address}` is meant to find {names} and nothing else.");
    Some(candidate.assuming(assumption).noting(UNREAD))
}

/// A list of the listed attribute of every instance of these resources, to stand at `place`.
fn attribute_of_all(resources: &[Block], listing: Listing, place: Expression) -> Built {
    let of_one = |resource: &Block| resource.reference().attribute(listing.attribute);
    if !resources.iter().any(|resource| resource.is_repeated()) {
        return build::tuple(resources.iter().map(of_one));
    }
    let noun = listing.resource_type.rsplit('_').next();
    let member = place.unused_name(noun.unwrap_or("member"));
    let lists = resources.iter().map(|resource| {
        if !resource.is_repeated() {
            return build::tuple([of_one(resource)]);
        }
        let attribute = name(&member).attribute(listing.attribute);
        for_members(&member, resource.reference()).list_of(attribute)
    });
    build::concatenated(lists.collect())
}

/// What a data source asks for.
struct Query<'a> {
    /// The computed attributes among its arguments, such as the id of the VPC to look in.
    unknowns: Vec<Origin>,
    /// The patterns that each tag may match.
    tags: Vec<(String, Vec<String>)>,
    data: Block<'a>,
}

impl<'a> Query<'a> {
    /// `None` if a filter tests something known that is not a tag.
    fn of(data: Block<'a>) -> Option<Query<'a>> {
        let mut tags = Vec::new();
        if let Some(given) = data.argument("tags") {
            for (tag, value) in given.value()?.entries()? {
                tags.push((tag.to_string(), vec![value.as_str()?.into()]));
            }
        }
        for filter in data.nested("filter") {
            let values = filter.argument("values")?.value()?;
            if values.has_unknown() {
                continue;
            }
            let tested = filter.argument("name")?.value()?;
            let tag = listings::tag_of_filter(tested.as_str()?)?;
            let patterns = values
                .members()
                .map(|value| value.as_str().map(String::from));
            tags.push((tag.into(), patterns.collect::<Option<_>>()?));
        }
        let values = data.parts().into_iter().filter_map(Expression::value);
        let unknowns = values.filter_map(|value| computed_origin(&value).cloned());
        Some(Query {
            unknowns: unknowns.collect(),
            tags,
            data,
        })
    }

    /// `None` if it finds only some instances of a resource.
    fn resources_found(&self, listing: Listing) -> Option<Vec<Block<'a>>> {
        let mut found = Vec::new();
        for resource in self.data.at.blocks() {
            if resource.kind() != "resource" || resource.label() != Some(listing.resource_type) {
                continue;
            }
            let (_, value) = resource
                .at
                .evaluate(&resource.reference())
                .into_iter()
                .next()?;
            let instances: Vec<&Value> = if resource.is_repeated() {
                value.members().collect()
            } else {
                vec![&value]
            };
            match instances.iter().filter(|each| self.finds(each)).count() {
                0 => {}
                count if count == instances.len() => found.push(resource),
                _ => return None,
            }
        }
        Some(found)
    }

    fn finds(&self, instance: &Value) -> bool {
        let mut origins = instance.members().filter_map(computed_origin);
        let has_tag = |(tag, patterns): &(String, Vec<String>)| {
            let value = instance
                .get("tags")
                .and_then(|tags| tags.get(tag)?.as_str());
            value.is_some_and(|value| {
                let mut patterns = patterns.iter();
                patterns.any(|pattern| listings::filter_matches(pattern, value))
            })
        };
        origins.any(|origin| self.unknowns.contains(origin)) && self.tags.iter().all(has_tag)
    }
}

/// The computed attribute that an unknown value is.
fn computed_origin(value: &Value) -> Option<&Origin> {
    if !value.is_unknown() {
        return None;
    }
    let mut chain = value.own_cause()?.main_chain();
    chain.find_map(|step| match &step.kind {
        StepKind::Origin(origin @ Origin::Computed { .. }) => Some(origin),
        _ => None,
    })
}
