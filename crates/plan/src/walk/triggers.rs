//! `replace_triggered_by`. Each trigger must exist, and with a prior its change replaces the instance.

use foreknown_base::{FileId, InstanceAddress, InstanceKey, Mode, Site, behaviour};
use foreknown_config::Resource;
use foreknown_diagnostics::RefactoringMessage;
use foreknown_report::Action;
use foreknown_syntax::{Expr, ExprKind, Step, StepKind};
use foreknown_value::{Value, View, symbol};

use super::place::Place;
use crate::change::Change;

impl Place<'_, '_> {
    pub fn check_triggers(&self, resource: &Resource) {
        let Some(argument) = &resource.lifecycle.replace_triggered_by else {
            return;
        };
        let argument = argument.as_argument();
        let ExprKind::Tuple(triggers) = &argument.expr().kind else {
            return;
        };
        for trigger in triggers {
            if let Some(address) = self.absent_trigger(argument.file, trigger) {
                let module = self.walk.results.module(self.module).address.text().clone();
                self.error(
                    RefactoringMessage::MissingTrigger {
                        address: address.into(),
                        module,
                    },
                    Site::new(argument.file, trigger.span),
                );
            }
        }
    }

    /// A change that triggers the instance's replacement: a certain one, if there is any.
    pub fn trigger(&self, resource: &Resource) -> Option<&Change> {
        let argument = resource
            .lifecycle
            .replace_triggered_by
            .as_ref()?
            .as_argument();
        let ExprKind::Tuple(triggers) = &argument.expr().kind else {
            return None;
        };
        let changes = triggers
            .iter()
            .filter_map(|each| self.surest_of(argument.file, each));
        surest(changes)
    }

    /// A whole resource gives every instance the same answer, so its changes are searched once.
    fn surest_of(&self, file: FileId, trigger: &Expr) -> Option<&Change> {
        let search = || surest(self.triggering(file, trigger)?);
        let (_, [_name]) = trigger.as_reference()? else {
            return search();
        };
        let mut found = self.walk.whole_triggers.borrow_mut();
        let address = found
            .entry((self.module, file, trigger.id))
            .or_insert_with(|| Some(search()?.address.clone()));
        self.walk.results.changes.get(address.as_ref()?.as_str())
    }

    /// The changes of the instances that one trigger names, where they reach the attribute that it names.
    fn triggering(&self, file: FileId, trigger: &Expr) -> Option<Vec<&Change>> {
        let (type_name, [name, rest @ ..]) = trigger.as_reference()? else {
            return None;
        };
        let (results, name) = (&self.walk.results, name.as_attribute()?);
        let (index, target) =
            results
                .declarations(self.module)
                .resource(Mode::Managed, type_name, name)?;
        let module = results.module(self.module);
        let instances = module.values[index].as_ref()?;
        let key_of = |step: &Step| match &step.kind {
            StepKind::Index(key) => Some(self.silent().evaluate_expr(file, key)),
            _ => step.as_attribute().map(|name| Value::string(name.clone())),
        };
        let mut path: Vec<Value> = rest.iter().map(key_of).collect::<Option<_>>()?;
        let keys: Vec<Option<InstanceKey>> = match instances.entries() {
            _ if target.declared.repetition().is_none() => vec![None],
            _ if !path.is_empty() => vec![instance_key(&path.remove(0))],
            Some(entries) => entries
                .iter()
                .map(|(key, _)| Some(InstanceKey::String(key.clone())))
                .collect(),
            None => (0..instances.member_count()?)
                .map(|index| Some(InstanceKey::Index(index)))
                .collect(),
        };
        let changes = keys.into_iter().filter_map(|key| {
            let address = InstanceAddress::new(module.address.clone(), target.address.clone(), key);
            let change = results.changes.get(address.as_str())?;
            let is_pending = matches!(
                change.action,
                Action::Update | Action::Replace | Action::Undetermined
            );
            let is_reached = change.reaches(&path) || self.is_reached_by_marks(change, &path);
            (is_pending && !change.is_imported && is_reached).then_some(change)
        });
        Some(changes.collect())
    }

    /// A change lists an argument also if only its sensitive marks differ.
    fn is_reached_by_marks(&self, change: &Change, path: &[Value]) -> bool {
        let [name] = path else {
            return false;
        };
        let mut arguments = change.arguments.iter();
        self.has(behaviour::MARKS_TRIGGER_REPLACEMENT)
            && arguments.any(|it| name.as_key() == Some(&it.name))
    }

    /// The address that a trigger names, if there is certainly nothing at it.
    fn absent_trigger(&self, file: FileId, trigger: &Expr) -> Option<String> {
        let (type_name, [name, rest @ ..]) = trigger.as_reference()? else {
            return None;
        };
        let results = &self.walk.results;
        let (index, target) = results.declarations(self.module).resource(
            Mode::Managed,
            type_name,
            name.as_attribute()?,
        )?;
        let instances = results.module(self.module).values[index].as_ref()?;
        if instances.marks().is_sample() || target.declared.repetition().is_none() {
            return None;
        }
        let count = instances.member_count()?;
        let written = match rest.first().map(|step| &step.kind) {
            Some(StepKind::Index(key)) => self.evaluate_expr(file, key),
            None if count > 0 => return None,
            // An attribute with no key before it is one of an instance without a key.
            _ => return Some(target.address.to_string()),
        };
        let key = match (written.view(), instances.entries()) {
            (View::Number(index), None) if index.to_usize()? >= count => {
                InstanceKey::Index(index.to_usize()?)
            }
            (View::String(key), Some(entries))
                if instances.get(key).is_none()
                    && entries.iter().all(|(key, _)| !symbol::has_symbol(key)) =>
            {
                InstanceKey::String(key.clone())
            }
            _ => return None,
        };
        Some(format!("{}{key}", target.address))
    }
}

fn surest<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Option<&'a Change> {
    let changes = changes.into_iter();
    changes.min_by_key(|change| change.action == Action::Undetermined)
}

fn instance_key(key: &Value) -> Option<InstanceKey> {
    match key.as_number() {
        Some(index) => index.to_usize().map(InstanceKey::Index),
        None => key.as_key().cloned().map(InstanceKey::String),
    }
}
