//! Puts a module together from its files: the top-level blocks, their overrides, and no name twice.

use std::rc::Rc;

use foreknown_base::{Mode, behaviour};
use foreknown_diagnostics::{BlockMessage, DeclarationKind, Diagnostic};
use foreknown_eval::{Run, SourceFile};

use super::action::{Action, ActionTrigger};
use super::call::ModuleCall;
use super::check::Check;
use super::declared::Declared;
use super::file_names::is_override;
use super::index::Module;
use super::item::Item;
use super::local::Local;
use super::output::Output;
use super::provider::ProviderBlock;
use super::reader::Allowed::{self, Always, With};
use super::reader::BlockReader;
use super::refactoring::{Import, Refactoring};
use super::resource::Resource;
use super::variable::Variable;
use super::{escaping, linker, overrides};

const TOP_LEVEL: &[Allowed] = &[
    Always("resource"),
    Always("variable"),
    Always("output"),
    Always("data"),
    Always("locals"),
    Always("module"),
    Always("provider"),
    Always("terraform"),
    With("moved", behaviour::NULLABLE_AND_MOVED),
    With("check", behaviour::CHECK_AND_IMPORT),
    With("import", behaviour::CHECK_AND_IMPORT),
    With("removed", behaviour::REMOVED_BLOCKS),
    With("ephemeral", behaviour::EPHEMERAL_VALUES),
    With("action", behaviour::ACTIONS),
    With("language", behaviour::LANGUAGE_BLOCK),
];

/// Fills a module that has only its files so far. `unreadable` is about those that it lacks.
pub(super) fn read_module(run: &Run, mut module: Module, unreadable: Vec<Diagnostic>) -> Module {
    module.is_incomplete =
        !unreadable.is_empty() || module.files.iter().any(|file| file.body.has_unread);
    let mut reader = BlockReader::new(run);
    reader.diagnostics = unreadable;

    let (override_files, primary_files): (Vec<_>, Vec<_>) = module
        .files
        .iter()
        .partition(|file| is_override(&file.path));
    let mut blocks = top_level_blocks(&primary_files, &mut reader);
    let (local_overrides, block_overrides): (Vec<_>, Vec<_>) =
        top_level_blocks(&override_files, &mut reader)
            .into_iter()
            .partition(|over| &*over.block().kind.text == "locals");
    overrides::apply(&mut blocks, block_overrides, &mut reader);
    for declared in blocks {
        add_block(&mut module, declared, &mut reader);
    }
    for over in &local_overrides {
        override_locals(&mut module, over, &mut reader);
    }
    module.settings.finish(&mut reader);

    let links = (0..module.items.len())
        .map(|index| linker::links_of(&module, index, &mut reader))
        .collect();
    module.set_links(links);
    module.diagnostics = reader.diagnostics;
    module
}

/// The blocks that are of a known type and have the right labels.
fn top_level_blocks(files: &[&Rc<SourceFile>], reader: &mut BlockReader) -> Vec<Declared> {
    let mut blocks = Vec::new();
    for file in files {
        reader.diagnostics.extend(file.diagnostics());
        for attribute in &file.body.attributes {
            let name = attribute.name.text.clone();
            reader.error(
                BlockMessage::ArgumentOutsideBlock { name },
                file.site(attribute.name.span),
            );
        }
        for (index, block) in file.body.blocks.iter().enumerate() {
            let kind = &*block.kind.text;
            if !reader.check_block_type(file.id, &block.kind, TOP_LEVEL)
                || !reader.check_labels(file.id, block, labels_of(kind))
            {
                continue;
            }
            let mut declared = Declared::in_file(file, index);
            if reader.has(behaviour::BLOCKS_ARE_ARGUMENTS)
                && matches!(kind, "variable" | "output" | "module" | "locals")
            {
                declared = declared.with_blocks_as_arguments();
            }
            if reader.has(behaviour::ESCAPING_BLOCK)
                && matches!(
                    kind,
                    "resource" | "data" | "ephemeral" | "module" | "provider"
                )
            {
                declared = escaping::unescaped(declared, reader);
            }
            blocks.push(declared);
        }
    }
    blocks
}

fn labels_of(kind: &str) -> &'static [&'static str] {
    match kind {
        "resource" | "data" | "ephemeral" | "action" => &["type", "name"],
        "variable" | "output" | "module" | "provider" | "check" => &["name"],
        _ => &[],
    }
}

fn add_block(module: &mut Module, declared: Declared, reader: &mut BlockReader) {
    let item = match &*declared.block().kind.text {
        "variable" => Item::Variable(Variable::read(declared, reader)),
        "output" => Item::Output(Output::read(declared, reader)),
        "module" => Item::Call(ModuleCall::read(declared, reader)),
        "resource" => return add_resource(module, declared, reader),
        "action" => Item::Action(Action::read(declared, reader)),
        "data" => Item::Resource(Resource::read(Mode::Data, declared, reader)),
        "ephemeral" => Item::Resource(Resource::read(Mode::Ephemeral, declared, reader)),
        "provider" => Item::Provider(ProviderBlock::read(declared, reader)),
        "import" => Item::Import(Import::read(declared, reader)),
        "check" => {
            let check = Check::read(declared, reader);
            for data in check.read_data_sources(reader) {
                add_item(module, Item::Resource(data), reader);
            }
            Item::Check(check)
        }
        "locals" => {
            for local in Local::read_all(&declared, reader) {
                add_item(module, Item::Local(local), reader);
            }
            return;
        }
        "terraform" => {
            module.settings.read(&declared, reader);
            return;
        }
        "language" => return module.settings.read_language(&declared, reader),
        "moved" => {
            module
                .refactorings
                .extend(Refactoring::read_moved(&declared, reader));
            return;
        }
        "removed" => {
            module
                .refactorings
                .extend(Refactoring::read_removed(&declared, reader));
            return;
        }
        _ => return,
    };
    add_item(module, item, reader);
}

/// Its action triggers are items of their own, since they may read what depends on the resource.
fn add_resource(module: &mut Module, declared: Declared, reader: &mut BlockReader) {
    let (index, resource) = (
        module.items.len(),
        Resource::read(Mode::Managed, declared, reader),
    );
    let mut triggers = Vec::new();
    if resource.lifecycle.has_action_triggers && reader.has(behaviour::ACTIONS) {
        triggers = ActionTrigger::read_all(&resource.declared, index, reader);
    }
    add_item(module, Item::Resource(resource), reader);
    let is_duplicate = module.items.len() == index;
    if !is_duplicate {
        for trigger in triggers {
            module.push(Item::Trigger(trigger));
        }
    }
}

fn add_item(module: &mut Module, item: Item, reader: &mut BlockReader) {
    let (Some(first), Some(kind)) = (module.namesake(&item), declaration_kind(&item)) else {
        module.push(item);
        return;
    };
    let address = first.address();
    reader.duplicate(
        BlockMessage::Duplicate { kind, address },
        first.site(),
        item.site(),
    );
}

/// `None` for what has no name.
fn declaration_kind(item: &Item) -> Option<DeclarationKind> {
    Some(match item {
        Item::Variable(_) => DeclarationKind::Variable,
        Item::Local(_) => DeclarationKind::Local,
        Item::Output(_) => DeclarationKind::Output,
        Item::Call(_) => DeclarationKind::ModuleCall,
        Item::Provider(_) => DeclarationKind::Provider,
        Item::Check(check) => DeclarationKind::Check {
            name: check.name.clone(),
        },
        Item::Resource(resource) => DeclarationKind::Resource {
            mode: resource.mode(),
            type_name: resource.type_name().clone(),
        },
        Item::Action(action) => DeclarationKind::Action {
            type_name: action.type_name.clone(),
        },
        Item::Import(_) | Item::Trigger(_) => return None,
    })
}

fn override_locals(module: &mut Module, over: &Declared, reader: &mut BlockReader) {
    for local in Local::read_all(over, reader) {
        match module.local(&local.name) {
            Some((index, _)) => module.items[index] = Item::Local(local),
            None => {
                let name = local.name.clone();
                reader.error(
                    BlockMessage::NoLocalToOverride { name },
                    local.argument().name_site(),
                );
            }
        }
    }
}
