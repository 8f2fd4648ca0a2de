//! Calls of functions that are not there.

use foreknown_base::{Product, behaviour};
use foreknown_functions::Function;
use foreknown_syntax::Call;
use foreknown_value::Value;

use super::Evaluator;
use super::suggest::hint;
use crate::Problem;

impl Evaluator<'_> {
    pub(super) fn unknown_function(&mut self, call: &Call) -> Value {
        let (name, engine) = (&*call.name.text, self.run.engine);
        if name == "defaults" && self.has(behaviour::OPTIONAL_ATTRIBUTES_EXPERIMENT) {
            return self.undetermined(
                "the experimental `defaults` is not modelled",
                call.name.span,
            );
        }
        let summary = match (name.split_once("::"), engine.product) {
            (None, _) | (Some(("core", _)), Product::OpenTofu) => "Call to unknown function",
            (Some(_), Product::Terraform) => "Unknown provider function",
            (Some(("provider", _)), Product::OpenTofu) => "Function not found in provider",
            (Some(_), Product::OpenTofu) => "Unknown function namespace",
        };
        self.error(summary, call.name.span, || {
            let names = foreknown_functions::names(engine)
                .into_iter()
                .chain(["try", "can"]);
            let mut others = foreknown_base::Engine::all().filter(|other| *other > engine);
            let advice = match others.find(|other| Function::find(name, *other).is_some()) {
                Some(other) => format!(" {} has one.", other.title()),
                None => hint(name, names),
            };
            format!("{} has no function `{name}`.{advice}", engine.title())
        })
    }

    /// A module can call only the functions of the providers that it lists itself.
    pub(super) fn unlisted_provider(&mut self, call: &Call) -> Option<Value> {
        let (local, _) = call
            .name
            .text
            .strip_prefix("provider::")?
            .split_once("::")?;
        if self.scope?.lists_provider(local) {
            return None;
        }
        let detail = format!(
            "To call its functions, this module must list `{local}` in its own `required_providers`."
        );
        Some(match self.run.engine.product {
            Product::Terraform => {
                self.error("Unknown provider function", call.name.span, || detail)
            }
            // OpenTofu finds this before it evaluates, so `try` does not catch it.
            Product::OpenTofu => self.fail(Problem::error(
                "Unknown function provider",
                detail,
                self.site(call.name.span),
            )),
        })
    }
}
