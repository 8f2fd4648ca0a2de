//! The objects of a prior at the addresses that moves give them, until instances claim them.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::{Engine, InstanceAddress, Mode};
use foreknown_config::Tree;
use foreknown_prior::{Deposed, Encoding, Object, Prior, SavedChange};
use foreknown_value::Value;

use super::moves::Moves;
use super::record::Change;

pub(crate) struct Existing<'a> {
    pub prior: &'a Prior,
    /// By the text of the address, so that the instances of one block lie together.
    unclaimed: BTreeMap<Rc<str>, Found<'a>>,
    pub deposed: Vec<Deposed>,
    /// Each object that stays where it is, and the address at which another is in its way.
    pub blocked: Vec<(InstanceAddress, InstanceAddress)>,
}

/// What a prior has for one address.
#[derive(Clone)]
pub(crate) struct Found<'a> {
    pub address: InstanceAddress,
    pub object: Option<&'a Object>,
    pub moved_from: Option<InstanceAddress>,
    /// What the engine decided.
    pub saved: Option<&'a SavedChange>,
}

impl<'a> Existing<'a> {
    pub fn new(prior: &'a Prior, tree: &Tree, engine: Engine) -> Existing<'a> {
        let mut existing = Existing {
            prior,
            unclaimed: BTreeMap::new(),
            deposed: prior.deposed.clone(),
            blocked: Vec::new(),
        };
        // A saved plan's objects have been moved already.
        let Some(saved) = &prior.saved else {
            existing.add_moved(&Moves::of(tree, engine));
            return existing;
        };
        for (address, object) in &prior.objects {
            existing.entry(address).object = Some(object);
        }
        for (address, change) in &saved.changes {
            let found = existing.entry(address);
            (found.saved, found.moved_from) = (Some(change), change.moved_from.clone());
        }
        existing
    }

    fn add_moved(&mut self, moves: &Moves) {
        let mut moving = Vec::new();
        for (address, object) in &self.prior.objects {
            match moves.destination(address) {
                Some(destination) => moving.push((address, destination, object)),
                None => self.entry(address).object = Some(object),
            }
        }
        for (from, to, object) in moving {
            if self.unclaimed.contains_key(to.text()) {
                self.entry(from).object = Some(object);
                self.blocked.push((from.clone(), to));
                continue;
            }
            let found = self.entry(&to);
            (found.object, found.moved_from) = (Some(object), Some(from.clone()));
        }
        for deposed in &mut self.deposed {
            let is_blocked = self
                .blocked
                .iter()
                .any(|(from, _)| *from == deposed.address);
            if !is_blocked && let Some(to) = moves.destination(&deposed.address) {
                deposed.moved_from = Some(std::mem::replace(&mut deposed.address, to));
            }
        }
    }

    fn entry(&mut self, address: &InstanceAddress) -> &mut Found<'a> {
        let entry = self.unclaimed.entry(address.text().clone());
        entry.or_insert_with(|| Found::nothing(address))
    }

    /// The object from which a change starts.
    pub fn object_of(&self, change: &Change) -> Option<&'a Object> {
        let address = change.moved_from.as_ref().unwrap_or(&change.address);
        self.prior.objects.get(address)
    }

    pub fn claim(&mut self, address: &InstanceAddress) -> Found<'a> {
        let found = self.unclaimed.remove(address.text());
        found.unwrap_or_else(|| Found::nothing(address))
    }

    /// Takes what is left of one resource in one module instance. `block` has no key of its own.
    pub fn claim_rest_of(&mut self, block: &InstanceAddress) -> Vec<Found<'a>> {
        let keyed: Rc<str> = format!("{block}[").into();
        let following = self.unclaimed.range(keyed.clone()..).map(|(text, _)| text);
        let mut texts = vec![block.text().clone()];
        texts.extend(
            following
                .take_while(|text| text.starts_with(&*keyed))
                .cloned(),
        );
        let found = texts.iter().filter_map(|text| self.unclaimed.remove(text));
        found.filter(Found::is_managed).collect()
    }

    pub fn claim_rest(&mut self) -> Vec<Found<'a>> {
        let found = std::mem::take(&mut self.unclaimed).into_values();
        found
            .filter(|found| found.is_managed() || found.saved.is_some())
            .collect()
    }
}

impl Found<'_> {
    fn nothing(address: &InstanceAddress) -> Self {
        Found {
            address: address.clone(),
            object: None,
            moved_from: None,
            saved: None,
        }
    }

    pub fn changes_type(&self) -> bool {
        let type_name = self.address.resource().type_name();
        (self.moved_from.as_ref()).is_some_and(|from| from.resource().type_name() != type_name)
    }

    /// What the engine makes of a `null_resource` that moves to a `terraform_data`.
    pub fn converted(&self) -> Option<Object> {
        let (from, to) = (
            self.moved_from.as_ref()?.resource(),
            self.address.resource(),
        );
        if **from.type_name() != *"null_resource" || **to.type_name() != *"terraform_data" {
            return None;
        }
        let object = self.object?;
        let mut triggers = object.value.get("triggers")?.clone();
        if let Some(entries) = triggers.entries() {
            triggers = Value::object(entries.to_vec()).with_marks(triggers.marks());
        }
        let id = object.value.get("id")?.clone();
        Some(Object {
            value: Value::object(vec![
                ("id".into(), id),
                ("triggers_replace".into(), triggers),
            ]),
            encoding: Encoding::Plain,
            ..object.clone()
        })
    }

    fn is_managed(&self) -> bool {
        self.address.resource().mode() == Mode::Managed
    }
}
