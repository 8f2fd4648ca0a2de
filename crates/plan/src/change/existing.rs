//! The objects of a prior at the addresses that moves give them, until instances claim them.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::{InstanceAddress, Mode};
use foreknown_config::Tree;
use foreknown_prior::{Object, Prior, SavedChange};

use super::moves::Moves;

pub(crate) struct Existing<'a> {
    pub prior: &'a Prior,
    /// By the text of the address, so that the instances of one block lie together.
    unclaimed: BTreeMap<Rc<str>, Found<'a>>,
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
    pub fn new(prior: &'a Prior, tree: &Tree) -> Existing<'a> {
        let mut existing = Existing {
            prior,
            unclaimed: BTreeMap::new(),
            blocked: Vec::new(),
        };
        // A saved plan's objects have been moved already.
        let Some(saved) = &prior.saved else {
            existing.add_moved(&Moves::of(tree));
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
    }

    fn entry(&mut self, address: &InstanceAddress) -> &mut Found<'a> {
        let entry = self.unclaimed.entry(address.text().clone());
        entry.or_insert_with(|| Found::nothing(address))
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

    fn is_managed(&self) -> bool {
        self.address.resource().mode() == Mode::Managed
    }
}
