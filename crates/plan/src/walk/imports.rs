//! `import` blocks: which instances already exist, and under what id.

use foreknown_base::{FileId, InstanceKey, ModuleInstanceId, Site, behaviour};
use foreknown_config::{Argument, Endpoint, Import};
use foreknown_diagnostics::{Blame, Diagnostic, ImportPart, LabelKind, RefactoringMessage, Stage};
use foreknown_eval::stand_in;
use foreknown_syntax::Expr;
use foreknown_value::{Doubt, Type, Value, View, convert};

use super::place::Place;
use super::state::{PendingImport, Walk};
use crate::results::RepetitionData;

impl Walk<'_> {
    pub fn import(&mut self, module: ModuleInstanceId, import: &Import) {
        let (Some(target), Some(to)) = (&import.target, import.declared.argument("to")) else {
            return;
        };
        let (tree, graph, node) = (&self.setup.tree, &self.setup.graph, self.visit.node);
        if module != ModuleInstanceId::ROOT && !tree.modules_import {
            return;
        }
        let site = if self.setup.run.has(behaviour::IMPORT_TARGET_BLAMED) {
            to.site()
        } else {
            import.declared.header()
        };
        if self.is_validating() {
            if !tree.may_lack_resources() && graph.resource_at(tree, node, target).is_none() {
                let message = RefactoringMessage::MissingImportTarget { instance: None };
                self.report(Diagnostic::error(message, site), None);
            }
            return;
        }
        for repetition in &self.at(module).import_instances(import) {
            let place = Place {
                repetition,
                ..self.at(module)
            };
            let id = place.import_id(import);
            let resolved = target.resolve(&self.results.module(module).address, |key| {
                place.import_key(to.file, key)
            });
            let Some(Endpoint::Resource(address)) = resolved else {
                continue;
            };
            if let Some(other) = self
                .imports
                .insert(address.clone(), PendingImport { id, site })
            {
                let message = RefactoringMessage::DuplicateImport {
                    address: address.text().clone(),
                };
                self.report(
                    Diagnostic::error(message, site).with_label(LabelKind::Conflict, other.site),
                    None,
                );
            }
        }
    }

    pub fn review_imports(&self) {
        // With opaque keys or a module missing, the instance may exist after all.
        if !self.results.guesses.borrow().is_empty() || self.setup.tree.may_lack_resources() {
            return;
        }
        for (address, import) in &self.imports {
            let message = RefactoringMessage::MissingImportTarget {
                instance: Some(address.text().clone()),
            };
            self.report_in(Stage::Review, Diagnostic::error(message, import.site));
        }
    }
}

impl Place<'_, '_> {
    /// Unlike a resource's, an import's `for_each` may be any collection.
    fn import_instances(&self, import: &Import) -> Vec<RepetitionData> {
        let Some(argument) = import.declared.argument("for_each") else {
            return vec![RepetitionData::None];
        };
        let collection = self.evaluate(argument).as_keyed_sample();
        if collection.has_unknown() {
            self.report_not_known(&collection, ImportPart::ForEach, argument.site());
            return Vec::new();
        }
        let keys: Vec<Value> = match collection.view() {
            View::Map(entries) | View::Object(entries) => entries
                .iter()
                .map(|(key, _)| Value::string(key.clone()))
                .collect(),
            View::Set(members) => members.to_vec(),
            View::List(members) | View::Tuple(members) => {
                (0..members.len()).map(Value::number).collect()
            }
            _ => {
                self.error(
                    RefactoringMessage::ImportForEachNotACollection,
                    argument.site(),
                );
                return Vec::new();
            }
        };
        let pairs = keys.into_iter().zip(collection.members().cloned());
        pairs
            .map(|(key, value)| RepetitionData::ForEach { key, value })
            .collect()
    }

    fn import_id(&self, import: &Import) -> Value {
        if let Some(id) = import.declared.argument("id") {
            return self.checked_import_id(id);
        }
        match import.declared.argument("identity") {
            Some(identity) => Value::opaque_call(Type::String, "id", [&self.evaluate(identity)]),
            None => Value::NULL,
        }
    }

    fn checked_import_id(&self, argument: Argument) -> Value {
        let (given, site) = (self.evaluate(argument), argument.site());
        let may_be_sensitive = self.has(behaviour::IMPORT_ID_MAY_BE_SENSITIVE);
        match convert(&given, &Type::String, self.run().engine) {
            Err(error) => self.error(RefactoringMessage::WrongImportIdType { error }, site),
            Ok(id) if id.is_unknown() => self.report_not_known(&given, ImportPart::Id, site),
            Ok(id) if id.is_null() || (may_be_sensitive && id.as_str() == Some("")) => {
                self.error(RefactoringMessage::EmptyImportId, site)
            }
            Ok(id) if id.marks().is_sensitive() && !may_be_sensitive => {
                self.report(
                    Diagnostic::error(RefactoringMessage::SensitiveImportId, site)
                        .with_blame(Blame::sensitive(&id)),
                );
            }
            Ok(id) => return id.unmarked(),
        }
        stand_in(site)
    }

    fn import_key(&self, file: FileId, key: &Expr) -> Option<InstanceKey> {
        let (value, site) = (self.evaluate_expr(file, key), Site::new(file, key.span));
        self.run().secrecy.note_instance_key(&value);
        match value.view() {
            View::Number(index) => {
                return Some(
                    index
                        .to_usize()
                        .map_or(InstanceKey::Unknown, InstanceKey::Index),
                );
            }
            View::String(text) | View::Symbolic(text) => {
                return Some(InstanceKey::String(text.clone()));
            }
            _ if value.is_unknown() => self.report_not_known(&value, ImportPart::Key, site),
            _ if value.is_opaque() => {}
            _ => self.error(RefactoringMessage::WrongImportKeyType, site),
        }
        None
    }

    fn report_not_known(&self, value: &Value, part: ImportPart, site: Site) {
        let blame = Blame::unknown(value);
        if blame.follows_error() {
            return;
        }
        let diagnostic = match value.doubt() {
            Some(Doubt::Unknown) => {
                Diagnostic::error(RefactoringMessage::UnknownInImport { part }, site)
            }
            _ => Diagnostic::inconclusive(RefactoringMessage::UndeterminedInImport { part }, site),
        };
        self.report(diagnostic.with_blame(blame));
    }
}
