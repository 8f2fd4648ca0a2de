//! The block `_`, whose contents are never taken for the engine's own arguments.

use foreknown_base::Site;
use foreknown_diagnostics::{BlockMessage, Suggestion};
use foreknown_syntax::Block;

use super::declared::Declared;
use super::reader::BlockReader;
use super::resource::Resource;

/// The same block, with the contents of its `_` beside its other arguments.
pub(super) fn unescaped(declared: Declared, reader: &mut BlockReader) -> Declared {
    let is_escape = |nested: &Block| &*nested.kind.text == "_";
    if !declared.body().blocks.iter().any(is_escape) {
        return declared;
    }
    let site = |span| Site::new(declared.file.id, span);
    let mut block = declared.block().clone();
    let escapes: Vec<Block> = block
        .body
        .blocks
        .extract_if(.., |it| is_escape(it))
        .collect();
    let first = &escapes[0];
    for second in &escapes[1..] {
        let message = BlockMessage::SecondEscapingBlock;
        reader.duplicate(message, site(first.header), site(second.header));
    }
    for attribute in &first.body.attributes {
        let (name, at) = (attribute.name.text.clone(), site(attribute.name.span));
        if let Some(plain) = block.body.attribute(&name) {
            let message = BlockMessage::EscapedAndPlain { name };
            reader.duplicate(message, site(plain.name.span), at);
        } else if Resource::META_ARGUMENTS.contains(&&*name) {
            // No variable may have such a name, and no plugin SDK lets an argument.
            let suggestion = Suggestion::NONE;
            reader.error(BlockMessage::UnsupportedArgument { name, suggestion }, at);
        } else {
            block.body.attributes.push(attribute.clone());
        }
    }
    block.body.blocks.extend(first.body.blocks.iter().cloned());
    Declared::made(&declared.file, block)
}
