//! `module` blocks.

use std::rc::Rc;

use foreknown_base::{Site, behaviour};
use foreknown_diagnostics::{ModuleMessage, NameKind, ProviderMessage};
use foreknown_syntax::ExprKind;
use rustc_hash::FxHashMap;

use super::declared::{Argument, Declared, OwnedArgument, RepetitionArguments};
use super::provider::ProviderReference;
use super::reader::Allowed::Always;
use super::reader::{BlockReader, BodySchema};

const LIFECYCLE: BodySchema = BodySchema {
    arguments: &[Always("enabled")],
    blocks: &[],
};

#[derive(Clone, Debug)]
pub struct ModuleCall {
    pub name: Rc<str>,
    pub declared: Declared,
    pub providers: Vec<PassedProvider>,
    /// From OpenTofu's `lifecycle` block.
    enabled: Option<OwnedArgument>,
    /// By name, where each argument is in the body.
    positions: FxHashMap<Rc<str>, usize>,
    /// Before Terraform 0.13, `count`, `for_each` and `depends_on` are no meta-arguments here.
    has_meta_arguments: bool,
    has_deprecation_switch: bool,
}

/// An entry of a call's `providers`.
#[derive(Clone, Debug)]
pub struct PassedProvider {
    /// As the called module names it.
    pub inside: ProviderReference,
    /// As the caller does.
    pub outside: ProviderReference,
}

impl ModuleCall {
    /// The arguments that set the module's variables.
    pub fn inputs(&self) -> impl Iterator<Item = Argument<'_>> {
        self.declared
            .arguments()
            .filter(|argument| self.is_input(argument.name()))
    }

    pub fn input(&self, name: &str) -> Option<Argument<'_>> {
        if !self.is_input(name) {
            return None;
        }
        let attribute = &self.declared.body().attributes[*self.positions.get(name)?];
        Some(Argument {
            file: self.declared.file_of(name),
            attribute,
        })
    }

    pub(super) fn is_input(&self, name: &str) -> bool {
        match name {
            "source" | "version" | "providers" => false,
            "count" | "for_each" | "depends_on" => !self.has_meta_arguments,
            "ignore_nested_deprecations" => !self.has_deprecation_switch,
            _ => true,
        }
    }

    pub fn repetition_arguments(&self) -> RepetitionArguments<'_> {
        if !self.has_meta_arguments {
            return RepetitionArguments::default();
        }
        self.declared.repetition_arguments(self.enabled.as_ref())
    }

    pub fn depends_on(&self) -> Option<Argument<'_>> {
        if !self.has_meta_arguments {
            return None;
        }
        self.declared.argument("depends_on")
    }

    pub(super) fn read(declared: Declared, reader: &mut BlockReader) -> ModuleCall {
        reader.require(declared.file.id, declared.block(), "source");
        let lifecycle = declared.blocks_of("lifecycle").next();
        let enabled = lifecycle
            .and_then(|(file, block)| Argument::of(file, block, "enabled"))
            .map(Argument::kept);
        reader.check_repetition(declared.repetition_arguments(enabled.as_ref()));
        let has_meta_arguments = reader.has(behaviour::MODULE_REPETITION);
        if !has_meta_arguments && !reader.has(behaviour::MODULE_ARGUMENTS_UNRESERVED) {
            refuse_reserved_arguments(&declared, reader);
        }
        check_nested_blocks(&declared, reader);
        let names = declared.arguments().map(|argument| argument.name().clone());
        ModuleCall {
            name: reader.name(&declared, NameKind::ModuleCall),
            providers: read_providers(&declared, reader),
            positions: names.zip(0..).collect(),
            enabled,
            has_meta_arguments,
            has_deprecation_switch: reader.has(behaviour::NESTED_DEPRECATIONS),
            declared,
        }
    }
}

fn refuse_reserved_arguments(declared: &Declared, reader: &mut BlockReader) {
    for name in ["count", "for_each", "depends_on"] {
        if let Some(argument) = declared.argument(name) {
            reader.error(
                ModuleMessage::ReservedArgument { name },
                argument.name_site(),
            );
        }
    }
}

/// Other blocks are refused later, when the call is compared with its module.
fn check_nested_blocks(declared: &Declared, reader: &mut BlockReader) {
    for (file, block) in declared.blocks().chain(declared.overriding_lifecycles()) {
        let name = block.kind.text.clone();
        match &*name {
            "lifecycle" if reader.has(behaviour::ENABLED_ARGUMENT) => {
                reader.check_body(file, &block.body, &LIFECYCLE)
            }
            "lifecycle" | "locals" | "provider" => reader.error(
                ModuleMessage::ReservedBlock { name },
                Site::new(file, block.kind.span),
            ),
            _ => {}
        }
    }
}

fn read_providers(declared: &Declared, reader: &mut BlockReader) -> Vec<PassedProvider> {
    let mut passed = Vec::new();
    let Some(argument) = declared.argument("providers") else {
        return passed;
    };
    match &argument.expr().kind {
        ExprKind::Object(items) => {
            for item in items {
                let inside = ProviderReference::read(argument.file, &item.key, reader);
                let outside = ProviderReference::read(argument.file, &item.value, reader);
                if let (Some(inside), Some(outside)) = (inside, outside) {
                    passed.push(PassedProvider { inside, outside });
                }
            }
        }
        ExprKind::Unread => {}
        _ => reader.error(ProviderMessage::ProvidersNotAMap, argument.site()),
    }
    passed
}
