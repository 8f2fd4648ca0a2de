//! Differences as sentences. They name blocks and arguments, and never a value.

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_base::prose::{code, listed};
use foreknown_plan::apply::{Filling, Reach, Shape};

use super::comparison::{Difference, Place};

/// What would happen, as clauses. Moves and what was not seen are told apart from these.
pub(super) fn harm(differences: &BTreeSet<Difference>) -> Option<String> {
    let (mut fewer, mut more, mut changed) = (Vec::new(), Vec::new(), Vec::new());
    for difference in differences {
        match difference {
            // What else differs follows from the error.
            Difference::Fails(headline) => return Some(format!("it fails with “{headline}”")),
            Difference::Fewer(block) => fewer.push(code(block)),
            Difference::More(block) => more.push(code(block)),
            Difference::Value(place) => changed.push(named(place)),
            Difference::Moves(_) | Difference::Unseen(_) => {}
        }
    }
    let clauses = [
        listed(fewer).map(|blocks| format!("it destroys instances of {blocks}")),
        listed(more).map(|blocks| format!("it adds instances of {blocks}")),
        listed(changed).map(|places| format!("it changes {places}")),
    ];
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    (!clauses.is_empty()).then(|| clauses.join(", and "))
}

/// When that would happen, to start a sentence.
pub(super) fn condition(filling: &Filling) -> String {
    let subject = match &filling.reach {
        Reach::Block(block) => format!("a value of {}", code(block)),
        Reach::Computed => "a value that is known only after apply".into(),
        Reach::Inputs => "an input that foreknown does not have".into(),
    };
    match (&filling.shape, &filling.reach) {
        (Shape::Ascending, Reach::Inputs) => format!("For some values of {subject}"),
        (Shape::Symbolic | Shape::Ascending | Shape::Redrawn, _) => {
            "Unless what is known only after apply is as the repair assumes".into()
        }
        (Shape::Descending | Shape::Single, _) => {
            "If what is known only after apply comes in another order or number".into()
        }
        (Shape::Empty, _) => format!("If {subject} is empty"),
        (Shape::Null, _) => format!("If {subject} is null"),
        (Shape::Punctuated, _) => format!("If {subject} holds a separator or a quote"),
        (Shape::Digits, _) => format!("If {subject} is all digits"),
        (Shape::Equal(_), _) => format!("If {subject} equals another"),
    }
}

pub(super) fn moves(blocks: &BTreeSet<Rc<str>>) -> Option<String> {
    let blocks = listed(blocks.iter().map(|block| code(block)).collect())?;
    Some(format!(
        "The instances of {blocks} get new addresses, so any that are running would be destroyed and created again."
    ))
}

pub(super) fn written_moves(blocks: &BTreeSet<Rc<str>>, count: usize) -> Option<String> {
    let blocks = listed(blocks.iter().map(|block| code(block)).collect())?;
    Some(format!(
        "The instances of {blocks} get new addresses. Its `moved` blocks keep the {count} in this state; any other state of this configuration needs its own."
    ))
}

pub(super) fn unproved(places: Vec<&Place>) -> Option<String> {
    let places = listed(places.into_iter().map(named).collect())?;
    Some(format!(
        "foreknown cannot show that it leaves {places} as before."
    ))
}

fn named(place: &Place) -> String {
    match &place.argument {
        Some(argument) => format!("{} of {}", code(argument), code(&place.block)),
        None => code(&place.block),
    }
}
