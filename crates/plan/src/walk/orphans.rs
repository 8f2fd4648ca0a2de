//! Objects of the prior that no instance of the configuration claims.

use std::rc::Rc;

use foreknown_base::{InstanceAddress, InstanceKey, Mode, ModuleInstanceId, ModuleStep};
use foreknown_config::{Endpoint, Protection, Refactoring, Resource, Vertex};
use foreknown_diagnostics::{ChangeMessage, Diagnostic, Stage};
use foreknown_prior::Object;
use foreknown_report::{Action, ActionReason, PriorKind};
use foreknown_syntax::ExprKind;
use foreknown_value::Value;
use rustc_hash::FxHashMap;

use super::state::Walk;
use crate::change::{Change, Found};
use crate::results::{Existence, Expansion, Shape};

const UNSEEN_KEYS: &str = "foreknown does not have the keys of its instances";

impl Walk<'_> {
    /// Those of a block that is still there, whose `count` or `for_each` no longer has their keys.
    pub fn plan_surplus(
        &mut self,
        module: ModuleInstanceId,
        vertex: Vertex,
        resource: &Resource,
        expansion: &Expansion,
    ) {
        let Some(existing) = &mut self.existing else {
            return;
        };
        let within = self.results.module(module).address.clone();
        let block = InstanceAddress::new(within, resource.address.clone(), None);
        for found in existing.claim_rest_of(&block) {
            let reason = match (expansion.shape, found.address.key()) {
                (Shape::Count, Some(InstanceKey::Index(_))) => {
                    ActionReason::DeleteBecauseCountIndex
                }
                (Shape::ForEach, Some(InstanceKey::String(_))) => {
                    ActionReason::DeleteBecauseEachKey
                }
                _ => ActionReason::DeleteBecauseWrongRepetition,
            };
            let doubt = has_unseen_keys(expansion, found.address.key()).then(|| UNSEEN_KEYS.into());
            let mut change = self.orphan(&found, reason, doubt);
            change.site = Some(resource.declared.header().in_module(module));
            if expansion.existence == Existence::Failed && found.saved.is_none() {
                continue;
            }
            if resource.lifecycle.forgets && change.action == Action::Delete {
                change.action = Action::Forget;
            }
            if found.saved.is_none() || self.has_errored_plan() {
                self.at(module).check_protection(resource, &change);
            }
            self.note_change(vertex, module, &change);
            self.results.changes.add(change);
        }
    }

    /// All that are left once the walk is over, and the deposed objects.
    pub fn plan_orphans(&mut self) {
        let Some(existing) = &mut self.existing else {
            return;
        };
        let deposed = std::mem::take(&mut existing.deposed);
        let blocked = std::mem::take(&mut existing.blocked);
        let orphans = existing.claim_rest();
        let calls = self.calls_by_address();
        for found in &orphans {
            let block = self.setup.tree.resource_at(&found.address);
            let is_declared = block.is_some();
            let reason = match (is_declared, &found.moved_from) {
                (true, _) => ActionReason::DeleteBecauseNoModule,
                (false, Some(_)) => ActionReason::DeleteBecauseNoMoveTarget,
                (false, None) => ActionReason::DeleteBecauseNoResourceConfig,
            };
            let doubt = match self.has_module(found.address.module().steps(), &calls) {
                // A block that is declared, and has claimed nothing, was never evaluated.
                Ok(true) if is_declared => Some("evaluation stopped before it".into()),
                Ok(_) => None,
                Err(doubt) => Some(doubt),
            };
            let mut change = self.orphan(found, reason, doubt);
            if change.action == Action::Delete
                && found.saved.is_none()
                && self.is_forgotten(&found.address)
            {
                change.action = Action::Forget;
            }
            if let Some(resource) = block
                && change.action == Action::Delete
                && (found.saved.is_none() || self.has_errored_plan())
            {
                self.check_protection_without_module(resource, &change);
            }
            self.results.changes.add(change);
        }
        for deposed in deposed {
            let action = match deposed.action {
                Some(saved) => saved,
                None if self.is_forgotten(&deposed.address) => Action::Forget,
                None => Action::Delete,
            };
            let change = Change {
                deposed: Some(deposed.key),
                moved_from: deposed.moved_from,
                ..Change::new(deposed.address, action)
            };
            self.results.changes.add(change);
        }
        for (from, to) in blocked {
            let (from, to) = (from.text().clone(), to.text().clone());
            self.report_in(
                Stage::Review,
                Diagnostic::warning(ChangeMessage::BlockedMove { from, to }, None),
            );
        }
        self.check_that_prior_belongs();
    }

    /// `prevent_destroy` holds as long as its block is there, though the module instance is not.
    fn check_protection_without_module(&self, resource: &Resource, change: &Change) {
        // With its module instance gone, there is nothing to evaluate an expression in.
        let is_protected = match &resource.lifecycle.prevent_destroy {
            Protection::Off => false,
            Protection::On => true,
            Protection::Computed(it) => it.as_argument().expr().kind == ExprKind::Bool(true),
        };
        if !is_protected || resource.lifecycle.forgets {
            return;
        }
        let message = ChangeMessage::CannotBeDestroyed {
            address: change.address.text().clone(),
            action: change.action,
        };
        let error = Diagnostic::error(message, resource.declared.header());
        self.report_in(Stage::Plan, error);
    }

    fn orphan(&self, found: &Found, reason: ActionReason, doubt: Option<String>) -> Change {
        let mut change = Change {
            reason: Some(reason),
            moved_from: found.moved_from.clone(),
            before: found.object.map_or(Value::NULL, Object::attributes),
            ..Change::new(found.address.clone(), Action::Delete)
        };
        if let Some(saved) = found.saved {
            (change.action, change.reason) = (saved.action, saved.reason);
            change.arguments = Change::forcing(saved);
            if doubt.is_none() && !saved.after.is_null() {
                let address = found.address.text().clone();
                self.report_in(
                    Stage::Review,
                    Diagnostic::warning(ChangeMessage::PlanHasOtherInstance { address }, None),
                );
            }
        } else if self.has_saved_plan() {
            change.make_undetermined("the saved plan does not reach it");
        } else if let Some(doubt) = doubt {
            change.make_undetermined(doubt);
        }
        change
    }

    fn calls_by_address(&self) -> FxHashMap<Rc<str>, ModuleInstanceId> {
        let ids = self.results.module_ids();
        ids.map(|id| (self.results.module(id).address.text().clone(), id))
            .collect()
    }

    /// Whether a module instance is in the plan. An error says why that cannot be told.
    fn has_module(
        &self,
        steps: &[ModuleStep],
        instances: &FxHashMap<Rc<str>, ModuleInstanceId>,
    ) -> Result<bool, String> {
        let mut module = ModuleInstanceId::ROOT;
        for step in steps {
            let (caller, node) = (self.results.module(module), self.results.node(module));
            let Some((index, _)) = node.module.call(&step.call) else {
                return self.doubt_about(module).map_or(Ok(false), Err);
            };
            let address = caller.address.child(step.call.clone(), step.key.clone());
            if node.child(index).is_none() {
                return Err(format!("`{}` is not loaded", address.without_keys()));
            }
            let call = caller.calls.get(&index);
            module = match instances.get(address.text()) {
                Some(&found) => found,
                None if call
                    .is_none_or(|call| has_unseen_keys(&call.expansion, step.key.as_ref())) =>
                {
                    return Err(UNSEEN_KEYS.into());
                }
                None => return Ok(false),
            };
        }
        self.doubt_about(module).map_or(Ok(true), Err)
    }

    /// Why a module may declare more than foreknown has.
    fn doubt_about(&self, module: ModuleInstanceId) -> Option<String> {
        let declarations = self.results.declarations(module);
        let is_unread = declarations.files.iter().any(|file| file.body.has_unread);
        if declarations.is_pasted || is_unread {
            return Some("foreknown has only a part of its module".into());
        }
        None
    }

    /// Whether a `removed` block keeps it from being destroyed.
    fn is_forgotten(&self, address: &InstanceAddress) -> bool {
        let (tree, block) = (&self.setup.tree, address.without_keys());
        let mut removals = tree.nodes.iter().enumerate().flat_map(|(node, called)| {
            called
                .module
                .refactorings
                .iter()
                .map(move |refactoring| (node, refactoring))
        });
        removals.any(|(node, refactoring)| match refactoring {
            Refactoring::Removal(removal) if !removal.destroys => {
                match removal.from.resolve_constant(&tree.address_of(node)) {
                    Some(Endpoint::Resource(removed)) => removed == block,
                    Some(Endpoint::Module(removed)) => {
                        block.module().steps().starts_with(removed.steps())
                    }
                    None => false,
                }
            }
            _ => false,
        })
    }

    /// A prior of which the configuration keeps nothing is most likely another's.
    fn check_that_prior_belongs(&self) {
        let (Some(existing), changes) = (&self.existing, self.results.changes.all()) else {
            return;
        };
        let prior = existing.prior;
        let is_declared =
            |address: &InstanceAddress| self.setup.tree.resource_at(address).is_some();
        let mut managed = prior
            .objects
            .keys()
            .filter(|address| address.resource().mode() == Mode::Managed);
        let is_accounted_for =
            |change: &Change| change.moved_from.is_some() || change.action == Action::Forget;
        let is_foreign = prior.kind == PriorKind::State
            && managed.clone().next().is_some()
            && !managed.any(is_declared)
            && changes.iter().any(|change| change.action == Action::Create)
            && !changes.iter().any(is_accounted_for)
            && !self.setup.tree.may_lack_resources();
        if is_foreign {
            let message = ChangeMessage::ForeignState {
                name: prior.name.as_str().into(),
            };
            self.report_in(Stage::Review, Diagnostic::warning(message, None));
        }
    }
}

/// Whether an instance with this key may exist although the expansion does not list it.
fn has_unseen_keys(expansion: &Expansion, key: Option<&InstanceKey>) -> bool {
    let mut keys = expansion
        .instances
        .iter()
        .filter_map(|each| each.instance_key());
    expansion.existence != Existence::Certain
        || key.is_some_and(InstanceKey::is_opaque) && !expansion.instances.is_empty()
        || keys.any(|key| key.is_opaque())
}
