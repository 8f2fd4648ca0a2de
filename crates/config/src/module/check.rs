//! `check` blocks.

use std::rc::Rc;

use foreknown_base::{Mode, RuleKind, Site};
use foreknown_diagnostics::{BlockMessage, NameKind};

use super::declared::Declared;
use super::reader::Allowed::Always;
use super::reader::{BlockReader, BodySchema};
use super::resource::Resource;
use super::rule::CheckRule;

const SCHEMA: BodySchema = BodySchema {
    arguments: &[],
    blocks: &[Always("assert"), Always("data")],
};

#[derive(Clone, Debug)]
pub struct Check {
    pub name: Rc<str>,
    pub declared: Declared,
    pub assertions: Vec<CheckRule>,
}

impl Check {
    pub(super) fn read(declared: Declared, reader: &mut BlockReader) -> Check {
        reader.check_block(&declared, &SCHEMA);
        let assertions = CheckRule::read_all(RuleKind::Assert, &declared, reader);
        if assertions.is_empty() && !declared.body().is_incomplete() {
            reader.error(BlockMessage::CheckWithoutAssert, declared.header());
        }
        let data = declared
            .blocks_of("data")
            .map(|(file, block)| Site::new(file, block.header));
        if let [first, second, ..] = Vec::from_iter(data)[..] {
            reader.duplicate(BlockMessage::SecondDataInCheck, first, second);
        }
        Check {
            name: reader.name(&declared, NameKind::Check),
            assertions,
            declared,
        }
    }

    /// Its `data` blocks, which are items of the module like any other.
    pub(super) fn read_data_sources(&self, reader: &mut BlockReader) -> Vec<Resource> {
        let mut sources = Vec::new();
        for (file, block) in self.declared.blocks_of("data") {
            if reader.check_labels(file, block, &["type", "name"]) {
                let declared = Declared::made(&self.declared.file, block.clone());
                sources.push(Resource {
                    check: Some(self.name.clone()),
                    ..Resource::read(Mode::Data, declared, reader)
                });
            }
        }
        sources
    }
}
