//! The only way from a message to prose.

use foreknown_base::Engine;

use crate::diagnostic::LabelKind;
use crate::message::Message;

/// Replaces a sentence. Tests use one to show that no decision rests on prose.
pub type Rewording = fn(&str) -> String;

/// Words messages for one engine. In all of its prose, `backticks` mark code.
#[derive(Clone, Copy)]
pub struct Wording {
    engine: Engine,
    rewording: Option<Rewording>,
}

impl Wording {
    pub fn new(engine: Engine, rewording: Option<Rewording>) -> Wording {
        Wording { engine, rewording }
    }

    /// The engine's own headline, where it has one.
    pub fn summary(self, message: &Message) -> String {
        self.finish(message.summary(self.engine))
    }

    /// foreknown's explanation, in whole sentences.
    pub fn detail(self, message: &Message) -> String {
        self.finish(message.detail(self.engine))
    }

    /// A clause to follow "foreknown cannot tell whether this plans:".
    pub fn obstacle(self, message: &Message) -> String {
        self.finish(message.obstacle(self.engine))
    }

    pub fn label(self, kind: LabelKind) -> String {
        let text = match kind {
            LabelKind::FirstDeclaration => "first declared here",
            LabelKind::Conflict => "it conflicts with this",
            LabelKind::Declaration => "declared here",
            LabelKind::FailedRule => "the rule that fails",
            LabelKind::CycleMember => "also in the cycle",
        };
        self.finish(text.into())
    }

    fn finish(self, text: String) -> String {
        match self.rewording {
            Some(reword) => reword(&text),
            None => text,
        }
    }
}
