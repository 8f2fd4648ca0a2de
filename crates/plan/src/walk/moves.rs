//! `moved` and `removed` blocks. With no state they change nothing, but they must still make sense.

use foreknown_base::{ModuleAddress, behaviour};
use foreknown_config::{AddressExpr, Endpoint, Item, Move, Refactoring, Removal};
use foreknown_diagnostics::{
    Diagnostic, LabelKind, LimitMessage, RefactoringMessage, Removable, Stage,
};
use foreknown_eval::Run;
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::Walk;
use crate::results::ModuleInstance;

/// The moves of one module that have been looked at so far.
#[derive(Default)]
struct Moves {
    by_source: FxHashMap<Endpoint, Endpoint>,
    by_target: FxHashMap<Endpoint, Endpoint>,
}

impl Moves {
    /// False if another move shares one end with it, and not the other.
    fn add(&mut self, from: &Endpoint, to: &Endpoint) -> bool {
        let target = self.by_source.insert(from.clone(), to.clone());
        let source = self.by_target.insert(to.clone(), from.clone());
        target.is_none_or(|target| target == *to) && source.is_none_or(|source| source == *from)
    }

    fn lead_back_to(&self, start: &Endpoint, run: &Run) -> bool {
        let mut reached = start;
        // A longer chain is in a cycle that does not pass the start.
        for _ in 0..self.by_source.len() {
            match self.by_source.get(reached) {
                Some(next) if run.spend(1) => reached = next,
                _ => return false,
            }
            if reached == start {
                return true;
            }
        }
        false
    }
}

impl<'w> Walk<'w> {
    pub fn review_refactorings(&self) {
        let modules = || {
            self.results
                .modules
                .iter()
                .filter(|module| module.existence.is_planned())
        };
        if modules().all(|module| self.setup.module(module.node).refactorings.is_empty()) {
            return;
        }
        let resources = self
            .results
            .instances
            .iter()
            .map(|instance| Endpoint::Resource(instance.address.clone()));
        let existing = resources
            .chain(modules().map(|module| Endpoint::Module(module.address.clone())))
            .collect();
        for module in modules() {
            self.review_module(module, &existing);
        }
    }

    fn review_module(&self, module: &ModuleInstance, existing: &FxHashSet<Endpoint>) {
        let mut moves = Moves::default();
        for refactoring in &self.setup.module(module.node).refactorings {
            let diagnostic = match refactoring {
                Refactoring::Removal(removal) => self.removal_mistake(module.node, removal),
                Refactoring::Move(statement) => {
                    match self.move_mistake(module, statement, existing, &mut moves) {
                        Some(message) => Some(Diagnostic::error(message, statement.header)),
                        None if self.setup.run.is_out_of_steps() => {
                            self.report_in(
                                Stage::Review,
                                Diagnostic::limit(LimitMessage::StepsInMoves, statement.header),
                            );
                            return;
                        }
                        None => None,
                    }
                }
            };
            if let Some(diagnostic) = diagnostic {
                self.report_in(Stage::Review, diagnostic);
            }
        }
    }

    fn move_mistake(
        &self,
        module: &ModuleInstance,
        statement: &Move,
        existing: &FxHashSet<Endpoint>,
        moves: &mut Moves,
    ) -> Option<RefactoringMessage> {
        let here = ModuleAddress::default();
        let (from, to) = (
            statement.from.resolve_constant(&here)?,
            statement.to.resolve_constant(&here)?,
        );
        let still_exists = if statement.from.ends_with_key() || statement.to.ends_with_key() {
            existing.contains(&statement.from.resolve_constant(&module.address)?)
        } else {
            // A call with `count` or `for_each` has no instance without a key to go through.
            let found = self.block_at(module.node, &statement.from);
            found.is_some_and(|found| !found.is_in_repeated_module)
        };
        let is_unambiguous = moves.add(&from, &to);
        if from == to {
            Some(RefactoringMessage::RedundantMove)
        } else if still_exists {
            Some(RefactoringMessage::MovedStillExists {
                from: from.to_string(),
                to: to.to_string(),
            })
        } else if !is_unambiguous {
            Some(RefactoringMessage::AmbiguousMove)
        } else if moves.lead_back_to(&from, &self.setup.run) {
            Some(RefactoringMessage::CyclicMoves {
                from: from.to_string(),
            })
        } else {
            None
        }
    }

    fn removal_mistake(&self, node: usize, removal: &Removal) -> Option<Diagnostic> {
        let from = removal.from.resolve_constant(&ModuleAddress::default())?;
        let item = self.block_at(node, &removal.from)?.item;
        let kind = match from {
            Endpoint::Module(_) => Removable::Module,
            Endpoint::Resource(_) => Removable::Resource,
        };
        let (site, other) = if self.setup.run.has(behaviour::REMOVED_BLOCK_BLAMED) {
            (removal.header, item.site())
        } else {
            (item.site(), removal.header)
        };
        let message = RefactoringMessage::RemovedStillExists {
            kind,
            from: from.to_string(),
        };
        Some(Diagnostic::error(message, site).with_label(LabelKind::Conflict, other))
    }

    /// The block at an address without keys, in the node or below it.
    fn block_at(&self, mut node: usize, address: &AddressExpr) -> Option<FoundBlock<'w>> {
        let mut is_in_repeated_module = false;
        for (position, (name, key)) in address.calls.iter().enumerate() {
            if key.is_some() {
                return None;
            }
            let module = self.setup.module(node);
            let (index, call) = module.call(name)?;
            if position + 1 == address.calls.len() && address.resource.is_none() {
                return Some(FoundBlock {
                    item: &module.items[index],
                    is_in_repeated_module,
                });
            }
            is_in_repeated_module |= call.declared.repetition().is_some();
            node = self.setup.tree.nodes[node].child(index)?;
        }
        let (module, (resource, _)) = (self.setup.module(node), address.resource.as_ref()?);
        let (index, _) = module.resource_at(resource)?;
        Some(FoundBlock {
            item: &module.items[index],
            is_in_repeated_module,
        })
    }
}

struct FoundBlock<'a> {
    item: &'a Item,
    is_in_repeated_module: bool,
}
