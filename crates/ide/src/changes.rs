//! The few words in which an editor names a change.

use foreknown_report::{Action, Change, Code, Report};

/// What happens to an instance, as in "2 replaced".
pub fn participle(action: Action) -> &'static str {
    match action {
        Action::Delete => "destroyed",
        Action::Replace => "replaced",
        Action::Undetermined => "undetermined",
        Action::Forget => "forgotten",
        Action::Update => "updated",
        Action::Create => "created",
        Action::Read => "read during apply",
        Action::NoOp => "unchanged",
    }
}

/// As [`participle`], but an instance that only moves or is imported says so.
pub fn outcome(change: &Change) -> &'static str {
    match change.action {
        Action::NoOp if change.moved_from.is_some() => "moved",
        Action::NoOp if change.imported => "imported",
        action => participle(action),
    }
}

/// After the engine's own signs, in one character.
pub fn sign(action: Action) -> char {
    match action {
        Action::Delete => '−',
        Action::Replace => '±',
        Action::Undetermined => '?',
        Action::Forget => '·',
        Action::Update => '~',
        Action::Create => '+',
        Action::Read => '≤',
        Action::NoOp => '→',
    }
}

/// Which of the report's diagnostics calls this replacement needless, and so has its repairs.
pub fn needless_replacement(report: &Report, change: &Change) -> Option<usize> {
    let arguments = change.arguments.iter();
    let forcing = arguments.filter(|it| it.only_unknown && change.forced_by.contains(&it.name));
    let places: Vec<_> = forcing.filter_map(|it| it.location.as_ref()).collect();
    report.diagnostics.iter().position(|finding| {
        finding.code == Code::NeedlessReplacement
            && (finding.location.as_ref()).is_some_and(|place| places.contains(&place))
    })
}
