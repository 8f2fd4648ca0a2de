//! Whether each call fits the module that it calls.

use foreknown_base::{Site, behaviour};
use foreknown_diagnostics::{
    Diagnostic, Diagnostics, LabelKind, MAX_SUGGESTIONS, ModuleMessage, RefactoringMessage, Stage,
    Suggestion, VariableMessage,
};
use foreknown_eval::Run;

use super::early;
use super::nodes::Tree;
use crate::module::{Argument, Item, Module, ModuleCall};

pub(super) fn check(tree: &Tree, run: &Run, diagnostics: &mut Diagnostics) {
    let stage = if run.has(behaviour::CALLS_CHECKED_AT_INIT) {
        Stage::Load
    } else {
        Stage::Graph
    };
    for node in 0..tree.nodes.len() {
        let Some((parent, call)) = tree.call_of(node) else {
            continue;
        };
        let called = tree.module(node);
        // A pasted module may use a variable whose declaration is left out.
        if !called.may_lack_something() {
            diagnostics.extend(stage, unsupported_inputs(call, called));
        }
        diagnostics.extend(stage, unsupported_blocks(call));
        if !tree.module(parent).is_pasted {
            diagnostics.extend(stage, missing_inputs(call, called));
        }
        diagnostics.extend(Stage::Load, own_providers(tree, node));
        diagnostics.extend(Stage::Validate, deprecated_inputs(call, called));
        diagnostics.extend(
            Stage::Validate,
            deprecated_outputs(tree.module(parent), call, called),
        );
        if run.has(behaviour::CONST_VARIABLES) {
            diagnostics.extend(Stage::Load, inconstant_inputs(tree, run, node));
        }
        if !run.has(behaviour::IMPORT_IN_MODULE_IGNORED) && !tree.modules_import {
            diagnostics.extend(Stage::Load, imports(called));
        }
    }
}

fn unsupported_inputs(call: &ModuleCall, called: &Module) -> impl Iterator<Item = Diagnostic> {
    let unsupported = call
        .inputs()
        .filter(|input| called.variable(input.name()).is_none());
    unsupported.enumerate().map(|(index, input)| {
        let name = input.name().clone();
        let suggestion = if index < MAX_SUGGESTIONS {
            Suggestion::among(&name, called.variables().map(|variable| &*variable.name))
        } else {
            Suggestion::NONE
        };
        let call = call.name.clone();
        Diagnostic::error(
            ModuleMessage::NoSuchVariable {
                call,
                name,
                suggestion,
            },
            input.name_site(),
        )
    })
}

/// The reserved ones were refused when the call was read.
fn unsupported_blocks(call: &ModuleCall) -> impl Iterator<Item = Diagnostic> {
    let blocks = call
        .declared
        .blocks()
        .filter(|(_, block)| !matches!(&*block.kind.text, "lifecycle" | "locals" | "provider"));
    blocks.map(|(file, block)| {
        let name = block.kind.text.clone();
        Diagnostic::error(
            ModuleMessage::BlockInCall { name },
            Site::new(file, block.kind.span),
        )
    })
}

fn missing_inputs(call: &ModuleCall, called: &Module) -> Option<Diagnostic> {
    let missing = called
        .variables()
        .filter(|variable| variable.default.is_none() && call.input(&variable.name).is_none());
    let names = Vec::from_iter(missing.map(|variable| variable.name.clone()));
    if names.is_empty() || call.declared.body().is_incomplete() {
        return None;
    }
    let message = ModuleMessage::MissingInputs {
        call: call.name.clone(),
        names,
    };
    Some(Diagnostic::error(message, call.declared.header()))
}

/// The arguments for `const` variables that only a plan could work out.
fn inconstant_inputs(tree: &Tree, run: &Run, node: usize) -> Vec<Diagnostic> {
    let Some((parent, call)) = tree.call_of(node) else {
        return Vec::new();
    };
    if tree.module(parent).may_lack_something() {
        return Vec::new();
    }
    let constants = tree.module(node).variables().filter(|each| each.is_const);
    let inputs = constants.filter_map(|variable| call.input(&variable.name));
    let unknown = inputs.filter(|input| {
        let (value, _) = early::evaluate(tree, run, parent, *input);
        value.has_certain_unknown()
    });
    let errors = unknown.map(|input| {
        let name = input.name().clone();
        Diagnostic::error(VariableMessage::ConstNotKnown { name }, input.site())
    });
    errors.collect()
}

/// A module that configures a provider cannot be repeated or made to wait, nor can one above it.
fn own_providers(tree: &Tree, node: usize) -> Option<Diagnostic> {
    let configures = |item: &&Item| matches!(item, Item::Provider(block) if block.has_settings());
    let provider = tree.module(node).items.iter().find(configures)?;
    let mut calls = tree.lineage(node).filter_map(|node| tree.call_of(node));
    let argument = calls.find_map(|(_, call)| first_meta_argument(call))?;
    let message = ModuleMessage::HasOwnProvider {
        address: tree.nodes[node].prefix.trim_end_matches('.').into(),
        argument: argument.name().clone(),
    };
    Some(
        Diagnostic::error(message, argument.site())
            .with_label(LabelKind::Conflict, provider.site()),
    )
}

fn first_meta_argument(call: &ModuleCall) -> Option<Argument<'_>> {
    let repetition = call.repetition_arguments();
    repetition
        .count
        .or(repetition.for_each)
        .or(call.depends_on())
        .or(repetition.enabled)
}

fn deprecated_inputs(call: &ModuleCall, called: &Module) -> impl Iterator<Item = Diagnostic> {
    call.inputs().filter_map(|input| {
        let (_, variable) = called.variable(input.name())?;
        let advice = variable.deprecated.clone()?;
        Some(Diagnostic::warning(
            VariableMessage::DeprecatedVariable { advice },
            input.site(),
        ))
    })
}

fn deprecated_outputs(
    caller: &Module,
    call: &ModuleCall,
    called: &Module,
) -> impl Iterator<Item = Diagnostic> {
    let uses = caller
        .call(&call.name)
        .into_iter()
        .flat_map(|(index, _)| caller.links_to(index));
    uses.filter_map(|(_, link)| {
        let (_, output) = called.output(link.attribute()?)?;
        let advice = output.deprecated.clone()?;
        Some(Diagnostic::warning(
            VariableMessage::DeprecatedOutput { advice },
            link.site,
        ))
    })
}

fn imports(called: &Module) -> impl Iterator<Item = Diagnostic> {
    let imports = called
        .items
        .iter()
        .filter(|item| matches!(item, Item::Import(_)));
    imports.map(|import| Diagnostic::error(RefactoringMessage::ImportInChildModule, import.site()))
}
