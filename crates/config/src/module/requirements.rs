//! The `required_providers` block.

use std::rc::Rc;

use foreknown_base::{FileId, ProviderAddress, Site, behaviour};
use foreknown_diagnostics::{AliasMistake, ProviderMessage};
use foreknown_syntax::{Block, Expr, ExprKind, ObjectItem};

use super::provider::ProviderName;
use super::reader::BlockReader;

#[derive(Debug, Default)]
pub struct RequiredProviders {
    /// The module's own name for each, and its source. A later one overrides an earlier.
    sources: Vec<(Rc<str>, ProviderAddress)>,
    pub(crate) constraints: Vec<WrittenConstraint>,
    /// The `configuration_aliases`, which a caller must pass in.
    pub(crate) aliases: Vec<ProviderName>,
}

/// A version constraint on a provider, not yet parsed.
#[derive(Clone, Debug)]
pub struct WrittenConstraint {
    /// The module's own name for the provider.
    pub provider: Rc<str>,
    pub text: Rc<str>,
    pub site: Site,
}

impl RequiredProviders {
    pub fn source(&self, local_name: &str) -> ProviderAddress {
        match self.listed(local_name) {
            Some(source) => source.clone(),
            None => ProviderAddress::implied_by(local_name),
        }
    }

    /// Its source, if the block lists it.
    pub fn listed(&self, local_name: &str) -> Option<&ProviderAddress> {
        let found = self.sources.iter().rfind(|(name, _)| &**name == local_name);
        found.map(|(_, source)| source)
    }

    pub(crate) fn local_name(&self, source: &ProviderAddress) -> Option<&Rc<str>> {
        let found = self.sources.iter().rfind(|(_, other)| other == source);
        found.map(|(name, _)| name)
    }

    /// An entry of an override takes the place of the whole earlier one.
    pub(super) fn forget_those_in(&mut self, block: &Block) {
        let stays = |name: &str| block.body.attribute(name).is_none();
        self.sources.retain(|(name, _)| stays(name));
        self.constraints.retain(|written| stays(&written.provider));
        self.aliases.retain(|alias| stays(&alias.local));
    }

    pub(super) fn read(&mut self, file: FileId, block: &Block, reader: &mut BlockReader) {
        for attribute in &block.body.attributes {
            let (provider, site) = (&attribute.name.text, Site::new(file, attribute.value.span));
            if reader.has(behaviour::PROVIDER_SOURCES)
                && (!is_spelt_well(provider) || provider.contains(char::is_uppercase))
            {
                let site = Site::new(file, attribute.name.span);
                reader.error(ProviderMessage::MisspeltName { part: "local name" }, site);
            }
            let mut source = self.source(provider);
            match &attribute.value.kind {
                ExprKind::Object(items) => {
                    for item in items {
                        source = self
                            .read_field(file, provider, item, reader)
                            .unwrap_or(source);
                    }
                }
                ExprKind::String(text) | ExprKind::Number(text) => {
                    self.constrain(provider, text, site)
                }
                ExprKind::Unread => {}
                _ => reader.error(ProviderMessage::RequirementNotAnObject, site),
            }
            self.sources.push((provider.clone(), source));
        }
    }

    /// Gives the source, if that is the field.
    fn read_field(
        &mut self,
        file: FileId,
        provider: &Rc<str>,
        item: &ObjectItem,
        reader: &mut BlockReader,
    ) -> Option<ProviderAddress> {
        let (name, site) = (item.key.as_string()?, Site::new(file, item.value.span));
        match (&**name, &item.value.kind) {
            (_, ExprKind::Unread) => {}
            ("source", ExprKind::String(text)) => match mistake_in_source(text) {
                Some(mistake) => reader.error(mistake, site),
                None => return Some(ProviderAddress::new(text)),
            },
            ("source", _) => reader.error(ProviderMessage::SourceNotConstant, site),
            ("version", ExprKind::String(text)) => self.constrain(provider, text, site),
            ("version", _) => reader.error(ProviderMessage::VersionNotConstant, site),
            ("configuration_aliases", ExprKind::Tuple(aliases)) => {
                for alias in aliases {
                    self.read_alias(file, provider, alias, reader);
                }
            }
            _ if reader.has(behaviour::PASSED_PROVIDERS_CHECKED) => {
                reader.error(
                    ProviderMessage::UnsupportedRequirementField { name: name.clone() },
                    Site::new(file, item.key.span),
                );
            }
            _ => {}
        }
        None
    }

    fn constrain(&mut self, provider: &Rc<str>, text: &Rc<str>, site: Site) {
        self.constraints.push(WrittenConstraint {
            provider: provider.clone(),
            text: text.clone(),
            site,
        });
    }

    fn read_alias(
        &mut self,
        file: FileId,
        provider: &Rc<str>,
        alias: &Expr,
        reader: &mut BlockReader,
    ) {
        let mistake = match (&alias.kind, ProviderName::read(alias)) {
            (ExprKind::Unread, _) => return,
            (ExprKind::String(_), _) | (_, None) => AliasMistake::NotAReference,
            (_, Some((name, []))) if name.local == *provider => {
                self.aliases.push(name);
                return;
            }
            (_, Some(_)) => AliasMistake::OfAnotherProvider,
        };
        let provider = provider.clone();
        reader.error(
            ProviderMessage::InvalidAlias { provider, mistake },
            Site::new(file, alias.span),
        );
    }
}

fn mistake_in_source(text: &str) -> Option<ProviderMessage> {
    let parts: Vec<&str> = text.rsplit('/').collect();
    if parts.len() > 3 || parts.contains(&"") {
        return Some(ProviderMessage::MalformedSource);
    }
    if !is_spelt_well(parts[0]) {
        return Some(ProviderMessage::MisspeltName { part: "type" });
    }
    // A dash is the namespace of providers from before Terraform 0.13.
    if parts
        .get(1)
        .is_some_and(|name| *name != "-" && !is_spelt_well(name))
    {
        return Some(ProviderMessage::MisspeltName { part: "namespace" });
    }
    let is_repository = parts.len() > 1 && parts[0].starts_with("terraform-");
    is_repository.then_some(ProviderMessage::RepositoryAsType)
}

fn is_spelt_well(name: &str) -> bool {
    let mut words = name.split('-');
    words.all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
}
