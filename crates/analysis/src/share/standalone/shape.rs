//! What a value must be like for its uses to work.

use std::collections::BTreeMap;

use foreknown_syntax::{Expr, ExprKind};
use foreknown_value::quoted;

const MAX_LITERALS: usize = 6;

/// Where two uses disagree, the later kind wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    #[default]
    Any,
    /// A list or a map.
    Collection,
    String,
    Number,
    Bool,
    /// A string that decodes to [`Shape::member`].
    Json,
    /// Or a set.
    List,
    /// Or an object.
    Map,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Shape {
    pub kind: Kind,
    /// What every member must be like.
    pub member: Option<Box<Shape>>,
    /// The keys that must be there.
    pub attributes: BTreeMap<String, Shape>,
    /// The fewest members that a list may have.
    pub length: usize,
    /// Values that the code compares it with or needs it to resemble, as they are written.
    pub literals: Vec<String>,
    /// The argument that it is given to, whose name may say what it is.
    pub argument: Option<String>,
}

impl From<Kind> for Shape {
    fn from(kind: Kind) -> Shape {
        Shape {
            kind,
            ..Shape::default()
        }
    }
}

impl Shape {
    pub fn around(kind: Kind, member: Shape) -> Shape {
        Shape {
            member: Some(Box::new(member)),
            ..kind.into()
        }
    }

    pub fn with_attribute(name: &str, shape: Shape) -> Shape {
        Shape {
            attributes: [(name.into(), shape)].into(),
            ..Kind::Map.into()
        }
    }

    pub fn like(text: &str) -> Shape {
        Shape {
            literals: vec![quoted(text)],
            ..Kind::String.into()
        }
    }

    pub fn given_to(mut self, argument: &str) -> Shape {
        self.argument.get_or_insert_with(|| argument.into());
        self
    }

    /// Of the same kind as a literal or a constructor.
    pub fn kind_of(expr: &Expr) -> Shape {
        Shape::from(match &expr.kind {
            ExprKind::Bool(_) => Kind::Bool,
            ExprKind::Number(_) => Kind::Number,
            ExprKind::String(_) | ExprKind::Template(_) => Kind::String,
            ExprKind::Tuple(_) => Kind::List,
            ExprKind::Object(_) => Kind::Map,
            ExprKind::For(each) if each.key.is_some() => Kind::Map,
            ExprKind::For(_) => Kind::List,
            _ => Kind::Any,
        })
    }

    /// What may turn out equal to an expression.
    pub fn equal_to(expr: &Expr) -> Shape {
        match &expr.kind {
            ExprKind::String(text) if !text.is_empty() => Shape::like(text),
            ExprKind::Number(number) => Shape {
                literals: vec![number.to_string()],
                ..Kind::Number.into()
            },
            _ => Shape::kind_of(expr),
        }
    }

    /// From a variable's `type`.
    pub fn of_constraint(expr: &Expr) -> Shape {
        let (name, inner) = match &expr.kind {
            ExprKind::Variable(name) | ExprKind::String(name) => (&**name, None),
            ExprKind::Call(call) => (&*call.name.text, call.arguments.first()),
            _ => return Shape::default(),
        };
        let member = || inner.map(Shape::of_constraint).unwrap_or_default();
        match (name, inner.map(|inner| &inner.kind)) {
            ("string", _) => Kind::String.into(),
            ("number", _) => Kind::Number.into(),
            ("bool", _) => Kind::Bool.into(),
            ("list" | "set", _) => Shape::around(Kind::List, member()),
            ("map", _) => Shape::around(Kind::Map, member()),
            ("optional", _) => member(),
            ("tuple", Some(ExprKind::Tuple(members))) => {
                let all = members
                    .iter()
                    .map(Shape::of_constraint)
                    .fold(Shape::default(), Shape::and);
                Shape {
                    length: members.len(),
                    ..Shape::around(Kind::List, all)
                }
            }
            ("object", Some(ExprKind::Object(items))) => {
                let attribute = |item: &foreknown_syntax::ObjectItem| {
                    Some((
                        item.key.as_string()?.to_string(),
                        Shape::of_constraint(&item.value),
                    ))
                };
                Shape {
                    attributes: items.iter().filter_map(attribute).collect(),
                    ..Kind::Map.into()
                }
            }
            _ => Shape::default(),
        }
    }

    /// What fits both.
    pub fn and(mut self, other: Shape) -> Shape {
        self.kind = self.kind.max(other.kind);
        self.length = self.length.max(other.length);
        self.argument = self.argument.or(other.argument);
        if let Some(member) = other.member {
            let own = self.member.take().unwrap_or_default();
            self.member = Some(Box::new(own.and(*member)));
        }
        for (name, shape) in other.attributes {
            let own = self.attributes.remove(&name).unwrap_or_default();
            self.attributes.insert(name, own.and(shape));
        }
        for literal in other.literals {
            if self.literals.len() < MAX_LITERALS && !self.literals.contains(&literal) {
                self.literals.push(literal);
            }
        }
        self
    }

    pub fn member(&self) -> Shape {
        self.member.as_deref().cloned().unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> Shape {
        self.member()
            .and(self.attributes.get(name).cloned().unwrap_or_default())
    }

    pub fn size(&self) -> usize {
        let parts = self
            .member
            .as_deref()
            .into_iter()
            .chain(self.attributes.values());
        1 + parts.map(Shape::size).sum::<usize>()
    }
}
