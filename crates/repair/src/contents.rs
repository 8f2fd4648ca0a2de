//! The expressions in a module and in a block, and their values.

use foreknown_syntax::Expr;
use foreknown_value::{Site, Value};

use crate::build::{self, Built};
use crate::expression::Expression;
use crate::module_file::{Block, ModuleFile};

const SAMPLED_INSTANCES: usize = 50;

impl<'a> ModuleFile<'a> {
    pub fn expression(self, expr: &'a Expr) -> Expression<'a> {
        Expression { at: self, expr }
    }

    pub fn local(self, name: &str) -> Option<Expression<'a>> {
        let mut blocks = self.blocks().filter(|block| block.kind() == "locals");
        blocks.find_map(|block| block.argument(name))
    }

    /// Every expression of the whole module.
    pub fn everything(self) -> Vec<Expression<'a>> {
        self.blocks().flat_map(Block::parts).collect()
    }

    /// The references in the whole module that are `address`, or start with it.
    pub fn references_to(self, address: &str) -> Vec<Expression<'a>> {
        let mut all = self.everything();
        all.retain(|code| code.prefix(address).is_some());
        all
    }

    /// What each caller gives for an input.
    pub fn arguments_for(self, input: &str) -> Vec<Expression<'a>> {
        let calls = self.callers().into_iter();
        calls.filter_map(|call| call.argument(input)).collect()
    }

    /// Evaluates an expression in enough of the module's instances to judge by.
    pub fn evaluate(self, expression: &Built) -> Vec<(&'a str, Value)> {
        self.evaluate_in_first(SAMPLED_INSTANCES, expression)
    }

    /// By module instance, leaving out those in which it fails.
    pub fn evaluate_in_first(self, count: usize, expression: &Built) -> Vec<(&'a str, Value)> {
        let text = expression.to_string();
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
            let (value, diagnostics) = self.plan.evaluate(&text, number);
            (!diagnostics.iter().any(|diagnostic| diagnostic.is_error()))
                .then_some((address, value))
        });
        results.collect()
    }
}

impl<'a> Block<'a> {
    /// How its module refers to it.
    pub fn reference(self) -> Built {
        build::name(&self.address())
    }

    pub fn argument(self, name: &str) -> Option<Expression<'a>> {
        Some(self.at.expression(&self.syntax.body.attribute(name)?.value))
    }

    pub fn is_repeated(self) -> bool {
        self.argument("count")
            .or(self.argument("for_each"))
            .is_some()
    }

    /// Its expressions, and those of the blocks that override it.
    pub fn parts_with_overrides(self) -> Vec<Expression<'a>> {
        let address = self.address();
        let same = self.at.blocks().filter(|other| other.address() == address);
        same.flat_map(Block::parts).collect()
    }

    pub fn parts(self) -> Vec<Expression<'a>> {
        let mut parts = Vec::new();
        self.syntax
            .body
            .walk(&mut |expr| parts.push(self.at.expression(expr)));
        parts
    }

    /// The block that its `for_each` names as a whole.
    pub fn leader(self) -> Option<Block<'a>> {
        let for_each = self.argument("for_each")?.resolved();
        let mut blocks = self.at.blocks();
        blocks.find(|block| for_each.is_reference_to(&block.address()))
    }

    /// The blocks whose `for_each` is this block, or one of those.
    pub fn followers(self) -> Vec<Block<'a>> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(address) = found.get(next).map(|block| block.address()) {
            for block in self.at.blocks() {
                let follows = block
                    .argument("for_each")
                    .is_some_and(|for_each| for_each.resolved().is_reference_to(&address));
                if follows && !found.iter().any(|other| other.is(block)) {
                    found.push(block);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }
}
