//! Type constraints: `list(object({ name = string, size = optional(number, 1) }))`.

use std::collections::BTreeMap;

use foreknown_base::behaviour;
use foreknown_syntax::{Call, Expr, ExprKind, ObjectItem, Span};
use foreknown_value::{Defaults, Key, Site, Type, Value, convert};

use super::suggest::hint;
use super::{Evaluator, cost, legacy, stand_in};
use crate::Problem;
use crate::run::Run;

const WORDS: [&str; 9] = [
    "any", "bool", "list", "map", "number", "object", "set", "string", "tuple",
];

/// A type with the defaults of its optional attributes.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub ty: Type,
    defaults: Defaults,
}

impl From<Type> for Constraint {
    fn from(ty: Type) -> Constraint {
        Constraint {
            ty,
            defaults: Defaults::NONE,
        }
    }
}

impl Constraint {
    pub fn any() -> Constraint {
        Type::Dynamic.into()
    }

    /// Fills in the defaults and converts. Unknowns that this makes are fresh. The error is a clause.
    pub(crate) fn apply(&self, given: &Value, run: &Run) -> Result<Value, String> {
        let engine = run.engine;
        if !run.spend(cost::of_typing(given, &self.ty)) {
            return Ok(stand_in(Site::default()));
        }
        let value = match engine.has(behaviour::LOOSE_LANGUAGE) {
            true => legacy::stored(given),
            false => self.defaults.apply(given, engine),
        };
        let value = convert(&value, &self.ty, engine).map_err(|error| error.to_string())?;
        run.spend(cost::of_growth(given, &value));
        Ok(value)
    }
}

impl Evaluator<'_> {
    /// Reads a variable's `type`, evaluating the defaults of `optional`. `any` after an error.
    pub fn type_constraint(&mut self, expr: &Expr) -> Constraint {
        let errors = self.errors;
        let constraint = match (&expr.kind, expr.as_keyword()) {
            (ExprKind::String(text), _) => self.quoted_type(text, expr.span),
            (_, Some("list")) => Type::list(Type::Dynamic).into(),
            (_, Some("map")) => Type::map(Type::Dynamic).into(),
            _ => self.nested_constraint(expr),
        };
        if self.errors > errors {
            Constraint::any()
        } else {
            constraint
        }
    }

    fn quoted_type(&mut self, word: &str, span: Span) -> Constraint {
        let site = self.site(span);
        let ty = match word {
            "string" => Type::String,
            "list" => Type::list(Type::Dynamic),
            "map" => Type::map(Type::Dynamic),
            _ => {
                let detail = "A type is written without quotes, as in `list(string)`.";
                self.fail(Problem::error(
                    "Invalid legacy variable type hint",
                    detail,
                    site,
                ));
                return Constraint::any();
            }
        };
        let detail = format!("Only Terraform 0.11 needed quotes here. Write `{ty}`.");
        if !self.has(behaviour::QUOTED_TYPES) {
            self.fail(Problem::error(
                "Invalid quoted type constraints",
                detail,
                site,
            ));
        } else if !self.has(behaviour::LOOSE_LANGUAGE) {
            self.problems.push(Problem::warning(
                "Quoted type constraints are deprecated",
                detail,
                site,
            ));
        } else if ty.is_collection() {
            // Members keep their own types, which need not agree.
            return Constraint::any();
        }
        ty.into()
    }

    pub(super) fn nested_constraint(&mut self, expr: &Expr) -> Constraint {
        let detail = match (&expr.kind, expr.as_keyword()) {
            (_, Some("any")) | (ExprKind::Unread, _) => return Constraint::any(),
            (_, Some("bool")) => return Type::Bool.into(),
            (_, Some("number")) => return Type::Number.into(),
            (_, Some("string")) => return Type::String.into(),
            (ExprKind::Call(call), _) => return self.constructed_type(call, expr.span),
            (_, Some(word)) if WORDS.contains(&word) => usage(word),
            (_, Some(word)) => format!("`{word}` is not a type.{}", hint(word, WORDS)),
            _ => "A type is a word such as `string`, or a call such as `list(string)`.".into(),
        };
        self.invalid_type(expr.span, detail)
    }

    fn constructed_type(&mut self, call: &Call, span: Span) -> Constraint {
        let word = &*call.name.text;
        let argument = call.arguments.first().filter(|_| call.arguments.len() == 1);
        let collection = match word {
            "list" => Some(Type::list as fn(Type) -> Type),
            "set" => Some(Type::set as fn(Type) -> Type),
            "map" => Some(Type::map as fn(Type) -> Type),
            _ => None,
        };
        if let Some((kind, argument)) = collection.zip(argument) {
            let element = self.nested_constraint(argument);
            return Constraint {
                ty: kind(element.ty),
                defaults: Defaults::collection(element.defaults),
            };
        }
        match (word, argument.map(|argument| &argument.kind)) {
            (_, Some(ExprKind::Unread)) => Constraint::any(),
            ("object", Some(ExprKind::Object(items))) => self.object_type(items),
            ("tuple", Some(ExprKind::Tuple(members))) => {
                let members = members.iter().map(|member| self.nested_constraint(member));
                let (types, defaults): (Vec<_>, _) =
                    members.map(|member| (member.ty, member.defaults)).unzip();
                Constraint {
                    ty: Type::tuple(types),
                    defaults: Defaults::tuple(defaults),
                }
            }
            _ => self.invalid_type(
                argument
                    .filter(|_| matches!(word, "object" | "tuple"))
                    .map_or(span, |it| it.span),
                usage(word),
            ),
        }
    }

    fn object_type(&mut self, items: &[ObjectItem]) -> Constraint {
        let (mut attributes, mut optional) = (BTreeMap::<Key, Type>::new(), Vec::new());
        let (mut values, mut inner) = (Vec::new(), Vec::new());
        for item in items {
            let Some(name) = self.attribute_name(&item.key) else {
                continue;
            };
            if attributes.contains_key(&name) && self.has(behaviour::OBJECT_TYPE_NAMES_ARE_UNIQUE) {
                self.invalid_type(
                    item.key.span,
                    format!("This object type already has an attribute `{name}`."),
                );
            }
            let (type_expr, default) = match &item.value.kind {
                ExprKind::Call(call) if &*call.name.text == "optional" => {
                    optional.push(name.clone());
                    let is_allowed = match call.arguments.len() {
                        1 if self.has(behaviour::OPTIONAL_ATTRIBUTES_EXPERIMENT) => true,
                        1 | 2 => self.has(behaviour::OPTIONAL_ATTRIBUTES),
                        _ => false,
                    };
                    if !is_allowed {
                        self.invalid_type(item.value.span, usage("optional"));
                        continue;
                    }
                    (&call.arguments[0], call.arguments.get(1))
                }
                _ => (&item.value, None),
            };
            let constraint = self.nested_constraint(type_expr);
            values.extend(default.and_then(|default| {
                Some((name.clone(), self.default_value(default, &constraint.ty)?))
            }));
            inner.push((name.clone(), constraint.defaults));
            attributes.insert(name, constraint.ty);
        }
        Constraint {
            ty: Type::object_with_optional(attributes, optional),
            defaults: Defaults::object(values, inner, self.run.engine),
        }
    }

    fn attribute_name(&mut self, key: &Expr) -> Option<Key> {
        let file = self
            .run
            .source(self.file)
            .filter(|file| !file.body.is_json && self.borrowed_site.is_none());
        let is_quoted = file.is_some_and(|file| key.span.text(&file.text).starts_with('"'));
        let name = key.as_string().filter(|_| !is_quoted);
        if name.is_none() && key.kind != ExprKind::Unread {
            self.invalid_type(
                key.span,
                "An attribute of an object type is named by a bare word, without quotes.".into(),
            );
        }
        name.cloned()
    }

    fn default_value(&mut self, expr: &Expr, ty: &Type) -> Option<Value> {
        let (scope, bindings) = (self.scope.take(), std::mem::take(&mut self.bindings));
        let value = self.eval(expr);
        (self.scope, self.bindings) = (scope, bindings);
        let converted = convert(&value, ty, self.run.engine);
        if let Err(error) = &converted {
            let detail = || format!("This default does not suit its attribute: {error}.");
            self.error(
                "Invalid default value for optional attribute",
                expr.span,
                detail,
            );
        }
        converted.ok()
    }

    fn invalid_type(&mut self, span: Span, detail: String) -> Constraint {
        self.error("Invalid type specification", span, || detail);
        Constraint::any()
    }
}

fn usage(word: &str) -> String {
    match word {
        "list" | "set" | "map" => format!("`{word}` takes the type of its members, as in `{word}(string)`."),
        "object" => "`object` takes the types of its attributes, as in `object({ name = string })`.".into(),
        "tuple" => "`tuple` takes the types of its members, as in `tuple([string, number])`.".into(),
        "optional" => "`optional` marks an attribute of an object type, from Terraform 1.3 on. It takes a type and perhaps a default.".into(),
        _ if WORDS.contains(&word) => format!("`{word}` takes no arguments."),
        _ => format!("`{word}` is not a type.{}", hint(word, WORDS)),
    }
}
