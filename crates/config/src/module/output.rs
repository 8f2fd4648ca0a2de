//! `output` blocks.

use std::rc::Rc;

use foreknown_base::{RuleKind, Site, behaviour};
use foreknown_diagnostics::{BlockMessage, NameKind};
use foreknown_eval::TypeConstraint;

use super::declared::Declared;
use super::reader::Allowed::{Always, With};
use super::reader::{BlockReader, BodySchema};
use super::rule::CheckRule;

const SCHEMA: BodySchema = BodySchema {
    arguments: &[
        Always("value"),
        Always("description"),
        Always("depends_on"),
        Always("sensitive"),
        With("ephemeral", behaviour::EPHEMERAL_VALUES),
        With("deprecated", behaviour::DEPRECATION),
        With("type", behaviour::TYPED_OUTPUTS),
    ],
    blocks: &[
        With("precondition", behaviour::CONDITIONS),
        With("postcondition", behaviour::CONDITIONS),
    ],
};

#[derive(Clone, Debug)]
pub struct Output {
    pub name: Rc<str>,
    pub declared: Declared,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub constraint: Option<TypeConstraint>,
    pub deprecated: Option<Rc<str>>,
    pub preconditions: Vec<CheckRule>,
}

impl Output {
    pub(super) fn read(declared: Declared, reader: &mut BlockReader) -> Output {
        reader.check_block(&declared, &SCHEMA);
        reader.require(declared.file.id, declared.block(), "value");
        reader.check_description(&declared);
        if reader.has(behaviour::CONDITIONS) {
            for (file, block) in declared.blocks_of("postcondition") {
                reader.error(
                    BlockMessage::OutputPostcondition,
                    Site::new(file, block.kind.span),
                );
            }
        }
        let constraint = match declared.argument("type") {
            Some(ty) if reader.has(behaviour::TYPED_OUTPUTS) => Some(reader.type_constraint(ty)),
            _ => None,
        };
        Output {
            name: reader.name(&declared, NameKind::Output),
            sensitive: reader.flag(declared.argument("sensitive")).unwrap_or(false),
            ephemeral: reader.flag(declared.argument("ephemeral")).unwrap_or(false),
            deprecated: reader.text(declared.argument("deprecated")),
            preconditions: CheckRule::read_all(RuleKind::Precondition, &declared, reader),
            constraint,
            declared,
        }
    }
}
