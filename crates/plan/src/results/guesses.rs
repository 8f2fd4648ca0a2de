//! Guesses about what foreknown cannot see, and the user's answers to them.

use foreknown_base::{FileId, Site};
use foreknown_eval::Evaluator;
use foreknown_report::{Assumed, AssumptionState};
use foreknown_value::{Cause, Origin, Type, Value, convert};

use super::records::Guess;
use super::store::Results;

/// A value that foreknown has to guess.
pub(crate) struct Unseen<'a> {
    /// What the user calls it in an assumption.
    pub name: String,
    pub ty: Type,
    pub reason: &'a str,
    pub site: Site,
    /// Nothing says whether it is known at plan time.
    pub doubtful: bool,
    /// What to take unless the user says otherwise; with `None`, an opaque value.
    pub usual: Option<Value>,
}

impl Results {
    /// Whether the user has said what to assume under this name.
    pub fn is_chosen(&self, name: &str) -> bool {
        self.run().workspace.assumptions.contains_key(name)
    }

    /// Gives the value to go on with, and records the guess.
    pub fn guess(&self, unseen: Unseen) -> Value {
        let Unseen {
            name,
            ty,
            reason,
            site,
            doubtful,
            usual,
        } = unseen;
        if self.phase.is_validate() {
            return self.placeholder(ty);
        }
        let choice = self.run().workspace.assumptions.get(&name);
        let value = match (choice, usual) {
            (None, Some(usual)) => usual,
            (Some(Assumed::Known), Some(usual)) if usual.is_opaque() => usual,
            (None | Some(Assumed::Known), _) => Value::opaque(ty, &name),
            (Some(Assumed::Unknown), _) => Value::unknown_from(
                ty,
                Cause::origin(Origin::Assumed(name.as_str().into()), site),
            ),
            (Some(Assumed::Value(text)), _) => self.chosen_value(text, &ty),
        };
        self.guesses.borrow_mut().entry(name).or_insert_with(|| {
            let (assumed, value) = if value.is_concrete() {
                (AssumptionState::Value, Some(value.clone()))
            } else if value.has_unknown() {
                (AssumptionState::Unknown, None)
            } else {
                (AssumptionState::Known, None)
            };
            Guess {
                assumed,
                value,
                doubtful,
                chosen: choice.is_some(),
                reason: reason.into(),
                site,
            }
        });
        value
    }

    /// Text that is no constant expression is taken as a string.
    fn chosen_value(&self, text: &str, ty: &Type) -> Value {
        let parsed = foreknown_syntax::parse_expression(text);
        let mut value = Evaluator::constant(self.run(), FileId::NONE).eval(&parsed.expr);
        if !value.is_concrete() {
            value = Value::string(text);
        }
        convert(&value, ty, self.run().engine).unwrap_or(value)
    }

    pub fn workspace_name(&self, site: Site) -> Value {
        let workspace = &self.run().workspace;
        let (usual, reason) = match &workspace.selected_workspace {
            Some(name) => (
                Some(name.as_str().into()),
                "This is the selected workspace.",
            ),
            // A paste that names its workspace is rarely run in the default one.
            None if workspace.paste => {
                (None, "The paste does not say which workspace is selected.")
            }
            None => (
                Some("default".into()),
                "No workspace is selected, so it is `default`.",
            ),
        };
        self.guess(Unseen {
            name: "terraform.workspace".into(),
            ty: Type::String,
            reason,
            site,
            doubtful: false,
            usual,
        })
    }
}
