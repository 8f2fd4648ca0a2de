//! Collections whose number of members can be had from something known.

use foreknown_base::prose::one_line;
use foreknown_providers::computed::{self, Size};
use foreknown_value::{Type, Value, View};

use super::naming::telling_attribute;
use super::reading::{Reading, readings};
use crate::build::{Built, call, for_members, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::module_file::Block;
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let operations = trail.operations();
    let mut found = Vec::from_iter(operations.iter().filter_map(|code| count_members(*code)));
    found.extend(operations.iter().filter_map(|code| loop_over_set(*code)));
    found.extend(readings(trail).iter().filter_map(assume_size));
    found
}

/// Its value, if that is a set whose members are there to go through.
fn partly_known_set(code: Expression) -> Option<Value> {
    code.value()
        .filter(|value| matches!(value.view(), View::Set(_)))
}

/// `length` of a set waits in case two members turn out equal, but a `for` goes through them all.
fn count_members(code: Expression) -> Option<Candidate> {
    const WHY: &str = "`length` waits in case two members of the set turn out to be the same.";
    let measured = code.argument_of(&["length"])?;
    let set = measured.argument_of(&["tolist"]).unwrap_or(measured);
    let value = partly_known_set(set)?;
    let member = code.unused_name("member");
    let counting = |each: Built| {
        Patch::replacing(
            code,
            call!("length", for_members(&member, set).list_of(each)),
        )
    };
    let Some(attribute) = telling_attribute(&[value]) else {
        let title = "Count the members with a `for` expression";
        let patch = counting(name(&member));
        let candidate = Candidate::new(Kind::CountMembers, Rank::Assumed, title, WHY, patch);
        let assumption = "It assumes that no two members are the same, which only apply can tell.";
        return Some(candidate.assuming(assumption));
    };
    let candidate = Candidate::new(
        Kind::CountMembers,
        Rank::Simpler,
        format!("Count the members by their `{attribute}`"),
        format!("{WHY} They cannot, since each has its own `{attribute}`."),
        counting(name(&member).attribute(&attribute)),
    );
    let note = "The addresses stay. Which member an instance gets is known only after apply.";
    Some(candidate.noting(note))
}

/// A list made from a set waits for its order, which a map's `for` has no use for.
fn loop_over_set(code: Expression) -> Option<Candidate> {
    let set = code.argument_of(&["tolist"])?;
    partly_known_set(set)?;
    let each = code.taker()?.as_loop()?;
    let ignores_order = each.key.is_some() && each.key_variable.is_none() && !each.groups;
    if !ignores_order || !code.with(&each.collection).bare().is(code) {
        return None;
    }
    Some(Candidate::new(
        Kind::LoopOverTheSet,
        Rank::SameMeaning,
        "Go through the set itself",
        "A `for` goes through the members of a set although their order is not known.",
        Patch::replacing(code, set),
    ))
}

fn assume_size(reading: &Reading) -> Option<Candidate> {
    let code = reading.code;
    let (value, resource) = (code.value()?, reading.block()?);
    let is_whole_collection = reading.taken().is_whole() && !reading.is_splat();
    if !value.is_unknown() || !is_whole_collection || resource.kind() != "resource" {
        return None;
    }
    let (list, is_set_of_strings) = match value.ty() {
        Type::Set(member) => (call!("tolist", code), **member == Type::String),
        Type::List(_) => (code.built(), false),
        _ => return None,
    };
    let size = known_size(reading, resource).or_else(|| only_list(reading, resource))?;
    let index = code.unused_name("index");
    let members =
        for_members(&index, call!("range", &size.number)).list_of(list.index(name(&index)));
    let patch = match code.call_around("length") {
        Some(length) => Patch::replacing(length, &size.number),
        None if is_set_of_strings && code.taker().is_none() => {
            Patch::replacing(code, call!("toset", members))
        }
        None => Patch::replacing(code, members),
    };
    let source = match size.argument {
        Some(argument) => format!("`{argument}`"),
        None => "what the service always gives".into(),
    };
    let candidate = Candidate::new(
        Kind::KnownSize,
        Rank::Assumed,
        format!("Take the number of `{}` from {source}", reading.attribute),
        "The provider computes the whole collection, but its members can be taken by position once their number is known.",
        patch,
    );
    let number = one_line(&size.number.to_string());
    Some(candidate.assuming(format!(
        "It assumes that there are `{number}`, which only apply can tell."
    )))
}

/// The number of a computed collection's members.
struct Count<'a> {
    number: Built,
    /// The resource's argument that it comes from.
    argument: Option<&'a str>,
}

fn known_size<'a>(reading: &Reading, resource: Block<'a>) -> Option<Count<'a>> {
    match computed::size(reading.type_name(), reading.attribute)? {
        Size::Always(count) => Some(Count {
            number: count.into(),
            argument: None,
        }),
        Size::LengthOf(argument) => length_of(reading, resource, argument),
        Size::Argument(argument) => Some(Count {
            number: argument_of(reading, resource, argument)?,
            argument: Some(argument),
        }),
    }
}

/// With several lists among the arguments, there is no telling which one counts.
fn only_list<'a>(reading: &Reading, resource: Block<'a>) -> Option<Count<'a>> {
    let has_members = |value: &Value| value.items().is_some_and(|members| !members.is_empty());
    let mut lists = Vec::new();
    for argument in &resource.syntax.body.attributes {
        let is_meta = matches!(&*argument.name.text, "for_each" | "depends_on");
        if !is_meta && resource.at.expression(&argument.value).always(has_members) {
            lists.push(&*argument.name.text);
        }
    }
    match lists[..] {
        [only] => length_of(reading, resource, only),
        _ => None,
    }
}

fn length_of<'a>(reading: &Reading, resource: Block, argument: &'a str) -> Option<Count<'a>> {
    Some(Count {
        number: call!("length", argument_of(reading, resource, argument)?),
        argument: Some(argument),
    })
}

/// The argument's own expression where that can be repeated, and else the resource's attribute.
fn argument_of(reading: &Reading, resource: Block, name: &str) -> Option<Built> {
    let given = resource.argument(name)?;
    let is_known_literal = given.as_tuple().is_some() && !given.has_unknown();
    if given.at.node == reading.code.at.node && given.is_movable() && !is_known_literal {
        return Some(given.built());
    }
    Some(reading.holder().attribute(name))
}
