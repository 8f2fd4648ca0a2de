//! The `terraform` block.

use std::rc::Rc;

use foreknown_engines::behaviour;
use foreknown_providers::plain_source;
use foreknown_sources::{Constraint, Flavour, Version};
use foreknown_syntax::{Attribute, ExprKind};
use foreknown_value::Site;

use super::reading::Reading;
use super::{Argument, Declared, site};

#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub engine_constraints: Vec<String>,
    /// By the module's own name for each provider.
    pub provider_sources: Vec<(Rc<str>, Rc<str>)>,
    pub provider_constraints: Vec<(Rc<str>, String, Site)>,
}

impl Settings {
    /// Such as `hashicorp/aws`.
    pub fn provider_source(&self, local: &str) -> Rc<str> {
        match self
            .provider_sources
            .iter()
            .rev()
            .find(|(name, _)| &**name == local)
        {
            Some((_, source)) => source.clone(),
            None if local == "terraform" => "terraform.io/builtin/terraform".into(),
            None => format!("hashicorp/{local}").into(),
        }
    }

    pub(super) fn read(&mut self, declared: &Declared, reading: &mut Reading) {
        let is_opentofu = reading.has(behaviour::OPENTOFU_WORDING);
        let arguments = [
            ("required_version", true),
            ("experiments", true),
            ("language", true),
        ];
        let blocks = [
            ("required_providers", true),
            ("backend", true),
            ("cloud", true),
            ("provider_meta", true),
            ("state_store", !is_opentofu),
            ("encryption", is_opentofu),
        ];
        reading.allow(declared, &arguments, &blocks);
        if let Some(argument) = declared.argument("required_version") {
            self.read_engine_constraint(argument, reading);
        }
        for (file, block) in declared.blocks_of("required_providers") {
            block
                .body
                .attributes
                .iter()
                .for_each(|attribute| self.read_provider(file, attribute));
        }
    }

    fn read_engine_constraint(&mut self, argument: Argument, reading: &mut Reading) {
        let Some(text) = reading.text(Some(argument)) else {
            return;
        };
        let engine = reading.run.engine;
        let (major, minor, patch) = engine.release;
        match Constraint::parse(&text, Flavour::Module) {
            Err(fault) => {
                return reading.error("Invalid version constraint", fault, argument.site());
            }
            Ok(constraint)
                if constraint.allows(&Version::new(major.into(), minor.into(), patch.into())) => {}
            Ok(_) => {
                let summary = format!("Unsupported {} Core version", engine.product.title());
                let detail = format!(
                    "This module needs `{text}`, and the chosen engine is {}. Choose another release.",
                    engine.version()
                );
                reading.error(summary, detail, argument.site());
            }
        }
        self.engine_constraints.push(text.to_string());
    }

    fn read_provider(&mut self, file: u32, attribute: &Attribute) {
        let local = &attribute.name.text;
        let field = |name: &str| match &attribute.value.kind {
            ExprKind::Object(items) => {
                let item = items
                    .iter()
                    .find(|item| item.key.as_string().is_some_and(|key| &**key == name));
                item.map(|item| &item.value)
            }
            _ => (name == "version").then_some(&attribute.value),
        };
        if let Some(source) = field("source").and_then(|source| source.as_string()) {
            self.provider_sources
                .push((local.clone(), plain_source(source).into()));
        }
        if let Some((version, text)) =
            field("version").and_then(|version| Some((version, version.as_string()?)))
        {
            self.provider_constraints.push((
                local.clone(),
                text.to_string(),
                site(file, version.span),
            ));
        }
    }
}
