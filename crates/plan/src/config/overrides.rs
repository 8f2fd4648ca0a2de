//! Merges the blocks of override files into those that they name.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::reading::Reading;
use super::{Declared, site};

pub(super) fn apply(blocks: &mut Vec<Declared>, overrides: Vec<Declared>, reading: &mut Reading) {
    if overrides.is_empty() {
        return;
    }
    let mut places: FxHashMap<Rc<str>, usize> = FxHashMap::default();
    for (place, block) in blocks.iter().enumerate() {
        places.entry(identity(block)).or_insert(place);
    }
    for over in overrides {
        refuse_rules(&over, reading);
        let base = places
            .get(&identity(&over))
            .map(|&place| &mut blocks[place]);
        if stands_alone(base, &over, reading) {
            places.entry(identity(&over)).or_insert(blocks.len());
            blocks.push(over);
        }
    }
}

fn refuse_rules(over: &Declared, reading: &mut Reading) {
    let body = over.body();
    let in_lifecycle = body
        .blocks_of("lifecycle")
        .flat_map(|block| &block.body.blocks);
    for rule in body.blocks.iter().chain(in_lifecycle) {
        let kind = &*rule.kind.text;
        if let ("variable", "validation")
        | ("output", "precondition")
        | ("resource" | "data" | "ephemeral", "precondition" | "postcondition") =
            (&*over.block().kind.text, kind)
        {
            reading.error(
                format!("Can't override {kind} blocks"),
                format!("Move the `{kind}` to the block that this one overrides."),
                site(over.file.id, rule.header),
            );
        }
    }
}

/// Its kind, its labels and a provider's alias.
fn identity(declared: &Declared) -> Rc<str> {
    let block = declared.block();
    let alias = declared
        .argument("alias")
        .filter(|_| &*block.kind.text == "provider");
    let alias = alias.and_then(|alias| alias.expr().as_string());
    let names = block.labels.iter().map(|label| &label.text).chain(alias);
    names
        .fold(block.kind.text.to_string(), |text, name| text + "\n" + name)
        .into()
}

/// Merges it into its base, or refuses it. True if it is to be a block of its own.
fn stands_alone(base: Option<&mut Declared>, over: &Declared, reading: &mut Reading) -> bool {
    let summary = match &*over.block().kind.text {
        "resource" => "Missing resource to override",
        "data" => "Missing data resource to override",
        "ephemeral" => "Missing ephemeral resource to override",
        "variable" => "Missing base variable declaration to override",
        "output" => "Missing base output definition to override",
        "module" => "Missing module call to override",
        "provider" | "terraform" => "",
        kind => {
            let detail = format!("A `{kind}` block cannot be in an override file.");
            reading.error(
                format!("Cannot override '{kind}' blocks"),
                detail,
                over.header(),
            );
            return false;
        }
    };
    match base {
        Some(_) if let Some(argument) = over.argument("depends_on") => {
            reading.error(
                "Unsupported override",
                "`depends_on` cannot be overridden.",
                argument.site(),
            );
        }
        // Merging copies the base, and searches it for each of the override's names.
        Some(base) if over.blocks_of("required_providers").next().is_none() => {
            if reading.run.spend(base.size() * (1 + over.size() / 64)) {
                base.apply_override(over)
            }
        }
        None if !summary.is_empty() => reading.error(
            summary,
            "No other file declares what this block overrides.",
            over.header(),
        ),
        _ => return true,
    }
    false
}
