//! One call, as a function's body sees it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foreknown_base::{Behaviour, Engine};
use foreknown_value::{Doubt, Entry, Number, Refinements, Type, Value, convert};

use crate::error::{Failure, Outcome};
use crate::{Host, Limit};

pub struct Call<'a> {
    pub name: &'a str,
    /// Converted to the types of their parameters.
    pub arguments: &'a [Value],
    pub engine: Engine,
    /// Of the result.
    pub ty: Type,
    /// Whether an argument was sensitive or ephemeral.
    pub is_secret: bool,
    /// What has been [charged](Call::charge) so far.
    pub steps: Cell<usize>,
    /// The call as the name of an opaque value, once that has been asked for.
    pub spelling: OnceCell<Rc<str>>,
    pub host: RefCell<&'a mut dyn Host>,
}

impl<'a> Call<'a> {
    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.engine.has(behaviour)
    }

    /// For a string that the wrapper has seen to be known. It holds symbols if the function reads opaque values.
    pub fn text(&self, index: usize) -> &'a str {
        self.arguments[index].as_key().map_or("", |text| text)
    }

    pub fn number(&self, index: usize) -> Outcome<&'a Number> {
        self.arguments[index]
            .as_number()
            .ok_or_else(|| self.mismatch(index, "a number"))
    }

    pub fn integer(&self, index: usize) -> Outcome<i64> {
        let clause = || {
            format!(
                "{} is not a whole number of at most 64 bits",
                self.shown(index)
            )
        };
        self.number(index)?
            .to_i64()
            .ok_or_else(|| Failure::argument(index, clause()))
    }

    pub fn items(&self, index: usize) -> Outcome<&'a [Value]> {
        self.arguments[index]
            .items()
            .ok_or_else(|| self.mismatch(index, "a list"))
    }

    pub fn entries(&self, index: usize) -> Outcome<&'a [Entry]> {
        self.arguments[index]
            .entries()
            .ok_or_else(|| self.mismatch(index, "a map or object"))
    }

    pub fn mismatch(&self, index: usize, wanted: &str) -> Failure {
        let given = self.arguments[index].ty().describe();
        Failure::argument(
            index,
            format!("{wanted} is needed, and this has the type {given}"),
        )
    }

    /// An argument, for a message.
    pub fn shown(&self, index: usize) -> String {
        if self.is_secret {
            "the sensitive value".into()
        } else {
            self.arguments[index].brief(60)
        }
    }

    /// The element type of the result.
    pub fn element(&self) -> Type {
        self.ty.element().cloned().unwrap_or(Type::Dynamic)
    }

    pub fn convert(&self, value: &Value, to: &Type) -> Outcome {
        convert(value, to, self.engine).map_err(|error| Failure::call(error.to_string()))
    }

    /// To be called before work that grows with the product of the arguments' sizes.
    pub fn charge(&self, steps: usize) -> Outcome<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        Limit::Steps.check(self.steps.get())?;
        self.host.borrow_mut().charge(steps);
        Ok(())
    }

    pub fn has_unknown(&self) -> bool {
        self.arguments.iter().any(Value::has_unknown)
    }

    pub fn unknown(&self) -> Value {
        Value::unknown(self.ty.clone())
    }

    /// A result that only the engine has.
    pub fn opaque(&self) -> Value {
        Value::opaque_call(self.ty.clone(), self.name, self.arguments)
    }

    /// The result of a function that needs all of its arguments, when some part is not at hand.
    pub fn withheld(&self) -> Value {
        if self.has_unknown() {
            self.unknown()
        } else {
            self.opaque()
        }
    }

    /// A result that is unknown for some values of the opaque called `name`.
    pub fn unknown_if(&self, name: Rc<str>) -> Value {
        if self.arguments.iter().any(Value::has_undetermined) {
            self.unknown()
        } else {
            Value::pending(
                Doubt::UnknownIf(name),
                self.ty.clone(),
                Refinements::NONE,
                None,
            )
        }
    }
}
