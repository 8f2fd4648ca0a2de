//! The changes of a plan, and which follows from which.

use std::rc::Rc;

use foreknown_base::InstanceAddress;
use foreknown_providers::identifiers::{self, Piece};
use foreknown_report::{Action, ActionReason};
use foreknown_value::{Cause, Operation, Origin, StepKind, Value};
use rustc_hash::FxHashMap;

use super::likeness::look_alike;
use super::record::{Change, Root};

/// More roots than this say nothing that the first few do not.
const MAX_ROOTS: usize = 8;

#[derive(Default)]
pub struct Changes {
    /// Each after those that it follows from.
    list: Vec<Change>,
    by_address: FxHashMap<Rc<str>, usize>,
    /// By the identity of an origin: the change that leaves that attribute unknown. Holding the
    /// cause keeps its identity from being used again.
    owners: FxHashMap<usize, (usize, Cause)>,
}

/// What makes a value unknown, or other than it was.
#[derive(Clone)]
enum Source<'a> {
    Change(&'a Change),
    Function(Rc<str>),
}

impl Changes {
    /// Each after those that it follows from.
    pub fn all(&self) -> &[Change] {
        &self.list
    }

    /// By [`Change::label`].
    pub fn get(&self, address: &str) -> Option<&Change> {
        Some(&self.list[*self.by_address.get(address)?])
    }

    /// The change in which an origin is born.
    pub fn behind(&self, step: &Cause) -> Option<&Change> {
        match &step.kind {
            StepKind::Origin(Origin::Changed { instance, .. }) => self.get(instance.as_str()),
            _ => Some(&self.list[self.owners.get(&step.identity())?.0]),
        }
    }

    /// The roots of the changes that leave a value unknown, or other than it was.
    pub fn roots_of(&self, value: &Value) -> Vec<Root> {
        roots(self.sources(&causes(value)))
    }

    /// Whether all that is unknown in a value comes from data sources that ask what they asked before.
    pub fn is_only_read_again(&self, value: &Value) -> bool {
        let is_read =
            |source: &Source| matches!(source, Source::Change(it) if it.action == Action::Read);
        let sources = self.sources(&value.causes());
        self.is_only_unknown(value) && sources.iter().all(is_read)
    }

    /// Whether all that is unknown in a value comes from data sources that are read again, or from
    /// attributes that repeat a collection in which only some members change.
    pub fn may_be_as_it_was(&self, value: &Value) -> bool {
        let causes = value.causes();
        let may_stay = |step: &&Cause| match (&step.kind, self.behind(step)) {
            (_, Some(change)) if change.action == Action::Read => true,
            (StepKind::Origin(Origin::Computed { path, .. }), Some(change)) => {
                repeats_what_partly_stays(change, path)
            }
            _ => false,
        };
        self.is_only_unknown(value) && Cause::nearest_origins(&causes).iter().all(may_stay)
    }

    /// Adds a change, and works out what it follows from.
    pub(crate) fn add(&mut self, mut change: Change) {
        for argument in &mut change.arguments {
            argument.is_only_unknown &= self.is_only_unknown(&argument.after);
        }
        if change.action != Action::NoOp {
            self.trace_back(&mut change);
        }
        let index = self.list.len();
        for origin in origins_in(&change.after) {
            self.owners
                .entry(origin.identity())
                .or_insert((index, origin));
        }
        self.by_address.insert(change.label().into(), index);
        self.list.push(change);
    }

    fn trace_back(&self, change: &mut Change) {
        let mut sources = Vec::new();
        sources.extend(self.change_at(change.follows.as_ref()).map(Source::Change));
        let mut is_own_root = match change.reason {
            Some(ActionReason::ReplaceBecauseTainted | ActionReason::ReplaceByRequest) => true,
            Some(ActionReason::ReplaceByTriggers) => false,
            _ => matches!(
                change.action,
                Action::Create | Action::Delete | Action::Forget
            ),
        };
        let mut causes_found = Vec::from_iter(change.cause.clone());
        if !is_own_root && sources.is_empty() {
            for argument in change.deciding() {
                let causes = causes(&argument.after);
                is_own_root |= self.sources(&causes).is_empty();
                causes_found.extend(causes);
            }
        }
        if let Some(main) = causes_found.iter().find(|cause| self.has_source(cause)) {
            change.cause.get_or_insert(main.clone());
        }
        sources.extend(self.sources(&causes_found));
        if let Some(Source::Change(nearest)) = sources.first() {
            change.follows = Some(nearest.address.clone());
        }
        change.roots = roots(sources);
        if is_own_root || change.roots.is_empty() {
            change.roots.push(Root::Instance(change.address.clone()));
        }
    }

    fn change_at(&self, address: Option<&InstanceAddress>) -> Option<&Change> {
        self.get(address?.as_str())
    }

    fn has_source(&self, cause: &Cause) -> bool {
        !self.sources(std::slice::from_ref(cause)).is_empty()
    }

    /// The nearest on each way back, those of the main causes first.
    fn sources(&self, causes: &[Cause]) -> Vec<Source<'_>> {
        let origins = Cause::nearest_origins(causes).into_iter();
        let sources = origins.filter_map(|step| match &step.kind {
            StepKind::Origin(Origin::Operation(Operation::Function(name))) => {
                Some(Source::Function(name.clone()))
            }
            _ => self.behind(step).map(Source::Change),
        });
        sources.collect()
    }

    /// A new object gets new identifiers, and a function a new result. An update may keep them,
    /// unless it is for one of those.
    fn is_only_unknown(&self, value: &Value) -> bool {
        let may_stay = |source: &Source| match source {
            Source::Function(_) => false,
            Source::Change(change) => match change.action {
                Action::Read => change.arguments.iter().all(|each| each.is_only_unknown),
                Action::Create | Action::Replace => false,
                _ => (change.arguments.iter())
                    .all(|each| each.is_only_unknown || !each.after.has_unknown()),
            },
        };
        let sources = self.sources(&value.causes());
        !sources.is_empty() && sources.iter().all(may_stay)
    }
}

/// As `output` of a `terraform_data` repeats its `input`.
fn repeats_what_partly_stays(change: &Change, attribute: &str) -> bool {
    let form = identifiers::form(change.address.resource().type_name(), attribute);
    let Some([Piece::Attribute(argument)]) = form.as_deref() else {
        return false;
    };
    let (Some(before), Some(after)) = (change.before.get(argument), change.after.get(argument))
    else {
        return false;
    };
    shares_a_part(before, after)
}

fn shares_a_part(before: &Value, after: &Value) -> bool {
    if look_alike(before, after) {
        return true;
    }
    match (before.entries(), before.items(), after.items()) {
        (Some(entries), ..) => (entries.iter())
            .any(|(key, old)| after.get(key).is_some_and(|new| shares_a_part(old, new))),
        (_, Some(old), Some(new)) => old
            .iter()
            .zip(new)
            .any(|(old, new)| shares_a_part(old, new)),
        _ => false,
    }
}

fn causes(value: &Value) -> Vec<Cause> {
    let mut causes = value.causes();
    causes.extend(value.marks_deep().change_cause().cloned());
    causes
}

fn roots(sources: Vec<Source>) -> Vec<Root> {
    let mut roots = Vec::new();
    for source in sources {
        let more = match source {
            Source::Change(change) => change.roots.clone(),
            Source::Function(name) => vec![Root::Function(name)],
        };
        for root in more {
            if roots.len() < MAX_ROOTS && !roots.contains(&root) {
                roots.push(root);
            }
        }
    }
    roots
}

/// Those of computed attributes. One that an earlier change owns stays that change's.
fn origins_in(planned: &Value) -> Vec<Cause> {
    let unknown = planned
        .members()
        .filter(|attribute| attribute.has_unknown());
    let causes: Vec<Cause> = unknown.flat_map(Value::causes).collect();
    let mut origins = Cause::nearest_origins(&causes);
    origins.retain(|step| {
        matches!(
            step.kind,
            StepKind::Origin(Origin::Computed { .. } | Origin::Deferred { .. })
        )
    });
    origins.into_iter().cloned().collect()
}
