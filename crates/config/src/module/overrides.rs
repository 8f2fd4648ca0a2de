//! Merges the blocks of override files into those that they name.

use std::rc::Rc;

use foreknown_base::{Mode, RuleKind, Site, behaviour};
use foreknown_diagnostics::{BlockMessage, NameKind};
use foreknown_syntax::ExprKind;
use rustc_hash::FxHashMap;

use super::declared::Declared;
use super::reader::BlockReader;

pub(super) fn apply(
    blocks: &mut Vec<Declared>,
    overrides: Vec<Declared>,
    reader: &mut BlockReader,
) {
    if overrides.is_empty() {
        return;
    }
    let mut places: FxHashMap<Rc<str>, usize> = FxHashMap::default();
    for (place, block) in blocks.iter().enumerate() {
        places.entry(identity(block)).or_insert(place);
    }
    for over in overrides {
        refuse_rules(&over, reader);
        let base = places
            .get(&identity(&over))
            .map(|&place| &mut blocks[place]);
        if stands_alone(base, &over, reader) {
            places.entry(identity(&over)).or_insert(blocks.len());
            blocks.push(over);
        }
    }
}

fn refuse_rules(over: &Declared, reader: &mut BlockReader) {
    let body = over.body();
    let in_lifecycle = body
        .blocks_of("lifecycle")
        .flat_map(|block| &block.body.blocks);
    for block in body.blocks.iter().chain(in_lifecycle) {
        let rule = match (&*over.block().kind.text, &*block.kind.text) {
            ("variable", "validation") => RuleKind::Validation,
            ("output" | "resource" | "data" | "ephemeral", "precondition") => {
                RuleKind::Precondition
            }
            ("resource" | "data" | "ephemeral", "postcondition") => RuleKind::Postcondition,
            _ => continue,
        };
        reader.error(
            BlockMessage::RuleInOverride { rule },
            Site::new(over.file.id, block.header),
        );
    }
}

/// Its kind, its labels and a provider's alias.
fn identity(declared: &Declared) -> Rc<str> {
    let block = declared.block();
    let alias = match declared.argument("alias") {
        Some(alias) if &*block.kind.text == "provider" => alias.expr().as_string(),
        _ => None,
    };
    let names = block.labels.iter().map(|label| &label.text).chain(alias);
    names
        .fold(block.kind.text.to_string(), |text, name| text + "\n" + name)
        .into()
}

/// Merges it into its base, or refuses it. True if it is to be a block of its own.
fn stands_alone(base: Option<&mut Declared>, over: &Declared, reader: &mut BlockReader) -> bool {
    let block = over.block().kind.text.clone();
    let needed_base = match &*block {
        "resource" | "action" => Some(NameKind::Resource(Mode::Managed)),
        "data" => Some(NameKind::Resource(Mode::Data)),
        "ephemeral" => Some(NameKind::Resource(Mode::Ephemeral)),
        "variable" => Some(NameKind::Variable),
        "output" => Some(NameKind::Output),
        "module" => Some(NameKind::ModuleCall),
        "provider" => None,
        // It overrides the settings of all such blocks one by one, which reading it last does.
        "terraform" => return true,
        "removed" if reader.has(behaviour::REMOVED_IN_OVERRIDE_IGNORED) => return false,
        _ => {
            reader.error(BlockMessage::BlockNotOverridable { block }, over.header());
            return false;
        }
    };
    let Some(base) = base else {
        let Some(kind) = needed_base else {
            return true;
        };
        reader.error(BlockMessage::NothingToOverride { kind }, over.header());
        return false;
    };
    if let Some(argument) = over.argument("depends_on")
        && argument.expr().kind != ExprKind::Tuple(Default::default())
    {
        reader.error(BlockMessage::DependsOnInOverride, argument.site());
        return false;
    }
    // Merging copies the base, and searches it for each of the override's names.
    if reader.run.spend(base.size() * (1 + over.size() / 64)) {
        base.apply_override(over);
    }
    false
}
