//! The awkward ways in which the unknowns behind a trail could turn out.

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_plan::apply::{Filling, Reach, Shape, StandIns};
use foreknown_providers::computed::{self, Form};
use foreknown_providers::facts::Kind;
use foreknown_report::Edit;
use foreknown_value::{Origin, Value};

use crate::trail::Trail;

/// Each of these multiplies the number of applies.
const MAX_BLOCKS: usize = 4;
const MAX_WORDS: usize = 4;

/// `ordinary` holds the stand-ins of an apply with [`Shape::Ascending`].
pub(super) fn awkward(trail: &Trail, edits: &[Edit], ordinary: &StandIns) -> Vec<Filling> {
    let origins: Vec<(Rc<str>, Form)> = trail
        .origins()
        .filter_map(|(_, origin)| block_and_form(origin))
        .collect();
    let mut identifiers = origins
        .iter()
        .map(|(block, _)| ordinary.identifier_of(block));
    let shared = identifiers.find_map(|id| id).unwrap_or("same".into());
    let mut shapes = vec![Shape::Empty, Shape::Null, Shape::Equal(shared)];
    shapes.extend(words(trail, edits).into_iter().map(Shape::Equal));

    // One block at a time too, since everything at once may fail before the edit is reached.
    let free = origins
        .iter()
        .filter(|(_, form)| matches!(form, Form::Any | Form::Present));
    let blocks: BTreeSet<&Rc<str>> = free.map(|(block, _)| block).collect();
    let blocks = blocks.into_iter().take(MAX_BLOCKS);
    let mut reaches: Vec<Reach> = blocks.map(|block| Reach::Block(block.clone())).collect();
    reaches.push(Reach::Computed);

    let mut fillings = Vec::new();
    if !trail.plan.guesses().is_empty() {
        reaches.push(Reach::Inputs);
        fillings.push(Filling {
            shape: Shape::Ascending,
            reach: Reach::Inputs,
        });
    }
    for reach in reaches {
        fillings.extend(shapes.iter().map(|shape| Filling {
            shape: shape.clone(),
            reach: reach.clone(),
        }));
    }
    fillings.extend([Shape::Punctuated, Shape::Digits].map(Filling::of));
    fillings
}

fn block_and_form(origin: &Origin) -> Option<(Rc<str>, Form)> {
    let (kind, block, path) = match origin {
        Origin::Computed { resource, path, .. } => (Kind::Resource, resource, path),
        Origin::Deferred { resource, path } => (Kind::Data, resource, path),
        Origin::Assumed(name) => return Some((name.clone(), Form::Any)),
        _ => return None,
    };
    let type_name = block.resource().type_name();
    Some((block.text().clone(), computed::form(kind, type_name, path)))
}

/// The known strings and numbers in the edited code: what an unknown is compared with, or listed beside.
fn words(trail: &Trail, edits: &[Edit]) -> BTreeSet<Rc<str>> {
    let mut words = BTreeSet::new();
    for code in trail.expressions() {
        let span = code.expr.span;
        let is_edited = edits.iter().any(|edit| {
            *edit.file == *code.at.file.path && edit.start <= span.start && span.end <= edit.end
        });
        if !is_edited {
            continue;
        }
        for value in code.values() {
            let room = MAX_WORDS - words.len();
            words.extend(value.members().chain([&value]).filter_map(word).take(room));
        }
    }
    words
}

fn word(value: &Value) -> Option<Rc<str>> {
    if let Some(text) = value.as_str() {
        return (!text.is_empty()).then(|| text.into());
    }
    Some(value.as_number()?.to_i64()?.to_string().into())
}
