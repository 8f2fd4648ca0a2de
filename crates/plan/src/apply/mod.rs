//! A pretended apply: the plan's walk again, with a stand-in for every value that only apply has.

pub(crate) mod applying;
mod draw;
mod filling;
mod pretended;
pub(crate) mod stand_ins;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_base::{InstanceAddress, Mode};
use foreknown_config::Item;
use foreknown_diagnostics::Diagnostics;
use foreknown_prior::{Creation, Order};
use foreknown_value::{Key, Value};

use crate::plan::Plan;
use crate::walk;
use applying::Applying;

pub use applying::{Object, ObjectKind};
pub use filling::{Filling, Reach, Shape};

pub use stand_ins::StandIns;

/// What a configuration comes to once it is applied.
pub struct Applied {
    /// Its diagnostics are what would go wrong on the way.
    pub plan: Plan,
    pub objects: Vec<Object>,
    state: Vec<(InstanceAddress, Value)>,
    orders: BTreeMap<InstanceAddress, Order>,
    creations: BTreeMap<InstanceAddress, Creation>,
    undeclared: BTreeSet<String>,
    /// False if it ran out of steps.
    pub is_complete: bool,
}

/// A resource or data source, and the managed resources that are created before it.
pub struct Dependencies {
    pub mode: Mode,
    pub type_name: Key,
    pub waits_for: BTreeSet<String>,
}

impl Plan {
    /// Applies that share `stand_ins` give one value to the same attribute of the same object.
    pub fn apply(&self, stand_ins: &Rc<StandIns>) -> Applied {
        let setup = &self.results.setup;
        let applying = Rc::new(Applying::new(stand_ins.clone()));
        let mut diagnostics = Diagnostics::default();
        setup.run.restore_steps();
        let results = walk::apply(setup, &applying, &mut diagnostics);
        Applied {
            plan: Plan {
                diagnostics: diagnostics.finish(),
                providers: self.providers.clone(),
                guessed_providers: self.guessed_providers.clone(),
                needs: Vec::new(),
                prior: None,
                results,
            },
            objects: applying.objects.take(),
            state: applying.state.take(),
            orders: applying.orders.take(),
            creations: applying.creations.take(),
            undeclared: applying.undeclared.take(),
            is_complete: !setup.run.is_out_of_steps(),
        }
    }

    /// By address, with the module path and no instance keys.
    pub fn dependencies(&self) -> BTreeMap<String, Dependencies> {
        let (tree, graph) = (&self.results.setup.tree, &self.results.setup.graph);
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
                mode: resource.mode(),
                type_name: resource.type_name().clone(),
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
