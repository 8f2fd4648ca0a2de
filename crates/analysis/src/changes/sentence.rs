//! What happens to one instance, and why, in a sentence.

use foreknown_base::prose::{code, listed_code};
use foreknown_plan::{ArgumentChange, Change, Plan};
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
        Action::Update => match arguments(plan, change) {
            Some(arguments) => format!("It is updated in place: {arguments}."),
            None if change.after.equals(&change.before, plan.engine()).as_bool() == Some(true) => {
                "It is updated in place, with the same values, as when one becomes or stops being sensitive.".into()
            }
            None => "It is updated in place.".into(),
        },
        Action::Replace => replacement(plan, change),
        Action::Delete if change.deposed.is_some() => {
            "It is destroyed: an earlier replacement left it behind.".into()
        }
        Action::Delete => format!("It is destroyed{}.", because(deletion(change))),
        Action::Read => format!("It is read during apply{}.", because(reading(plan, change))),
        Action::Undetermined => {
            let doubt = because(change.doubt.clone());
            match arguments(plan, change) {
                Some(arguments) => format!("{arguments}. What that does is undetermined{doubt}."),
                None => format!("What happens to it is undetermined{doubt}."),
            }
        }
    })
}

fn because(reason: Option<String>) -> String {
    reason.map_or_else(String::new, |reason| format!(", because {reason}"))
}

/// How an argument differs from what exists.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Difference {
    Real,
    /// After a pretended apply, or with a variable that is not set.
    Possible,
    Unknown,
    Sensitivity,
}

impl Difference {
    pub fn of(plan: &Plan, argument: &ArgumentChange) -> Difference {
        let ArgumentChange { before, after, .. } = argument;
        match after.equals(before, plan.engine()).as_bool() {
            Some(true) if before.marks_deep().is_secret() => Difference::Sensitivity,
            None if after.has_unknown() => Difference::Unknown,
            None => Difference::Possible,
            Some(_) if after.is_unknown() => Difference::Unknown,
            Some(_) => Difference::Real,
        }
    }

    /// For one argument, and for several.
    pub fn predicates(self) -> [&'static str; 2] {
        match self {
            Difference::Real => ["changes", "change"],
            Difference::Possible => ["may change", "may change"],
            Difference::Unknown => ["is known only after apply", "are known only after apply"],
            Difference::Sensitivity => [
                "keeps its value, and only becomes or stops being sensitive",
                "keep their values, and only become or stop being sensitive",
            ],
        }
    }
}

/// Such as "`tags` changes, and `role` is known only after apply".
fn arguments(plan: &Plan, change: &Change) -> Option<String> {
    use Difference::{Possible, Real, Sensitivity, Unknown};
    let differences = Vec::from_iter(change.deciding().map(|it| (it, Difference::of(plan, it))));
    let clauses = [Real, Possible, Unknown, Sensitivity]
        .into_iter()
        .filter_map(|wanted| {
            let alike = differences
                .iter()
                .filter(|(_, difference)| *difference == wanted);
            let names = Vec::from_iter(alike.map(|(argument, _)| &argument.name));
            let predicate = wanted.predicates()[usize::from(names.len() > 1)];
            Some(format!("{} {predicate}", listed_code(names)?))
        });
    clauses.reduce(|first, second| format!("{first}, and {second}"))
}

fn replacement(plan: &Plan, change: &Change) -> String {
    let mut sentence = match (change.reason, &change.follows) {
        (Some(ActionReason::ReplaceBecauseTainted), _) => {
            "It is replaced, because it is tainted.".into()
        }
        (Some(ActionReason::ReplaceByRequest), _) => {
            "It is replaced, because `-replace` asks for that.".into()
        }
        (Some(ActionReason::ReplaceByTriggers), Some(trigger)) => format!(
            "It is replaced, because its `replace_triggered_by` names {}, which changes.",
            code(trigger.as_str())
        ),
        (Some(ActionReason::ReplaceByTriggers), None) => {
            "It is replaced, because of its `replace_triggered_by`.".into()
        }
        _ => match listed_code(change.deciding().map(|argument| &argument.name)) {
            Some(names) => format!(
                "It is replaced, because {names} cannot be updated in place. {}",
                whether_it_changes(plan, change)
            ),
            None => "It is replaced.".into(),
        },
    };
    if change.creates_first {
        sentence += " The new object is created first.";
    }
    sentence
}

/// Of the arguments that force a replacement.
fn whether_it_changes(plan: &Plan, change: &Change) -> String {
    let is_real = |each: &&ArgumentChange| Difference::of(plan, each) == Difference::Real;
    let real = Vec::from_iter(change.deciding().filter(is_real).map(|each| &each.name));
    let value = match change.deciding().count() {
        1 => "The value",
        _ => "Each value",
    };
    if real.len() == change.deciding().count() {
        return format!("{value} really changes.");
    }
    if let Some(names) = listed_code(&real) {
        let verb = Difference::Real.predicates()[usize::from(real.len() > 1)];
        return format!("{names} really {verb}.");
    }
    if !change.deciding().any(|each| each.after.has_unknown()) {
        return format!("{value} is not as it was.");
    }
    if !change.deciding().all(|each| each.is_only_unknown) {
        return "The value is known only after apply, and is expected to differ.".into();
    }
    let mut arguments = change.deciding();
    if arguments.all(|each| plan.changes().is_only_read_again(&each.after)) {
        return format!("{value} is only unknown, and will almost surely be as it is now.");
    }
    format!("{value} is only unknown, and may turn out as it is now.")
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

fn reading(plan: &Plan, change: &Change) -> Option<String> {
    match (change.reason?, &change.follows) {
        (ActionReason::ReadBecauseConfigUnknown, _) => arguments(plan, change),
        (ActionReason::ReadBecauseCheckNested, _) => Some("it is in a `check` block".into()),
        (_, Some(other)) => Some(format!(
            "it depends on {}, which has a pending change",
            code(other.as_str())
        )),
        (_, None) => Some("it depends on a pending change".into()),
    }
}
