//! `FOREKNOWN.md`: how to plan a zip's files.

use std::fmt::Write;

use foreknown_base::paths;
use foreknown_report::VariableSetting;

use super::Side;
use crate::escape::{fence, markdown_code, markdown_prose, printable};

const APPLYING: &str = "**`apply` creates real objects, with your credentials: use an account for \
                        tests, and destroy them afterwards.** `foreknown_override.tf` keeps the \
                        state in this folder, whatever backend the code names.";

pub(super) fn write(later: &Side, earlier: Option<&Side>, remarks: &[String]) -> String {
    let mut out = String::from("# A reproduction from foreknown\n\n");
    let (engine, plan) = (markdown_code(&later.report.engine), commands(later, "plan"));
    match earlier {
        None => {
            _ = write!(
                out,
                "With {engine}, in this folder:\n\n{}",
                block(&plan.join("\n"))
            )
        }
        Some(earlier) => {
            let folder = shell_word(&paths::relative(&later.root(), &earlier.root()));
            let apply = commands(earlier, "apply").join(" && ");
            // Later, `init` would find the state of a named workspace, and ask to migrate it.
            let [init, plan] = plan;
            _ = write!(
                out,
                "{APPLYING}\n\nWith {engine}, in this folder, apply the earlier configuration and then plan this one:\n\n{}",
                block(&format!("{init}\n(cd {folder} && {apply})\n{plan}"))
            );
        }
    }
    for remark in remarks {
        _ = writeln!(out, "\n{}", markdown_prose(remark));
    }
    out
}

fn block(commands: &str) -> String {
    let fence = fence(commands, 3);
    format!("{fence}sh\n{}\n{fence}\n", printable(commands))
}

/// `init`, and then `command`.
fn commands(side: &Side, command: &str) -> [String; 2] {
    let Side { own, report, .. } = *side;
    let program = if report.engine.starts_with("opentofu") {
        "tofu"
    } else {
        "terraform"
    };
    let (mut environment, mut flags) = (String::new(), String::new());
    if let Some(name) = &own.selected_workspace {
        _ = write!(
            environment,
            "env {} ",
            shell_word(&format!("TF_WORKSPACE={name}"))
        );
    }
    for setting in &own.variables {
        _ = match setting {
            VariableSetting::Value { name, value } => {
                write!(flags, " -var {}", shell_word(&format!("{name}={value}")))
            }
            VariableSetting::File(path) => {
                write!(
                    flags,
                    " -var-file {}",
                    shell_word(&paths::relative(&own.root, path))
                )
            }
            VariableSetting::Environment { name, value } => {
                write!(
                    environment,
                    "env {} ",
                    shell_word(&format!("TF_VAR_{name}={value}"))
                )
            }
        };
    }
    [
        format!("{program} init"),
        format!("{environment}{program} {command}{flags}"),
    ]
}

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
