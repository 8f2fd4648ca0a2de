//! Arguments read as blocks and blocks read as arguments, where only a schema can tell which is meant.

use std::collections::BTreeSet;

use foreknown_base::ExprId;

use crate::lower::Ids;
use crate::tree::{Attribute, Block, Body, Expr, ExprKind, Name, ObjectItem};

/// Which of several attributes with one name stays.
#[derive(Clone, Copy)]
pub(crate) enum Keep {
    First,
    Last,
}

impl Attribute {
    /// Reads an object, or a tuple of objects, as nested blocks of this attribute's name: what JSON
    /// files and Terraform 0.11 allow. `None` if the value has another shape. Expressions keep their ids.
    pub fn as_blocks(&self) -> Option<Vec<Block>> {
        let mut blocks = Vec::new();
        add_blocks(&self.name, &[], &self.value, &mut blocks)?;
        Some(blocks)
    }
}

fn add_blocks(kind: &Name, labels: &[Name], value: &Expr, blocks: &mut Vec<Block>) -> Option<()> {
    let items = match &value.kind {
        ExprKind::Null => return Some(()),
        ExprKind::Tuple(each) => {
            return (each.iter()).try_for_each(|one| add_blocks(kind, labels, one, blocks));
        }
        ExprKind::Object(items) => items,
        _ => return None,
    };
    let mut body = Body {
        span: value.span,
        is_json: true,
        ..Body::default()
    };
    for item in items {
        let name = Name {
            text: item.key.as_string()?.clone(),
            span: item.key.span,
        };
        match (&*kind.text, labels, &*name.text) {
            ("dynamic", [], _) => add_blocks(kind, &[name], &item.value, blocks)?,
            (_, _, "//") => {}
            (_, _, "dynamic") | ("dynamic", _, "content") => {
                add_blocks(&name, &[], &item.value, &mut body.blocks)?;
            }
            _ => body.attributes.push(Attribute {
                span: name.span.to(item.value.span),
                name,
                value: item.value.clone(),
            }),
        }
    }
    if &*kind.text != "dynamic" || !labels.is_empty() {
        body.remove_repeated_attributes(Keep::Last);
        blocks.push(Block {
            kind: kind.clone(),
            labels: labels.to_vec(),
            header: kind.span,
            span: kind.span.to(body.span),
            body,
            spare_ids: 0..0,
        });
    }
    Some(())
}

impl Body {
    /// Reads the blocks of one kind as Terraform 0.11 reads `labels { a = "b" }`: one block as an
    /// object, several as a tuple of objects. For files parsed with [`crate::ParseOptions::legacy`].
    pub fn blocks_as_value(&self, kind: &str) -> Option<Expr> {
        blocks_as_value(&self.blocks_of(kind).collect::<Vec<_>>())
    }

    /// Leaves one attribute of each name, and gives the names of those that went.
    pub(crate) fn remove_repeated_attributes(&mut self, keep: Keep) -> Vec<Name> {
        if self.attributes.len() < 2 {
            return Vec::new();
        }
        let (mut seen, count) = (BTreeSet::new(), self.attributes.len());
        let mut is_gone = vec![false; count];
        for turn in 0..count {
            let at = match keep {
                Keep::First => turn,
                Keep::Last => count - 1 - turn,
            };
            is_gone[at] = !seen.insert(&*self.attributes[at].name.text);
        }
        let mut is_gone = is_gone.into_iter();
        let removed = self
            .attributes
            .extract_if(.., |_| is_gone.next() == Some(true));
        removed.map(|attribute| attribute.name).collect()
    }
}

fn blocks_as_value(blocks: &[&Block]) -> Option<Expr> {
    let (first, last) = (blocks.first()?, blocks.last()?);
    if blocks.len() == 1 {
        return first.as_object();
    }
    let objects = blocks.iter().map(|block| block.as_object());
    Some(Expr {
        id: first.spare_ids().nth(Block::TUPLE_ID)?,
        span: first.span.to(last.span),
        kind: ExprKind::Tuple(objects.collect::<Option<_>>()?),
    })
}

impl Block {
    /// Of the spare ids, one is for a tuple that starts with this block, and one for its kind as a key.
    const TUPLE_ID: usize = 0;
    const KEY_ID: usize = 1;

    pub(crate) fn new(kind: Name, labels: Vec<Name>, body: Body, ids: &mut Ids) -> Block {
        let header = labels.last().map_or(kind.span, |l| kind.span.to(l.span));
        Block {
            spare_ids: ids.reserve(3 + body.attributes.len() + 2 * labels.len()),
            span: header.to(body.span),
            kind,
            labels,
            header,
            body,
        }
    }

    fn spare_ids(&self) -> impl Iterator<Item = ExprId> {
        self.spare_ids.clone().map(|id| ExprId::new(id as usize))
    }

    /// The body as an object, inside one more for each label.
    fn as_object(&self) -> Option<Expr> {
        let mut ids = self.spare_ids().skip(Block::KEY_ID + 1);
        let key = |name: &Name, id| Expr {
            id,
            span: name.span,
            kind: ExprKind::String(name.text.clone()),
        };
        let mut items = Vec::new();
        for attribute in &self.body.attributes {
            let (key, value) = (key(&attribute.name, ids.next()?), attribute.value.clone());
            items.push(ObjectItem { key, value });
        }
        let mut nested: Vec<&Block> = self.body.blocks.iter().collect();
        nested.sort_by_key(|&block| &block.kind.text);
        for same in nested.chunk_by(|a, b| a.kind.text == b.kind.text) {
            let key = key(&same[0].kind, same[0].spare_ids().nth(Block::KEY_ID)?);
            let value = blocks_as_value(same)?;
            items.push(ObjectItem { key, value });
        }
        items.sort_by_key(|item| item.key.span.start);
        let object = |items, id, span| Expr {
            id,
            span,
            kind: ExprKind::Object(items),
        };
        let mut value = object(items, ids.next()?, self.body.span);
        for label in self.labels.iter().rev() {
            let (key, span) = (key(label, ids.next()?), label.span.to(value.span));
            value = object(vec![ObjectItem { key, value }], ids.next()?, span);
        }
        Some(value)
    }
}
