use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_syntax::ExprKind;
use rustc_hash::FxHashMap;

use super::reading::Reading;
use super::{Argument, Declared, ProviderReference, site};

/// A `module` block.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: Rc<str>,
    pub declared: Declared,
    /// The `providers` argument: what the module calls each provider, and what the caller does.
    pub(crate) providers: Vec<(ProviderReference, ProviderReference)>,
    /// By name, where each argument is in the body.
    places: FxHashMap<Rc<str>, usize>,
    repeats: bool,
}

impl Call {
    /// The arguments that set the module's variables.
    pub fn inputs(&self) -> impl Iterator<Item = Argument<'_>> {
        self.declared
            .arguments()
            .filter(|argument| self.is_input(&argument.attribute.name.text))
    }

    pub fn input(&self, name: &str) -> Option<Argument<'_>> {
        let place = *self.places.get(name).filter(|_| self.is_input(name))?;
        Some(Argument {
            file: self.declared.file_of(name),
            attribute: &self.declared.body().attributes[place],
        })
    }

    pub(crate) fn is_input(&self, name: &str) -> bool {
        match name {
            "source" | "version" | "providers" => false,
            "count" | "for_each" | "depends_on" => !self.repeats,
            _ => true,
        }
    }

    pub(super) fn read(declared: Declared, reading: &mut Reading) -> Call {
        reading.require(declared.file.id, declared.block(), "source");
        reading.one_repetition(&declared);
        let repeats = reading.has(behaviour::MODULE_REPETITION);
        for name in ["count", "for_each", "depends_on"] {
            if let Some(argument) = declared
                .argument(name)
                .filter(|_| !repeats && !reading.has(behaviour::LOOSE_LANGUAGE))
            {
                let detail = format!("A module call may have `{name}` from Terraform 0.13 on.");
                reading.error(
                    "Reserved argument name in module block",
                    detail,
                    argument.name_site(),
                );
            }
        }
        for (file, block) in declared.blocks().chain(declared.overriding_lifecycles()) {
            let (kind, at) = (&*block.kind.text, site(file, block.kind.span));
            match kind {
                "lifecycle" if reading.has(behaviour::ENABLED_ARGUMENT) => {
                    reading.allow_nested(file, &block.body, &[("enabled", true)], &[])
                }
                "lifecycle" | "locals" | "provider" => {
                    reading.error(
                        "Reserved block type name in module block",
                        format!("A module call cannot have a `{kind}` block."),
                        at,
                    );
                }
                _ => {}
            }
        }
        let providers = declared
            .argument("providers")
            .map_or(Vec::new(), |argument| read_providers(argument, reading));
        let names = declared
            .arguments()
            .map(|argument| argument.attribute.name.text.clone());
        Call {
            name: reading.name(&declared, 0, "module instance"),
            providers,
            places: names.zip(0..).collect(),
            repeats,
            declared,
        }
    }
}

fn read_providers(
    argument: Argument,
    reading: &mut Reading,
) -> Vec<(ProviderReference, ProviderReference)> {
    let items = match &argument.expr().kind {
        ExprKind::Object(items) => &items[..],
        ExprKind::Unread => &[],
        _ => {
            reading.error(
                "Invalid expression",
                "`providers` must be written as a map in braces.",
                argument.site(),
            );
            &[]
        }
    };
    let pairs = items.iter().filter_map(|item| {
        let inside = ProviderReference::read(argument.file, &item.key, reading);
        inside.zip(ProviderReference::read(argument.file, &item.value, reading))
    });
    pairs.collect()
}
