//! Which providers the tree uses, and which `provider` block serves each resource.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Tree;
use crate::config::{Item, Module, ProviderName, ProviderReference};
use crate::resource::Requirement;

pub(crate) enum ProviderChoice<'a> {
    /// A node, a block among its items, and the reference in that node which chose the block.
    Block(usize, usize, Option<&'a ProviderReference>),
    Defaults,
    /// An alias that no block declares.
    Undeclared,
}

impl Tree {
    /// With the position of each, by its source.
    pub fn requirements(&self) -> (Vec<Requirement>, FxHashMap<Rc<str>, usize>) {
        let (mut requirements, mut numbers) = (Vec::new(), FxHashMap::default());
        for module in self.nodes.iter().map(|node| &node.module) {
            for source in used_providers(module)
                .into_iter()
                .map(|local| module.settings.providers.source(&local))
            {
                if *numbers.entry(source.clone()).or_insert(requirements.len())
                    == requirements.len()
                {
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
                .providers
                .constraints
                .iter()
                .cloned()
                .chain(in_blocks)
            {
                let source = module.settings.providers.source(&local);
                let requirement = numbers
                    .get(&source)
                    .map(|&number| &mut requirements[number]);
                if let Some(Requirement { constraints, .. }) = requirement
                    && constraints.iter().all(|(known, _)| *known != text)
                {
                    constraints.push((text, site));
                }
            }
        }
        (requirements, numbers)
    }

    pub fn provider_for<'a>(
        &'a self,
        node: usize,
        reference: &'a ProviderReference,
    ) -> ProviderChoice<'a> {
        self.provider_named(node, &reference.name, Some(reference))
    }

    fn provider_named<'a>(
        &'a self,
        node: usize,
        name: &ProviderName,
        reference: Option<&'a ProviderReference>,
    ) -> ProviderChoice<'a> {
        let module = &self.nodes[node].module;
        let block = module.provider_block(name);
        let own = block.map(|(index, _)| ProviderChoice::Block(node, index, reference));
        let caller = self
            .call_of(node)
            .filter(|_| !block.is_some_and(|(_, block)| block.has_settings()));
        let passed = caller.and_then(|(_, call)| {
            call.providers
                .iter()
                .find(|(inside, _)| inside.name == *name)
        });
        match (caller, passed) {
            (Some((parent, _)), Some((_, outside))) => match self.provider_for(parent, outside) {
                // That is the call's mistake, and not the resource's.
                ProviderChoice::Undeclared => ProviderChoice::Defaults,
                choice => choice,
            },
            (Some((parent, _)), None) if name.alias.is_none() => {
                let source = module.settings.providers.source(&name.local);
                let outside = &self.nodes[parent].module.settings.providers;
                let local = outside.local_name(&source).unwrap_or(&name.local).clone();
                self.provider_named(parent, &ProviderName { local, alias: None }, None)
            }
            _ if name.alias.is_none()
                || module.may_lack_something()
                || self.is_owed(node, name) =>
            {
                own.unwrap_or(ProviderChoice::Defaults)
            }
            _ => own.unwrap_or(ProviderChoice::Undeclared),
        }
    }

    /// Whether it is the caller's to pass in.
    fn is_owed(&self, node: usize, name: &ProviderName) -> bool {
        node > 0
            && self.nodes[node]
                .module
                .settings
                .providers
                .aliases
                .contains(name)
    }
}

/// The module's own names for them, each once.
fn used_providers(module: &Module) -> BTreeSet<Rc<str>> {
    let declared = module.items.iter().filter_map(|item| match item {
        Item::Resource(resource) => Some(resource.provider.name.local.clone()),
        Item::Provider(block) => Some(block.name.local.clone()),
        _ => None,
    });
    let left_out = module.links.iter().flat_map(|links| &links.left_out);
    let implied = left_out
        .filter_map(|left_out| Some(ProviderName::implied_by(left_out.type_name.as_ref()?).local));
    declared.chain(implied).collect()
}
