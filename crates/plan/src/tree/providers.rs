//! Which providers the tree uses, and which `provider` block serves each resource.

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_syntax::ordering::inserted;

use super::Tree;
use crate::config::{Item, Module, ProviderName};
use crate::resource::Requirement;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProviderChoice {
    /// A node, and a block among its items.
    Block(usize, usize),
    Defaults,
    /// An alias that no block declares.
    Undeclared,
}

impl Tree {
    pub fn requirements(&self) -> Vec<Requirement> {
        let mut requirements: Vec<Requirement> = Vec::new();
        for module in self.nodes.iter().map(|node| &node.module) {
            for source in used_providers(module)
                .into_iter()
                .map(|local| module.settings.provider_source(&local))
            {
                if requirements.iter().all(|known| known.source != source) {
                    let name = source.rsplit('/').next().unwrap_or_default().into();
                    requirements.push(Requirement {
                        name,
                        source,
                        constraints: Vec::new(),
                    });
                }
            }
        }
        for module in self.nodes.iter().map(|node| &node.module) {
            let in_blocks = module.items.iter().filter_map(|item| {
                let Item::Provider(block) = item else {
                    return None;
                };
                let version = block.declared.argument("version")?;
                Some((
                    block.name.local.clone(),
                    version.expr().as_string()?.to_string(),
                    version.site(),
                ))
            });
            for (local, text, site) in module
                .settings
                .provider_constraints
                .iter()
                .cloned()
                .chain(in_blocks)
            {
                let source = module.settings.provider_source(&local);
                let requirement = requirements.iter_mut().find(|known| known.source == source);
                if let Some(Requirement { constraints, .. }) = requirement
                    && constraints.iter().all(|(known, _)| *known != text)
                {
                    constraints.push((text, site));
                }
            }
        }
        requirements
    }

    pub fn provider_for(&self, node: usize, name: &ProviderName) -> ProviderChoice {
        let module = &self.nodes[node].module;
        let block = module.provider_block(name);
        let own = block.map(|(index, _)| ProviderChoice::Block(node, index));
        let caller = self
            .call_of(node)
            .filter(|_| !block.is_some_and(|(_, block)| block.has_settings()));
        let passed = caller.and_then(|(_, call)| {
            call.providers
                .iter()
                .flatten()
                .find(|(inside, _)| inside == name)
        });
        match (caller, passed) {
            (Some((parent, _)), Some((_, outside))) => self.provider_for(parent, outside),
            (Some((parent, _)), None) if name.alias.is_none() => {
                let source = module.settings.provider_source(&name.local);
                let mut known = self.nodes[parent].module.settings.provider_sources.iter();
                let local = known
                    .find(|(_, other)| *other == source)
                    .map_or(&name.local, |(local, _)| local);
                self.provider_for(
                    parent,
                    &ProviderName {
                        local: local.clone(),
                        alias: None,
                    },
                )
            }
            _ if name.alias.is_none() || module.is_pasted || module.is_incomplete => {
                own.unwrap_or(ProviderChoice::Defaults)
            }
            _ => own.unwrap_or(ProviderChoice::Undeclared),
        }
    }
}

/// The module's own names for them, each once.
fn used_providers(module: &Module) -> BTreeSet<Rc<str>> {
    let declared = module.items.iter().filter_map(|item| match item {
        Item::Resource(resource) => Some(resource.provider.local.clone()),
        Item::Provider(block) => Some(block.name.local.clone()),
        _ => None,
    });
    let left_out = module.links.iter().flat_map(|links| &links.left_out);
    let implied = left_out
        .filter_map(|left_out| Some(ProviderName::implied_by(left_out.type_name.as_ref()?).local));
    inserted(declared.chain(implied))
}
