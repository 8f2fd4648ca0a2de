//! What a function declares about itself. [The wrapper](crate::wrapper) enforces it.

use foreknown_base::{Behaviour, Engine, behaviour};
use foreknown_value::Type;

use crate::call::Call;
use crate::error::Outcome;

/// A type that can be written in a constant.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Any,
    Bool,
    Number,
    String,
    List(&'static Kind),
    Set(&'static Kind),
    Map(&'static Kind),
}

pub const LIST: Kind = Kind::List(&Kind::Any);
pub const STRINGS: Kind = Kind::List(&Kind::String);

impl Kind {
    pub fn ty(self) -> Type {
        match self {
            Kind::Any => Type::Dynamic,
            Kind::Bool => Type::Bool,
            Kind::Number => Type::Number,
            Kind::String => Type::String,
            Kind::List(element) => Type::list(element.ty()),
            Kind::Set(element) => Type::set(element.ty()),
            Kind::Map(element) => Type::map(element.ty()),
        }
    }
}

/// Who moves an argument's sensitive and ephemeral marks to the result.
#[derive(Clone, Copy, PartialEq)]
pub enum Marking {
    /// The wrapper, from every depth.
    Deep,
    /// The wrapper, from the argument as a whole; its members keep their own. They are lost when
    /// an unknown argument keeps the function from running.
    Outer,
    /// As `Outer`, but some releases keep them on an unknown.
    OuterEvenIfUnknown,
    /// The function.
    Own,
}

/// When a value of no type reaches the function. Otherwise the result is an unknown of no type.
#[derive(Clone, Copy, PartialEq)]
pub enum Untyped {
    Never,
    Always,
    /// In the releases in which `format` takes it.
    AsFormatDoes,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub takes_null: bool,
    /// Otherwise an unknown argument gives an unknown result. A partly unknown one always goes in.
    takes_unknown: bool,
    /// Whether it takes an unknown only in order to refine the result.
    only_to_refine: bool,
    pub untyped: Untyped,
    pub marking: Marking,
}

pub const fn parameter(name: &'static str, kind: Kind) -> Parameter {
    Parameter {
        name,
        kind,
        takes_null: false,
        takes_unknown: false,
        only_to_refine: false,
        untyped: Untyped::Never,
        marking: Marking::Deep,
    }
}

pub const fn any(name: &'static str) -> Parameter {
    parameter(name, Kind::Any)
}

pub const fn string(name: &'static str) -> Parameter {
    parameter(name, Kind::String)
}

pub const fn number(name: &'static str) -> Parameter {
    parameter(name, Kind::Number)
}

/// Takes null, unknown and untyped values.
pub const fn anything(name: &'static str) -> Parameter {
    any(name).or_null().or_unknown().untyped(Untyped::Always)
}

impl Parameter {
    pub const fn or_null(self) -> Parameter {
        Parameter {
            takes_null: true,
            ..self
        }
    }

    pub const fn or_unknown(self) -> Parameter {
        Parameter {
            takes_unknown: true,
            ..self
        }
    }

    /// Takes an unknown in the releases that have refinements.
    pub const fn or_refinable(self) -> Parameter {
        Parameter {
            only_to_refine: true,
            ..self.or_unknown()
        }
    }

    pub fn takes_unknown_in(&self, engine: Engine) -> bool {
        self.takes_unknown && (!self.only_to_refine || engine.has(behaviour::REFINEMENTS))
    }

    pub const fn untyped(self, untyped: Untyped) -> Parameter {
        Parameter { untyped, ..self }
    }

    pub const fn marks(self, marking: Marking) -> Parameter {
        Parameter { marking, ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Returns {
    Fixed(Kind),
    /// Runs even when an argument is unknown, and may then already fail.
    Computed(fn(&Call) -> Outcome<Type>),
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// For any number of further arguments.
    pub rest: Option<Parameter>,
    pub returns: Returns,
    pub body: fn(&Call) -> Outcome,
    pub releases: Option<Behaviour>,
    /// Whether an unknown result is known not to be null.
    pub promises_not_null: bool,
    /// Otherwise anything opaque in an argument makes the whole result opaque, and the body does not run.
    pub reads_opaque: bool,
}

pub const fn function(
    name: &'static str,
    parameters: &'static [Parameter],
    returns: Kind,
    body: fn(&Call) -> Outcome,
) -> Definition {
    Definition {
        name,
        parameters,
        rest: None,
        returns: Returns::Fixed(returns),
        body,
        releases: None,
        promises_not_null: true,
        reads_opaque: false,
    }
}

/// A function whose result's type depends on its arguments.
pub const fn generic(
    name: &'static str,
    parameters: &'static [Parameter],
    returns: fn(&Call) -> Outcome<Type>,
    body: fn(&Call) -> Outcome,
) -> Definition {
    Definition {
        returns: Returns::Computed(returns),
        ..function(name, parameters, Kind::Any, body)
    }
}

impl Definition {
    pub const fn rest(self, rest: Parameter) -> Definition {
        Definition {
            rest: Some(rest),
            ..self
        }
    }

    pub const fn only_in(self, releases: Behaviour) -> Definition {
        Definition {
            releases: Some(releases),
            ..self
        }
    }

    pub const fn unrefined(self) -> Definition {
        Definition {
            promises_not_null: false,
            ..self
        }
    }

    pub const fn reads_opaque(self) -> Definition {
        Definition {
            reads_opaque: true,
            ..self
        }
    }

    pub fn exists_in(&self, engine: Engine) -> bool {
        self.releases.is_none_or(|releases| engine.has(releases))
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().chain(self.rest.iter().cycle())
    }
}
