//! `FOREKNOWN.md`: how to plan a zip's files.

use std::fmt::Write;

use foreknown_base::paths;
use foreknown_report::{Report, VariableSetting, Workspace};

use crate::escape::{fence, markdown_code, markdown_prose, printable};

pub(super) fn write(own: &Workspace, report: &Report, remarks: &[String]) -> String {
    let commands = commands(own, report);
    let fence = fence(&commands, 3);
    let mut out = format!(
        "# A reproduction from foreknown\n\nWith {}, in this folder:\n\n{fence}sh\n{}\n{fence}\n",
        markdown_code(&report.engine),
        printable(&commands),
    );
    for remark in remarks {
        _ = writeln!(out, "\n{}", markdown_prose(remark));
    }
    out
}

fn commands(own: &Workspace, report: &Report) -> String {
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
    format!("{program} init\n{environment}{program} plan{flags}")
}

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
