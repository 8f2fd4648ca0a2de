//! The other ways in which one root module is run: with another variable file, or in another workspace.

use std::collections::BTreeSet;

use foreknown_plan::Plan;
use foreknown_report::{VariableSetting, Workspace};
use foreknown_syntax::{ExprKind, StepKind};
use foreknown_value::Value;

use crate::expression::Expression;
use crate::module_file::ModuleFile;

/// Each costs several applies for every repair.
pub(crate) const MAX_ENVIRONMENTS: usize = 64;

pub(crate) enum Environment {
    /// It takes the place of the variable files that were given.
    VariableFile(String),
    Workspace(String),
}

impl Environment {
    pub fn select(&self, workspace: &Workspace) -> Workspace {
        let mut other = workspace.clone();
        match self {
            Environment::VariableFile(file) => {
                let variables = &mut other.variables;
                variables.retain(|setting| !matches!(setting, VariableSetting::File(_)));
                variables.push(VariableSetting::File(file.clone()));
            }
            Environment::Workspace(name) => other.selected_workspace = Some(name.clone()),
        }
        other
    }

    /// To start a sentence.
    pub fn condition(&self) -> String {
        match self {
            Environment::VariableFile(file) => format!("With `{file}`"),
            Environment::Workspace(name) => format!("In the workspace `{name}`"),
        }
    }
}

/// The names that the configuration compares `terraform.workspace` with, or looks it up among.
pub(super) fn workspaces(plan: &Plan) -> Vec<Environment> {
    let mut names = BTreeSet::new();
    for code in ModuleFile::in_every_module(plan).flat_map(ModuleFile::everything) {
        let resolved = code.resolved();
        if resolved.name_in("terraform").or(resolved.name_in("tofu")) != Some("workspace") {
            continue;
        }
        for value in values_beside(code) {
            let keys = value.entries().unwrap_or_default().iter();
            names.extend(keys.map(|(key, _)| key.to_string()));
            let texts = value.items().unwrap_or_default().iter().chain([&value]);
            names.extend(texts.filter_map(Value::as_str).map(String::from));
        }
    }
    names.into_iter().map(Environment::Workspace).collect()
}

fn values_beside(code: Expression) -> Vec<Value> {
    let Some(taker) = code.taker() else {
        return Vec::new();
    };
    match &taker.expr.kind {
        ExprKind::Binary(binary) => {
            let operands = [&binary.left, &binary.right].map(|side| taker.with(side).values());
            operands.concat()
        }
        ExprKind::Call(call) if matches!(taker.function(), Some("contains" | "lookup")) => {
            let collection = call.arguments.iter().take(1);
            collection
                .flat_map(|first| taker.with(first).values())
                .collect()
        }
        ExprKind::Traversal(traversal) => {
            let steps = traversal.steps.iter().filter(|step| {
                matches!(&step.kind, StepKind::Index(key) if key.span.covers(code.expr.span))
            });
            let indexed = steps.flat_map(|step| taker.at.evaluate(&taker.before(step).built()));
            indexed.map(|(_, value)| value).collect()
        }
        _ => Vec::new(),
    }
}
