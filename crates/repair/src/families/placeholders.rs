//! A document that a template makes: it is decoded with a word for each unknown string, and those are then put in.

use foreknown_syntax::{ExprKind, TemplatePart};
use foreknown_value::Value;

use super::documents::Codec;
use crate::build::{self, Built, Part, call, for_entries, name, string, template};
use crate::candidate::{Candidate, Rank};
use crate::expression::{Expression, unused};
use crate::kind::Kind;
use crate::patch::Patch;
use crate::trail::Trail;

const PLACEHOLDER: &str = "placeholder-";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let operations = trail.operations().into_iter();
    operations.filter_map(with_placeholders).collect()
}

fn placeholder(index: usize) -> String {
    format!("{PLACEHOLDER}{index}-")
}

fn with_placeholders(code: Expression) -> Option<Candidate> {
    let (codec @ (Codec::Json | Codec::Yaml), text) = Codec::decoded_by(code)? else {
        return None;
    };
    if !code.is_movable() {
        return None;
    }
    let source = text.resolved();
    let unknowns = inserted_unknowns(source)?;
    let decoding = |padding: &str| {
        let words = unknowns.iter().enumerate();
        let words = words.map(|(index, part)| (*part, string(&(placeholder(index) + padding))));
        codec.decode(source.rewritten(words))
    };
    let value_of = |expression: &Built| {
        let (_, value) = code.at.evaluate(expression).into_iter().next()?;
        value.is_concrete().then_some(value)
    };
    let decoded = decoding("");
    let document = value_of(&decoded)?;
    // A template that does more than insert a placeholder gives something else for a longer one.
    let padding = "Padding-7".repeat(16);
    let padded = value_of(&decoding(&padding))?;
    if padded.spelling().replace(&padding, "") != document.spelling() || is_in_a_key(&document) {
        return None;
    }
    let local = unused("document", |name| code.at.local(name).is_some());
    let new = restored(&document, name("local").attribute(&local), &unknowns, 0)?;
    let mut patch = Patch::replacing(code, new);
    let locals = build::block("locals", &[], vec![(&local, decoded)]);
    patch.add_block_before(code.block()?, &locals);
    let candidate = Candidate::new(
        Kind::DecodeWithPlaceholders,
        Rank::Unordered,
        "Decode with placeholders, and merge the unknowns in",
        "The document is known while it is decoded, and the unknown strings go into the result.",
        patch,
    );
    Some(candidate.noting("The values stay strings, whatever they hold. If the template comes to use one somewhere else, that place keeps the placeholder."))
}

/// The unknown strings that a template puts into its text. Each is a whole interpolation or
/// argument: a placeholder that went through a function could not be found again.
fn inserted_unknowns(template: Expression<'_>) -> Option<Vec<Expression<'_>>> {
    let inserted = match (&template.expr.kind, template.as_call()) {
        (ExprKind::Template(parts), _) => interpolations(template, parts),
        (_, Some(("format", arguments))) => arguments.get(1..)?.to_vec(),
        (_, Some(("templatefile" | "templatestring", arguments))) => {
            written_members(*arguments.get(1)?)?
        }
        _ => return None,
    };
    let unknowns: Option<Vec<_>> = inserted.into_iter().map(unknown_strings).collect();
    Some(unknowns?.concat())
}

/// Those inside `%{ if }` and `%{ for }` too.
fn interpolations<'a>(template: Expression<'a>, parts: &'a [TemplatePart]) -> Vec<Expression<'a>> {
    let inner = |part: &'a TemplatePart| match part {
        TemplatePart::Literal(_) => Vec::new(),
        TemplatePart::Interpolation(inner) => vec![template.with(inner)],
        TemplatePart::If(choice) => [&choice.then, &choice.otherwise]
            .map(|arm| interpolations(template, arm))
            .concat(),
        TemplatePart::For(each) => interpolations(template, &each.body),
    };
    parts.iter().flat_map(inner).collect()
}

/// The members of a list, or the values of an object, that is written out.
fn written_members(code: Expression<'_>) -> Option<Vec<Expression<'_>>> {
    match &code.expr.kind {
        ExprKind::Object(items) => Some(items.iter().map(|item| code.with(&item.value)).collect()),
        _ => code.as_tuple(),
    }
}

/// The value itself if it is unknown, or else those in the list or object that it writes out.
fn unknown_strings(code: Expression<'_>) -> Option<Vec<Expression<'_>>> {
    if !code.has_unknown() {
        return Some(Vec::new());
    }
    if let Some(members) = written_members(code) {
        let inner: Option<Vec<_>> = members.into_iter().map(unknown_strings).collect();
        return Some(inner?.concat());
    }
    let value = code.value()?;
    let is_string = value.is_unknown() && !value.ty().is_collection();
    (is_string && code.is_movable()).then(|| vec![code])
}

fn is_in_a_key(value: &Value) -> bool {
    let mut entries = value.entries().unwrap_or_default().iter();
    entries.any(|(key, _)| key.contains(PLACEHOLDER)) || value.members().any(is_in_a_key)
}

/// `value`, which `path` gives, with its unknowns put in. `None` if it has no placeholder.
/// `lists` counts the lists around it.
fn restored(value: &Value, path: Built, unknowns: &[Expression], lists: usize) -> Option<Built> {
    if let Some(text) = value.as_str() {
        return restored_text(text, unknowns);
    }
    let mut changed = Vec::new();
    if let Some(entries) = value.entries() {
        for (key, member) in entries {
            let member = restored(member, path.clone().attribute(key), unknowns, lists);
            changed.extend(member.map(|member| (string(key), member)));
        }
        changed.first()?;
        return Some(call!("merge", path, build::object(changed)));
    }
    for (index, member) in value.items()?.iter().enumerate() {
        let member = restored(member, path.clone().index(index), unknowns, lists + 1);
        changed.extend(member.map(|member| (index.into(), member)));
    }
    changed.first()?;
    // A list may grow in the template, so it is not written out.
    let index = format!("index{lists}");
    let member = call!(
        "lookup",
        build::object(changed),
        name(&index),
        name("member")
    );
    Some(for_entries(&index, "member", path).list_of(member))
}

fn restored_text(text: &str, unknowns: &[Expression]) -> Option<Built> {
    let (mut parts, mut rest) = (Vec::new(), text);
    let first_placeholder = |text: &str| {
        let indexes = 0..unknowns.len();
        indexes
            .filter_map(|index| Some((text.find(&placeholder(index))?, index)))
            .min()
    };
    while let Some((start, index)) = first_placeholder(rest) {
        if text == placeholder(index) {
            return Some(unknowns[index].built());
        }
        parts.push(Part::Text(rest[..start].into()));
        parts.push(Part::Value(unknowns[index].built()));
        rest = &rest[start + placeholder(index).len()..];
    }
    parts.first()?;
    parts.push(Part::Text(rest.into()));
    Some(template(parts))
}
