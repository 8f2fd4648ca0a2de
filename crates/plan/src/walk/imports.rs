//! `import` blocks: which instances already exist, and under what id.

use std::collections::BTreeMap;

use foreknown_base::behaviour;
use foreknown_syntax::Expr;
use foreknown_value::{Doubt, Site, Type, Value, View, convert, quoted};

use super::Walk;
use super::expansion::Member;
use super::place::Place;
use crate::config::{Argument, Import, site};
use crate::expr::stand_in;
use crate::findings::Phase;
use crate::{Blame, Problem};

/// By instance address, the id and the `to` of those that no instance has claimed yet.
#[derive(Default)]
pub(super) struct Imports(BTreeMap<String, (Value, Site)>);

impl Imports {
    pub fn take(&mut self, address: &str) -> Option<Value> {
        self.0.remove(address).map(|(id, _)| id)
    }
}

impl Walk {
    pub(super) fn import(&mut self, instance: u32, import: &Import) {
        let (Some(target), Some(to), 0) =
            (&import.target, import.declared.argument("to"), instance)
        else {
            return;
        };
        let setup = self.setup.clone();
        let blamed = if setup.run.engine.has(behaviour::IMPORT_TARGET_BLAMED) {
            to.site()
        } else {
            import.declared.header()
        };
        if self.validating {
            let is_certain = setup.tree.uses.iter().all(|usage| usage.dir.is_some())
                && !setup.module(0).is_pasted;
            if is_certain && setup.graph.resource_at(&setup.tree, target).is_none() {
                self.report(
                    self.no_target("No `resource` block has this address.".into(), blamed),
                    None,
                );
            }
            return;
        }
        for member in self.at(0).import_members(import) {
            let place = Place {
                member: Some(&member),
                ..self.at(0)
            };
            let id = match import.declared.argument("id") {
                Some(id) => place.import_id(id),
                None => import
                    .declared
                    .argument("identity")
                    .map_or(Value::NULL, |identity| {
                        Value::opaque_call(Type::String, "id", [&place.evaluate(identity)])
                    }),
            };
            let Some(address) = target.text(|key| place.import_key(to.file, key)) else {
                continue;
            };
            if self
                .imports
                .0
                .insert(address.clone(), (id, blamed))
                .is_some()
            {
                let detail = "Another `import` block has the same target.";
                self.report(
                    Problem::error(
                        format!(r#"Duplicate import configuration for "{address}""#),
                        detail,
                        blamed,
                    ),
                    None,
                );
            }
        }
    }

    fn no_target(&self, detail: String, site: Site) -> Problem {
        let summary = match self.setup.run.engine.has(behaviour::IMPORT_ID_EXPRESSIONS) {
            true => "Configuration for import target does not exist",
            false if self.validating => "Import block target does not exist",
            false => "Cannot import to non-existent resource address",
        };
        Problem::error(summary, detail, site)
    }

    pub(super) fn review_imports(&self) {
        // With opaque keys or a module missing, the instance may exist after all.
        if !self.guesses.borrow().is_empty()
            || self.setup.tree.uses.iter().any(|usage| usage.dir.is_none())
            || self.setup.module(0).is_pasted
        {
            return;
        }
        let unclaimed = self.imports.0.iter().map(|(address, (_, site))| {
            self.no_target(format!("The plan has no instance `{address}`."), *site)
        });
        self.setup
            .findings
            .borrow_mut()
            .extend(Phase::Review, unclaimed);
    }
}

impl Place<'_> {
    /// Unlike a resource's, an import's `for_each` may be any collection.
    fn import_members(&self, import: &Import) -> Vec<Member> {
        let Some(argument) = import.declared.argument("for_each") else {
            return vec![Member::default()];
        };
        let value = self.evaluate(argument).as_sample(true);
        let member = |key: Value, value: &Value| Member {
            key: Some(key),
            value: Some(value.clone()),
        };
        match value.view() {
            _ if value.has_unknown() => self.needs_known(
                &value,
                "Invalid for_each argument",
                "An import's `for_each`",
                argument.site(),
            ),
            View::Map(entries) | View::Object(entries) => {
                return entries
                    .iter()
                    .map(|(key, value)| member(Value::string(key.clone()), value))
                    .collect();
            }
            View::Set(members) => {
                return members
                    .iter()
                    .map(|value| member(value.clone(), value))
                    .collect();
            }
            View::List(members) | View::Tuple(members) => {
                return members
                    .iter()
                    .enumerate()
                    .map(|(index, value)| member(Value::number(index), value))
                    .collect();
            }
            _ => self.report(Problem::error(
                "Invalid for_each argument",
                "An import's `for_each` must be a collection.",
                argument.site(),
            )),
        }
        Vec::new()
    }

    fn import_id(&self, argument: Argument) -> Value {
        const SUMMARY: &str = "Invalid import id argument";
        let (engine, site) = (self.walk.setup.run.engine, argument.site());
        let given = self.evaluate(argument);
        let may_be_sensitive = engine.has(behaviour::IMPORT_ID_MAY_BE_SENSITIVE);
        match convert(&given, &Type::String, engine) {
            Err(fault) => self.report(Problem::error(
                "Incorrect value type",
                format!("An import's `id` must be a string: {fault}."),
                site,
            )),
            Ok(id) if id.is_unknown() => {
                self.needs_known(&given, SUMMARY, "An import's `id`", site)
            }
            Ok(id) if id.is_null() || (may_be_sensitive && id.as_str() == Some("")) => self.report(
                Problem::error(SUMMARY, "An import's `id` cannot be null or empty.", site),
            ),
            Ok(id) if id.marks().is_sensitive() && !may_be_sensitive => {
                self.report(
                    Problem::error(SUMMARY, "An import's `id` cannot be sensitive.", site)
                        .blaming(Blame::sensitive(&id)),
                );
            }
            Ok(id) => return id.unmarked(),
        }
        stand_in(site)
    }

    fn import_key(&self, file: u32, key: &Expr) -> Option<String> {
        let value = self.with(file, |evaluator| evaluator.eval(key));
        let summary = match self.walk.setup.run.engine.has(behaviour::OPENTOFU_WORDING) {
            true => "Import block 'to' address contains an invalid key",
            false => "Invalid expression",
        };
        self.walk.setup.run.secrecy.note_instance_key(&value);
        match value.view() {
            View::Number(index) => return Some(index.to_string()),
            View::String(text) | View::Symbolic(text) => return Some(quoted(text)),
            _ if value.is_unknown() => self.needs_known(
                &value,
                summary,
                "A key in an import's `to`",
                site(file, key.span),
            ),
            _ if value.is_opaque() => {}
            _ => self.report(Problem::error(
                summary,
                "A key must be a string or a number.",
                site(file, key.span),
            )),
        }
        None
    }

    fn needs_known(&self, value: &Value, summary: &'static str, what: &str, site: Site) {
        let blame = Blame::unknown(value);
        let problem = match value.doubt() {
            _ if blame
                .causes
                .first()
                .is_some_and(|cause| cause.follows_error()) =>
            {
                return;
            }
            Some(Doubt::Unknown) => Problem::error(
                summary,
                format!("{what} must be known during the plan, but it is known only after apply."),
                site,
            ),
            _ => Problem::inconclusive(
                "Cannot tell whether an import is known",
                format!("{what} must be known during the plan, and it may not be."),
                site,
            ),
        };
        self.report(problem.blaming(blame));
    }
}
