//! `action` and `action_trigger` blocks.

use std::rc::Rc;

use foreknown_base::Code;
use foreknown_value::ConvertError;

use super::table::messages;

messages! {
    pub enum ActionMessage(engine);

    NoSuchEvent { name: Rc<str> } => Code::InvalidActionTrigger,
        format!(r#"Invalid "event" value {name}"#),
        format!("{} has no such event. One is a word such as `before_create` or `after_update`.", engine.title());
    NoEvents => Code::InvalidActionTrigger,
        "No events specified",
        "A trigger needs at least one event.";
    NotAnAction => Code::InvalidActionTrigger,
        "Invalid action argument inside action_triggers",
        "Each member of `actions` is `action.TYPE.NAME`, perhaps with a key.";
    NoActions => Code::InvalidActionTrigger,
        "No actions specified",
        "A trigger needs at least one action.";
    Undeclared { address: String } => Code::UndeclaredReference,
        "action_trigger actions references non-existent action",
        format!("This module does not declare `{address}`.");
    NoSuchInstance { address: String } => Code::InvalidActionTrigger,
        "Reference to non-existent action instance",
        format!("`{address}` has no instance with this key.");
    SelfInCondition => Code::InvalidActionTrigger,
        "Self reference not allowed",
        "A trigger's condition cannot use `self`. After the change, it may name the resource.";
    CountInEarlyCondition => Code::InvalidActionTrigger,
        "Count reference not allowed",
        "A trigger that runs before the change cannot use `count` in its condition.";
    EachInEarlyCondition => Code::InvalidActionTrigger,
        "Each reference not allowed",
        "A trigger that runs before the change cannot use `each` in its condition.";
    ConditionNotABool { error: ConvertError } => Code::InvalidActionTrigger,
        "Incorrect value type",
        format!("A trigger's condition must be true or false: {error}.");
    UnknownCondition => Code::UnknownActionCondition,
        "Condition must be known",
        "A plan lists the actions that will run, but this condition is known only after apply.";
    UndeterminedCondition => Code::UndeterminedValue,
        "Cannot tell whether a trigger's condition is known",
        "It must be known during the plan if its event occurs, and it may not be.";
}
