//! The value of a variable: what was given, or its default, converted and validated.

use foreknown_base::behaviour;
use foreknown_value::{Cause, Marks, Operation, Origin, Site, StepKind, Value};

use super::Walk;
use super::assumptions::Guessed;
use crate::config::Variable;
use crate::expr::{Scope, stand_in};
use crate::findings::Phase;
use crate::{Blame, Problem};

impl Walk {
    pub(super) fn variable(&mut self, instance: u32, index: usize, variable: &Variable) -> Value {
        let header = self.at(instance).site(variable.declared.header());
        let (value, given_at) = match self.given(instance, variable) {
            Some((given, site)) => (self.accept(instance, variable, &given, site), site),
            None => (self.not_given(instance, variable), None),
        };
        let name = format_args!("var.{}", variable.name);
        let declare = |value| {
            self.with_declared_marks(
                value,
                (variable.sensitive, variable.ephemeral),
                || self.static_address(instance, name),
                header,
            )
        };
        let value = match given_at {
            // The argument in the caller's file is what a reader needs to see.
            Some(site) if !self.validating || value.has_marks() => {
                declare(value.named(|| self.static_address(instance, name).into(), site))
            }
            _ => declare(value),
        };
        // A rule sees the argument even while the engine validates; everything else sees an unknown.
        let seen_by_others = match self.validating {
            true => declare(self.unknown_while_validating(variable.ty().without_optional())),
            false => value.clone(),
        };
        self.instances[instance as usize].values[index] = Some(value.clone());
        self.validate_variable(instance, variable, &value, given_at.unwrap_or(header));
        seen_by_others
    }

    /// The value from the caller or from a variables file, and where it is written.
    fn given(&self, instance: u32, variable: &Variable) -> Option<(Value, Option<Site>)> {
        if let Some(caller) = self.at_call_of(instance) {
            let argument = self
                .setup
                .tree
                .call_of(self.instance(instance).node)?
                .1
                .input(&variable.name)?;
            let (value, site) = (caller.evaluate(argument), caller.site(argument.site()));
            if value.marks_deep().is_ephemeral() && !variable.ephemeral {
                let summary = match self.setup.run.engine.has(behaviour::OPENTOFU_WORDING) {
                    true => "Variable does not allow ephemeral value",
                    false => "Ephemeral value not allowed",
                };
                let detail = format!(
                    "`var.{}` is not declared ephemeral, so it cannot take an ephemeral value.",
                    variable.name
                );
                caller.report(
                    Problem::error(summary, detail, site).blaming(Blame::ephemeral(&value)),
                );
                return Some((stand_in(site), Some(site)));
            }
            return Some((value, Some(site)));
        }
        if self.validating {
            return Some((
                self.unknown_while_validating(variable.ty().without_optional()),
                None,
            ));
        }
        if self.is_chosen(&format!("var.{}", variable.name)) {
            return Some((
                self.guess_variable(instance, variable, "You chose its value."),
                None,
            ));
        }
        let given = self.setup.tree.inputs.given.get(&variable.name)?;
        if let Some((file, expr)) = given.expr() {
            self.at(instance).record(file.id, expr, &given.value, &[]);
        }
        Some((given.value.clone(), given.site()))
    }

    fn accept(
        &self,
        instance: u32,
        variable: &Variable,
        given: &Value,
        given_at: Option<Site>,
    ) -> Value {
        let engine = self.setup.run.engine;
        let header = self.at(instance).site(variable.declared.header());
        let site = given_at.unwrap_or(header);
        let problem = match variable.constraint.apply(given, &self.setup.run) {
            Ok(value) if variable.nullable || !value.is_null() => {
                let type_site = variable
                    .declared
                    .argument("type")
                    .map_or(header, |ty| self.at(instance).site(ty.site()));
                return value.derived(|| Operation::Conversion, type_site, [given]);
            }
            Ok(_) if let Some(default) = &variable.default => return default.clone(),
            Ok(_) => {
                let detail = format!(
                    "`var.{}` is given null, but it has `nullable = false` and no default.",
                    variable.name
                );
                Problem::error("Required variable not set", detail, site)
            }
            Err(fault) => {
                let is_call = self.instance(instance).parent.is_some();
                let blames_value = match is_call {
                    true => behaviour::ARGUMENT_BLAMED_FOR_TYPE,
                    false => behaviour::VARIABLES_FILE_BLAMED_FOR_TYPE,
                };
                let blamed = if engine.has(blames_value) {
                    site
                } else {
                    header
                };
                let summary = match is_call && engine.has(behaviour::MODULE_ARGUMENT_HEADLINE) {
                    true => "Invalid value for module argument",
                    false => "Invalid value for input variable",
                };
                // The fault may name the keys of a map.
                let secrecy = &self.setup.run.secrecy;
                let is_declared = (variable.sensitive || variable.ephemeral) && !secrecy.is_lifted;
                let reason =
                    if given.member_count().is_some() && (is_declared || secrecy.hides(given)) {
                        ". The reason is hidden, because it may quote a sensitive value".into()
                    } else {
                        format!(": {fault}")
                    };
                let name = &variable.name;
                let detail = format!("The value for `var.{name}` does not fit its type{reason}.");
                Problem::error(summary, detail, blamed)
            }
        };
        self.at(instance).report(problem);
        stand_in(site)
    }

    fn not_given(&self, instance: u32, variable: &Variable) -> Value {
        let (workspace, tree) = (&self.setup.run.workspace, &self.setup.tree);
        let node = self.instance(instance).node;
        let caller = tree.call_of(node);
        let header = variable.declared.header();
        if caller.map_or(tree.inputs.is_incomplete, |(_, call)| {
            call.declared.body().has_unread
        }) {
            return stand_in(header);
        }
        let is_partial = caller.is_some()
            && workspace
                .partial_calls
                .contains(tree.nodes[node].prefix.trim_end_matches('.'));
        match &variable.default {
            Some(default) if is_partial && default.is_null() => self.guess_variable(
                instance,
                variable,
                "The rest of the call is missing, and may set it.",
            ),
            Some(default) => {
                if let Some(argument) = variable.declared.argument("default") {
                    self.at(instance)
                        .record(argument.file, argument.expr(), default, &[]);
                }
                default.clone()
            }
            None => match caller {
                Some((parent, _)) if is_partial || tree.nodes[parent].module.is_pasted => self
                    .guess_variable(
                        instance,
                        variable,
                        "The module requires it, and the call leaves it out.",
                    ),
                Some(_) => stand_in(header),
                None => {
                    if workspace.strict && !workspace.paste {
                        let detail = format!(
                            "`var.{}` has no default, and nothing sets it.",
                            variable.name
                        );
                        self.setup.findings.borrow_mut().extend(
                            Phase::Inputs,
                            [Problem::error(
                                "No value for required variable",
                                detail,
                                header,
                            )],
                        );
                    }
                    self.guess_variable(
                        instance,
                        variable,
                        "It has no default, and nothing sets it.",
                    )
                }
            },
        }
    }

    fn guess_variable(&self, instance: u32, variable: &Variable, reason: &str) -> Value {
        let name = self.static_address(instance, format_args!("var.{}", variable.name));
        let site = self.at(instance).site(variable.declared.header());
        let value = self.guess(Guessed {
            name,
            ty: variable.ty().without_optional(),
            reason,
            site,
            doubtful: false,
            usual: None,
        });
        match value.is_concrete() {
            true => variable
                .constraint
                .apply(&value, &self.setup.run)
                .unwrap_or(value),
            false => value,
        }
    }

    /// Marks a value as its declaration says. The declaration is then an origin of the mark, after any earlier one.
    pub(super) fn with_declared_marks(
        &self,
        value: Value,
        (sensitive, ephemeral): (bool, bool),
        address: impl Fn() -> String,
        site: Site,
    ) -> Value {
        if !sensitive && !ephemeral {
            return value;
        }
        let cause = |earlier: Option<&Cause>| {
            Some(Cause::new(
                StepKind::Origin(Origin::Declared(address().into())),
                site,
                None,
                earlier.cloned().into_iter().collect(),
            ))
        };
        let mut marks = Marks::NONE;
        if sensitive && self.setup.run.engine.has(behaviour::SENSITIVE_VALUES) {
            marks.add(&Marks::sensitive(cause(value.marks().sensitive_cause())));
        }
        if ephemeral {
            marks.add(&Marks::ephemeral(cause(value.marks().ephemeral_cause())));
        }
        marks.add(value.marks());
        value.with_only_marks(&marks)
    }
}
