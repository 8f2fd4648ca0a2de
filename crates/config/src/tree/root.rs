//! What counts only in the root module.

use foreknown_base::behaviour;
use foreknown_diagnostics::{Diagnostic, Diagnostics, Stage, VariableMessage};
use foreknown_eval::{Run, free_references};

use super::early;
use super::nodes::Tree;

pub(super) fn check(tree: &Tree, run: &Run, diagnostics: &mut Diagnostics) {
    let root = tree.module(Tree::ROOT);
    if run.has(behaviour::NESTED_DEPRECATIONS) {
        let outputs = root.outputs();
        let deprecated = outputs.filter_map(|(_, output)| output.declared.argument("deprecated"));
        let message = || VariableMessage::DeprecatedRootOutput;
        let errors = deprecated.map(|argument| Diagnostic::error(message(), argument.site()));
        diagnostics.extend(Stage::Validate, errors);
    }
    for argument in &root.settings.key_arguments {
        let argument = argument.as_argument();
        let mut references = free_references(argument.expr()).into_iter();
        let is_chained = references.any(|reference| {
            let root = reference.as_reference().map(|(root, _)| &**root);
            root == Some("key_provider")
        });
        if !is_chained {
            let (_, errors) = early::evaluate(tree, run, Tree::ROOT, argument);
            diagnostics.extend(Stage::Load, errors);
        }
    }
}
