//! The required arguments and blocks that a resource's elision stood for.

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_plan::diagnostics::{Message, ResourceMessage};
use foreknown_plan::{Diagnostic, Plan};
use foreknown_syntax::{Block, Span};

use super::examples;
use super::filling::{Filling, Gap, add_to_block};
use super::shape::Shape;

/// The top-level blocks that have an elision in them, each by its file and its header.
pub(super) struct ElidedBlocks(BTreeSet<(Rc<str>, String)>);

impl ElidedBlocks {
    pub fn find(plan: &Plan) -> ElidedBlocks {
        let mut elided = BTreeSet::new();
        for file in plan.sources() {
            for block in file.body.blocks.iter().filter(|block| has_elision(block)) {
                elided.insert((file.path.clone(), block.header.text(&file.text).into()));
            }
        }
        ElidedBlocks(elided)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What a plan finds missing in these blocks, now that their elisions are gone.
    pub fn missing(&self, plan: &Plan) -> Missing {
        let mut missing = Missing::default();
        for error in &plan.diagnostics {
            match mistake(&error.message) {
                Some(ResourceMessage::MissingArgument { name, .. }) => {
                    let values = examples::of(&Shape::default(), name).into_iter();
                    let lines = values.map(|value| format!("{name} = {value}")).collect();
                    missing.arguments.extend(self.gap(plan, error, name, lines));
                }
                // Its own arguments are missed in the next round.
                Some(
                    ResourceMessage::MissingBlock { name, .. }
                    | ResourceMessage::TooFewBlocks { name, .. },
                ) => {
                    missing.blocks.extend(self.gap(
                        plan,
                        error,
                        name,
                        vec![format!("{name} {{\n  }}")],
                    ));
                }
                _ => {}
            }
        }
        missing
    }

    /// Each of `lines` might supply what is called `name`.
    fn gap(&self, plan: &Plan, error: &Diagnostic, name: &str, lines: Vec<String>) -> Option<Gap> {
        let site = error.site?;
        let file = plan.source(site.file)?;
        let top = file
            .body
            .blocks
            .iter()
            .find(|block| block.span.covers(site.span()))?;
        if !self
            .0
            .contains(&(file.path.clone(), top.header.text(&file.text).into()))
        {
            return None;
        }
        let block = innermost(top, site.span());
        let labels = top.labels.iter().map(|label| &*label.text);
        Some(Gap {
            name: Vec::from_iter(labels.chain([name])).join("."),
            fillings: lines
                .iter()
                .map(|line| Filling(add_to_block(&file, block, line)))
                .collect(),
        })
    }
}

#[derive(Default)]
pub(super) struct Missing {
    pub arguments: Vec<Gap>,
    pub blocks: Vec<Gap>,
}

fn mistake(message: &Message) -> Option<&ResourceMessage> {
    match message {
        Message::ByNearbyRelease { mistake: inner, .. } => mistake(inner),
        Message::Resource(message) => Some(message),
        _ => None,
    }
}

fn has_elision(block: &Block) -> bool {
    block.body.elided || block.body.blocks.iter().any(has_elision)
}

fn innermost(block: &Block, span: Span) -> &Block {
    let mut nested = block.body.blocks.iter();
    nested
        .find(|nested| nested.span.covers(span))
        .map_or(block, |nested| innermost(nested, span))
}
