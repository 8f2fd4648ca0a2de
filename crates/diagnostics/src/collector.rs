//! Every diagnostic of a run, each once, and whether the engine would reach it.

use std::rc::Rc;

use foreknown_base::{Code, Engine, ModuleInstanceId};
use foreknown_report::Severity;
use foreknown_value::Site;
use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::message::{LimitMessage, Message};

/// Errors, warnings and notes in one report.
pub const MAX_DIAGNOSTICS: usize = 2_000;
const MAX_ADDRESSES: usize = 8;
const MAX_LABELS: usize = 12;

/// The engine stops after the first of these that has an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Load,
    Inputs,
    Graph,
    Validate,
    Plan,
    /// The checks of `import`, `moved` and `removed` against the finished plan.
    Review,
}

/// Where in a run a diagnostic came up.
#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    pub stage: Stage,
    /// The module call. One line of a module that is called twice can be at fault in each.
    pub node: usize,
    /// The resource or module instance.
    pub address: Option<&'a Rc<str>>,
}

/// Diagnostics that differ in any of these are never merged.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    node: usize,
    site: Option<Site>,
    code: Code,
    severity: Severity,
}

struct Entry {
    diagnostic: Diagnostic,
    stage: Stage,
}

/// Collects diagnostics, merging those that validation and each instance give for one mistake.
#[derive(Default)]
pub struct Diagnostics {
    entries: Vec<Entry>,
    by_key: FxHashMap<Key, Vec<usize>>,
    has_overflowed: bool,
    /// The engine is newer than any that is modelled, and may take what those refuse.
    doubts_syntax: bool,
}

impl Diagnostics {
    pub fn for_engine(engine: Engine) -> Diagnostics {
        Diagnostics {
            doubts_syntax: engine.is_newer_than_table(),
            ..Diagnostics::default()
        }
    }

    /// Adds diagnostics that belong to no instance.
    pub fn extend(&mut self, stage: Stage, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        let occurrence = Occurrence {
            stage,
            node: 0,
            address: None,
        };
        for diagnostic in diagnostics {
            self.add(diagnostic, occurrence);
        }
    }

    pub fn add(&mut self, mut diagnostic: Diagnostic, occurrence: Occurrence) {
        if self.doubts_syntax && diagnostic.is_error() && diagnostic.message.refuses_new_syntax() {
            let message = Message::Unfamiliar(diagnostic.message);
            diagnostic = Diagnostic::inconclusive(message, diagnostic.site);
        }
        let address = occurrence.address.filter(|address| !address.is_empty());
        diagnostic.addresses.extend(address.cloned());
        let key = Key {
            node: occurrence.node,
            site: (diagnostic.site).map(|site| site.in_module(ModuleInstanceId::ROOT)),
            code: diagnostic.code(),
            severity: diagnostic.severity,
        };
        if let Some(index) = self.find(&key, &diagnostic.message) {
            self.entries[index].merge(diagnostic, occurrence.stage);
            return;
        }
        // One more place is kept for an error, since the verdict needs one.
        if self.entries.len() >= MAX_DIAGNOSTICS + usize::from(diagnostic.is_error()) {
            self.has_overflowed = true;
            return;
        }
        self.by_key.entry(key).or_default().push(self.entries.len());
        self.entries.push(Entry {
            diagnostic,
            stage: occurrence.stage,
        });
    }

    /// The entry for the same mistake, if there is one.
    fn find(&self, key: &Key, message: &Message) -> Option<usize> {
        let is_same = |&index: &usize| {
            let earlier = &*self.entries[index].diagnostic.message;
            match key.site {
                Some(_) => earlier.is_same_mistake(message),
                None => earlier == message,
            }
        };
        self.by_key.get(key)?.iter().copied().find(is_same)
    }

    /// Takes all that were collected. An error is masked if an earlier stage has one.
    pub fn finish(&mut self) -> Vec<Diagnostic> {
        let collected = std::mem::take(self);
        let errors = (collected.entries.iter()).filter(|entry| entry.diagnostic.is_error());
        let failed_stage = errors.map(|entry| entry.stage).min();
        let mut diagnostics = Vec::with_capacity(collected.entries.len());
        for mut entry in collected.entries {
            let is_unreached = entry.diagnostic.masked || Some(entry.stage) > failed_stage;
            entry.diagnostic.masked = entry.diagnostic.is_error() && is_unreached;
            diagnostics.push(entry.diagnostic);
        }
        if collected.has_overflowed {
            let most = MAX_DIAGNOSTICS;
            diagnostics.push(Diagnostic::limit(LimitMessage::Diagnostics { most }, None));
        }
        diagnostics
    }
}

impl Entry {
    fn merge(&mut self, again: Diagnostic, stage: Stage) {
        let kept = &mut self.diagnostic;
        if stage == self.stage {
            kept.masked &= again.masked;
        }
        // An instance has real values to show, where validation had only unknowns.
        if kept.addresses.is_empty() && !again.addresses.is_empty() {
            kept.message = again.message;
            kept.site = again.site;
            kept.blame = again.blame;
            kept.inconclusive = again.inconclusive;
        }
        add_new(&mut kept.addresses, again.addresses, MAX_ADDRESSES);
        add_new(&mut kept.labels, again.labels, MAX_LABELS);
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>, most: usize) {
    for item in more {
        if list.len() < most && !list.contains(&item) {
            list.push(item);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::{BodyOwner, RefactoringMessage, ResourceMessage};

    fn error(message: impl Into<Message>) -> [Diagnostic; 1] {
        [Diagnostic::error(message, Site::default())]
    }

    fn missing_block(name: &str) -> ResourceMessage {
        ResourceMessage::MissingBlock {
            owner: BodyOwner::ResourceType("a_b".into()),
            name: name.into(),
        }
    }

    #[test]
    fn two_stages_give_one_error_for_one_mistake() {
        let mut diagnostics = Diagnostics::default();
        for (stage, instance) in [
            (Stage::Validate, None),
            (Stage::Review, Some("a_b.c".into())),
        ] {
            diagnostics.extend(
                stage,
                error(RefactoringMessage::MissingImportTarget { instance }),
            );
        }
        assert_eq!(diagnostics.finish().len(), 1);
    }

    #[test]
    fn mistakes_at_one_place_stay_apart_and_a_later_stage_is_masked() {
        let mut diagnostics = Diagnostics::default();
        diagnostics.extend(Stage::Validate, error(missing_block("rule")));
        diagnostics.extend(Stage::Validate, error(missing_block("filter")));
        diagnostics.extend(Stage::Plan, error(missing_block("filter")));
        diagnostics.extend(Stage::Plan, error(missing_block("action")));
        let masked = Vec::from_iter(diagnostics.finish().iter().map(|found| found.masked));
        assert_eq!(masked, [false, false, true]);
    }
}
