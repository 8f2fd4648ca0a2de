//! The instances of `provider` blocks, and which of them serves a resource instance.

use foreknown_providers::Settings;
use foreknown_value::{Doubt, Key, Type, Value, convert, quoted};

use super::Walk;
use super::expansion::Standing;
use super::place::Place;
use crate::config::{ProviderBlock, ProviderReference};
use crate::graph::Vertex;
use crate::tree::ProviderChoice;
use crate::{Blame, Problem};

/// One block's instances.
pub(super) struct Configured {
    /// In order of key. A block without `for_each` has one, with no key.
    instances: Vec<(Option<Key>, Settings)>,
    /// No key is opaque or unknown, so any other has no instance.
    is_complete: bool,
}

impl Walk {
    pub(super) fn configure(&mut self, instance: u32, vertex: Vertex, block: &ProviderBlock) {
        let (setup, declared) = (&self.setup, &block.declared);
        let provider = setup.provider(self.instance(instance).node, &block.name.local);
        let expansion = self.at(instance).expand(
            declared,
            format_args!("provider.{}", block.name),
            declared.argument("count").is_none(),
        );
        let instances = expansion.members.iter().map(|member| {
            let place = Place {
                member: Some(member),
                ..self.at(instance)
            };
            let settings = place.with(declared.file.id, |evaluator| {
                setup.providers.configure(
                    provider.unwrap_or_default(),
                    declared,
                    evaluator,
                    self.validating,
                )
            });
            (
                member.key.as_ref().and_then(Value::as_key).cloned(),
                settings,
            )
        });
        let mut keys = expansion.members.iter().flat_map(|member| &member.key);
        let configured = Configured {
            instances: instances.collect(),
            is_complete: expansion.standing == Standing::Real && keys.all(Value::is_concrete),
        };
        self.configured.entry(vertex).or_insert(configured);
    }
}

impl<'a> Place<'a> {
    /// The settings for the resource instance at this place. `None` for the provider's defaults.
    pub(super) fn configured(&self, choice: &ProviderChoice) -> Option<&'a Settings> {
        let (walk, &ProviderChoice::Block(node, block, reference)) = (self.walk, choice) else {
            return None;
        };
        let configured = walk.configured.get(&walk.setup.graph.vertex(node, block))?;
        let position = reference
            .filter(|reference| reference.key.is_some())
            .and_then(|reference| {
                // The key is written in the block's module: in the resource, or in a call above it.
                let mut place = *self;
                while walk.instance(place.instance).node != node {
                    place = walk.at_call_of(place.instance)?;
                }
                place.position_among(configured, reference)
            });
        // Where the key is not certain, the first instance stands for all.
        Some(&configured.instances.get(position.unwrap_or(0))?.1)
    }

    fn position_among(
        &self,
        configured: &Configured,
        reference: &ProviderReference,
    ) -> Option<usize> {
        const INVALID_KEY: &str = "Invalid provider instance key";
        let (written, site) = (reference.key.as_ref()?, self.site(reference.site));
        let given = self.with(site.file, |evaluator| evaluator.eval(written));
        let key = convert(&given, &Type::String, self.walk.setup.run.engine).unwrap_or(Value::NULL);
        let found = configured
            .instances
            .binary_search_by(|(other, _)| other.as_ref().cmp(&key.as_key()));
        let problem = match key.as_str() {
            _ if key.as_key().is_some() && found.is_ok() => return found.ok(),
            Some(key) if configured.is_complete => {
                let key = if self.walk.setup.run.secrecy.hides(&given) {
                    given.brief(40)
                } else {
                    quoted(key)
                };
                let detail = format!("`{}` has no instance {key}.", reference.name);
                Problem::error("Provider instance not present", detail, site)
            }
            _ if key.is_null() => Problem::error(INVALID_KEY, "The key must be a string.", site),
            _ if key.doubt() == Some(Doubt::Unknown) => {
                let detail = "A plan must know which instance of the provider to ask, but this key is known only after apply.";
                Problem::error(INVALID_KEY, detail, site).blaming(Blame::unknown(&given))
            }
            _ => return None,
        };
        self.report(problem);
        None
    }
}
