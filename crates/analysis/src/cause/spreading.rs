//! Why each kind of step makes more unknown than it was given.

use foreknown_base::behaviour;
use foreknown_plan::Plan;
use foreknown_value::{Cause, Operation, StepKind, Value, View};

/// The step most worth changing: the first that loses a collection or makes a decision unknown.
pub(crate) fn main_step(chain: &[&Cause]) -> Option<usize> {
    let spreads = |step: &&Cause| matches!(step.kind, StepKind::Spreads(_));
    let only_builds_text = |step: &&Cause| {
        step.value
            .as_ref()
            .is_some_and(|value| *value.ty() == foreknown_value::Type::String)
    };
    let is_lookup = |step: &&Cause| matches!(&step.kind, StepKind::Spreads(operation) if matches!(operation.name(), "lookup" | "try"));
    let weighty = chain
        .iter()
        .position(|step| spreads(step) && (!only_builds_text(step) || is_lookup(step)));
    weighty.or_else(|| chain.iter().rposition(spreads))
}

pub(super) fn reason(plan: &Plan, step: &Cause) -> String {
    let StepKind::Spreads(operation) = &step.kind else {
        return String::new();
    };
    let engine = plan.engine();
    if let Some(View::Set(members)) = step.value.as_ref().map(Value::view) {
        return set_reason(members).into();
    }
    let text = match operation {
        Operation::Function(name) => return function_reason(name, plan),
        Operation::Operator("==" | "!=") if !engine.has(behaviour::REFINEMENTS) => {
            "This release knows nothing about an unknown value, not even that it is not null, so no comparison with it has an answer."
        }
        Operation::Operator("==" | "!=") => {
            "An unknown value could turn out to be anything, even null or empty, so the comparison has no answer yet."
        }
        Operation::Operator("&&" | "||") if !engine.has(behaviour::SHORT_CIRCUIT) => {
            "This release needs both sides of `&&` and `||`, even when the known side would decide."
        }
        Operation::Operator(_) => {
            "The known side does not decide the result, so it waits for the unknown one."
        }
        Operation::For => {
            "One unknown key or `if` condition leaves it open what the result holds, so the `for` gives up on all of it."
        }
        Operation::ObjectKey => {
            "An unknown key could turn out to equal any other, so the whole object is unknown."
        }
        Operation::Conditional => {
            "With an unknown condition either arm could be the result, even if both are known."
        }
        Operation::Index => "An unknown key could pick any member.",
        Operation::Splat => {
            "The number or order of the members is unknown, so the list made from them is too."
        }
        Operation::Template => "One unknown part makes the whole string unknown.",
        Operation::Conversion => {
            "Converting to this type needs the number and order of the members, and an unknown among them leaves that open."
        }
        Operation::Provider => {
            "The provider works this out from the resource's arguments, and one of them is unknown."
        }
        Operation::Dynamic => "The number of blocks is unknown, so all blocks of this kind are.",
    };
    text.into()
}

fn set_reason(members: &[Value]) -> &'static str {
    if members.iter().any(Value::is_unknown) {
        "A set's members are its keys, so an unknown member is an unknown key."
    } else {
        "A set drops repeats and sorts its members by their contents, so with an unknown anywhere in them neither their number nor their order is known."
    }
}

fn function_reason(name: &str, plan: &Plan) -> String {
    let why = match name {
        "zipmap" => {
            "needs both of its lists, so when one is unknown the other's known entries are lost too"
        }
        "compact" => {
            "drops empty strings, and an unknown string could be one, so even the length of the list is unknown"
        }
        "distinct" => {
            "drops repeats, and an unknown member could be one, so even the length of the list is unknown"
        }
        "flatten" => "cannot count the members of an unknown list, so the whole result is unknown",
        "setunion" | "setintersection" | "setsubtract" => {
            "compares the members of its sets, and an unknown one could equal any other, so even the size of the result is unknown"
        }
        "concat" | "setproduct" => {
            "needs to know the members of each collection, so one unknown collection hides the known ones"
        }
        "merge" => {
            "cannot tell which keys an unknown map adds or replaces, so the known maps are lost with it"
        }
        "try" | "can" => {
            "cannot be sure that its expression will not fail later while anything inside the result is unknown, so it gives up on all of it"
        }
        "lookup" if plan.engine().has(behaviour::LOOKUP_NEEDS_WHOLE_MAP) => {
            "in this release gives an unknown when any entry of the map is unknown, even when the entry that it looks up is known"
        }
        "lookup" | "element" => "could pick any member when its key is unknown",
        "coalesce" | "coalescelist" => {
            "takes the first value that is not null or empty, and cannot tell that of an unknown one"
        }
        "jsonencode" | "yamlencode" => {
            "makes one string of everything, so one unknown part makes all of it unknown, and decoding cannot bring the rest back"
        }
        "templatefile" | "templatestring" | "format" | "join" => {
            "makes one string of everything, so one unknown part makes all of it unknown"
        }
        "contains" | "index" => "must compare with each member, and an unknown one could match",
        "sort" => "cannot tell where an unknown member goes, so every place in the list is unknown",
        "alltrue" | "anytrue" => {
            "is not decided by the known members, so it waits for the unknown one"
        }
        _ => "gives no result until everything that it is given is known",
    };
    format!("`{name}` {why}.")
}
