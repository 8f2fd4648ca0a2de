//! `validation`, `precondition`, `postcondition` and `assert` blocks.

use foreknown_base::{FileId, RuleKind, Site};
use foreknown_diagnostics::VariableMessage;
use foreknown_syntax::{Block, ExprKind};

use super::declared::{Argument, Declared};
use super::reader::Allowed::Always;
use super::reader::{BlockReader, BodySchema};

const SCHEMA: BodySchema = BodySchema {
    arguments: &[Always("condition"), Always("error_message")],
    blocks: &[],
};

#[derive(Clone, Debug)]
pub struct CheckRule {
    pub kind: RuleKind,
    pub(super) file: FileId,
    pub(super) block: Block,
}

impl CheckRule {
    pub fn condition(&self) -> Option<Argument<'_>> {
        Argument::of(self.file, &self.block, "condition")
    }

    pub fn error_message(&self) -> Option<Argument<'_>> {
        Argument::of(self.file, &self.block, "error_message")
    }

    pub fn header(&self) -> Site {
        Site::new(self.file, self.block.header)
    }

    /// Those of one kind directly in a block.
    pub(super) fn read_all(
        kind: RuleKind,
        declared: &Declared,
        reader: &mut BlockReader,
    ) -> Vec<CheckRule> {
        let blocks = declared.blocks_of(kind.keyword());
        blocks
            .map(|(file, block)| CheckRule::read(kind, file, block, reader))
            .collect()
    }

    pub(super) fn read(
        kind: RuleKind,
        file: FileId,
        block: &Block,
        reader: &mut BlockReader,
    ) -> CheckRule {
        reader.check_labels(file, block, &[]);
        reader.check_body(file, &block.body, &SCHEMA);
        reader.require(file, block, "condition");
        reader.require(file, block, "error_message");
        if let Some(condition) = Argument::of(file, block, "condition") {
            let mut refers = false;
            condition.expr().walk(&mut |expr| {
                refers |= matches!(expr.kind, ExprKind::Variable(_) | ExprKind::Unread);
            });
            if !refers {
                reader.error(
                    VariableMessage::ConstantCondition { rule: kind },
                    condition.site(),
                );
            }
        }
        CheckRule {
            kind,
            file,
            block: block.clone(),
        }
    }
}
