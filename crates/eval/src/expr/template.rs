//! Strings with interpolations and directives.

use foreknown_diagnostics::{ExpressionMessage, LimitMessage};
use foreknown_syntax::{ForDirective, IfDirective, Span, TemplatePart};
use foreknown_value::{Marks, Number, Operation, Refinements, Type, Value, convert, symbol};

use super::conditional::Choice;
use super::cost;
use super::evaluator::Evaluator;
use super::iteration::Loop;
use crate::limits;

/// The engine keeps no more of an unknown string's beginning.
const MAX_PREFIX_BYTES: usize = 128;

impl Evaluator<'_> {
    pub(super) fn template(&mut self, parts: &[TemplatePart], span: Span) -> Value {
        let errors = self.errors;
        let (mut text, mut marks, mut unknowns) = (String::new(), Marks::NONE, Vec::new());
        for part in parts {
            let value = match part {
                TemplatePart::Literal(literal) => {
                    if unknowns.is_empty() {
                        text.push_str(literal);
                    }
                    continue;
                }
                TemplatePart::Interpolation(expr) => {
                    let value = self.eval(expr);
                    self.interpolated(value, expr.span)
                }
                TemplatePart::If(directive) => self.if_directive(directive),
                TemplatePart::For(directive) => self.for_directive(directive),
            };
            marks.add(value.marks());
            match value.as_key() {
                Some(piece) if text.len() + piece.len() > limits::MAX_STRING_BYTES => {
                    return self.too_long(span);
                }
                Some(piece) if unknowns.is_empty() => text.push_str(piece),
                Some(_) => {}
                None => unknowns.push(value),
            }
        }
        self.run.spend(cost::TEMPLATE + cost::of_text(&text));
        if unknowns.is_empty() {
            return Value::string(text).with_marks(&marks);
        }
        let prefix = if self.errors > errors {
            ""
        } else if symbol::has_symbol(&text) {
            &text
        } else {
            &text[..text.floor_char_boundary(MAX_PREFIX_BYTES)]
        };
        let result = Value::unknown(Type::String)
            .refined(Refinements::NOT_NULL.starting_with(prefix), self.run.engine);
        result
            .with_marks(&marks)
            .derived(|| Operation::Template, self.site(span), &unknowns)
    }

    /// A string, or an unknown of any type.
    fn interpolated(&mut self, value: Value, span: Span) -> Value {
        if value.is_unknown() || value.as_key().is_some() {
            return value;
        }
        if value.is_null() {
            return self.error(ExpressionMessage::NullInTemplate, span);
        }
        if value
            .as_number()
            .is_some_and(|number| !number.is_printable())
        {
            let most = Number::MAX_PRINTED_EXPONENT as usize;
            return self.past_limit(LimitMessage::PrintedDigits { most }, span);
        }
        self.run.spend(cost::of_conversion(&value));
        convert(&value, &Type::String, self.run.engine).unwrap_or_else(|error| {
            self.error(ExpressionMessage::WrongTypeInTemplate { error }, span)
        })
    }

    fn too_long(&mut self, span: Span) -> Value {
        let most = limits::MAX_STRING_BYTES;
        self.past_limit(LimitMessage::StringBytes { most }, span)
            .retyped(Type::String)
    }

    fn if_directive(&mut self, directive: &IfDirective) -> Value {
        let (arms, span) = ([&directive.then, &directive.otherwise], directive.span);
        self.choose(&Choice {
            condition: &directive.condition,
            arm: &|this, side| this.template(arms[side], span),
            arm_spans: [span; 2],
            span,
        })
    }

    fn for_directive(&mut self, directive: &ForDirective) -> Value {
        let span = directive.span;
        let pieces = self.run_loop(&Loop {
            key_variable: directive.key_variable.as_ref(),
            value_variable: &directive.value_variable,
            collection: &directive.collection,
            condition: None,
            key: None,
            groups: false,
            body: &|this| {
                this.run.spend(1);
                this.template(&directive.body, span)
            },
            span,
        });
        if pieces.has_unknown() {
            let marks = if pieces.is_unknown() {
                Marks::NONE
            } else {
                pieces.marks().without_sample()
            };
            return Value::unknown(Type::String).with_marks(&marks).derived(
                || Operation::Template,
                self.site(span),
                [&pieces],
            );
        }
        let texts = || {
            pieces
                .members()
                .filter_map(Value::as_key)
                .map(|text| &**text)
        };
        if texts().map(str::len).sum::<usize>() > limits::MAX_STRING_BYTES {
            return self.too_long(span);
        }
        Value::string(texts().collect::<String>()).with_marks(&pieces.marks_deep())
    }
}
