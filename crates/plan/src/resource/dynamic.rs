//! `dynamic` blocks, expanded into the blocks that they stand for.

use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_syntax::{Attribute, Block, Body, ExprKind, Name, Span};
use foreknown_value::{Key, Operation, Type, Value, View};

use super::blocks::Gathered;
use super::decoder::Decoder;
use crate::expr::hint;
use crate::expr::{Binding, stand_in};
use crate::{Blame, Problem};

const ARGUMENTS: [&str; 3] = ["for_each", "iterator", "labels"];
const INVALID_FOR_EACH: &str = "Invalid dynamic for_each value";

/// Decodes one block's body. The span is its header.
pub(super) type Decode<'d, 'a, 'e> = &'d mut dyn FnMut(&mut Decoder<'a, 'e>, &Body, Span) -> Value;

/// The kind of block that this is, or makes. `None` for a `dynamic` block that does not say.
pub(super) fn made_kind(block: &Block) -> Option<&Name> {
    match &*block.kind.text {
        "dynamic" => block.labels.first(),
        _ => Some(&block.kind),
    }
}

struct Generator<'b> {
    for_each: &'b Attribute,
    iterator: Rc<str>,
    labels: Option<&'b Attribute>,
    content: &'b Block,
}

impl<'a, 'e> Decoder<'a, 'e> {
    /// Decodes a nested block, or each that a `dynamic` block makes.
    pub fn expand(&mut self, block: &Block, gathered: &mut Gathered, decode: Decode<'_, 'a, 'e>) {
        self.depth += 1;
        if *block.kind.text != *"dynamic" {
            let label = block.labels.first().map(|label| label.text.clone());
            gathered
                .objects
                .push((label, decode(self, &block.body, block.header)));
            gathered.headers.push(self.evaluator.site(block.header));
        } else if let Err(problem) = self
            .generator(block)
            .and_then(|generator| self.generate(block, &generator, gathered, decode))
        {
            let stand_in = stand_in(self.evaluator.site(block.header));
            match problem {
                Some(problem) => {
                    self.evaluator.problems.push(*problem);
                    gathered.failed = Some(stand_in);
                }
                None => gathered.unknown = Some(stand_in),
            }
        }
        self.depth -= 1;
    }

    pub fn dynamic_without_type(&mut self, block: &Block) {
        let detail = "A `dynamic` block needs a label that names the kind of block to make.";
        let site = self.evaluator.site(block.header);
        self.evaluator
            .problems
            .push(Problem::error("Missing type for dynamic", detail, site));
    }

    /// The error is `None` where the text is incomplete, which has been reported or excused.
    fn generator<'b>(&self, block: &'b Block) -> Result<Generator<'b>, Option<Box<Problem>>> {
        let body = &block.body;
        let error = |summary: &'static str, detail: String, span| {
            Some(Box::new(Problem::error(
                summary,
                detail,
                self.evaluator.site(span),
            )))
        };
        let lacks = |summary, what| {
            error(
                summary,
                format!("A `dynamic` block needs {what}."),
                block.header,
            )
            .filter(|_| !body.is_incomplete())
        };
        if let Some(label) = block.labels.get(1) {
            return Err(error(
                "Extraneous label for dynamic",
                "A `dynamic` block takes one label.".into(),
                label.span,
            ));
        }
        if let Some(other) = body
            .attributes
            .iter()
            .find(|attribute| !ARGUMENTS.contains(&&*attribute.name.text))
        {
            let (name, hint) = (&other.name.text, hint(&other.name.text, ARGUMENTS));
            let detail = format!(
                "A `dynamic` block has no argument `{name}`: the block's own go in `content`.{hint}"
            );
            return Err(error("Unsupported argument", detail, other.name.span));
        }
        if let Some(other) = body
            .blocks
            .iter()
            .find(|nested| *nested.kind.text != *"content")
        {
            let detail = format!(
                "A `dynamic` block holds only `content`, and `{}` goes in that.",
                other.kind.text
            );
            return Err(error("Unsupported block type", detail, other.kind.span));
        }
        let for_each = body
            .attribute("for_each")
            .ok_or_else(|| lacks("Missing required argument", "the argument `for_each`"))?;
        let content = body
            .blocks
            .first()
            .ok_or_else(|| lacks("Missing dynamic content block", "a `content` block"))?;
        if let Some(second) = body.blocks.get(1) {
            return Err(error(
                "Extraneous dynamic content block",
                "A `dynamic` block has one `content`.".into(),
                second.header,
            ));
        }
        let iterator = match body.attribute("iterator").map(|attribute| &attribute.value) {
            None => block.label(0).unwrap_or_default(),
            Some(expr) if expr.kind == ExprKind::Unread => return Err(None),
            Some(expr) => expr.as_keyword().ok_or_else(|| {
                let summary = if expr.as_reference().is_some() {
                    "Invalid dynamic iterator name"
                } else {
                    "Invalid expression"
                };
                error(
                    summary,
                    "`iterator` takes one bare name, without quotes.".into(),
                    expr.span,
                )
            })?,
        };
        Ok(Generator {
            for_each,
            iterator: iterator.into(),
            labels: body.attribute("labels"),
            content,
        })
    }

    fn generate(
        &mut self,
        block: &Block,
        generator: &Generator,
        gathered: &mut Gathered,
        decode: Decode<'_, 'a, 'e>,
    ) -> Result<(), Option<Box<Problem>>> {
        let header = self.evaluator.site(block.header);
        let content = self.evaluator.site(generator.content.header);
        let written = self.evaluator.eval(&generator.for_each.value);
        self.check_iterable(&written, generator.for_each.value.span)
            .map_err(Some)?;
        if written.is_unknown() {
            let unknown =
                Value::unknown(Type::Dynamic).derived(|| Operation::Dynamic, header, [&written]);
            let outer = self.stands_for.replace(unknown.clone());
            let made = self.generate_one(generator, unknown.clone(), unknown.clone(), decode);
            self.stands_for = outer;
            gathered.objects.push(made);
            gathered.headers.push(content);
            gathered.unknown = Some(unknown);
            return Ok(());
        }
        let collection = written.as_sample(false);
        gathered.marks.add(collection.marks());
        if self.stands_for.is_none() && collection.members().next().is_some() {
            self.evaluator.use_content(content);
        }
        let marks = collection.marks().without_sample();
        for (index, member) in collection.members().enumerate() {
            if !self.evaluator.run.spend(1) {
                return Err(None);
            }
            let key = match (collection.view(), collection.marks().sample_name()) {
                (View::Map(entries) | View::Object(entries), _) => {
                    Value::string(entries[index].0.clone())
                }
                (View::Set(_), _) => member.clone(),
                (_, Some(name)) => Value::opaque(Type::Dynamic, &format!("keys({name})[{index}]")),
                _ => Value::number(index),
            };
            let (key, member) = (key.with_marks(&marks), member.clone().with_marks(&marks));
            gathered
                .objects
                .push(self.generate_one(generator, key, member, decode));
            gathered.headers.push(content);
        }
        Ok(())
    }

    fn check_iterable(&self, value: &Value, span: Span) -> Result<(), Box<Problem>> {
        let error =
            |detail: String| Problem::error(INVALID_FOR_EACH, detail, self.evaluator.site(span));
        let problem = if value.is_undetermined() {
            return Ok(());
        } else if value.ty().is_primitive() {
            error(format!(
                "A `dynamic` block runs over a collection, and this is a {}.",
                value.ty()
            ))
        } else if value.is_null() {
            error("A `dynamic` block runs over a collection, and this is null. For no blocks, give it an empty one.".into())
        } else if value.marks().is_sensitive()
            && !value.ty().is_dynamic()
            && !self
                .evaluator
                .run
                .engine
                .has(behaviour::SENSITIVE_DYNAMIC_BLOCKS)
        {
            error(
                "In this release, a `dynamic` block cannot run over a sensitive collection.".into(),
            )
            .blaming(Blame::sensitive(value))
        } else {
            return Ok(());
        };
        Err(problem.into())
    }

    fn generate_one(
        &mut self,
        generator: &Generator,
        key: Value,
        value: Value,
        decode: Decode<'_, 'a, 'e>,
    ) -> (Option<Key>, Value) {
        let value = Value::object(vec![("key".into(), key), ("value".into(), value)]);
        self.evaluator.bindings.push(Binding {
            name: generator.iterator.clone(),
            value,
        });
        let labels = generator.labels.map(|labels| self.evaluate(&labels.value));
        let label = labels.and_then(|labels| labels.members().next()?.as_key().cloned());
        let object = decode(self, &generator.content.body, generator.content.header);
        self.evaluator.bindings.pop();
        (label, object)
    }
}
