//! Puts a module together from its files: the top-level blocks, their overrides, and no name twice.

use super::module::name_hash;
use super::reading::Reading;
use super::{
    Call, Check, Declared, Import, Local, Mode, Move, Output, ProviderBlock, Resource, Variable,
    folder, site,
};
use super::{Item, Module, finder};
use crate::run::Run;
use crate::{Problem, SourceFile};
use foreknown_base::behaviour;
use foreknown_syntax::Block;
use std::rc::Rc;

impl Module {
    pub(super) fn read(
        run: &Run,
        folder: &str,
        files: Vec<Rc<SourceFile>>,
        unreadable: Vec<Problem>,
        is_pasted: bool,
    ) -> Module {
        let is_incomplete = !unreadable.is_empty() || files.iter().any(|file| file.body.has_unread);
        let mut reading = Reading {
            run,
            problems: unreadable,
            undeclared: 0,
        };
        let mut module = Module {
            folder: folder.into(),
            is_incomplete,
            is_pasted,
            ..Module::default()
        };
        let (overrides, primaries): (Vec<_>, Vec<_>) = files
            .iter()
            .partition(|file| folder::is_override(&file.path));
        let mut blocks: Vec<Declared> = primaries
            .iter()
            .flat_map(|file| top_level(file, &mut reading))
            .collect();
        let (local_overrides, others): (Vec<_>, Vec<_>) = overrides
            .iter()
            .flat_map(|file| top_level(file, &mut reading))
            .partition(|over| &*over.block().kind.text == "locals");
        super::overrides::apply(&mut blocks, others, &mut reading);
        blocks
            .into_iter()
            .for_each(|declared| module.add_block(declared, &mut reading));
        local_overrides
            .iter()
            .for_each(|over| module.override_locals(over, &mut reading));
        module.files = files;
        module.links = (0..module.items.len())
            .map(|index| finder::of_item(&module, index, &mut reading))
            .collect();
        module.readers = vec![Vec::new(); module.items.len()];
        for (reader, links) in module.links.iter().enumerate() {
            for (place, link) in links.links.iter().enumerate() {
                module.readers[link.target].push((reader, place));
            }
        }
        module.late_problems = module
            .links
            .iter_mut()
            .flat_map(|links| links.late_problems.drain(..))
            .collect();
        module.problems = reading.problems;
        module
    }

    fn add_block(&mut self, declared: Declared, reading: &mut Reading) {
        let item = match &*declared.block().kind.text {
            "variable" => Item::Variable(Variable::read(declared, reading)),
            "output" => Item::Output(Output::read(declared, reading)),
            "module" => Item::Call(Call::read(declared, reading)),
            "resource" => Item::Resource(Resource::read(Mode::Managed, declared, None, reading)),
            "data" => Item::Resource(Resource::read(Mode::Data, declared, None, reading)),
            "ephemeral" => Item::Resource(Resource::read(Mode::Ephemeral, declared, None, reading)),
            "provider" => Item::Provider(ProviderBlock::read(declared, reading)),
            "import" => Item::Import(Import::read(declared, reading)),
            "check" => {
                let check = Check::read(declared, reading);
                for (file, block) in check.declared.blocks_of("data") {
                    if reading.labels(file, block, &["type", "name"]) {
                        let data = Declared::made(&check.declared.file, block.clone());
                        let data =
                            Resource::read(Mode::Data, data, Some(check.name.clone()), reading);
                        self.add(Item::Resource(data), reading);
                    }
                }
                Item::Check(check)
            }
            "locals" => {
                return locals(&declared, reading)
                    .into_iter()
                    .for_each(|local| self.add(Item::Local(local), reading));
            }
            "terraform" => return self.settings.read(&declared, reading),
            "moved" | "removed" => return self.moves.extend(Move::read(&declared, reading)),
            _ => return,
        };
        self.add(item, reading);
    }

    fn add(&mut self, item: Item, reading: &mut Reading) {
        if let Item::Import(_) = item {
            return self.items.push(item);
        }
        let is_same = |other: &&Item| match (other, &item) {
            (Item::Resource(a), Item::Resource(b)) => a.mode == b.mode,
            _ => std::mem::discriminant(*other) == std::mem::discriminant(&item),
        };
        let name = item.qualified_name();
        if let Some(first) = self
            .named(name)
            .map(|index| &self.items[index])
            .find(is_same)
        {
            return report_duplicate(first, &item, reading);
        }
        let namesakes = self.names.entry(name_hash(name)).or_default();
        namesakes.push(self.items.len());
        self.items.push(item);
    }

    fn override_locals(&mut self, over: &Declared, reading: &mut Reading) {
        for local in locals(over, reading) {
            match self.local(&local.name) {
                Some((index, _)) => self.items[index] = Item::Local(local),
                None => {
                    let detail = format!("No other file declares `local.{}`.", local.name);
                    reading.error(
                        "Missing base local value definition to override",
                        detail,
                        local.argument().name_site(),
                    );
                }
            }
        }
    }
}

/// The blocks of a file that are of a known kind and have the right labels.
fn top_level(file: &Rc<SourceFile>, reading: &mut Reading) -> Vec<Declared> {
    reading.problems.extend(folder::syntax_problems(file));
    let has_checks = reading.has(behaviour::CHECK_AND_IMPORT);
    let kinds = [
        ("resource", true),
        ("variable", true),
        ("output", true),
        ("data", true),
        ("locals", true),
        ("module", true),
        ("provider", true),
        ("terraform", true),
        ("moved", reading.has(behaviour::NULLABLE_AND_MOVED)),
        ("check", has_checks),
        ("import", has_checks),
        ("removed", reading.has(behaviour::REMOVED_BLOCKS)),
        ("ephemeral", reading.has(behaviour::EPHEMERAL_VALUES)),
        ("action", reading.has(behaviour::ACTIONS)),
    ];
    for attribute in &file.body.attributes {
        let detail = format!(
            "`{}` is outside any block. Only blocks belong at the top level of a file.",
            attribute.name.text
        );
        reading.error(
            "Unsupported argument",
            detail,
            file.site(attribute.name.span),
        );
    }
    let is_loose = reading.has(behaviour::LOOSE_LANGUAGE);
    let mut is_sound = |block: &Block| {
        let labels: &[&str] = match &*block.kind.text {
            "resource" | "data" | "ephemeral" | "action" => &["type", "name"],
            "variable" | "output" | "module" | "provider" | "check" => &["name"],
            _ => &[],
        };
        reading.allow_name(
            "Unsupported block type",
            &block.kind.text,
            &kinds,
            file.site(block.kind.span),
        ) && reading.labels(file.id, block, labels)
    };
    let sound = file
        .body
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| is_sound(block));
    sound
        .map(|(index, block)| match &*block.kind.text {
            "variable" | "output" | "module" | "locals" if is_loose => {
                Declared::in_file(file, index).with_blocks_as_arguments()
            }
            _ => Declared::in_file(file, index),
        })
        .collect()
}

fn locals(declared: &Declared, reading: &mut Reading) -> Vec<Local> {
    for (file, block) in declared.blocks() {
        let kind = &block.kind.text;
        let detail = format!("`locals` holds only arguments: write `{kind} = {{ … }}`.");
        reading.error(
            format!(r#"Unexpected "{kind}" block"#),
            detail,
            site(file, block.kind.span),
        );
    }
    let attributes = declared.body().attributes.iter().enumerate();
    attributes
        .map(|(index, attribute)| Local {
            name: attribute.name.text.clone(),
            declared: declared.clone(),
            index,
        })
        .collect()
}

fn report_duplicate(first: &Item, second: &Item, reading: &mut Reading) {
    let summary = match second {
        Item::Variable(_) => "Duplicate variable declaration".into(),
        Item::Local(_) => "Duplicate local value definition".into(),
        Item::Output(_) => "Duplicate output definition".into(),
        Item::Call(_) => "Duplicate module call".into(),
        Item::Check(check) => format!(r#"Duplicate check "{}" configuration"#, check.name),
        Item::Resource(resource) => {
            format!(
                r#"Duplicate {} "{}" configuration"#,
                resource.declared.block().kind.text,
                resource.type_name
            )
        }
        Item::Provider(_) | Item::Import(_) => "Duplicate provider configuration".into(),
    };
    let file = &first.declared().file;
    let detail = format!(
        "`{}` is already declared in `{}`, line {}.",
        first.address(),
        file.path,
        file.lines().line(first.site().start)
    );
    reading.error(summary, detail, second.site());
}
