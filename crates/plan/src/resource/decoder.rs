//! The state of decoding one block's body, and how a misfit with the schema is reported.

use std::rc::Rc;

use foreknown_base::{Behaviour, Site, behaviour};
use foreknown_config::{Declared, Resource};
use foreknown_diagnostics::{BodyOwner, Diagnostic, Message};
use foreknown_eval::Evaluator;
use foreknown_providers::facts::Kind;
use foreknown_providers::{ChosenBy, Fidelity, Release};
use foreknown_syntax::Span;
use foreknown_value::{Cause, Origin, Type, Value};

use crate::phase::Phase;

/// Its suggestion compares a name with all those of the schema.
const MISFIT_STEPS: u64 = 100;
const PROVIDER_META_ARGUMENTS: [&str; 3] = ["alias", "version", "for_each"];

/// The resource or provider block to decode.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub declared: &'a Declared,
    pub kind: Kind,
    /// The resource's type, or the provider's name.
    pub name: &'a str,
    /// With its module path and no instance keys.
    pub address: &'a str,
    pub release: &'a Release,
}

pub(super) struct Decoder<'a, 'e> {
    pub evaluator: &'a mut Evaluator<'e>,
    pub target: Target<'a>,
    pub phase: &'a Phase,
    /// How many nested blocks it is inside.
    pub depth: usize,
    /// Inside a `dynamic` block over an unknown: that unknown, which every argument then is.
    pub unknown_block: Option<Value>,
    /// What the provider refuses. It sees only a body in which the engine found nothing wrong.
    pub refusals: Vec<Diagnostic>,
}

impl<'a, 'e> Decoder<'a, 'e> {
    pub fn new(evaluator: &'a mut Evaluator<'e>, target: Target<'a>, phase: &'a Phase) -> Self {
        Decoder {
            evaluator,
            target,
            phase,
            depth: 0,
            unknown_block: None,
            refusals: Vec::new(),
        }
    }

    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.evaluator.run.has(behaviour)
    }

    /// Whether the provider gets to see this argument or kind of block. Also turns to its file.
    pub fn enters(&mut self, name: &str) -> bool {
        if self.depth > 0 {
            return true;
        }
        self.evaluator.file = self.target.declared.file_of(name);
        match self.target.kind {
            Kind::Settings => !PROVIDER_META_ARGUMENTS.contains(&name),
            _ => {
                !Resource::META_ARGUMENTS.contains(&name) && !Resource::META_BLOCKS.contains(&name)
            }
        }
    }

    /// Whose body is being decoded.
    pub fn owner(&self) -> BodyOwner {
        let name = Rc::from(self.target.name);
        match (self.depth, self.target.kind) {
            (0, Kind::Settings) => BodyOwner::Provider(name),
            (0, _) => BodyOwner::ResourceType(name),
            _ => BodyOwner::NestedIn(name),
        }
    }

    /// For a body that does not fit the schema: an error if the facts are the release's own, a
    /// warning if they are a neighbour's, and nothing if they are another provider's.
    pub fn misfit(&self, message: impl Into<Message>, site: Site) -> Option<Diagnostic> {
        self.evaluator.run.spend(MISFIT_STEPS);
        let release = self.target.release;
        let is_guessed = matches!(release.chosen_by, ChosenBy::Newest | ChosenBy::Constraints);
        let fidelity = match release.fidelity {
            // Such an engine cannot run today's providers, so it would get an older release.
            Fidelity::Exact if is_guessed && self.has(behaviour::FLAT_PROVIDER_PROTOCOL) => {
                Fidelity::Nearby
            }
            fidelity => fidelity,
        };
        match (fidelity, &release.facts) {
            (Fidelity::Subset, _) => None,
            (Fidelity::Nearby, Some(facts)) => {
                let message = Message::ByNearbyRelease {
                    mistake: Box::new(message.into()),
                    provider: release.provider.clone(),
                    facts: facts.clone(),
                };
                Some(Diagnostic::warning(message, site))
            }
            _ => Some(Diagnostic::error(message, site)),
        }
    }

    /// Reports a [misfit](Self::misfit), and gives what stands in for the value.
    pub fn report_misfit(&mut self, message: impl Into<Message>, span: Span) -> Value {
        let site = self.evaluator.site(span);
        let diagnostic = self.misfit(message, site);
        let origin = if diagnostic.as_ref().is_some_and(Diagnostic::is_error) {
            Origin::Error
        } else {
            Origin::Missing(
                format!("the facts for `{}` do not fit this block", self.target.name).into(),
            )
        };
        self.evaluator.diagnostics.extend(diagnostic);
        Value::undetermined(Type::Dynamic, Cause::origin(origin, site))
    }
}
