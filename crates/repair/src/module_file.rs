//! Files and blocks, as parts of the modules that a plan loaded.

use foreknown_plan::config::{Item, Module};
use foreknown_plan::{Plan, SourceFile};
use foreknown_syntax::Span;
use foreknown_value::Site;

/// A file, as part of one module call.
#[derive(Clone, Copy)]
pub(crate) struct ModuleFile<'a> {
    pub plan: &'a Plan,
    pub node: usize,
    pub file: &'a SourceFile,
}

/// A block, as part of one module call.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub at: ModuleFile<'a>,
    pub syntax: &'a foreknown_syntax::Block,
}

impl<'a> ModuleFile<'a> {
    /// An argument of a call has the called module's number, and a resource's header has none.
    pub fn of(plan: &'a Plan, site: Site) -> Option<ModuleFile<'a>> {
        if site == Site::default() {
            return None;
        }
        let node = plan.node_of(site);
        let parent = plan.nodes().get(node)?.parent.map(|(parent, _)| parent);
        let nodes = [node]
            .into_iter()
            .chain(parent)
            .chain(0..plan.nodes().len());
        let mut files = nodes.flat_map(|node| ModuleFile::all(plan, node));
        files.find(|at| at.file.id == site.file)
    }

    pub fn root(plan: &'a Plan) -> Option<ModuleFile<'a>> {
        ModuleFile::all(plan, 0).next()
    }

    /// Each file of a module.
    pub fn all(plan: &'a Plan, node: usize) -> impl Iterator<Item = ModuleFile<'a>> {
        let files = plan.nodes()[node].module.files.iter();
        files.map(move |file| ModuleFile { plan, node, file })
    }

    /// One file of each module call, from which [`ModuleFile::everything`] reaches the others.
    pub fn in_every_module(plan: &'a Plan) -> impl Iterator<Item = ModuleFile<'a>> {
        (0..plan.nodes().len()).filter_map(|node| ModuleFile::all(plan, node).next())
    }

    pub fn module(self) -> &'a Module {
        &self.plan.nodes()[self.node].module
    }

    pub fn prefix(self) -> &'a str {
        &self.plan.nodes()[self.node].prefix
    }

    pub fn text(self, span: Span) -> &'a str {
        span.text(&self.file.text)
    }

    pub fn is_root(self) -> bool {
        self.plan.nodes()[self.node].parent.is_none()
    }

    pub fn is_published(self) -> bool {
        self.plan.workspace().is_published(&self.file.path)
    }

    /// The top-level blocks of the whole module.
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        ModuleFile::all(self.plan, self.node).flat_map(|at| {
            at.file
                .body
                .blocks
                .iter()
                .map(move |block| Block { at, syntax: block })
        })
    }

    /// The block with an address such as `var.zones`, `module.vpc` or `data.aws_ami.base`.
    pub fn block(self, address: &str) -> Option<Block<'a>> {
        self.blocks().find(|block| block.address() == address)
    }

    pub fn variable(self, name: &str) -> Option<Block<'a>> {
        let mut variables = self.blocks().filter(|block| block.kind() == "variable");
        variables.find(|block| block.label() == Some(name))
    }

    pub fn block_around(self, span: Span) -> Option<Block<'a>> {
        let block = self
            .file
            .body
            .blocks
            .iter()
            .find(|block| block.span.covers(span))?;
        Some(Block {
            at: self,
            syntax: block,
        })
    }

    /// The addresses of the module's items that refer to one.
    pub fn readers_of(self, address: &str) -> Vec<String> {
        let module = self.module();
        let index = module
            .items
            .iter()
            .position(|item| item.address() == address);
        let links = index.into_iter().flat_map(|index| module.links_to(index));
        let readers = links.map(|(reader, _)| Item::address(&module.items[reader]));
        let mut readers: Vec<String> = readers.collect();
        readers.dedup();
        readers
    }

    /// The `module` block that makes this call.
    pub fn caller(self) -> Option<Block<'a>> {
        let (parent, index) = self.plan.nodes()[self.node].parent?;
        let at = ModuleFile::all(self.plan, parent).next()?;
        at.block(&at.module().items[index].address())
    }

    /// Every call of this module's folder, this one too.
    pub fn calls(self) -> impl Iterator<Item = ModuleFile<'a>> {
        let nodes = self.plan.nodes().iter().enumerate();
        let same = nodes.filter(move |(_, node)| node.module.folder == self.module().folder);
        same.map(move |(node, _)| ModuleFile { node, ..self })
    }

    /// Each `module` block that calls this module's folder.
    pub fn callers(self) -> Vec<Block<'a>> {
        let mut callers: Vec<Block> = Vec::new();
        for call in self.calls().filter_map(ModuleFile::caller) {
            if !callers.iter().any(|seen| seen.is(call)) {
                callers.push(call);
            }
        }
        callers
    }
}

/// The block of something with a module path, such as `module.vpc.aws_subnet.private`.
pub(crate) fn block_at<'a>(plan: &'a Plan, address: &str) -> Option<Block<'a>> {
    plan.nodes().iter().enumerate().find_map(|(node, called)| {
        let own = address.strip_prefix(&*called.prefix)?;
        ModuleFile::all(plan, node).next()?.block(own)
    })
}

impl<'a> Block<'a> {
    /// The top-level block that a site is in.
    pub fn around(plan: &'a Plan, site: Site) -> Option<Block<'a>> {
        ModuleFile::of(plan, site)?.block_around(site.span())
    }

    pub fn kind(self) -> &'a str {
        &self.syntax.kind.text
    }

    /// The first label: a resource's type, or the name of a variable, an output or a call.
    pub fn label(self) -> Option<&'a str> {
        self.syntax.label(0)
    }

    /// With its module path.
    pub fn full_address(self) -> String {
        format!("{}{}", self.at.prefix(), self.address())
    }

    /// Within its module, as [`Item::address`] has it.
    pub fn address(self) -> String {
        let start = match self.kind() {
            "resource" => None,
            "variable" => Some("var"),
            kind => Some(kind),
        };
        let labels = self.syntax.labels.iter().map(|label| &*label.text);
        start
            .into_iter()
            .chain(labels)
            .collect::<Vec<_>>()
            .join(".")
    }

    pub fn is(self, other: Block) -> bool {
        std::ptr::eq(self.syntax, other.syntax)
    }

    pub fn nested(self, kind: &'a str) -> impl Iterator<Item = Block<'a>> {
        let blocks = self.syntax.body.blocks_of(kind);
        blocks.map(move |block| Block {
            syntax: block,
            ..self
        })
    }

    /// For a `module` block, a file of the module that it calls.
    pub fn called_module(self) -> Option<ModuleFile<'a>> {
        if self.kind() != "module" {
            return None;
        }
        let (index, _) = self.at.module().call(self.label()?)?;
        let child = self.at.plan.nodes()[self.at.node].child(index)?;
        ModuleFile::all(self.at.plan, child).next()
    }
}
