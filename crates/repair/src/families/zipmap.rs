//! `zipmap([for p in toset(x) : p.name], tolist(toset(x)))`, which is `{ for p in x : p.name => p }`.

use foreknown_syntax::For;

use crate::build::{for_members, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

const CONVERSIONS: [&str; 3] = ["tolist", "toset", "distinct"];
const MAX_LOCALS: usize = 8;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    trail.operations().into_iter().filter_map(as_loop).collect()
}

fn as_loop(code: Expression) -> Option<Candidate> {
    let ("zipmap", arguments) = code.as_call()? else {
        return None;
    };
    let [keys, values] = arguments[..] else {
        return None;
    };
    let mut locals = Locals(Vec::new());
    let keys = locals.loop_behind(keys);
    let values = locals.list_behind(values);
    let each = as_plain_loop(keys)?;
    let list = locals.list_behind(keys.with(&each.collection));
    let member = &each.value_variable.text;
    let value = if values.means(list) {
        name(member)
    } else {
        let other = as_plain_loop(values)?;
        if !locals
            .list_behind(values.with(&other.collection))
            .means(list)
        {
            return None;
        }
        let value = values.with(&other.value);
        let uses = value.uses_of(&other.value_variable.text).into_iter();
        value.rewritten(uses.map(|used| (used, name(member))))
    };
    let map = for_members(member, list).map_of(keys.with(&each.value), value);
    let mut patch = Patch::replacing(code, map);
    for unused in locals.unused_without(code) {
        patch.remove_argument(unused);
    }
    let candidate = Candidate::new(
        Kind::ForExpression,
        Rank::SameMeaning,
        "Build the map with a `for` expression",
        "A `for` expression needs only its keys to be known, and it keeps the unknown parts as values.",
        patch,
    );
    let note = "The keys and the addresses stay. Two members with the same key are now an error.";
    Some(candidate.noting(note))
}

/// `[for member in list : value]`, and no more.
fn as_plain_loop(code: Expression<'_>) -> Option<&For> {
    let is_plain =
        |each: &&For| each.key.is_none() && each.key_variable.is_none() && each.condition.is_none();
    code.as_loop().filter(is_plain)
}

/// The references to locals that were followed.
struct Locals<'a>(Vec<Expression<'a>>);

impl<'a> Locals<'a> {
    /// The list under any conversions.
    fn list_behind(&mut self, code: Expression<'a>) -> Expression<'a> {
        self.follow(code, |value| value.argument_of(&CONVERSIONS).is_some())
    }

    /// The same, and on into a local that is a loop.
    fn loop_behind(&mut self, code: Expression<'a>) -> Expression<'a> {
        self.follow(code, |value| {
            value.argument_of(&CONVERSIONS).is_some() || value.as_loop().is_some()
        })
    }

    fn follow(&mut self, code: Expression<'a>, enters: fn(Expression) -> bool) -> Expression<'a> {
        let mut code = code.bare();
        while self.0.len() < MAX_LOCALS {
            if let Some(inner) = code.argument_of(&CONVERSIONS) {
                code = inner;
            } else if let Some(value) = code.name_in("local").and_then(|name| code.at.local(name))
                && enters(value.bare())
            {
                self.0.push(code);
                code = value.bare();
            } else {
                break;
            }
        }
        code
    }

    /// The values of the followed locals that nothing reads once `zipmap` is gone.
    fn unused_without(&self, zipmap: Expression<'a>) -> Vec<Expression<'a>> {
        let readers = |local: &str| {
            zipmap
                .at
                .references_to(&format!("local.{local}"))
                .into_iter()
        };
        let goes_too = |reader: Expression| {
            zipmap.expr.span.covers(reader.expr.span)
                || reader
                    .argument_name()
                    .is_some_and(|local| readers(local).all(|reader| self.has(reader)))
        };
        let names = self.0.iter().filter_map(|local| local.name_in("local"));
        names
            .filter(|name| readers(name).all(|reader| self.has(reader) && goes_too(reader)))
            .filter_map(|name| zipmap.at.local(name))
            .collect()
    }

    fn has(&self, reference: Expression) -> bool {
        self.0.iter().any(|followed| followed.is(reference))
    }
}
