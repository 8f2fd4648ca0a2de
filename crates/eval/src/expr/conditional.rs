//! `condition ? a : b`, and a template's `if`.

use std::cmp::Ordering;

use foreknown_base::{Engine, behaviour};
use foreknown_diagnostics::{ExpressionMessage, ShownType};
use foreknown_syntax::{Conditional, Expr, Span};
use foreknown_value::{
    Bound, Marks, Operation, Refinements, Type, Value, View, convert, loosened, unify,
};

use super::cost;
use super::errors::{Attempt, Checkpoint};
use super::evaluator::{Evaluator, opaque_source};
use super::operators::{grouped, number_range};

/// Arms are numbered: 0 for true, 1 for false.
pub(super) struct Choice<'e> {
    pub condition: &'e Expr,
    pub arm: &'e dyn Fn(&mut Evaluator, usize) -> Value,
    pub arm_spans: [Span; 2],
    pub span: Span,
}

impl Evaluator<'_> {
    pub(super) fn conditional(&mut self, conditional: &Conditional, span: Span) -> Value {
        let arms = [&conditional.then, &conditional.otherwise];
        self.choose(&Choice {
            condition: &conditional.condition,
            arm: &|this, side| this.eval(arms[side]),
            arm_spans: arms.map(|arm| arm.span),
            span,
        })
    }

    /// Both arms are always evaluated, for their types.
    pub(super) fn choose(&mut self, choice: &Choice) -> Value {
        let start = self.checkpoint();
        let condition = self.condition(choice.condition);
        let chosen = condition.as_bool().map(|truth| usize::from(!truth));
        let arms = [0, 1].map(|side| {
            if chosen == Some(side) {
                return self.watch(|this| (choice.arm)(this, side));
            }
            let assumed = self.assumed_valid.clone();
            let arm = self.attempt(|this| (choice.arm)(this, side));
            if !condition.is_opaque() {
                self.assumed_valid = assumed;
            }
            arm
        });
        self.decide(choice, &condition, &arms, start)
    }

    /// A bool, an opaque bool, or an unknown of any type.
    fn condition(&mut self, expr: &Expr) -> Value {
        let value = self.eval(expr);
        if value.is_null() {
            return self.error(ExpressionMessage::NullCondition, expr.span);
        }
        if value.is_unknown() {
            return value;
        }
        convert(&value, &Type::Bool, self.run.engine).unwrap_or_else(|error| {
            self.error(ExpressionMessage::WrongConditionType { error }, expr.span)
        })
    }

    #[inline(never)]
    fn decide(
        &mut self,
        choice: &Choice,
        condition: &Value,
        arms: &[Attempt; 2],
        start: Checkpoint,
    ) -> Value {
        let Some(ty) = self.result_type(arms) else {
            self.take_back(start);
            let [then, otherwise] = arms.each_ref().map(|arm| self.shown_type(&arm.value));
            let span = choice.arm_spans[0].to(choice.arm_spans[1]);
            return self.error(
                ExpressionMessage::InconsistentArms { then, otherwise },
                span,
            );
        };
        let mut marks = condition.marks().clone();
        for arm in arms {
            marks.add(&arm.value.marks().without_sample());
        }
        let values = arms.each_ref().map(|arm| &arm.value);
        if self.has(behaviour::SCALAR_CONDITIONALS)
            && let Some(result) = self.scalar_conditional(condition, arms, &ty, choice.span)
        {
            return result;
        }
        if condition.is_unknown() {
            let marks = self.marks_if(behaviour::UNKNOWN_CHOICE_KEEPS_MARKS, &marks);
            return self
                .either(condition, arms, ty, choice.span)
                .with_marks(&marks);
        }
        let side = match (condition.as_bool(), arms[0].failed, arms[1].failed) {
            (Some(truth), ..) => usize::from(!truth),
            (None, true, true) => {
                self.report_attempt(|this| (choice.arm)(this, 0));
                0
            }
            (None, false, false) => return self.by_opaque(choice, condition, values, &ty, &marks),
            // The opaque condition is taken to be what keeps the error away.
            (None, first_failed, _) => {
                self.assume_valid(condition);
                usize::from(first_failed)
            }
        };
        let result = self.converted_arm(values[side], &ty, choice.arm_spans[side]);
        result.with_marks(&self.marks_if(behaviour::KNOWN_CHOICE_KEEPS_MARKS, &marks))
    }

    fn shown_type(&self, value: &Value) -> ShownType {
        if self.run.secrecy.hides(value) {
            return ShownType::KindOnly(value.ty().clone());
        }
        ShownType::Whole(value.ty().clone())
    }

    fn result_type(&self, arms: &[Attempt; 2]) -> Option<Type> {
        let (a, b) = (&arms[0].value, &arms[1].value);
        if *a == Value::NULL || *b == Value::NULL {
            return Some(if *a == Value::NULL { b } else { a }.ty().clone());
        }
        if a.ty().is_dynamic() || b.ty().is_dynamic() {
            return Some(Type::Dynamic);
        }
        let is_guessed = |arm: &Attempt| {
            let value = &arm.value;
            (value.has_undetermined() && !arm.failed)
                || (value.has_opaque()
                    && !value.ty().is_primitive()
                    && (value.has_public_marks() || !value.has_settled_type()))
        };
        let Some(ty) = unify([a.ty(), b.ty()]) else {
            let is_excused = self.has(behaviour::LOOSE_CONVERSIONS) || arms.iter().any(is_guessed);
            return is_excused.then_some(Type::Dynamic);
        };
        let hides_its_type = |arm: &Attempt| arm.value.hides_its_type() && !arm.failed;
        if a.ty() != b.ty() && arms.iter().any(hides_its_type) {
            return Some(loosened(&ty));
        }
        Some(ty)
    }

    fn converted_arm(&mut self, arm: &Value, ty: &Type, span: Span) -> Value {
        if ty.is_dynamic() || arm.ty() == ty {
            return arm.clone();
        }
        self.spend_on(arm);
        match convert(arm, ty, self.run.engine) {
            Ok(value) => value.derived(|| Operation::Conversion, self.site(span), [arm]),
            Err(error) => self
                .error(ExpressionMessage::UnconvertibleArm { error }, span)
                .retyped(ty.clone()),
        }
    }

    fn by_opaque(
        &mut self,
        choice: &Choice,
        condition: &Value,
        arms: [&Value; 2],
        ty: &Type,
        marks: &Marks,
    ) -> Value {
        let [a, b] = arms.map(|arm| {
            let converted = self.attempt(|this| this.converted_arm(arm, ty, choice.span));
            if converted.failed {
                arm.clone()
            } else {
                converted.value
            }
        });
        let name = format!("{} ? {} : {}", grouped(condition), grouped(&a), grouped(&b));
        self.run.spend(cost::of_name(&name));
        let result = Value::one_of(&[&a, &b], &opaque_source(condition), &name);
        let result = result.derived(|| Operation::Conditional, self.site(choice.span), [&a, &b]);
        result.with_marks(&self.marks_if(behaviour::KNOWN_CHOICE_KEEPS_MARKS, marks))
    }

    /// With an unknown condition, only what holds for both arms is known.
    fn either(&self, condition: &Value, arms: &[Attempt; 2], ty: Type, span: Span) -> Value {
        let (a, b) = (&arms[0].value, &arms[1].value);
        if a.is_null() && b.is_null() && self.has(behaviour::REFINEMENTS) {
            return Value::null(ty);
        }
        let is_not_null =
            |arm: &Attempt| arm.value.is_certainly_not_null() || arm.value.has_opaque();
        let ((a_least, a_most), (b_least, b_most)) = match a.ty() {
            _ if a.ty() != b.ty() => Default::default(),
            Type::Number => (number_range(a), number_range(b)),
            ty if ty.is_collection() => (
                length_range(a, self.run.engine),
                length_range(b, self.run.engine),
            ),
            _ => Default::default(),
        };
        let refinements = Refinements {
            not_null: arms.iter().all(is_not_null),
            prefix: None,
            lower: outer(a_least, b_least, Ordering::Less),
            upper: outer(a_most, b_most, Ordering::Greater),
        };
        // An arm is to blame only if it is in more doubt than the condition.
        let is_to_blame = |arm: &&Attempt| {
            if arm.value.is_undetermined() {
                !arm.failed
            } else {
                condition.has_unknown_if()
                    && arms.iter().all(|arm| arm.value.is_unknown() && !arm.failed)
            }
        };
        let blamed = [condition]
            .into_iter()
            .chain(arms.iter().filter(is_to_blame).map(|arm| &arm.value));
        Value::unknown(ty)
            .refined(refinements, self.run.engine)
            .derived(|| Operation::Conditional, self.site(span), blamed)
    }
}

fn length_range(collection: &Value, engine: Engine) -> (Option<Bound>, Option<Bound>) {
    let count = match collection.view() {
        View::Pending(_) => return number_range(collection),
        View::Set(_) if collection.has_unknown_length(engine) => None,
        _ if collection.marks().is_sample() => None,
        _ => collection.member_count(),
    };
    number_range(&count.map_or(Value::NULL, Value::number))
}

/// The bound that lies further out on this side.
fn outer(a: Option<Bound>, b: Option<Bound>, side: Ordering) -> Option<Bound> {
    let (a, b) = (a?, b?);
    Some(match a.value.cmp(&b.value) {
        Ordering::Equal if a.inclusive => a,
        order if order == side => a,
        _ => b,
    })
}
