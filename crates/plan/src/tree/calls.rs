//! Whether each call fits the module that it calls.

use crate::expr::hint;
use foreknown_base::behaviour;

use super::Tree;
use crate::Problem;
use crate::config::{Call, Item, MAX_SUGGESTIONS, Module};
use crate::findings::{Findings, Phase};
use crate::run::Run;

pub(super) fn check(tree: &Tree, run: &Run, findings: &mut Findings) {
    let phase = if run.engine.has(behaviour::CALLS_CHECKED_AT_INIT) {
        Phase::Load
    } else {
        Phase::Graph
    };
    for (index, node) in tree.nodes.iter().enumerate() {
        let Some((parent, call)) = tree.call_of(index) else {
            continue;
        };
        findings.extend(phase, unsupported_inputs(call, &node.module));
        findings.extend(phase, unsupported_blocks(call));
        if !tree.nodes[parent].module.is_pasted {
            findings.extend(phase, missing_inputs(call, &node.module));
        }
        findings.extend(Phase::Load, own_providers(tree, index, run));
        findings.extend(Phase::Validate, deprecations(tree, index, run));
        for item in node
            .module
            .items
            .iter()
            .filter(|item| matches!(item, Item::Import(_)))
        {
            if !run.engine.has(behaviour::IMPORT_IN_MODULE_IGNORED) {
                let problem = Problem::error(
                    "Invalid import configuration",
                    "Only the root module may have `import` blocks.",
                    item.site(),
                );
                findings.extend(Phase::Load, [problem]);
            }
        }
    }
}

fn unsupported_inputs(call: &Call, module: &Module) -> Vec<Problem> {
    let unknown = call
        .inputs()
        .filter(|input| module.variable(&input.attribute.name.text).is_none());
    // A pasted module may use a variable whose declaration is left out.
    unknown
        .filter(|_| !module.may_lack_something())
        .enumerate()
        .map(|(index, input)| {
            let name = &input.attribute.name.text;
            let hint = hint(
                name,
                module
                    .variables()
                    .take_while(|_| index < MAX_SUGGESTIONS)
                    .map(|variable| &*variable.name),
            );
            Problem::error(
                "Unsupported argument",
                format!("`module.{}` has no variable `{name}`.{hint}", call.name),
                input.name_site(),
            )
        })
        .collect()
}

fn unsupported_blocks(call: &Call) -> impl Iterator<Item = Problem> {
    let blocks = call
        .declared
        .blocks()
        .filter(|(_, block)| !matches!(&*block.kind.text, "lifecycle" | "locals" | "provider"));
    blocks.map(|(file, block)| {
        let detail = format!(
            "A module takes only arguments: write `{} = {{ … }}`.",
            block.kind.text
        );
        Problem::error(
            "Unsupported block type",
            detail,
            crate::config::site(file, block.kind.span),
        )
    })
}

fn missing_inputs(call: &Call, module: &Module) -> Option<Problem> {
    let missing = module
        .variables()
        .filter(|variable| variable.default.is_none() && call.input(&variable.name).is_none());
    let names: Vec<String> = missing
        .map(|variable| format!("`{}`", variable.name))
        .collect();
    (!names.is_empty() && !call.declared.body().is_incomplete()).then(|| {
        let detail = format!("`module.{}` needs {}.", call.name, names.join(", "));
        Problem::error("Missing required argument", detail, call.declared.header())
    })
}

/// A module that configures a provider cannot be repeated or made to wait, nor can one above it.
fn own_providers(tree: &Tree, node: usize, run: &Run) -> Option<Problem> {
    let configures = |item: &Item| matches!(item, Item::Provider(block) if block.has_settings());
    if !tree.nodes[node].module.items.iter().any(configures) {
        return None;
    }
    let mut calls = std::iter::successors(tree.call_of(node), |(parent, _)| tree.call_of(*parent));
    let argument = calls.find_map(|(_, call)| {
        let mut names = ["count", "for_each", "depends_on"]
            .into_iter()
            .filter(|name| !call.is_input(name));
        names
            .find_map(|name| call.declared.argument(name))
            .or_else(|| call.declared.lifecycle("enabled"))
    })?;
    let summary = match run.engine.has(behaviour::ENABLED_ARGUMENT) {
        true => "Module is incompatible with count, for_each, enabled and depends_on",
        false => "Module is incompatible with count, for_each, and depends_on",
    };
    let module = tree.nodes[node].prefix.trim_end_matches('.');
    let detail = format!(
        "`{module}` has a `provider` block of its own, so it cannot be called with `{}`.",
        argument.attribute.name.text
    );
    Some(Problem::error(summary, detail, argument.site()))
}

fn deprecations(tree: &Tree, node: usize, run: &Run) -> Vec<Problem> {
    let (Some((parent, call)), Some((_, index))) = (tree.call_of(node), tree.nodes[node].parent)
    else {
        return Vec::new();
    };
    let module = &tree.nodes[node].module;
    let (for_variable, for_output) = match run.engine.has(behaviour::OPENTOFU_WORDING) {
        true => (
            "Variable marked as deprecated by the module author",
            "Value derived from a deprecated source",
        ),
        false => ("Deprecated variable got a value", "Deprecated value used"),
    };
    let inputs = call.inputs().filter_map(|input| {
        let advice = module
            .variable(&input.attribute.name.text)?
            .1
            .deprecated
            .as_deref()?;
        Some(Problem::warning(for_variable, advice, input.site()))
    });
    let outputs = tree.nodes[parent]
        .module
        .links_to(index)
        .filter_map(|(_, link)| {
            let advice = module.output(link.attribute()?)?.1.deprecated.as_deref()?;
            Some(Problem::warning(for_output, advice, link.site))
        });
    inputs.chain(outputs).collect()
}
