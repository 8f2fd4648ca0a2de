//! Where an expression stands, with the collections that the names around it go through.

use foreknown_plan::SourceFile;
use foreknown_syntax::{Block, Expr, For};

#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub(super) file: &'a SourceFile,
    pub(super) bindings: Vec<Binding<'a>>,
}

#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub name: &'a str,
    pub collection: &'a Expr,
    /// The member is its `.value`, as with `each` and in a `dynamic` block.
    pub is_pair: bool,
}

impl<'a> Scope<'a> {
    pub fn of_block(file: &'a SourceFile, block: &'a Block) -> Scope<'a> {
        let bindings = Vec::new();
        Scope { file, bindings }.with_for_each("each", block)
    }

    pub fn in_nested(&self, block: &'a Block) -> Scope<'a> {
        let iterator = block.body.attribute("iterator");
        let name = iterator.and_then(|iterator| iterator.value.as_keyword());
        match name.or(block.label(0)) {
            Some(name) => self.clone().with_for_each(name, block),
            None => self.clone(),
        }
    }

    pub fn in_loop(&self, each: &'a For) -> Scope<'a> {
        let mut scope = self.clone();
        scope.bindings.push(Binding {
            name: &each.value_variable.text,
            collection: &each.collection,
            is_pair: false,
        });
        scope
    }

    fn with_for_each(mut self, name: &'a str, block: &'a Block) -> Scope<'a> {
        if let Some(for_each) = block.body.attribute("for_each") {
            self.bindings.push(Binding {
                name,
                collection: &for_each.value,
                is_pair: true,
            });
        }
        self
    }
}
