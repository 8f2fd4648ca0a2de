//! Whether each reference to a provider fits the block that it names, and the module that gets it.

use foreknown_base::behaviour;
use foreknown_diagnostics::{Diagnostic, Diagnostics, ProviderMessage, Stage};
use foreknown_eval::Run;

use super::early;
use super::nodes::Tree;
use super::providers::ProviderChoice;
use crate::module::{Item, Module, ModuleCall, PassedProvider, ProviderReference};

pub(super) fn check(tree: &Tree, run: &Run, diagnostics: &mut Diagnostics) {
    for node in 0..tree.nodes.len() {
        if run.has(behaviour::PROVIDER_FOR_EACH) {
            check_instances(tree, run, node, diagnostics);
        }
        let Some((parent, call)) = tree.call_of(node) else {
            continue;
        };
        for passed in &call.providers {
            diagnostics.extend(Stage::Graph, undeclared(tree, parent, &passed.outside));
        }
        let (caller, called) = (tree.module(parent), tree.module(node));
        if run.has(behaviour::PASSED_PROVIDERS_CHECKED)
            && !caller.may_lack_something()
            && !called.may_lack_something()
        {
            diagnostics.extend(Stage::Load, missing_aliases(call, called));
            let mismatches = call
                .providers
                .iter()
                .filter_map(|passed| source_mismatch(caller, passed, called));
            diagnostics.extend(Stage::Load, mismatches);
        }
    }
}

/// A provider's `for_each`, and the keys that pick one of its instances.
fn check_instances(tree: &Tree, run: &Run, node: usize, diagnostics: &mut Diagnostics) {
    let module = tree.module(node);
    for item in &module.items {
        if let Item::Provider(block) = item
            && let Some(for_each) = block.declared.argument("for_each")
        {
            let (_, found) = early::evaluate(tree, run, node, for_each);
            diagnostics.extend(Stage::Load, found);
        }
        for reference in item.provider_references() {
            diagnostics.extend(Stage::Load, wrong_key(module, item, reference));
        }
    }
}

fn wrong_key(module: &Module, holder: &Item, reference: &ProviderReference) -> Option<Diagnostic> {
    let (_, target) = module.provider_block(&reference.name)?;
    let block = match holder {
        Item::Call(_) => "module",
        _ => "resource",
    };
    let provider = reference.name.to_string();
    let message = match (target.declared.repetition(), &reference.key) {
        (Some(_), None) => ProviderMessage::MissingKey { block, provider },
        (None, Some(_)) => ProviderMessage::UnexpectedKey { block, provider },
        _ => return None,
    };
    Some(Diagnostic::error(message, reference.site))
}

fn undeclared(tree: &Tree, caller: usize, passed: &ProviderReference) -> Option<Diagnostic> {
    let ProviderChoice::Undeclared = tree.provider_for(caller, passed) else {
        return None;
    };
    let (node, name) = (&tree.nodes[caller], &passed.name);
    let message = ProviderMessage::PassedButNotConfigured {
        module: node.prefix.clone(),
        source: node.module.settings.providers.source(&name.local),
        provider: name.local.clone(),
        alias: name.alias.clone()?,
    };
    Some(Diagnostic::error(message, passed.site))
}

fn missing_aliases(call: &ModuleCall, called: &Module) -> impl Iterator<Item = Diagnostic> {
    let missing = called.settings.providers.aliases.iter().filter(|alias| {
        let is_passed = call
            .providers
            .iter()
            .any(|passed| passed.inside.name == **alias);
        !is_passed && alias.alias.is_some() && called.provider_block(alias).is_none()
    });
    missing.map(|alias| {
        let message = ProviderMessage::NotPassed {
            call: call.name.clone(),
            provider: alias.to_string(),
        };
        Diagnostic::error(message, call.declared.header())
    })
}

fn source_mismatch(
    caller: &Module,
    passed: &PassedProvider,
    called: &Module,
) -> Option<Diagnostic> {
    let (inside, outside) = (&passed.inside.name, &passed.outside.name);
    let wanted = called.settings.providers.source(&inside.local);
    let given = caller.settings.providers.source(&outside.local);
    if wanted == given {
        return None;
    }
    let message = ProviderMessage::SourceMismatch {
        inside: inside.to_string(),
        wanted,
        outside: outside.to_string(),
        given,
    };
    Some(Diagnostic::error(message, passed.inside.site))
}
