use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use crate::Key;

/// Equality is exact, and includes which attributes are optional.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `any` in a constraint; in a value, a type that is not known yet.
    Dynamic,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<TupleType>),
    Object(Rc<ObjectType>),
}

/// Answers questions about a whole type without a walk, which shared parts could make endless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Traits {
    size: u32,
    depth: u8,
    has_dynamic: bool,
    has_optional: bool,
}

impl Traits {
    const LEAF: Traits = Traits {
        size: 1,
        depth: 0,
        has_dynamic: false,
        has_optional: false,
    };

    fn around<'a>(members: impl IntoIterator<Item = &'a Type>) -> Traits {
        members
            .into_iter()
            .map(Type::traits)
            .fold(Traits::LEAF, |all, member| Traits {
                size: all.size.saturating_add(member.size),
                depth: all.depth.max(member.depth.saturating_add(1)),
                has_dynamic: all.has_dynamic || member.has_dynamic,
                has_optional: all.has_optional || member.has_optional,
            })
    }
}

/// Derefs to the types of its members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TupleType {
    traits: Traits,
    elements: Vec<Type>,
}

impl Deref for TupleType {
    type Target = Vec<Type>;

    fn deref(&self) -> &Vec<Type> {
        &self.elements
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectType {
    traits: Traits,
    attributes: Vec<(Key, Type)>,
    optional: Vec<Key>,
}

impl ObjectType {
    /// In order of name.
    pub fn attributes(&self) -> &[(Key, Type)] {
        &self.attributes
    }

    pub fn attribute(&self, name: &str) -> Option<&Type> {
        let found = self
            .attributes
            .binary_search_by(|(key, _)| (**key).cmp(name));
        found.ok().map(|index| &self.attributes[index].1)
    }

    pub(crate) fn is_optional(&self, name: &str) -> bool {
        self.optional
            .binary_search_by(|key| (**key).cmp(name))
            .is_ok()
    }
}

impl Type {
    pub fn list(element: Type) -> Type {
        Type::List(Rc::new(element))
    }

    pub fn set(element: Type) -> Type {
        Type::Set(Rc::new(element))
    }

    pub fn map(element: Type) -> Type {
        Type::Map(Rc::new(element))
    }

    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Type {
        let elements: Vec<Type> = elements.into_iter().collect();
        Type::Tuple(Rc::new(TupleType {
            traits: Traits::around(&elements),
            elements,
        }))
    }

    /// Of attributes with one name, the last stays.
    pub fn object(attributes: impl IntoIterator<Item = (Key, Type)>) -> Type {
        Type::object_with_optional(attributes, Vec::new())
    }

    /// Only a constraint has optional attributes: the type of a value never does.
    pub fn object_with_optional(
        attributes: impl IntoIterator<Item = (Key, Type)>,
        mut optional: Vec<Key>,
    ) -> Type {
        let attributes = crate::collection::by_key(attributes.into_iter().collect());
        optional.sort();
        optional.dedup();
        let mut traits = Traits::around(attributes.iter().map(|(_, ty)| ty));
        traits.has_optional |= !optional.is_empty();
        Type::Object(Rc::new(ObjectType {
            traits,
            attributes,
            optional,
        }))
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self, Type::Dynamic)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::Bool | Type::Number | Type::String)
    }

    /// A list, set or map.
    pub fn is_collection(&self) -> bool {
        self.element().is_some()
    }

    /// A list, set or tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Type::List(_) | Type::Set(_) | Type::Tuple(_))
    }

    /// A map or object.
    pub fn is_mapping(&self) -> bool {
        matches!(self, Type::Map(_) | Type::Object(_))
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }

    /// Whether it is dynamic or holds a dynamic type anywhere.
    pub fn has_dynamic(&self) -> bool {
        self.traits().has_dynamic
    }

    fn has_optional(&self) -> bool {
        self.traits().has_optional
    }

    /// The number of types in it if nothing were shared.
    pub fn size(&self) -> u32 {
        self.traits().size
    }

    /// How deeply types nest in it, up to 255.
    pub fn depth(&self) -> u8 {
        self.traits().depth
    }

    fn traits(&self) -> Traits {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                Traits::around([&**element])
            }
            Type::Tuple(tuple) => tuple.traits,
            Type::Object(object) => object.traits,
            _ => Traits {
                has_dynamic: self.is_dynamic(),
                ..Traits::LEAF
            },
        }
    }

    /// The type of the values that meet this constraint.
    pub fn without_optional(&self) -> Type {
        if !self.has_optional() {
            return self.clone();
        }
        match self {
            Type::List(element) => Type::list(element.without_optional()),
            Type::Set(element) => Type::set(element.without_optional()),
            Type::Map(element) => Type::map(element.without_optional()),
            Type::Tuple(elements) => Type::tuple(elements.iter().map(Type::without_optional)),
            Type::Object(object) => Type::object(
                (object.attributes.iter()).map(|(name, ty)| (name.clone(), ty.without_optional())),
            ),
            _ => self.clone(),
        }
    }

    /// Whether it is `wanted`, where a dynamic part of `wanted` stands for anything.
    pub fn conforms_to(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (_, Type::Dynamic) => true,
            (Type::List(a), Type::List(b))
            | (Type::Set(a), Type::Set(b))
            | (Type::Map(a), Type::Map(b)) => Rc::ptr_eq(a, b) || a.conforms_to(b),
            (Type::Tuple(a), Type::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.conforms_to(b))
            }
            (Type::Object(a), Type::Object(b)) => {
                let pairs = a.attributes.iter().zip(&b.attributes);
                a.attributes.len() == b.attributes.len()
                    && pairs
                        .into_iter()
                        .all(|(a, b)| a.0 == b.0 && a.1.conforms_to(&b.1))
            }
            _ => self == wanted,
        }
    }

    /// For a sentence: `list of string`, `object`.
    pub fn describe(&self) -> String {
        match self {
            Type::Dynamic => "any type".into(),
            Type::List(element) => format!("list of {}", element.describe()),
            Type::Set(element) => format!("set of {}", element.describe()),
            Type::Map(element) => format!("map of {}", element.describe()),
            Type::Tuple(_) => "tuple".into(),
            Type::Object(_) => "object".into(),
            primitive => primitive.to_string(),
        }
    }
}

/// As a type constraint is written.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Type::Dynamic => f.write_str("any"),
            Type::Bool => f.write_str("bool"),
            Type::Number => f.write_str("number"),
            Type::String => f.write_str("string"),
            Type::List(element) => write!(f, "list({element})"),
            Type::Set(element) => write!(f, "set({element})"),
            Type::Map(element) => write!(f, "map({element})"),
            Type::Tuple(elements) => {
                f.write_str("tuple([")?;
                for (index, ty) in elements.iter().enumerate() {
                    write!(f, "{}{ty}", comma(index))?;
                }
                f.write_str("])")
            }
            Type::Object(object) => {
                f.write_str("object({")?;
                for (index, (name, ty)) in object.attributes.iter().enumerate() {
                    write!(f, "{}{} = ", comma(index), crate::display::key(name))?;
                    if object.is_optional(name) {
                        write!(f, "optional({ty})")?
                    } else {
                        write!(f, "{ty}")?
                    }
                }
                f.write_str("})")
            }
        }
    }
}
