//! Secrets among the values of variables: in variables files, flags and the environment.

use foreknown_plan::{Plan, SourceFile};
use foreknown_report::{LeftOutReason, VariableSetting, Workspace};

use super::constant::{Constant, add_literals, lines_between};
use super::demand::Demand;
use super::lookalikes::is_secret_name;
use super::secret::{Form, Place, Purpose, Secret};
use super::sources::Sources;

/// All but the values that tracing finds.
pub(super) fn find(
    sources: &Sources,
    workspace: &Workspace,
    plan: Option<&Plan>,
    purpose: Purpose,
    found: &mut Vec<Secret>,
) {
    let root = &workspace.root;
    // `file` is where the value is written; `None` for a flag.
    let reason_against = |name: &str, file: Option<&str>| {
        let is_read = sources.references(root, "var", name) > 0;
        if !is_read && !sources.declares_variable(root, name) {
            return Some(LeftOutReason::Unused);
        }
        if purpose != Purpose::Sharing {
            return None;
        }
        let Some(plan) = plan else {
            return Some(LeftOutReason::Unchecked);
        };
        if is_read && plan.secrecy().is_given_in(name, file) {
            return None;
        }
        Some(LeftOutReason::Unused)
    };
    let all_of = |reason| Demand {
        covers_keys: true,
        ..Demand::new(reason)
    };
    let by_name = Demand::new(LeftOutReason::Credential);
    for file in &sources.variable_files {
        for attribute in &file.body.attributes {
            let name = &attribute.name.text;
            let item = format!("var.{name}");
            let mut constant = Constant::new(Place::File(file.path.clone()), &item, found);
            if let Some(reason) = reason_against(name, Some(&file.path)) {
                constant.add(&attribute.value, &all_of(reason));
            }
            constant.add_named(name, &attribute.value);
        }
        add_unread(file, found);
    }
    for (index, setting) in workspace.variables.iter().enumerate() {
        let (name, reason) = match setting {
            VariableSetting::Environment { name, .. } => (name, Some(LeftOutReason::Environment)),
            VariableSetting::Value { name, .. } => {
                let sets_it = |later: &VariableSetting| matches!(later, VariableSetting::Value { name: other, .. } if other == name);
                if workspace.variables[index + 1..].iter().any(sets_it) {
                    (name, Some(LeftOutReason::Unused))
                } else {
                    (name, reason_against(name, None))
                }
            }
            VariableSetting::File(_) => continue,
        };
        let item = format!("var.{name}");
        let mut constant = Constant::new(Place::Setting(index), &item, found);
        if let Some(reason) = reason {
            constant.add_text(workspace, &all_of(reason));
        } else if is_secret_name(name) {
            constant.add_text(workspace, &by_name);
        }
    }
    for name in workspace.assumptions.keys() {
        let mut constant = Constant::new(Place::Assumption(name.clone()), name, found);
        if is_secret_name(name) {
            constant.add_text(workspace, &by_name);
        }
    }
}

/// Nothing says whose value a comment or a broken line holds.
fn add_unread(file: &SourceFile, found: &mut Vec<Secret>) {
    let mut read = Vec::new();
    for attribute in &file.body.attributes {
        read.push(attribute.name.span);
        add_literals(&attribute.value, &mut read);
    }
    for span in lines_between(&file.text, read) {
        found.push(Secret {
            place: Place::File(file.path.clone()),
            span,
            form: Form::Unread,
            name: format!("{}:comments", file.path),
            reason: LeftOutReason::Unused,
        });
    }
}
