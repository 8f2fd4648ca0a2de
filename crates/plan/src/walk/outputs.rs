//! The value of an output, and the rules on what may leave a module.

use foreknown_base::behaviour;
use foreknown_value::{Operation, Value};

use super::Walk;
use super::conditions::Rule;
use crate::config::Output;
use crate::expr::stand_in;
use crate::{Blame, Problem};

impl Walk {
    pub(super) fn output(&mut self, instance: u32, output: &Output) -> Value {
        let is_root = self.instance(instance).parent.is_none();
        let mut place = self.at(instance);
        let header = place.site(output.declared.header());
        let name = format_args!("{}{}", if is_root { "output." } else { "" }, output.name);
        place.stage(|place| {
            for (file, block) in output.declared.blocks_of("precondition") {
                place.test(Rule::OutputPrecondition, file, block, || {
                    self.static_address(instance, format_args!("output.{}", output.name))
                });
            }
        });
        let Some(argument) = output.declared.argument("value") else {
            return stand_in(header);
        };
        let site = place.site(argument.site());
        let earlier = self.errors.get();
        let mut value = place.evaluate(argument);
        let is_checked = self.errors.get() == earlier
            || !self
                .setup
                .run
                .engine
                .has(behaviour::FAILED_OUTPUT_NOT_CHECKED);
        if let Some(constraint) = &output.constraint {
            value = match constraint.apply(&value, &self.setup.run) {
                Ok(converted) => converted.derived(|| Operation::Conversion, site, [&value]),
                Err(fault) => {
                    place.report(Problem::error(
                        "Invalid output value",
                        format!("The value does not fit the output's type: {fault}."),
                        site,
                    ));
                    stand_in(site)
                }
            };
        }
        if let Some(problem) = self.refusal(output, &value, is_root).filter(|_| is_checked) {
            let site = problem.site.map(|site| place.site(site));
            place.report(Problem { site, ..problem });
            value = stand_in(header);
        }
        let value = self.named(value, instance, name, site);
        if is_root && !self.validating {
            let mut kept = value.clone();
            if output.sensitive {
                kept = self.setup.run.secrecy.private(kept);
            }
            self.outputs.insert(output.name.to_string(), kept);
        }
        let is_sensitive = output.sensitive
            && !self
                .setup
                .run
                .engine
                .has(behaviour::MODULE_OUTPUTS_LOSE_SENSITIVITY);
        self.with_declared_marks(
            value,
            (is_sensitive, output.ephemeral),
            || self.static_address(instance, name),
            header,
        )
    }

    fn refusal(&self, output: &Output, value: &Value, is_root: bool) -> Option<Problem> {
        let (marks, header) = (value.marks_deep(), output.declared.header());
        let is_opentofu = self.setup.run.engine.has(behaviour::OPENTOFU_WORDING);
        if is_root && output.ephemeral {
            let summary = if is_opentofu {
                "Invalid output configuration"
            } else {
                "Ephemeral output not allowed"
            };
            Some(Problem::error(
                summary,
                "A root module's outputs are saved, so they cannot be ephemeral.",
                header,
            ))
        } else if marks.is_ephemeral() && !output.ephemeral {
            let summary = if is_opentofu {
                "Output does not allow ephemeral value"
            } else {
                "Ephemeral value not allowed"
            };
            let detail = format!(
                "`{}` is not declared ephemeral, so it cannot give an ephemeral value.",
                output.name
            );
            Some(
                Problem::error(summary, detail, output.declared.argument("value")?.site())
                    .blaming(Blame::ephemeral(value)),
            )
        } else if is_root && marks.is_sensitive() && !output.sensitive {
            let detail = format!(
                "`{}` would show a sensitive value. Add `sensitive = true` to it.",
                output.name
            );
            Some(
                Problem::error("Output refers to sensitive values", detail, header)
                    .blaming(Blame::sensitive(value)),
            )
        } else {
            None
        }
    }
}
