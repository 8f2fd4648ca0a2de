//! Files and blocks, as parts of the modules that a plan loaded.

use foreknown_plan::config::{Item, Module};
use foreknown_plan::{Plan, SourceFile};
use foreknown_syntax::{Block, Expr, Span};
use foreknown_value::{Site, Value};

use crate::expression::Expression;

const SAMPLED_INSTANCES: usize = 50;

/// A file, as part of one module call.
#[derive(Clone, Copy)]
pub(crate) struct ModuleFile<'a> {
    pub plan: &'a Plan,
    pub node: usize,
    pub file: &'a SourceFile,
}

#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    pub at: ModuleFile<'a>,
    pub block: &'a Block,
}

impl<'a> ModuleFile<'a> {
    /// An argument of a call has the called module's number, and a resource's header has none.
    pub fn of(plan: &'a Plan, site: Site) -> Option<ModuleFile<'a>> {
        let node = plan.node_of(site);
        let parent = plan.nodes().get(node)?.parent.map(|(parent, _)| parent);
        let mut nodes = [node]
            .into_iter()
            .chain(parent)
            .chain(0..plan.nodes().len());
        nodes
            .find_map(|node| ModuleFile::all(plan, node).find(|place| place.file.id == site.file))
            .filter(|_| site != Site::default())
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

    pub fn code(self, expr: &'a Expr) -> Expression<'a> {
        Expression { at: self, expr }
    }

    pub fn is_published(self) -> bool {
        self.plan.workspace().is_published(&self.file.path)
    }

    /// The top-level blocks of the whole module.
    pub fn sections(self) -> impl Iterator<Item = Section<'a>> {
        ModuleFile::all(self.plan, self.node).flat_map(|at| {
            at.file
                .body
                .blocks
                .iter()
                .map(move |block| Section { at, block })
        })
    }

    /// The block with an address such as `var.zones`, `module.vpc` or `data.aws_ami.base`.
    pub fn section(self, address: &str) -> Option<Section<'a>> {
        self.sections().find(|section| section.address() == address)
    }

    pub fn section_around(self, span: Span) -> Option<Section<'a>> {
        let block = self
            .file
            .body
            .blocks
            .iter()
            .find(|block| block.span.covers(span))?;
        Some(Section { at: self, block })
    }

    pub fn local(self, name: &str) -> Option<Expression<'a>> {
        let mut blocks = self.sections().filter(|section| section.kind() == "locals");
        blocks.find_map(|section| section.argument(name))
    }

    /// Every expression of the whole module.
    pub fn everything(self) -> Vec<Expression<'a>> {
        self.sections().flat_map(Section::parts).collect()
    }

    /// The references in the whole module that are `address`, or start with it.
    pub fn references_to(self, address: &str) -> Vec<Expression<'a>> {
        let mut all = self.everything();
        all.retain(|code| code.span_of(address).is_some());
        all
    }

    /// The `module` block that makes this call.
    pub fn caller(self) -> Option<Section<'a>> {
        let (parent, index) = self.plan.nodes()[self.node].parent?;
        let at = ModuleFile::all(self.plan, parent).next()?;
        at.section(&at.module().items[index].address())
    }

    /// Every call of this module's folder, this one too.
    pub fn calls(self) -> impl Iterator<Item = ModuleFile<'a>> {
        let nodes = self.plan.nodes().iter().enumerate();
        let same = nodes.filter(move |(_, node)| node.module.folder == self.module().folder);
        same.map(move |(node, _)| ModuleFile { node, ..self })
    }

    /// Each `module` block that calls this module's folder.
    pub fn callers(self) -> Vec<Section<'a>> {
        let mut callers: Vec<Section> = Vec::new();
        for call in self.calls().filter_map(ModuleFile::caller) {
            if !callers.iter().any(|seen| seen.is(call)) {
                callers.push(call);
            }
        }
        callers
    }

    /// What each caller gives for an input.
    pub fn arguments_for(self, input: &str) -> Vec<Expression<'a>> {
        let calls = self.callers().into_iter();
        calls.filter_map(|call| call.argument(input)).collect()
    }

    /// Evaluates text in enough of the module's instances to judge by.
    pub fn evaluate(self, text: &str) -> Vec<(&'a str, Value)> {
        self.evaluate_in_first(SAMPLED_INSTANCES, text)
    }

    /// By module instance, leaving out those in which it fails.
    pub fn evaluate_in_first(self, count: usize, text: &str) -> Vec<(&'a str, Value)> {
        let is_here = |module| {
            self.plan.node_of(Site {
                module,
                ..Site::default()
            }) == self.node
        };
        let instances = self
            .plan
            .module_instances()
            .filter(|(number, _)| is_here(*number));
        let results = instances.take(count).filter_map(|(number, address)| {
            let (value, problems) = self.plan.evaluate(text, number);
            (!problems.iter().any(|problem| problem.is_error())).then_some((address, value))
        });
        results.collect()
    }
}

/// The block of something with a module path, such as `module.vpc.aws_subnet.private`.
pub(crate) fn section_at<'a>(plan: &'a Plan, address: &str) -> Option<Section<'a>> {
    plan.nodes().iter().enumerate().find_map(|(node, called)| {
        let own = address.strip_prefix(&*called.prefix)?;
        ModuleFile::all(plan, node).next()?.section(own)
    })
}

impl<'a> Section<'a> {
    pub fn kind(self) -> &'a str {
        &self.block.kind.text
    }

    /// Within its module, as [`Item::address`] has it.
    pub fn address(self) -> String {
        let start = match self.kind() {
            "resource" => None,
            "variable" => Some("var"),
            kind => Some(kind),
        };
        let labels = self.block.labels.iter().map(|label| &*label.text);
        start
            .into_iter()
            .chain(labels)
            .collect::<Vec<_>>()
            .join(".")
    }

    pub fn is(self, other: Section) -> bool {
        std::ptr::eq(self.block, other.block)
    }

    pub fn argument(self, name: &str) -> Option<Expression<'a>> {
        Some(self.at.code(&self.block.body.attribute(name)?.value))
    }

    pub fn nested(self, kind: &'a str) -> impl Iterator<Item = Section<'a>> {
        let blocks = self.block.body.blocks_of(kind);
        blocks.map(move |block| Section { block, ..self })
    }

    pub fn is_repeated(self) -> bool {
        self.argument("count")
            .or(self.argument("for_each"))
            .is_some()
    }

    /// Its expressions, and those of the blocks that override it.
    pub fn parts_with_overrides(self) -> Vec<Expression<'a>> {
        let address = self.address();
        let same = self
            .at
            .sections()
            .filter(|other| other.address() == address);
        same.flat_map(Section::parts).collect()
    }

    pub fn parts(self) -> Vec<Expression<'a>> {
        let mut parts = Vec::new();
        self.block
            .body
            .walk(&mut |expr| parts.push(self.at.code(expr)));
        parts
    }

    /// The block that its `for_each` names as a whole.
    pub fn leader(self) -> Option<Section<'a>> {
        self.at
            .section(self.argument("for_each")?.resolved().text())
    }

    /// The blocks whose `for_each` is this block, or one of those.
    pub fn followers(self) -> Vec<Section<'a>> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(address) = found.get(next).map(|block| block.address()) {
            for block in self.at.sections() {
                let follows = block
                    .argument("for_each")
                    .is_some_and(|for_each| for_each.resolved().text() == address);
                if follows && !found.iter().any(|other| other.is(block)) {
                    found.push(block);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// The addresses of the items of its module that refer to it.
    pub fn readers(self) -> Vec<String> {
        let (module, address) = (self.at.module(), self.address());
        let index = module
            .items
            .iter()
            .position(|item| item.address() == address);
        let links = index.into_iter().flat_map(|index| module.links_to(index));
        let mut readers: Vec<_> = links
            .map(|(reader, _)| Item::address(&module.items[reader]))
            .collect();
        readers.dedup();
        readers
    }
}
