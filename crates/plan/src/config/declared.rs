use std::cell::OnceCell;
use std::rc::Rc;

use foreknown_syntax::{Attribute, Block, Body, Expr, ExprKind};
use foreknown_value::Site;

use crate::SourceFile;

/// A top-level block, with its overrides merged in.
#[derive(Clone, Debug)]
pub struct Declared {
    pub file: Rc<SourceFile>,
    held: Held,
    /// The arguments and kinds of nested block that come from an override file.
    overridden: Vec<(Rc<str>, u32)>,
    /// The overrides that have a `lifecycle`, which is checked but does not replace the base's.
    lifecycle_overrides: Vec<Declared>,
    /// Every reference to the block asks for this.
    repetition: OnceCell<Option<&'static str>>,
}

#[derive(Clone, Debug)]
enum Held {
    InFile(usize),
    Made(Rc<Block>),
}

/// An argument, with the file that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    pub file: u32,
    pub attribute: &'a Attribute,
}

impl<'a> Argument<'a> {
    pub fn expr(self) -> &'a Expr {
        &self.attribute.value
    }

    /// Where its value is.
    pub fn site(self) -> Site {
        crate::config::site(self.file, self.attribute.value.span)
    }

    pub fn name_site(self) -> Site {
        crate::config::site(self.file, self.attribute.name.span)
    }
}

impl Declared {
    pub(super) fn in_file(file: &Rc<SourceFile>, index: usize) -> Declared {
        Declared {
            file: file.clone(),
            held: Held::InFile(index),
            overridden: Vec::new(),
            lifecycle_overrides: Vec::new(),
            repetition: OnceCell::new(),
        }
    }

    pub(super) fn made(file: &Rc<SourceFile>, block: Block) -> Declared {
        Declared {
            file: file.clone(),
            held: Held::Made(Rc::new(block)),
            overridden: Vec::new(),
            lifecycle_overrides: Vec::new(),
            repetition: OnceCell::new(),
        }
    }

    pub fn block(&self) -> &Block {
        match &self.held {
            Held::InFile(index) => &self.file.body.blocks[*index],
            Held::Made(block) => block,
        }
    }

    pub fn body(&self) -> &Body {
        &self.block().body
    }

    pub fn header(&self) -> Site {
        self.file.site(self.block().header)
    }

    /// The file that holds the argument, or the nested blocks, of this name.
    /// The blocks that `dynamic` makes go by the name that they make.
    pub fn file_of(&self, name: &str) -> u32 {
        let overridden = self
            .overridden
            .iter()
            .rev()
            .find(|(overridden, _)| &**overridden == name);
        overridden.map_or(self.file.id, |(_, file)| *file)
    }

    pub fn argument(&self, name: &str) -> Option<Argument<'_>> {
        let attribute = self.body().attribute(name)?;
        Some(Argument {
            file: self.file_of(name),
            attribute,
        })
    }

    pub fn arguments(&self) -> impl Iterator<Item = Argument<'_>> {
        let attributes = self.body().attributes.iter();
        attributes.map(|attribute| Argument {
            file: self.file_of(&attribute.name.text),
            attribute,
        })
    }

    /// `count` or `for_each`, if it sets one.
    pub(crate) fn repetition(&self) -> Option<&'static str> {
        let mut names = ["count", "for_each"].into_iter();
        *self
            .repetition
            .get_or_init(|| names.find(|name| self.argument(name).is_some()))
    }

    /// An argument of the `lifecycle` block.
    pub fn lifecycle(&self, name: &str) -> Option<Argument<'_>> {
        let (file, block) = self.blocks_of("lifecycle").next()?;
        let attribute = block.body.attribute(name)?;
        Some(Argument { file, attribute })
    }

    /// The `lifecycle` blocks of its overrides, each with its file.
    pub(crate) fn overriding_lifecycles(&self) -> impl Iterator<Item = (u32, &Block)> {
        let overrides = self.lifecycle_overrides.iter();
        overrides.flat_map(|over| over.blocks_of("lifecycle"))
    }

    /// The `ignore_changes` that counts: an override's replaces it only with a list that is not empty.
    pub(crate) fn ignored(&self) -> Option<Argument<'_>> {
        let overrides = self.lifecycle_overrides.iter().rev();
        overrides
            .filter_map(|over| over.lifecycle("ignore_changes"))
            .find(
                |list| matches!(&list.expr().kind, ExprKind::Tuple(members) if !members.is_empty()),
            )
            .or_else(|| self.lifecycle("ignore_changes"))
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (u32, &'a Block)> {
        self.blocks()
            .filter(move |(_, block)| &*block.kind.text == kind)
    }

    /// Reads nested blocks as arguments, as Terraform 0.11 does where no schema says otherwise.
    pub(super) fn with_blocks_as_arguments(self) -> Declared {
        if self.body().blocks.is_empty() {
            return self;
        }
        let mut block = self.block().clone();
        for nested in std::mem::take(&mut block.body.blocks) {
            let value = self.body().blocks_as_value(&nested.kind.text);
            if let Some(value) = value.filter(|_| block.body.attribute(&nested.kind.text).is_none())
            {
                block.body.attributes.push(Attribute {
                    name: nested.kind,
                    value,
                    span: nested.span,
                });
            }
        }
        Declared::made(&self.file, block)
    }

    /// The nested blocks, each with its file.
    pub fn blocks(&self) -> impl Iterator<Item = (u32, &Block)> {
        self.body()
            .blocks
            .iter()
            .map(|block| (self.file_of(made_kind(block)), block))
    }

    /// How many expressions it holds.
    pub(super) fn size(&self) -> u64 {
        let mut size = 0;
        self.body().walk(&mut |_| size += 1);
        size
    }

    /// Arguments replace those of their name, and blocks all those of their kind.
    pub(super) fn apply_override(&mut self, over: &Declared) {
        let mut block = self.block().clone();
        let names = over
            .body()
            .attributes
            .iter()
            .map(|attribute| &*attribute.name.text);
        let has_lifecycle = matches!(
            &*block.kind.text,
            "resource" | "data" | "ephemeral" | "module"
        );
        let (lifecycles, added): (Vec<_>, Vec<_>) = (over.body().blocks.iter())
            .partition(|nested| has_lifecycle && &*nested.kind.text == "lifecycle");
        if !lifecycles.is_empty() {
            self.lifecycle_overrides.push(over.clone());
        }
        for name in names.chain(added.iter().copied().map(made_kind)) {
            block
                .body
                .attributes
                .retain(|attribute| &*attribute.name.text != name);
            block.body.blocks.retain(|nested| made_kind(nested) != name);
            self.overridden.push((name.into(), over.file.id));
        }
        block.body.blocks.extend(added.into_iter().cloned());
        block
            .body
            .attributes
            .extend(over.body().attributes.iter().cloned());
        self.held = Held::Made(Rc::new(block));
        self.repetition.take();
    }
}

fn made_kind(block: &Block) -> &str {
    match &*block.kind.text {
        "dynamic" => block.label(0).unwrap_or_default(),
        kind => kind,
    }
}
