//! Function calls. Those that take expressions and not values are the evaluator's own.

use foreknown_base::behaviour;
use foreknown_functions::{CallError, ErrorKind, Function};
use foreknown_syntax::{Call, Expr, ExprKind, Span};
use foreknown_value::{Marks, Operation, Type, Value};

use super::host::CallHost;
use super::references::static_steps;

use super::{Evaluator, cost};

pub(super) const INVALID_ARGUMENT: &str = "Invalid function argument";
pub(super) const CALL_FAILED: &str = "Error in function call";

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Value {
        if self.scope.is_none() {
            return self.error("Function calls not allowed", span, || {
                "Only a constant can stand here, not a call.".into()
            });
        }
        let written = &*call.name.text;
        let name = written
            .strip_prefix("core::")
            .filter(|_| self.has(behaviour::FUNCTION_NAMESPACES))
            .unwrap_or(written);
        match name {
            "try" | "can" if self.has(behaviour::FUNCTIONS_OF_0_12) => {
                return self.fallible_call(name, call, span);
            }
            "convert" if self.has(behaviour::CONVERT_FUNCTION) => {
                return self.convert_call(call, span);
            }
            _ => {}
        }
        let Some(function) = Function::find(written, self.run.engine) else {
            return self.unknown_function(call);
        };
        if let Some(refusal) = self.unlisted_provider(call) {
            return refusal;
        }
        let errors = self.errors;
        let (fixed, expanded) = match self.expansion(name, call, span) {
            Ok(parts) => parts,
            Err(result) => return result,
        };
        if let Err(error) = function.check_arity(fixed.len() + expanded.len()) {
            return self.call_error(&error, call, &[], span);
        }
        let arguments: Vec<Value> = fixed
            .iter()
            .map(|argument| self.eval(argument))
            .chain(expanded)
            .collect();
        if self.errors > errors {
            // An argument of the wrong type is a fault of its own.
            for error in function.check_types(&arguments) {
                self.call_error(&error, call, &arguments, span);
            }
            return self.stand_in(Type::Dynamic, span);
        }
        self.apply(function, call, &arguments, span)
    }

    /// The arguments before a `...`, and the values that it gives. `Err` is the result of a call that cannot be made.
    pub(super) fn expansion<'e>(
        &mut self,
        name: &str,
        call: &'e Call,
        span: Span,
    ) -> Result<(&'e [Expr], Vec<Value>), Value> {
        let Some((last, fixed)) = call.arguments.split_last().filter(|_| call.expands_last) else {
            return Ok((&call.arguments, Vec::new()));
        };
        let given = self.watch(|this| this.eval(last));
        let value = given.value;
        if given.failed {
            return Err(self.stand_in(Type::Dynamic, span));
        }
        if value.is_null()
            || !(value.items().is_some() || value.ty().is_sequence() || value.ty().is_dynamic())
        {
            return Err(self.reject(
                &value,
                "Invalid expanding argument value",
                last.span,
                || {
                    let given = if value.is_null() {
                        "null".into()
                    } else {
                        format!("of type {}", value.ty().describe())
                    };
                    format!("`...` needs a list, set or tuple, and this is {given}.")
                },
            ));
        }
        if value.is_unknown() {
            return Err(Value::unknown(Type::Dynamic).derived(
                || Operation::Function(name.into()),
                self.site(span),
                [&value],
            ));
        }
        // Each member of a sample is one too, so that the result is.
        let value = value.as_sample(false);
        self.run.spend(value.member_count().unwrap_or(0) as u64);
        Ok((
            fixed,
            value
                .members()
                .map(|member| member.clone().with_marks(value.marks()))
                .collect(),
        ))
    }

    #[inline(never)]
    fn apply(&mut self, function: Function, call: &Call, arguments: &[Value], span: Span) -> Value {
        let name = function.name();
        if let Some(refusal) = self.template_refusal(name, call) {
            return refusal;
        }
        // Paid for first, since nothing stops a call once it runs.
        let work = arguments
            .iter()
            .map(|argument| cost::of_operand(name, argument));
        if !self.run.spend(cost::CALL + work.sum::<u64>()) {
            return self.out_of_steps(span);
        }
        let result = function.call(
            arguments,
            &mut CallHost {
                evaluator: self,
                span,
            },
        );
        let result = match result {
            Ok(result) => result,
            Err(errors) => {
                let stand_ins: Vec<Value> = errors
                    .iter()
                    .map(|error| self.call_error(error, call, arguments, span))
                    .collect();
                return stand_ins
                    .into_iter()
                    .next()
                    .unwrap_or_else(|| self.stand_in(Type::Dynamic, span));
            }
        };
        let result = match self.run.applying().and_then(|applying| applying.call(name)) {
            Some(stand_in) => stand_in.with_marks(result.marks()),
            None => result,
        };
        let result = self.with_inner_marks(name, arguments, result);
        self.run.spend(match result.is_opaque() {
            true => cost::of_opaque_call(arguments),
            false => cost::of_operand(name, &result),
        });
        if (result.is_opaque() || result.marks().is_sample())
            && let Some(opaque) = arguments.iter().find(|argument| argument.has_opaque())
        {
            self.assume_valid(opaque);
        }
        result.derived(
            || Operation::Function(name.into()),
            self.site(span),
            arguments,
        )
    }

    fn call_error(
        &mut self,
        error: &CallError,
        call: &Call,
        arguments: &[Value],
        span: Span,
    ) -> Value {
        let blamed = match error.kind {
            ErrorKind::Limit(_) => return self.give_up(&error.detail, span),
            ErrorKind::Argument(index) => arguments.get(index..=index).unwrap_or_default(),
            _ => arguments,
        };
        if let Some(undetermined) = blamed.iter().find(|argument| argument.is_undetermined()) {
            return undetermined.retyped(Type::Dynamic);
        }
        let place = match (error.kind, error.argument()) {
            (ErrorKind::TooFewArguments, _) => self.on_line_of(span.end.saturating_sub(1), span),
            (_, Some(index)) => match call
                .arguments
                .get(index)
                .or(call.arguments.last().filter(|_| call.expands_last))
            {
                Some(argument) => self.on_line_of(start_of(argument), argument.span),
                None => span,
            },
            _ => span,
        };
        // A function's message may quote any part of any argument.
        if arguments.iter().any(|given| self.run.secrecy.hides(given)) {
            return self.secret_call_error(error.summary(), &call.name.text, place);
        }
        self.error(error.summary(), place, || error.detail.clone())
    }

    /// The whole of `span` if it starts on the line of `offset`, where the engine points; else the rest of it.
    pub(super) fn on_line_of(&self, offset: u32, span: Span) -> Span {
        let skipped = Span {
            start: span.start,
            end: offset,
        };
        match self.run.source(self.file) {
            Some(file) if skipped.text(&file.text).contains('\n') => Span {
                start: offset,
                end: span.end,
            },
            _ => span,
        }
    }

    /// Checks the number of arguments of one of the evaluator's own functions.
    pub(super) fn wrong_count(
        &mut self,
        call: &Call,
        given: usize,
        wanted: usize,
        span: Span,
    ) -> Option<Value> {
        let (summary, place) = match call.arguments.get(wanted) {
            _ if given == wanted => return None,
            _ if given < wanted => (
                "Not enough function arguments",
                self.on_line_of(span.end.saturating_sub(1), span),
            ),
            surplus => (
                "Too many function arguments",
                surplus.map_or(span, |surplus| surplus.span),
            ),
        };
        let plural = if wanted == 1 { "" } else { "s" };
        Some(self.error(summary, place, || {
            format!(
                "`{}` takes {wanted} argument{plural}, and is given {given}.",
                call.name.text
            )
        }))
    }

    fn convert_call(&mut self, call: &Call, span: Span) -> Value {
        if let Some(result) = self.wrong_count(call, call.arguments.len(), 2, span) {
            return result;
        }
        let errors = self.errors;
        let mut marks = Marks::NONE;
        let given = self.eval(&call.arguments[0]);
        let sample = given
            .marks()
            .sample_name()
            .map(|name| Marks::sample(name.clone()))
            .unwrap_or_default();
        let value = given.take_marks_deep(&mut marks).with_marks(&sample);
        let constraint = self.nested_constraint(&call.arguments[1]);
        if self.errors > errors {
            return self.stand_in(Type::Dynamic, span);
        }
        let result = match constraint.apply(&value, self.run) {
            _ if value.is_unknown() => {
                Value::unknown(constraint.ty.without_optional()).with_marks(&marks)
            }
            Ok(result) => result.with_marks(&marks.without_sample()),
            Err(clause) => {
                let place = call.arguments[0].span;
                if marks.is_secret() && !self.run.secrecy.is_lifted {
                    return self.secret_call_error(INVALID_ARGUMENT, "convert", place);
                }
                return self.error(INVALID_ARGUMENT, place, || {
                    format!("`convert` cannot convert this: {clause}.")
                });
            }
        };
        result.derived(
            || Operation::Function("convert".into()),
            self.site(span),
            [&value],
        )
    }
}

/// Where the engine takes an expression to start, when it blames an argument.
fn start_of(expr: &Expr) -> u32 {
    match &expr.kind {
        ExprKind::Parentheses(inner) => start_of(inner),
        ExprKind::Binary(binary) => start_of(&binary.left),
        ExprKind::Conditional(conditional) => start_of(&conditional.condition),
        ExprKind::Traversal(traversal) => match traversal.steps.last() {
            Some(last) if static_steps(std::slice::from_ref(last)).is_empty() => last.span.start,
            _ => expr.span.start,
        },
        _ => expr.span.start,
    }
}
