//! Cycles in the order of an apply, which the engine looks for once it has planned.

use std::rc::Rc;

use foreknown_base::{InstanceAddress, behaviour};
use foreknown_config::Vertex;
use foreknown_diagnostics::{ChangeMessage, Diagnostic, Stage};
use foreknown_prior::Order;
use foreknown_report::Action;
use rustc_hash::FxHashMap;

use super::state::Walk;
use crate::change::Change;

/// When an apply destroys an object: before or after it creates the new ones around it.
#[derive(PartialEq)]
enum Turn {
    Early,
    Late,
}

impl Walk<'_> {
    /// An object is destroyed before those that it depended on. So one that goes late cannot have
    /// depended on one that goes early, if either of them is replaced.
    pub fn check_order(&self) {
        let mut early: FxHashMap<Rc<str>, Vec<&Change>> = FxHashMap::default();
        let mut late = Vec::new();
        for change in self.results.changes.all() {
            match self.turn(change) {
                Some((Turn::Early, _)) => {
                    let block = change.address.without_keys();
                    early.entry(block.text().clone()).or_default().push(change);
                }
                Some((Turn::Late, order)) => late.push((change, order)),
                None => {}
            }
        }
        if early.is_empty() {
            return;
        }
        for (dependent, order) in late {
            let blocks = (order.dependencies)();
            let candidates = blocks.iter().filter_map(|block| early.get(block)).flatten();
            let mut candidates = candidates.take_while(|_| self.setup.run.spend(1));
            if let Some(dependency) = candidates.find(|it| wait_for_each_other(dependent, it)) {
                let message = ChangeMessage::CannotBeOrdered {
                    dependent: dependent.address.text().clone(),
                    dependency: dependency.address.text().clone(),
                };
                let site = dependency.site.or(dependent.site);
                return self.report_in(Stage::Review, Diagnostic::error(message, site));
            }
        }
    }

    /// What an apply records for the resource in hand.
    pub fn order_of(&self, vertex: Vertex) -> Order {
        let setup = self.results.setup.clone();
        let dependencies = move || {
            let address = |ancestor| {
                let (node, item) = setup.graph.place(ancestor);
                let block = setup.module(node).items[item].address();
                format!("{}{block}", setup.tree.nodes[node].prefix).into()
            };
            let ancestors = setup.graph.managed_ancestors(&setup.tree, vertex);
            ancestors.into_iter().map(address).collect()
        };
        Order {
            creates_first: self.creates_first(),
            dependencies: Rc::new(dependencies),
        }
    }

    fn turn(&self, change: &Change) -> Option<(Turn, &Order)> {
        if change.deposed.is_some() || change.action == Action::NoOp {
            return None;
        }
        let order = self.existing.as_ref()?.object_of(change)?.order.as_ref()?;
        let turn = match change.action {
            Action::Replace if change.creates_first => Turn::Late,
            Action::Delete if order.creates_first => Turn::Late,
            Action::Replace | Action::Delete => Turn::Early,
            Action::Forget if self.setup.run.has(behaviour::FORGETTING_IS_ORDERED) => Turn::Early,
            _ => return None,
        };
        Some((turn, order))
    }
}

fn wait_for_each_other(dependent: &Change, dependency: &Change) -> bool {
    [dependent.action, dependency.action].contains(&Action::Replace)
        && !are_in_twin_modules(&dependent.address, &dependency.address)
}

/// Two instances of one module call have nothing to do with each other.
fn are_in_twin_modules(a: &InstanceAddress, b: &InstanceAddress) -> bool {
    a.module() != b.module() && a.module().without_keys() == b.module().without_keys()
}
