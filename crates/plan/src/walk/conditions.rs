//! Validations, preconditions, postconditions and assertions: each passes, fails or waits for apply.

use std::collections::BTreeMap;

use foreknown_base::behaviour;
use foreknown_report::ConditionStatus;
use foreknown_syntax::Block;
use foreknown_value::{Doubt, Site, Type, Value, convert, symbol};

use super::Walk;
use super::place::Place;
use crate::config::{Argument, Check, Variable};
use crate::{Blame, Problem};

/// A rule's worst result over all its instances.
#[derive(Clone, Debug)]
pub struct Tested {
    pub kind: &'static str,
    pub owner: String,
    pub status: ConditionStatus,
    /// Its `condition`.
    pub site: Site,
    /// Why it waits for apply.
    pub blame: Option<Blame>,
}

/// By node, file and offset.
pub(crate) type Record = BTreeMap<(usize, u32, u32), Tested>;

#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    /// With the variable's value, and the place that a failure is blamed on.
    Validation(&'a Value, Site),
    Precondition,
    Postcondition,
    OutputPrecondition,
    Assertion,
}

impl Rule<'_> {
    fn kind(self) -> &'static str {
        match self {
            Rule::Validation(..) => "validation",
            Rule::Precondition | Rule::OutputPrecondition => "precondition",
            Rule::Postcondition => "postcondition",
            Rule::Assertion => "assert",
        }
    }

    fn failure(self, message: String, condition: Site) -> Problem {
        match self {
            Rule::Validation(value, site) => {
                let problem = Problem::error("Invalid value for variable", message, site);
                if value.has_certain_unknown() && value.is_unknown() {
                    problem.blaming(Blame::unknown(value))
                } else {
                    problem
                }
            }
            Rule::Precondition => {
                Problem::error("Resource precondition failed", message, condition)
            }
            Rule::Postcondition => {
                Problem::error("Resource postcondition failed", message, condition)
            }
            Rule::OutputPrecondition => Problem::error(
                "Module output value precondition failed",
                message,
                condition,
            ),
            Rule::Assertion => Problem::warning("Check block assertion failed", message, condition),
        }
    }
}

impl Walk {
    pub(super) fn validate_variable(
        &self,
        instance: u32,
        variable: &Variable,
        value: &Value,
        blamed: Site,
    ) {
        let is_at_block = self.instance(instance).parent.is_none()
            && !self
                .setup
                .run
                .engine
                .has(behaviour::VALIDATION_BLAMES_VARIABLES_FILE);
        let blamed = if is_at_block {
            self.at(instance).site(variable.declared.header())
        } else {
            blamed
        };
        for (file, block) in variable.declared.blocks_of("validation") {
            let owner = || self.static_address(instance, format_args!("var.{}", variable.name));
            self.at(instance)
                .test(Rule::Validation(value, blamed), file, block, owner);
        }
    }

    pub(super) fn check(&self, instance: u32, check: &Check) {
        for (file, block) in check.declared.blocks_of("assert") {
            self.at(instance).test(Rule::Assertion, file, block, || {
                self.static_address(instance, format_args!("check.{}", check.name))
            });
        }
    }
}

impl Place<'_> {
    pub(super) fn test(
        &self,
        rule: Rule,
        file: u32,
        block: &Block,
        owner: impl FnOnce() -> String,
    ) {
        let argument = |name| {
            block
                .body
                .attribute(name)
                .map(|attribute| Argument { file, attribute })
        };
        let Some(condition) = argument("condition") else {
            return;
        };
        let (walk, site) = (self.walk, self.site(condition.site()));
        let is_validation = matches!(rule, Rule::Validation(..));
        let result = self.evaluate(condition);
        // The message is evaluated, and may fail, even when the condition holds.
        let message = argument("error_message")
            .map(|message| (self.evaluate(message), self.site(message.site())));
        let holds = convert(&result, &Type::Bool, walk.setup.run.engine)
            .ok()
            .filter(|holds| !holds.is_null());
        let Some(holds) = holds else {
            let summary = if is_validation {
                "Invalid variable validation result"
            } else {
                "Invalid condition result"
            };
            return self.report(Problem::error(
                summary,
                format!(
                    "A condition must be true or false, and this is `{}`.",
                    result.brief(40)
                ),
                site,
            ));
        };
        let status = match (holds.as_bool(), holds.doubt()) {
            (Some(true), _) => ConditionStatus::Passes,
            (Some(false), _) => ConditionStatus::Fails,
            (_, None) => ConditionStatus::Assumed,
            (_, Some(Doubt::Undetermined)) => ConditionStatus::Undetermined,
            _ => ConditionStatus::Waits,
        };
        let text = message
            .filter(|_| is_validation || !walk.validating)
            .and_then(|(value, site)| self.message(&value, site, is_validation, status));
        let blame = result.has_unknown().then(|| Blame::unknown(&result));
        match (status, rule, &blame) {
            _ if walk.validating && !is_validation => {}
            (ConditionStatus::Fails, ..) => text
                .into_iter()
                .for_each(|text| self.report(rule.failure(text, site))),
            (ConditionStatus::Waits, Rule::Assertion, Some(blame)) => {
                let detail = "The plan cannot test this assertion, and leaves it for apply.";
                self.report(
                    Problem::warning("Check block assertion known after apply", detail, site)
                        .blaming(blame.clone()),
                );
            }
            _ => {}
        }
        if !walk.validating && self.standing.is_planned() {
            let mut tested = walk.tested.borrow_mut();
            let key = (walk.instance(self.instance).node, site.file, site.start);
            if tested
                .get(&key)
                .is_none_or(|earlier| earlier.status < status)
            {
                tested.insert(
                    key,
                    Tested {
                        kind: rule.kind(),
                        owner: owner(),
                        status,
                        site,
                        blame,
                    },
                );
            }
        }
    }

    /// What to say if the rule fails; `None` if the message is itself the error.
    fn message(
        &self,
        value: &Value,
        site: Site,
        is_validation: bool,
        status: ConditionStatus,
    ) -> Option<String> {
        let (engine, has_failed) = (self.walk.setup.run.engine, status == ConditionStatus::Fails);
        let refuse = |summary, detail: &str| {
            self.report(Problem::error(summary, detail, site));
            None
        };
        let Some(text) = convert(value, &Type::String, engine)
            .ok()
            .filter(|text| !text.is_null() || !has_failed)
        else {
            return refuse("Invalid error message", "`error_message` must be a string.");
        };
        if !has_failed {
            return None;
        }
        let is_strict = is_validation && engine.has(behaviour::UNKNOWN_MESSAGE_REFUSED);
        match text.as_key() {
            _ if text.marks().is_sensitive() => {
                if is_validation && engine.has(behaviour::SENSITIVE_MESSAGE_REFUSED) {
                    refuse(
                        "Error message refers to sensitive values",
                        "The message would show a sensitive value.",
                    );
                }
                Some(
                    "The condition is false. Its message is hidden, because it is sensitive."
                        .into(),
                )
            }
            _ if self.walk.setup.run.secrecy.hides(&text) => Some(
                "The condition is false. Its message is hidden, because it holds a secret.".into(),
            ),
            Some(text) => Some(symbol::display(text.trim()).into_owned()),
            None if is_strict && self.walk.validating => None,
            None if is_strict && text.has_certain_unknown() => refuse(
                "Invalid error message",
                "The condition is false, and the message is known only after apply.",
            ),
            None => Some("The condition is false.".into()),
        }
    }
}
