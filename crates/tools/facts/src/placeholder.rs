//! Made-up configurations. Each string is a token that names its argument, so that it can be
//! recognised wherever it turns up in the plan.

use foreknown_providers::facts::{Block, Field, Form, Nesting, Shape, Syntax};

use crate::datum::{Datum, Object};

/// Starts every token.
pub const MARK: &str = "qzx";

/// How a configuration's arguments are filled in.
#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Tokens,
    /// Other known values, to show what depends on them in ways that tokens do not.
    Others,
    Unknown,
}

/// The token of a block's argument at this position. A list's second member ends in `b`.
pub fn token(position: usize, ending: char) -> String {
    format!("{MARK}{position}{ending}")
}

/// A configuration with only what is required, and every nested block down to `depth`.
pub fn object(block: &Block, fill: Fill, depth: usize) -> Object {
    build(block, fill, depth, true)
}

fn build(block: &Block, fill: Fill, depth: usize, top: bool) -> Object {
    let entry = |(position, field): (usize, &Field)| {
        let about = &field.about;
        let value = match &about.form {
            Form::Plain(shape) if about.required => match (fill, top) {
                (Fill::Unknown, _) => Datum::Unknown,
                (Fill::Tokens, true) => known(shape, position),
                _ => other(shape),
            },
            Form::Nested { .. } if about.required || (depth > 0 && about.optional) => {
                nested(field, fill, depth.saturating_sub(1))
            }
            _ => absent(field),
        };
        (about.name.clone(), value)
    };
    block.fields.iter().enumerate().map(entry).collect()
}

/// One nested object, with its own nested blocks down to `depth`.
pub fn nested(field: &Field, fill: Fill, depth: usize) -> Datum {
    match &field.body {
        Some(body) => wrap(field, build(body, fill, depth, false)),
        None => Datum::Null,
    }
}

pub fn wrap(field: &Field, object: Object) -> Datum {
    let object = Datum::Entries(object);
    match field.about.form {
        Form::Nested {
            nesting: Nesting::List | Nesting::Set,
            ..
        } => Datum::Sequence(vec![object]),
        Form::Nested {
            nesting: Nesting::Map,
            ..
        } => Datum::Entries([(MARK.into(), object)].into()),
        _ => object,
    }
}

/// The reverse of [`wrap`].
pub fn unwrap<'a>(field: &Field, datum: &'a Datum) -> Option<&'a Object> {
    let object = match (&field.about.form, datum) {
        (_, Datum::Sequence(members)) => members.first()?,
        (
            Form::Nested {
                nesting: Nesting::Map,
                ..
            },
            Datum::Entries(map),
        ) => map.get(MARK)?,
        _ => datum,
    };
    match object {
        Datum::Entries(object) => Some(object),
        _ => None,
    }
}

/// What the engine sends for a field that is not written.
pub fn absent(field: &Field) -> Datum {
    match field.about.form {
        Form::Nested {
            syntax: Syntax::Blocks,
            nesting,
            ..
        } => match nesting {
            Nesting::List | Nesting::Set => Datum::Sequence(Vec::new()),
            Nesting::Map => Datum::Entries(Object::new()),
            Nesting::Group => nested(field, Fill::Others, 0),
            Nesting::Single => Datum::Null,
        },
        _ => Datum::Null,
    }
}

pub fn known(shape: &Shape, position: usize) -> Datum {
    let text = |ending| Datum::Text(token(position, ending));
    match shape {
        Shape::String => text('a'),
        Shape::Number => Datum::Number("1".into()),
        Shape::Bool => Datum::Bool(true),
        Shape::List(member) | Shape::Set(member) if **member == Shape::String => {
            Datum::Sequence(vec![text('a'), text('b')])
        }
        Shape::Map(member) => Datum::Entries([(token(position, 'k'), other(member))].into()),
        _ => other(shape),
    }
}

fn other(shape: &Shape) -> Datum {
    match shape {
        Shape::Any => Datum::Unknown,
        Shape::String => Datum::text(MARK),
        Shape::Number => Datum::Number("2".into()),
        Shape::Bool => Datum::Bool(true),
        Shape::List(member) | Shape::Set(member) => Datum::Sequence(vec![other(member)]),
        Shape::Map(member) => Datum::Entries([(MARK.into(), other(member))].into()),
        Shape::Object(attributes) => Datum::Entries(
            attributes
                .iter()
                .map(|(k, s)| (k.clone(), other(s)))
                .collect(),
        ),
        Shape::Tuple(members) => Datum::Sequence(members.iter().map(other).collect()),
    }
}

pub fn empty(shape: &Shape) -> Option<Datum> {
    match shape {
        Shape::String => Some(Datum::text("")),
        Shape::List(_) | Shape::Set(_) => Some(Datum::Sequence(Vec::new())),
        Shape::Map(_) => Some(Datum::Entries(Object::new())),
        _ => None,
    }
}

pub fn partly_unknown(shape: &Shape, position: usize) -> Option<Datum> {
    match shape {
        Shape::List(member) | Shape::Set(member) if **member == Shape::String => {
            Some(Datum::Sequence(vec![
                Datum::Text(token(position, 'a')),
                Datum::Unknown,
            ]))
        }
        Shape::Map(_) => Some(Datum::Entries(
            [(token(position, 'k'), Datum::Unknown)].into(),
        )),
        _ => None,
    }
}

/// How many fields a configuration has with every nested block down to `depth`.
pub fn weight(block: &Block, depth: usize) -> usize {
    let nested = block.fields.iter().filter(|_| depth > 0);
    let bodies = nested.filter_map(|field| field.body.as_deref());
    block.fields.len() + bodies.map(|body| weight(body, depth - 1)).sum::<usize>()
}
