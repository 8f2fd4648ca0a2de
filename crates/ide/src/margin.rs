//! A plan's changes beside the lines of one file.

use std::collections::{BTreeMap, HashMap};

use foreknown_base::prose::without_keys;
use foreknown_report::{Action, ArgumentChange, Change, Code, Report};
use serde::{Deserialize, Serialize};

use crate::changes::outcome;

/// What happens at one line, over all the instances that it stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// From 1.
    pub line: u32,
    /// The gravest.
    pub action: Action,
    /// An instance that has that action.
    pub address: String,
    /// Plain text. An argument that is updated in place has none.
    pub label: Option<String>,
}

#[derive(Default)]
struct Line<'a> {
    gravest: Option<(Action, &'a str)>,
    /// The instances of a block that starts here, by what happens to them.
    counts: BTreeMap<(Action, &'static str), usize>,
    is_call: bool,
    /// An argument here that forces a replacement.
    forcing: Option<&'a ArgumentChange>,
}

/// Marks each block that changes, its arguments that differ, and each module call with a change
/// inside. In the order of their lines.
pub fn of_file(report: &Report, file: &str) -> Vec<Mark> {
    let calls = report.modules.iter().filter(|it| it.location.file == file);
    let calls: HashMap<_, _> = calls
        .map(|call| (call.address.as_str(), call.location.line))
        .collect();
    let mut lines = BTreeMap::<u32, Line>::new();
    for (address, change) in &report.changes {
        if change.action == Action::NoOp && change.moved_from.is_none() && !change.imported {
            continue;
        }
        if let Some(header) = change.location.as_ref().filter(|it| it.file == file) {
            lines.entry(header.line).or_default().count(address, change);
        }
        for argument in &change.arguments {
            if let Some(place) = argument.location.as_ref().filter(|it| it.file == file) {
                let line = lines.entry(place.line).or_default();
                line.add_argument(address, change, argument);
            }
        }
        for call in calls_around(address, &calls) {
            let line = lines.entry(call).or_default();
            line.is_call = true;
            line.count(address, change);
        }
    }
    // The warning's own label says it better.
    let findings = report.diagnostics.iter();
    let needless = findings.filter(|finding| finding.code == Code::NeedlessReplacement);
    for place in needless.filter_map(|finding| finding.location.as_ref()) {
        if let Some(line) = lines.get_mut(&place.line).filter(|_| place.file == file) {
            line.forcing = None;
        }
    }
    let mark = |(number, line): (u32, Line)| {
        let (action, address) = line.gravest?;
        Some(Mark {
            line: number,
            action,
            address: address.into(),
            label: line.label(),
        })
    };
    lines.into_iter().filter_map(mark).collect()
}

/// The lines of those of `calls` that an instance is inside.
fn calls_around(address: &str, calls: &HashMap<&str, u32>) -> Vec<u32> {
    if calls.is_empty() {
        return Vec::new();
    }
    let block = without_keys(address);
    let prefixes = block.match_indices('.').map(|(end, _)| &block[..end]);
    prefixes.filter_map(|it| calls.get(it).copied()).collect()
}

impl<'a> Line<'a> {
    fn add(&mut self, address: &'a str, action: Action) {
        if self.gravest.is_none_or(|(gravest, _)| action < gravest) {
            self.gravest = Some((action, address));
        }
    }

    fn count(&mut self, address: &'a str, change: &Change) {
        self.add(address, change.action);
        *(self.counts.entry((change.action, outcome(change)))).or_default() += 1;
    }

    fn add_argument(&mut self, address: &'a str, change: &Change, argument: &'a ArgumentChange) {
        if !change.forced_by.contains(&argument.name) {
            let action = match change.action {
                Action::Replace => Action::Update,
                other => other,
            };
            return self.add(address, action);
        }
        self.add(address, change.action);
        // It is only unknown if it is so for every instance.
        if self.forcing.is_none_or(|other| other.only_unknown) {
            self.forcing = Some(argument);
        }
    }

    fn label(&self) -> Option<String> {
        let total: usize = self.counts.values().sum();
        if total == 0 {
            return Some(if self.forcing?.only_unknown {
                "only unknown, and forces replacement".into()
            } else {
                "forces replacement".into()
            });
        }
        let is_alone = total == 1 && self.gravest.is_some_and(|(_, it)| !it.ends_with(']'));
        let mut counted = Vec::new();
        for ((_, outcome), count) in &self.counts {
            if is_alone && !self.is_call {
                return Some(outcome.to_string());
            }
            counted.push(format!("{count} {outcome}"));
        }
        let opening = if self.is_call { "inside: " } else { "" };
        Some(format!("{opening}{}", counted.join(", ")))
    }
}
