//! Whether each reference to a provider fits the block that it names, and the module that gets it.

use foreknown_base::behaviour;

use super::{ProviderChoice, Tree, early};
use crate::Problem;
use crate::config::{Call, Item, Module, ProviderReference};
use crate::findings::{Findings, Phase};
use crate::run::Run;

pub(super) fn check(tree: &Tree, run: &Run, findings: &mut Findings) {
    for (node, module) in tree.nodes.iter().map(|node| &node.module).enumerate() {
        if run.engine.has(behaviour::PROVIDER_FOR_EACH) {
            for item in &module.items {
                if let Item::Provider(block) = item
                    && let Some(for_each) = block.declared.argument("for_each")
                {
                    findings.extend(Phase::Load, early::evaluate(tree, run, node, for_each).1);
                }
                for reference in item.provider_references() {
                    findings.extend(Phase::Load, misfit_key(module, item, reference));
                }
            }
        }
        let Some((parent, call)) = tree.call_of(node) else {
            continue;
        };
        for (_, outside) in &call.providers {
            findings.extend(Phase::Graph, undeclared(tree, run, parent, outside));
        }
        let caller = &tree.nodes[parent].module;
        if run.engine.has(behaviour::PASSED_PROVIDERS_CHECKED)
            && !caller.may_lack_something()
            && !module.may_lack_something()
        {
            findings.extend(Phase::Load, misfit_passes(caller, call, module));
        }
    }
}

fn misfit_key(module: &Module, holder: &Item, reference: &ProviderReference) -> Option<Problem> {
    let name = &reference.name;
    let is_repeated = module
        .provider_block(name)?
        .1
        .declared
        .repetition()
        .is_some();
    let detail = match (is_repeated, &reference.key) {
        (true, None) => format!("`{name}` has `for_each`, so pick an instance: `{name}[KEY]`."),
        (false, Some(_)) => format!("`{name}` has no `for_each`, so it takes no key."),
        _ => return None,
    };
    let summary = match holder {
        Item::Call(_) => "Invalid module provider configuration",
        _ => "Invalid resource provider configuration",
    };
    Some(Problem::error(summary, detail, reference.site))
}

fn undeclared(
    tree: &Tree,
    run: &Run,
    caller: usize,
    passed: &ProviderReference,
) -> Option<Problem> {
    let ProviderChoice::Undeclared = tree.provider_for(caller, passed) else {
        return None;
    };
    let (node, name) = (&tree.nodes[caller], &passed.name);
    let source = node.module.settings.providers.source(&name.local);
    let host = match run.engine.has(behaviour::OPENTOFU_WORDING) {
        _ if source.split('/').count() > 2 => "",
        true => "registry.opentofu.org/",
        false => "registry.terraform.io/",
    };
    let summary = format!(
        r#"missing provider {}provider["{host}{source}"].{}"#,
        node.prefix,
        name.alias.as_ref()?
    );
    let detail = format!("This passes on `{name}`, which no `provider` block declares.");
    Some(Problem::error(summary, detail, passed.site))
}

fn misfit_passes(caller: &Module, call: &Call, called: &Module) -> Vec<Problem> {
    let (required, mut problems) = (&called.settings.providers, Vec::new());
    for alias in &required.aliases {
        let is_passed = call
            .providers
            .iter()
            .any(|(inside, _)| inside.name == *alias);
        if !is_passed && alias.alias.is_some() && called.provider_block(alias).is_none() {
            let detail = format!(
                "`module.{}` needs `{alias}`. Pass it in with `providers = {{ {alias} = … }}`.",
                call.name
            );
            problems.push(Problem::error(
                "Missing required provider configuration",
                detail,
                call.declared.header(),
            ));
        }
    }
    for (inside, outside) in &call.providers {
        let wanted = required.source(&inside.name.local);
        let given = caller.settings.providers.source(&outside.name.local);
        if wanted != given {
            let detail = format!(
                "The module's `{}` is `{wanted}`, and `{}` here is `{given}`. Give both the same `source` in `required_providers`.",
                inside.name, outside.name
            );
            problems.push(Problem::error(
                "Provider type mismatch",
                detail,
                inside.site,
            ));
        }
    }
    problems
}
