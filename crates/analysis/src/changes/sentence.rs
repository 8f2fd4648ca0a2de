//! What happens to one instance, and why, in a sentence.

use foreknown_base::prose::{code, listed_code};
use foreknown_plan::{Change, Plan};
use foreknown_report::{Action, ActionReason};

use crate::secrets::Screen;

pub(super) fn of(plan: &Plan, screen: &Screen, change: &Change) -> String {
    let mut clauses = Vec::new();
    if let Some(from) = &change.moved_from {
        clauses.push(format!("It moves from {}.", code(from.as_str())));
    }
    if change.is_imported && change.action != Action::Undetermined {
        clauses.push("It is imported.".into());
    }
    clauses.extend(action(plan, change));
    if clauses.is_empty() {
        return String::new();
    }
    screen.prose(plan, &clauses.join(" "))
}

fn action(plan: &Plan, change: &Change) -> Option<String> {
    Some(match change.action {
        Action::NoOp => return None,
        Action::Create => "It is created.".into(),
        Action::Forget => "It leaves the state, and is not destroyed.".into(),
        Action::Update => match arguments(change) {
            Some(arguments) => format!("It is updated in place: {arguments}."),
            None => "It is updated in place.".into(),
        },
        Action::Replace => replacement(plan, change),
        Action::Delete if change.deposed.is_some() => {
            "It is destroyed: an earlier replacement left it behind.".into()
        }
        Action::Delete => format!("It is destroyed{}.", because(deletion(change))),
        Action::Read => format!("It is read during apply{}.", because(reading(change))),
        Action::Undetermined => {
            let doubt = because(change.doubt.clone());
            match arguments(change) {
                Some(arguments) => {
                    format!("{arguments}. foreknown cannot tell what that does{doubt}.")
                }
                None => format!("foreknown cannot tell what happens to it{doubt}."),
            }
        }
    })
}

fn because(reason: Option<String>) -> String {
    reason.map_or_else(String::new, |reason| format!(", because {reason}"))
}

/// Such as "`tags` changes, and `role` is known only after apply".
fn arguments(change: &Change) -> Option<String> {
    let (unknown, known): (Vec<_>, Vec<_>) =
        change.deciding().partition(|it| it.after.is_unknown());
    let clauses = [
        (known, "changes", "change"),
        (
            unknown,
            "is known only after apply",
            "are known only after apply",
        ),
    ];
    let clauses = clauses.into_iter().filter_map(|(arguments, one, several)| {
        let names = listed_code(arguments.iter().map(|argument| &argument.name))?;
        Some(format!(
            "{names} {}",
            if arguments.len() == 1 { one } else { several }
        ))
    });
    clauses.reduce(|first, second| format!("{first}, and {second}"))
}

fn replacement(plan: &Plan, change: &Change) -> String {
    let reason = match (change.reason, &change.follows) {
        (Some(ActionReason::ReplaceBecauseTainted), _) => Some("it is tainted".into()),
        (Some(ActionReason::ReplaceByRequest), _) => Some("`-replace` asks for that".into()),
        (Some(ActionReason::ReplaceByTriggers), Some(trigger)) => Some(format!(
            "its `replace_triggered_by` names {}, which changes",
            code(trigger.as_str())
        )),
        (Some(ActionReason::ReplaceByTriggers), None) => {
            Some("of its `replace_triggered_by`".into())
        }
        _ => arguments(change)
            .map(|arguments| format!("{arguments}, and that cannot be updated in place")),
    };
    let mut sentence = format!("It is replaced{}.", because(reason));
    if change.is_forced_by_unknowns() {
        let mut arguments = change.deciding();
        sentence += if arguments.all(|each| plan.changes().is_only_read_again(&each.after)) {
            " The value is only unknown, and will almost surely be as it is now."
        } else {
            " The value is only unknown, and may turn out as it is now."
        };
    }
    sentence
}

fn deletion(change: &Change) -> Option<String> {
    let reason = match change.reason? {
        ActionReason::DeleteBecauseNoResourceConfig => {
            "its block is no longer in the configuration"
        }
        ActionReason::DeleteBecauseNoModule => {
            "its module instance is no longer in the configuration"
        }
        ActionReason::DeleteBecauseCountIndex => "`count` no longer reaches its index",
        ActionReason::DeleteBecauseEachKey => "`for_each` no longer has its key",
        ActionReason::DeleteBecauseWrongRepetition => "its block now has another kind of key",
        ActionReason::DeleteBecauseNoMoveTarget => "no block has the address that it moves to",
        _ => return None,
    };
    Some(reason.into())
}

fn reading(change: &Change) -> Option<String> {
    match (change.reason?, &change.follows) {
        (ActionReason::ReadBecauseConfigUnknown, _) => arguments(change),
        (ActionReason::ReadBecauseCheckNested, _) => Some("it is in a `check` block".into()),
        (_, Some(other)) => Some(format!(
            "it depends on {}, which has a pending change",
            code(other.as_str())
        )),
        (_, None) => Some("it depends on a pending change".into()),
    }
}
