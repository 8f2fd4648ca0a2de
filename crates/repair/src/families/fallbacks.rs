//! `try`, `can` and the old `lookup`, which lose a whole value for one unknown part.

use foreknown_syntax::{ExprKind, Step, StepKind};

use crate::build::{self, Built, call, conditional, string};
use crate::candidate::{Candidate, Rank};
use crate::expression::Expression;
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

const WHY_TRY: &str =
    "`try` and `can` give up on a value with an unknown anywhere inside; this does not.";

/// One way to write `try(tried, fallback)` without `try`.
type Rewrite = fn(Expression, Built) -> Option<Built>;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    for code in trail.spreading() {
        let Some((function, arguments)) = code.as_call() else {
            continue;
        };
        match (function, &arguments[..]) {
            ("try", _) => found.extend(without_try(code, &arguments)),
            ("can", [tried]) => found.extend(without_can(code, *tried)),
            ("lookup", _) => found.extend(with_index(code, &arguments)),
            _ => {}
        }
    }
    found
}

/// Each way to write it without `try`, those that keep the fallback first.
fn without_try(code: Expression, arguments: &[Expression]) -> Vec<Candidate> {
    let replacing = |rank, title: &str, new: Built| {
        Candidate::new(
            Kind::ReplaceTry,
            rank,
            title,
            WHY_TRY,
            Patch::replacing(code, new),
        )
    };
    let rewritten = |title: &str, rewrite: Rewrite| {
        let [tried @ .., last] = arguments else {
            return None;
        };
        tried.first()?;
        let mut tried = tried.iter().rev();
        let new = tried.try_fold(last.built(), |fallback, tried| rewrite(*tried, fallback))?;
        Some(replacing(Rank::SameMeaning, title, new))
    };
    let mut found = Vec::from_iter(rewritten("Choose by `length`, not with `try`", by_length));
    for rewrite in [by_lookup_at_every_step, by_lookup] {
        if let Some(candidate) = rewritten("Use `lookup` in place of `try`", rewrite) {
            found.push(candidate.noting(
                "A missing key still gives the fallback, but a null on the way to it is now an error.",
            ));
        }
    }
    for rewrite in [by_key, unless_null] {
        found.extend(rewritten("Use a conditional in place of `try`", rewrite));
    }
    // An argument that fails leaves no value.
    if let Some(chosen) = arguments.iter().find(|each| !each.values().is_empty()) {
        let note = format!("There is no fallback if `{}` fails.", chosen.brief());
        found.push(replacing(Rank::Simpler, "Remove `try`", chosen.built()).noting(note));
    }
    found
}

/// The steps of a traversal, less those that only name a variable, a resource or the like.
fn steps_into_value(code: Expression<'_>) -> &[Step] {
    let Some((root, steps)) = code.expr.as_reference() else {
        return code.steps();
    };
    let mut loops = code.loops().into_iter();
    let naming = match &**root {
        _ if loops.any(|(_, each)| each.value_variable.text == *root) => 0,
        "data" => 2,
        _ => 1,
    };
    steps.get(naming..).unwrap_or_default()
}

/// What a traversal's last step is taken from, and the key that it takes.
fn holder_and_key(code: Expression) -> Option<(Built, Built)> {
    let step = steps_into_value(code).last()?;
    Some((code.before(step).built(), key_of(code, step)?))
}

fn key_of(code: Expression, step: &Step) -> Option<Built> {
    match &step.kind {
        StepKind::Attribute(name) => Some(string(name)),
        StepKind::Index(key) if !matches!(key.kind, ExprKind::Number(_)) => {
            Some(code.with(key).built())
        }
        _ => None,
    }
}

fn by_lookup(tried: Expression, fallback: Built) -> Option<Built> {
    let (holder, key) = holder_and_key(tried)?;
    Some(call!("lookup", holder, key, fallback))
}

fn by_lookup_at_every_step(tried: Expression, fallback: Built) -> Option<Built> {
    let (last, earlier) = steps_into_value(tried).split_last()?;
    let mut holder = tried.before(earlier.first()?).built();
    for step in earlier {
        holder = call!("lookup", holder, key_of(tried, step)?, build::object([]));
    }
    Some(call!("lookup", holder, key_of(tried, last)?, fallback))
}

fn by_key(tried: Expression, fallback: Built) -> Option<Built> {
    Some(conditional(has_key(tried)?, tried, fallback))
}

fn unless_null(tried: Expression, fallback: Built) -> Option<Built> {
    let (holder, _) = holder_and_key(tried)?;
    Some(conditional(
        holder.differs_from(build::null()),
        tried,
        fallback,
    ))
}

fn by_length(tried: Expression, fallback: Built) -> Option<Built> {
    let Some(("coalescelist", lists)) = tried.as_call() else {
        return Some(conditional(has_member(tried)?, tried, fallback));
    };
    let unless_empty = |rest: Built, list: &Expression| {
        conditional(call!("length", *list).exceeds(0), *list, rest)
    };
    let (last, others) = lists.split_last()?;
    let end = if fallback.is_empty_tuple() {
        last.built()
    } else {
        unless_empty(fallback, last)
    };
    Some(others.iter().rev().fold(end, unless_empty))
}

/// The test that a map has the key which a traversal takes from it last.
fn has_key(tried: Expression) -> Option<Built> {
    let (holder, key) = holder_and_key(tried)?;
    Some(call!("contains", call!("keys", holder), key))
}

/// The test that a list has the member which a traversal takes from it.
fn has_member(tried: Expression) -> Option<Built> {
    tried.steps().iter().find_map(|step| match &step.kind {
        StepKind::Index(index) if matches!(index.kind, ExprKind::Number(_)) => {
            Some(call!("length", tried.before(step)).exceeds(tried.with(index)))
        }
        _ => None,
    })
}

fn without_can(code: Expression, tried: Expression) -> Option<Candidate> {
    let test = has_member(tried).or_else(|| has_key(tried))?;
    let candidate = Candidate::new(
        Kind::ReplaceTry,
        Rank::Simpler,
        "Test for the member itself, not with `can`",
        WHY_TRY,
        Patch::replacing(code, test),
    );
    let tried = tried.brief();
    Some(candidate.noting(format!(
        "Any other reason for `{tried}` to fail is now an error."
    )))
}

fn with_index(code: Expression, arguments: &[Expression]) -> Vec<Candidate> {
    let [map, key, ref default @ ..] = *arguments else {
        return Vec::new();
    };
    if key.has_unknown() {
        return Vec::new();
    }
    let replacing = |new: Built| {
        Candidate::new(
            Kind::IndexForLookup,
            Rank::SameMeaning,
            "Use an index in place of `lookup`",
            "In this release `lookup` needs every entry of the map; an index needs only the one that it takes.",
            Patch::replacing(code, new),
        )
    };
    let indexed = map.built().index(key);
    let Some(&default) = default.first() else {
        return vec![replacing(indexed)];
    };
    let has_key = call!("contains", call!("keys", map), key);
    let note = format!(
        "The default, `{}`, is gone: the map must have this key.",
        default.brief()
    );
    vec![
        replacing(indexed.clone()).noting(note),
        replacing(conditional(has_key, indexed, default)),
    ]
}
