//! Recognising a diagnostic again after the configuration has been edited.

use std::rc::Rc;

use crate::message::{ExpressionMessage, Message, RepetitionMessage};

/// Equal for two messages that say the same, though a collection that they hold may have changed.
#[derive(Clone, Debug)]
pub struct MessageIdentity(pub Rc<Message>);

impl PartialEq for MessageIdentity {
    fn eq(&self, other: &Self) -> bool {
        say_the_same(&self.0, &other.0)
    }
}

fn say_the_same(a: &Message, b: &Message) -> bool {
    use ExpressionMessage::{NoSuchAttribute, NoSuchMember};
    use Message::{Expression, NotModelled, Repetition, TryFailed};
    use RepetitionMessage::WrongForEachType;
    match (a, b) {
        (
            Expression(NoSuchAttribute { name: a, .. }),
            Expression(NoSuchAttribute { name: b, .. }),
        ) => a == b,
        (Expression(NoSuchMember { key: a, .. }), Expression(NoSuchMember { key: b, .. })) => {
            a == b
        }
        (Repetition(WrongForEachType { .. }), Repetition(WrongForEachType { .. })) => true,
        (TryFailed(Some(a)), TryFailed(Some(b))) => say_the_same(a, b),
        (NotModelled(a), NotModelled(b)) => say_the_same(a, b),
        _ => a == b,
    }
}
