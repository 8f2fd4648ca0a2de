//! The `required_providers` block.

use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_providers::plain_source;
use foreknown_syntax::{Block, Expr, ExprKind, ObjectItem};
use foreknown_value::Site;

use super::reading::Reading;
use super::{ProviderName, site};

const INVALID_OBJECT: &str = "Invalid required_providers object";

#[derive(Debug, Default)]
pub(crate) struct RequiredProviders {
    /// The module's own name for each, and its source. A later one overrides an earlier.
    sources: Vec<(Rc<str>, Rc<str>)>,
    pub constraints: Vec<(Rc<str>, String, Site)>,
    /// The `configuration_aliases`, which a caller must pass in.
    pub aliases: Vec<ProviderName>,
}

impl RequiredProviders {
    /// Such as `hashicorp/aws`.
    pub fn source(&self, local: &str) -> Rc<str> {
        match self.declared(local) {
            Some(source) => source.clone(),
            None if local == "terraform" => "terraform.io/builtin/terraform".into(),
            None => format!("hashicorp/{local}").into(),
        }
    }

    /// Its source, if the block lists it.
    pub fn declared(&self, local: &str) -> Option<&Rc<str>> {
        let found = self.sources.iter().rfind(|(name, _)| &**name == local);
        found.map(|(_, source)| source)
    }

    pub fn local_name(&self, source: &str) -> Option<&Rc<str>> {
        let found = self.sources.iter().rfind(|(_, other)| &**other == source);
        found.map(|(local, _)| local)
    }

    pub(super) fn read(&mut self, file: u32, block: &Block, reading: &mut Reading) {
        for attribute in &block.body.attributes {
            let (local, value) = (&attribute.name.text, &attribute.value);
            let mut source = None;
            match &value.kind {
                ExprKind::Object(items) => {
                    for item in items {
                        source = self.read_field(file, local, item, reading).or(source);
                    }
                }
                ExprKind::String(text) | ExprKind::Number(text) => {
                    self.constraints.push((
                        local.clone(),
                        text.to_string(),
                        site(file, value.span),
                    ));
                }
                ExprKind::Unread => {}
                _ => {
                    let detail = "An entry is an object, such as `{ source = \"hashicorp/aws\" }`.";
                    reading.error(INVALID_OBJECT, detail, site(file, value.span));
                }
            }
            let source = source.unwrap_or_else(|| self.source(local));
            self.sources.push((local.clone(), source));
        }
    }

    /// Gives the source, if that is the field.
    fn read_field(
        &mut self,
        file: u32,
        local: &Rc<str>,
        item: &ObjectItem,
        reading: &mut Reading,
    ) -> Option<Rc<str>> {
        let at = site(file, item.value.span);
        let mut refuse = |summary, detail: &str| reading.error(summary, detail, at);
        match (&**item.key.as_string()?, &item.value.kind) {
            (_, ExprKind::Unread) => {}
            ("source", ExprKind::String(text))
                if text.split('/').count() > 3 || text.split('/').any(str::is_empty) =>
            {
                refuse(
                    "Invalid provider source string",
                    "A source is `NAMESPACE/NAME`, perhaps after a host.",
                );
            }
            ("source", ExprKind::String(text)) => return Some(plain_source(text).into()),
            ("source", _) => refuse("Invalid source", "`source` must be a constant string."),
            ("version", ExprKind::String(text)) => {
                self.constraints.push((local.clone(), text.to_string(), at))
            }
            ("version", _) => refuse(
                "Invalid version constraint",
                "`version` must be a constant string.",
            ),
            ("configuration_aliases", ExprKind::Tuple(aliases)) => {
                aliases
                    .iter()
                    .for_each(|alias| self.read_alias(file, local, alias, reading));
            }
            (other, _) if reading.has(behaviour::PASSED_PROVIDERS_CHECKED) => {
                let detail = format!(
                    "An entry takes `source`, `version` and a list of `configuration_aliases`, and not this `{other}`."
                );
                reading.error(INVALID_OBJECT, detail, site(file, item.key.span));
            }
            _ => {}
        }
        None
    }

    fn read_alias(&mut self, file: u32, local: &str, alias: &Expr, reading: &mut Reading) {
        let summary = match ProviderName::read(alias).filter(|_| alias.as_string().is_none()) {
            Some((name, [])) if *name.local == *local => return self.aliases.push(name),
            Some(_) => "Invalid configuration_aliases value",
            None if matches!(alias.kind, ExprKind::Unread) => return,
            None => "Invalid expression",
        };
        let detail = format!("An alias is written without quotes, as `{local}.NAME`.");
        reading.error(summary, detail, site(file, alias.span));
    }
}
