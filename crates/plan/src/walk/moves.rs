//! `moved` and `removed` blocks. With no state they change nothing, but they must still make sense.

use foreknown_base::behaviour;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Instance, Walk};
use crate::Problem;
use crate::config::{Address, Item, Move};
use crate::findings::Phase;
use crate::run::Run;

impl Walk {
    pub(super) fn review_moves(&self) {
        let with_moves = |instance: &&Instance| {
            instance.is_planned() && !self.setup.module(instance.node).moves.is_empty()
        };
        if !self.instances.iter().any(|instance| with_moves(&instance)) {
            return;
        }
        let modules = self
            .instances
            .iter()
            .filter(|instance| instance.is_planned())
            .map(|instance| &*instance.address);
        let existing: FxHashSet<&str> = self
            .planned
            .iter()
            .map(|(address, ..)| &**address)
            .chain(modules)
            .collect();
        for instance in self.instances.iter().filter(with_moves) {
            let problems = self.review_module(instance, &existing);
            self.setup
                .findings
                .borrow_mut()
                .extend(Phase::Review, problems);
        }
    }

    fn review_module(&self, instance: &Instance, existing: &FxHashSet<&str>) -> Vec<Problem> {
        let module = self.setup.module(instance.node);
        let (mut sources, mut targets, mut problems) =
            (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for statement in &module.moves {
            let Some(from) = statement.from.constant_text() else {
                continue;
            };
            let Some(to) = statement.to.as_ref().and_then(Address::constant_text) else {
                problems.extend(self.review_removal(instance.node, statement, &from));
                continue;
            };
            let is_of_instance = statement.from.ends_with_key()
                || statement.to.as_ref().is_some_and(Address::ends_with_key);
            let still_exists = match is_of_instance {
                true => existing.contains(&*instance.address_of(format_args!("{from}"))),
                false => self
                    .block_at(instance.node, &statement.from, true)
                    .is_some(),
            };
            let other_target = sources
                .insert(from.clone(), to.clone())
                .is_some_and(|earlier| earlier != to);
            let other_source = targets
                .insert(to.clone(), from.clone())
                .is_some_and(|earlier| earlier != from);
            let (summary, detail) = if from == to {
                (
                    "Redundant move statement",
                    "`from` and `to` are the same.".into(),
                )
            } else if still_exists {
                (
                    "Moved object still exists",
                    format!(
                        "`{from}` is still in the configuration, so it cannot have moved to `{to}`."
                    ),
                )
            } else if other_target || other_source {
                (
                    "Ambiguous move statements",
                    "Another `moved` block has the same `from` or the same `to`.".into(),
                )
            } else if leads_back(&sources, &from, &self.setup.run) {
                (
                    "Cyclic dependency in move statements",
                    format!("The `moved` blocks lead from `{from}` back to it."),
                )
            } else if self.setup.run.is_out_of_steps() {
                let detail = "foreknown ran out of steps before it had checked the `moved` blocks.";
                problems.push(Problem::limit(detail, statement.site));
                break;
            } else {
                continue;
            };
            problems.push(Problem::error(summary, detail, statement.site));
        }
        problems
    }

    /// The block at an address without keys, in the node or below it. `is_instance`: the address
    /// is of one instance, and so leads through no repeated call.
    fn block_at(&self, mut node: usize, address: &Address, is_instance: bool) -> Option<&Item> {
        for (position, (name, key)) in address.calls.iter().enumerate() {
            let module = self.setup.module(node);
            let (index, call) = module.call(name).filter(|_| key.is_none())?;
            if position + 1 == address.calls.len() && address.resource.is_none() {
                return Some(&module.items[index]);
            }
            if is_instance && call.declared.repetition().is_some() {
                return None;
            }
            node = self.setup.tree.nodes[node].child(index)?;
        }
        let module = self.setup.module(node);
        Some(&module.items[module.resource_at(&address.resource.as_ref()?.1)?.0])
    }

    fn review_removal(&self, node: usize, statement: &Move, from: &str) -> Option<Problem> {
        let block = self.block_at(node, &statement.from, false)?;
        let what = if matches!(block, Item::Call(_)) {
            "module"
        } else {
            "resource"
        };
        let detail =
            format!("A `removed` block names `{from}`, which is still in the configuration.");
        Some(
            match self.setup.run.engine.has(behaviour::OPENTOFU_WORDING) {
                true => Problem::error(
                    format!(
                        "Removed {what}{} still exists",
                        if what == "resource" { " block" } else { "" }
                    ),
                    detail,
                    statement.site,
                ),
                false => {
                    Problem::error(format!("Removed {what} still exists"), detail, block.site())
                }
            },
        )
    }
}

fn leads_back(moves: &FxHashMap<String, String>, start: &String, run: &Run) -> bool {
    let chain = std::iter::successors(moves.get(start), |from| moves.get(*from));
    // A longer chain is in a cycle that does not pass the start.
    let mut chain = chain.take(moves.len()).take_while(|_| run.spend(1));
    chain.any(|reached| reached == start)
}
