//! Whether two reports have the same changes.

use std::collections::{BTreeMap, BTreeSet};

use foreknown_base::prose::{listed_code, without_keys};
use foreknown_report::{Action, Report};

use super::outcome::Difference;

/// How many instances have each kind of change. A stand-in may be a key, so keys do not count.
#[derive(Clone, Default)]
pub(super) struct Tally {
    counts: BTreeMap<Kind, usize>,
    /// The resources in whose changes another report may differ.
    open: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    action: Action,
    resource: String,
    forced_by: Vec<String>,
    is_moved: bool,
}

impl Tally {
    pub fn of(report: &Report) -> Tally {
        let mut tally = Tally::default();
        for (address, change) in &report.changes {
            let kind = Kind {
                action: change.action,
                resource: without_keys(address),
                forced_by: change.forced_by.clone(),
                is_moved: change.moved_from.is_some(),
            };
            *tally.counts.entry(kind).or_default() += 1;
        }
        tally
    }

    /// Made-up values may settle what is undetermined.
    pub fn with_doubts_open(mut self) -> Tally {
        let doubts = (self.counts.keys()).filter(|kind| kind.action == Action::Undetermined);
        self.open = doubts.map(|kind| kind.resource.clone()).collect();
        self
    }

    /// The gravest that `other` lacks comes first.
    pub fn differences(&self, other: &Tally) -> Vec<Difference> {
        let beyond = |more: &Tally, fewer: &Tally| -> Vec<String> {
            let is_beyond = |(kind, count): &(&Kind, &usize)| {
                !self.open.contains(&kind.resource) && fewer.counts.get(kind) < Some(count)
            };
            let kinds = more.counts.iter().filter(is_beyond);
            kinds.map(|(kind, _)| kind.description()).collect()
        };
        let lost = beyond(self, other).into_iter().map(Difference::Lost);
        let added = beyond(other, self).into_iter().map(Difference::Added);
        lost.chain(added).collect()
    }
}

impl Kind {
    fn description(&self) -> String {
        let noun = match self.action {
            Action::Delete => "a deletion",
            Action::Replace => "a replacement",
            Action::Undetermined => "an undetermined change",
            Action::Forget => "a removal from the state",
            Action::Update => "an update",
            Action::Create => "a creation",
            Action::Read => "a deferred read",
            Action::NoOp => "a move or import",
        };
        let forced_by = listed_code(&self.forced_by).map(|names| format!(" for {names}"));
        format!(
            "{noun} of `{}`{}",
            self.resource,
            forced_by.unwrap_or_default()
        )
    }
}
