//! The one evaluator of expressions.
//!
//! An expression that fails gives an undetermined stand-in, of the type that the engine's has. Where the
//! engine drops errors (`try`, the other arm of a conditional), it is [attempted](Evaluator::attempt).

mod access;
mod call;
mod callee;
mod conditional;
mod constraint;
mod constructors;
pub(crate) mod cost;
mod errors;
mod fallback;
mod harvest;
mod host;
mod legacy;
mod logic;
mod loops;
mod operators;
mod references;
mod splat;
mod suggest;
mod template;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use foreknown_base::{Behaviour, behaviour};
use foreknown_syntax::{Expr, ExprKind, Span, Step};
use foreknown_value::{Cause, Marks, Number, Origin, Site, Type, Value, View};

pub use constraint::Constraint;
pub(crate) use errors::stand_in;
pub(crate) use suggest::hint;

use crate::run::Run;
use crate::{Problem, limits};

/// What names mean, and where results are recorded.
pub(crate) trait Scope {
    /// The value of a reference whose root is not bound by a loop, and how many of its steps that
    /// took: one for `var.pools[0]`. The planner has reported bad references, and gives an error's
    /// stand-in for them.
    fn resolve(&self, root: &str, steps: &[Step], site: Site) -> (Value, usize);

    /// Sees the result of every expression, but for those that fail.
    fn record(&self, file: u32, expr: &Expr, value: &Value, bindings: &[Binding]);

    /// Whether `record` keeps anything. If so, the body of a loop over an unknown is evaluated for it.
    fn is_recording(&self) -> bool {
        true
    }

    /// Whether the module's `required_providers` has this name, so that its functions can be called.
    fn lists_provider(&self, _local: &str) -> bool {
        true
    }

    /// The bad references in the `content` block with this header, which count only if it is used.
    fn bad_references_in(&self, _content: Site) -> Vec<Problem> {
        Vec::new()
    }
}

/// A name that a `for`, a template or a `dynamic` block gives to a value.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub name: Rc<str>,
    pub value: Value,
}

pub(crate) struct Evaluator<'a> {
    pub run: &'a Run,
    /// `None` where only constants are allowed: no references and no calls.
    scope: Option<&'a dyn Scope>,
    /// The file of the expressions that it is given next.
    pub file: u32,
    module: u32,
    /// Innermost last.
    pub bindings: Vec<Binding>,
    pub problems: Vec<Problem>,
    /// How many errors there have been, reported or not.
    errors: usize,
    /// Errors are counted, but not written or reported.
    muted: bool,
    /// Results are not recorded.
    unrecorded: bool,
    /// An opaque value that was taken to be valid, and on which `try` and `can` therefore depend.
    assumed_valid: Option<Value>,
    /// The call that stands for every place in a template that has no file.
    borrowed_site: Option<Site>,
    /// The template function that is running.
    rendering: Option<host::Rendering>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(run: &'a Run, scope: &'a dyn Scope, file: u32, module: u32) -> Self {
        Evaluator {
            scope: Some(scope),
            module,
            ..Evaluator::constant(run, file)
        }
    }

    pub fn constant(run: &'a Run, file: u32) -> Self {
        Evaluator {
            run,
            scope: None,
            file,
            module: 0,
            bindings: Vec::new(),
            problems: Vec::new(),
            errors: 0,
            muted: false,
            unrecorded: false,
            assumed_valid: None,
            borrowed_site: None,
            rendering: None,
            depth: 0,
        }
    }

    /// Says that a `dynamic` block makes at least one block from the `content` with this header.
    pub fn use_content(&mut self, header: Site) {
        let found = self.scope.map(|scope| scope.bad_references_in(header));
        self.problems.extend(found.into_iter().flatten());
    }

    pub fn site(&self, span: Span) -> Site {
        (self.borrowed_site).unwrap_or(Site {
            file: self.file,
            start: span.start,
            end: span.end,
            module: self.module,
        })
    }

    /// Never fails: an error goes to `problems`, and gives [`stand_in`].
    pub fn eval(&mut self, expr: &Expr) -> Value {
        if self.run.is_in_argument() {
            return self.eval_part(expr);
        }
        let run = self.run;
        match run.in_argument(|| self.eval_part(expr)) {
            Some(value) => value,
            None => {
                let limit = run.step_limits().in_argument as usize;
                self.past_limit(limit, "steps in one argument", expr.span)
            }
        }
    }

    fn eval_part(&mut self, expr: &Expr) -> Value {
        if !self.run.spend(1) {
            return self.out_of_steps(expr.span);
        }
        if self.depth >= limits::MAX_EVALUATION_DEPTH {
            return self.past_limit(
                limits::MAX_EVALUATION_DEPTH,
                "expressions inside each other",
                expr.span,
            );
        }
        let errors = self.errors;
        self.depth += 1;
        let value = self.compute(expr);
        self.depth -= 1;
        self.run.spend(cost::of_passing(&value));
        if let Some(scope) = self
            .scope
            .filter(|_| !self.unrecorded && self.errors == errors)
        {
            scope.record(self.file, expr, &value, &self.bindings);
        }
        value
    }

    fn compute(&mut self, expr: &Expr) -> Value {
        let span = expr.span;
        let built = match &expr.kind {
            ExprKind::Null => return Value::NULL,
            ExprKind::Bool(value) => return Value::bool(*value),
            ExprKind::Number(digits) => return self.number(digits, span),
            ExprKind::String(text) => {
                self.run.spend(cost::of_text(text));
                return Value::string(text.clone());
            }
            ExprKind::Interpolation(inner) if self.has(behaviour::LOOSE_LANGUAGE) => {
                return legacy::interpolated(self.eval(inner));
            }
            ExprKind::Interpolation(inner) | ExprKind::Parentheses(inner) => {
                return self.eval(inner);
            }
            ExprKind::Variable(name) => return self.reference(name, &[], span),
            ExprKind::Traversal(traversal) => return self.traversal(traversal, span),
            ExprKind::Unary(operator, operand) => return self.unary(*operator, operand, span),
            ExprKind::Binary(binary) => return self.binary(binary, span),
            ExprKind::Conditional(conditional) => self.conditional(conditional, span),
            ExprKind::Template(parts) => return self.template(parts, span),
            ExprKind::Unread => {
                return self.undetermined("some text is left out or could not be read", span);
            }
            ExprKind::Tuple(members) => self.tuple(members, span),
            ExprKind::Object(items) => self.object(items, span),
            ExprKind::For(each) => self.for_expression(each, span),
            ExprKind::Call(call) => self.call(call, span),
        };
        self.within_limits(built, span)
    }

    fn number(&mut self, digits: &str, span: Span) -> Value {
        match Number::parse(digits) {
            Some(number) => {
                let value = Value::number(number);
                self.run
                    .spend(cost::of_scalar(&value) + cost::of_text(digits));
                value
            }
            None => self.error("Invalid number literal", span, || {
                "This number is out of range.".into()
            }),
        }
    }

    fn within_limits(&mut self, value: Value, span: Span) -> Value {
        // A null, an unknown or an empty list is small, but its type can double at every step.
        let ty = match value.view() {
            View::Tuple(_) | View::Object(_) => &Type::Dynamic,
            _ => value.ty(),
        };
        if value.size().max(ty.size()) > limits::MAX_VALUE_SIZE {
            self.past_limit(
                limits::MAX_VALUE_SIZE as usize,
                "values inside one value",
                span,
            )
        } else if value.depth().max(ty.depth()) > limits::MAX_VALUE_DEPTH {
            self.past_limit(
                limits::MAX_VALUE_DEPTH.into(),
                "collections inside each other",
                span,
            )
        } else {
            value
        }
    }

    fn undetermined(&self, reason: &str, span: Span) -> Value {
        Value::undetermined(
            Type::Dynamic,
            Cause::origin(Origin::Missing(reason.into()), self.site(span)),
        )
    }

    fn has(&self, behaviour: Behaviour) -> bool {
        self.run.engine.has(behaviour)
    }

    /// The marks that a result takes, in the releases that pass them on.
    fn marks_if(&self, behaviour: Behaviour, marks: &Marks) -> Marks {
        if self.has(behaviour) {
            marks.without_sample()
        } else {
            Marks::NONE
        }
    }

    /// Counts work that grows with a value's size.
    fn spend_on(&self, value: &Value) {
        self.run.spend(cost::of_walk(value));
    }

    fn assume_valid(&mut self, opaque: &Value) {
        self.assumed_valid.get_or_insert_with(|| opaque.clone());
    }
}

/// What decides a value that has something opaque in it.
fn opaque_source(value: &Value) -> Rc<str> {
    (value.marks().sample_name().cloned())
        .or_else(|| value.opaque_name())
        .unwrap_or_else(|| value.spelling().into())
}
