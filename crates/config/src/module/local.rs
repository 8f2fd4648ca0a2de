//! The entries of `locals` blocks.

use std::rc::Rc;

use foreknown_base::Site;
use foreknown_diagnostics::BlockMessage;

use super::declared::{Argument, Declared};
use super::reader::BlockReader;

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Rc<str>,
    /// The `locals` block that it is in.
    pub(super) declared: Declared,
    position: usize,
}

impl Local {
    pub fn argument(&self) -> Argument<'_> {
        Argument {
            file: self.declared.file.id,
            attribute: &self.declared.body().attributes[self.position],
        }
    }

    pub(super) fn read_all(declared: &Declared, reader: &mut BlockReader) -> Vec<Local> {
        for (file, block) in declared.blocks() {
            let name = block.kind.text.clone();
            reader.error(
                BlockMessage::BlockInLocals { name },
                Site::new(file, block.kind.span),
            );
        }
        let attributes = declared.body().attributes.iter().enumerate();
        attributes
            .map(|(position, attribute)| Local {
                name: attribute.name.text.clone(),
                declared: declared.clone(),
                position,
            })
            .collect()
    }
}
