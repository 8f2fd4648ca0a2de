//! Type constraints: `list(object({ name = string, size = optional(number, 1) }))`.

use std::collections::BTreeMap;

use foreknown_base::{Site, behaviour};
use foreknown_diagnostics::{Diagnostic, ExpressionMessage, TypeMistake};
use foreknown_syntax::{Expr, ExprKind, FunctionCall, ObjectItem, Span};
use foreknown_value::{ConvertError, Defaults, Key, Type, Value, convert};

use super::errors::stand_in;
use super::evaluator::Evaluator;
use super::{cost, legacy};
use crate::run::Run;

/// A type with the defaults of its optional attributes.
#[derive(Clone, Debug)]
pub struct TypeConstraint {
    pub ty: Type,
    defaults: Defaults,
}

impl From<Type> for TypeConstraint {
    fn from(ty: Type) -> TypeConstraint {
        TypeConstraint {
            ty,
            defaults: Defaults::NONE,
        }
    }
}

impl TypeConstraint {
    pub fn any() -> TypeConstraint {
        Type::Dynamic.into()
    }

    /// Fills in the defaults and converts. Unknowns that this makes are fresh.
    pub fn apply(&self, given: &Value, run: &Run) -> Result<Value, ConvertError> {
        let engine = run.engine;
        if !run.spend(cost::of_typing(given, &self.ty)) {
            return Ok(stand_in(Site::default()));
        }
        let value = if engine.has(behaviour::VARIABLES_ARE_UNTYPED) {
            legacy::stored(given)
        } else {
            self.defaults.apply(given, engine)
        };
        let value = convert(&value, &self.ty, engine)?;
        run.spend(cost::of_growth(given, &value));
        Ok(value)
    }
}

impl Evaluator<'_> {
    /// Reads a variable's `type`, evaluating the defaults of `optional`. `any` after an error.
    pub fn type_constraint(&mut self, expr: &Expr) -> TypeConstraint {
        let errors = self.errors;
        let constraint = match (&expr.kind, expr.as_keyword()) {
            (ExprKind::String(text), _) => self.quoted_type(text, expr.span),
            (_, Some("list")) => Type::list(Type::Dynamic).into(),
            (_, Some("map")) => Type::map(Type::Dynamic).into(),
            _ => self.nested_constraint(expr),
        };
        if self.errors > errors {
            TypeConstraint::any()
        } else {
            constraint
        }
    }

    fn quoted_type(&mut self, word: &str, span: Span) -> TypeConstraint {
        let ty = match word {
            "string" => Type::String,
            "list" => Type::list(Type::Dynamic),
            "map" => Type::map(Type::Dynamic),
            _ => {
                self.hard_error(ExpressionMessage::UnknownQuotedType, span);
                return TypeConstraint::any();
            }
        };
        if !self.has(behaviour::QUOTED_TYPES) {
            self.hard_error(
                ExpressionMessage::QuotedTypeRefused { ty: ty.clone() },
                span,
            );
        } else if !self.has(behaviour::REFERENCES_ARE_QUOTED) {
            let message = ExpressionMessage::QuotedTypeDeprecated { ty: ty.clone() };
            self.diagnostics
                .push(Diagnostic::warning(message, self.site(span)));
        } else if ty.is_collection() {
            // Members keep their own types, which need not agree.
            return TypeConstraint::any();
        }
        ty.into()
    }

    pub(super) fn nested_constraint(&mut self, expr: &Expr) -> TypeConstraint {
        match (&expr.kind, expr.as_keyword()) {
            (_, Some("any")) | (ExprKind::Unread, _) => TypeConstraint::any(),
            (_, Some("bool")) => Type::Bool.into(),
            (_, Some("number")) => Type::Number.into(),
            (_, Some("string")) => Type::String.into(),
            (ExprKind::Call(call), _) => self.constructed_type(call, expr.span),
            (_, Some(word)) => self.invalid_type(TypeMistake::Misused(word.into()), expr.span),
            _ => self.invalid_type(TypeMistake::NotAType, expr.span),
        }
    }

    fn constructed_type(&mut self, call: &FunctionCall, span: Span) -> TypeConstraint {
        let misused = TypeMistake::Misused(call.name.text.clone());
        let [argument] = &call.arguments[..] else {
            return self.invalid_type(misused, span);
        };
        match (&*call.name.text, &argument.kind) {
            ("list", _) => self.collection_type(Type::list, argument),
            ("set", _) => self.collection_type(Type::set, argument),
            ("map", _) => self.collection_type(Type::map, argument),
            (_, ExprKind::Unread) => TypeConstraint::any(),
            ("object", ExprKind::Object(items)) => self.object_type(items),
            ("tuple", ExprKind::Tuple(members)) => self.tuple_type(members),
            ("object" | "tuple", _) => self.invalid_type(misused, argument.span),
            _ => self.invalid_type(misused, span),
        }
    }

    fn collection_type(&mut self, of: fn(Type) -> Type, element: &Expr) -> TypeConstraint {
        let element = self.nested_constraint(element);
        TypeConstraint {
            ty: of(element.ty),
            defaults: Defaults::collection(element.defaults),
        }
    }

    fn tuple_type(&mut self, members: &[Expr]) -> TypeConstraint {
        let members = members.iter().map(|member| self.nested_constraint(member));
        let (types, defaults): (Vec<_>, _) =
            members.map(|member| (member.ty, member.defaults)).unzip();
        TypeConstraint {
            ty: Type::tuple(types),
            defaults: Defaults::tuple(defaults),
        }
    }

    fn object_type(&mut self, items: &[ObjectItem]) -> TypeConstraint {
        let (mut attributes, mut optional) = (BTreeMap::<Key, Type>::new(), Vec::new());
        let (mut values, mut inner) = (Vec::new(), Vec::new());
        for item in items {
            let Some(name) = self.attribute_name(&item.key) else {
                continue;
            };
            if attributes.contains_key(&name) && self.has(behaviour::OBJECT_TYPE_NAMES_ARE_UNIQUE) {
                self.invalid_type(TypeMistake::DuplicateAttribute(name.clone()), item.key.span);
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
                        self.invalid_type(
                            TypeMistake::Misused(call.name.text.clone()),
                            item.value.span,
                        );
                        continue;
                    }
                    (&call.arguments[0], call.arguments.get(1))
                }
                _ => (&item.value, None),
            };
            let constraint = self.nested_constraint(type_expr);
            if let Some(default) = default
                && let Some(value) = self.default_value(default, &constraint.ty)
            {
                values.push((name.clone(), value));
            }
            inner.push((name.clone(), constraint.defaults));
            attributes.insert(name, constraint.ty);
        }
        TypeConstraint {
            ty: Type::object_with_optional(attributes, optional),
            defaults: Defaults::object(values, inner, self.run.engine),
        }
    }

    fn attribute_name(&mut self, key: &Expr) -> Option<Key> {
        match &key.kind {
            ExprKind::String(name) if !self.is_quoted(key) => return Some(name.clone()),
            ExprKind::Unread => return None,
            _ => {}
        }
        self.invalid_type(TypeMistake::QuotedAttribute, key.span);
        None
    }

    /// The tree does not tell a bare key from a quoted one, so this looks at the text.
    fn is_quoted(&self, key: &Expr) -> bool {
        let Some(file) = self.run.source(self.file) else {
            return false;
        };
        !file.body.is_json
            && self.borrowed_site.is_none()
            && key.span.text(&file.text).starts_with('"')
    }

    fn default_value(&mut self, expr: &Expr, ty: &Type) -> Option<Value> {
        let (scope, bindings) = (self.scope.take(), std::mem::take(&mut self.bindings));
        let value = self.eval(expr);
        (self.scope, self.bindings) = (scope, bindings);
        match convert(&value, ty, self.run.engine) {
            Ok(converted) => Some(converted),
            Err(error) => {
                self.error(
                    ExpressionMessage::InvalidOptionalDefault { error },
                    expr.span,
                );
                None
            }
        }
    }

    fn invalid_type(&mut self, mistake: TypeMistake, span: Span) -> TypeConstraint {
        self.error(ExpressionMessage::InvalidType { mistake }, span);
        TypeConstraint::any()
    }
}
