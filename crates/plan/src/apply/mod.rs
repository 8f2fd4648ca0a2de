//! A pretended apply: the plan's walk again, with a stand-in for every value that only apply has.

mod draw;
mod filling;
mod stand_ins;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_value::{Key, Value};
use rustc_hash::FxHashMap;

pub use filling::{Filling, Reach, Shape};
pub(crate) use stand_ins::Owner;
pub use stand_ins::StandIns;

use crate::Plan;
use crate::config::{Item, Mode};
use crate::walk::Walk;

/// What a configuration comes to once it is applied.
pub struct Applied {
    /// Its findings are what would go wrong on the way.
    pub plan: Plan,
    pub objects: Vec<Object>,
    /// False if it ran out of steps.
    pub is_complete: bool,
}

/// An instance of a block whose arguments leave the configuration.
pub struct Object {
    pub kind: ObjectKind,
    /// With its module path and no instance keys.
    pub block: Rc<str>,
    pub address: Rc<str>,
    pub arguments: BTreeMap<Key, Value>,
    /// False if it only stands for instances that could not be told.
    pub is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectKind {
    Resource,
    /// Or an ephemeral resource.
    DataSource,
    Provider,
    /// A call of a module that is not loaded.
    Call,
    /// Of the root module.
    Output,
}

/// A resource or data source, and the managed resources that are created before it.
pub struct Dependencies {
    pub mode: Mode,
    pub type_name: Key,
    pub waits_for: BTreeSet<String>,
}

/// The state of one pretended apply.
pub(crate) struct Applying {
    pub stand_ins: Rc<StandIns>,
    pub objects: RefCell<Vec<Object>>,
    /// The address of the item that is being evaluated.
    pub item: RefCell<String>,
    counts: RefCell<FxHashMap<String, u32>>,
}

impl Applying {
    /// How often this apply has asked about `what` before.
    pub fn ordinal(&self, what: String) -> u32 {
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry(what).or_default();
        *count += 1;
        *count - 1
    }

    /// The result of a function that differs from call to call; `None` for any other.
    pub fn call(&self, function: &str) -> Option<Value> {
        match function {
            "plantimestamp" => Some("2030-01-01T00:00:00Z".into()),
            "timestamp" => Some("2030-01-01T00:05:00Z".into()),
            "uuid" | "bcrypt" => {
                let calls = format!("{function}() in {}", self.item.borrow());
                let name = format!("{calls}[{}]", self.ordinal(calls.clone()));
                Some(self.stand_ins.random(&name))
            }
            _ => None,
        }
    }
}

impl Plan {
    /// Applies that share `stand_ins` give one value to the same attribute of the same object.
    pub fn apply(&self, stand_ins: &Rc<StandIns>) -> Applied {
        let setup = &self.walk.setup;
        let applying = Rc::new(Applying {
            stand_ins: stand_ins.clone(),
            objects: RefCell::default(),
            item: RefCell::default(),
            counts: RefCell::default(),
        });
        setup.run.restore_steps();
        setup.run.applying.replace(Some(applying.clone()));
        let walk = Walk::apply(setup);
        setup.run.applying.take();
        let findings = setup.findings.borrow_mut().finish();
        Applied {
            plan: self.with_walk(walk, findings),
            objects: applying.objects.take(),
            is_complete: !setup.run.is_out_of_steps(),
        }
    }

    /// By address, with the module path and no instance keys.
    pub fn dependencies(&self) -> BTreeMap<String, Dependencies> {
        let (tree, graph) = (&self.walk.setup.tree, &self.walk.setup.graph);
        let resource_at = |vertex| {
            let (node, index) = graph.place(vertex);
            let Item::Resource(resource) = tree.nodes[node].module.items.get(index)? else {
                return None;
            };
            let address = format!("{}{}", tree.nodes[node].prefix, resource.address);
            Some((address, resource))
        };
        let mut all = BTreeMap::new();
        for &vertex in &graph.order {
            let Some((address, resource)) = resource_at(vertex) else {
                continue;
            };
            let ancestors = graph.managed_ancestors(tree, vertex).into_iter();
            let dependencies = Dependencies {
                mode: resource.mode,
                type_name: resource.type_name.clone(),
                waits_for: ancestors
                    .filter_map(resource_at)
                    .map(|(address, _)| address)
                    .collect(),
            };
            all.insert(address, dependencies);
        }
        all
    }
}
