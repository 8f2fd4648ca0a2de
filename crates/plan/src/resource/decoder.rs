//! A body, to the configured value that the engine sends to the provider.

use foreknown_base::behaviour;
use foreknown_providers::facts::Kind;
use foreknown_providers::{ChosenBy, Fidelity, Release, Schema};
use foreknown_syntax::{Attribute, Block, Body, Span};
use foreknown_value::{Cause, Origin, Value};

use super::blocks::Gathered;
use super::dynamic::made_kind;
use crate::Problem;
use crate::config::{Declared, Resource};
use crate::expr::Evaluator;
use crate::expr::hint;

/// Its hint compares a name with all those of the schema.
const DISAGREEMENT_STEPS: u64 = 100;
const PROVIDER_META_ARGUMENTS: [&str; 3] = ["alias", "version", "for_each"];

pub(super) struct Decoder<'a, 'e> {
    pub evaluator: &'a mut Evaluator<'e>,
    declared: &'a Declared,
    pub kind: Kind,
    /// The resource's type, or the provider's name.
    pub owner: &'a str,
    pub address: &'a str,
    pub release: &'a Release,
    pub validating: bool,
    /// How many nested blocks it is inside.
    pub depth: usize,
    /// Inside a `dynamic` block over an unknown, which every argument then takes after.
    pub stands_for: Option<Value>,
    /// What the provider refuses. It sees only a body in which the engine found nothing wrong.
    pub refusals: Vec<Problem>,
}

impl<'a, 'e> Decoder<'a, 'e> {
    pub fn new(
        evaluator: &'a mut Evaluator<'e>,
        declared: &'a Declared,
        kind: Kind,
        owner: &'a str,
        address: &'a str,
        release: &'a Release,
    ) -> Self {
        Decoder {
            evaluator,
            declared,
            kind,
            owner,
            address,
            release,
            validating: false,
            depth: 0,
            stands_for: None,
            refusals: Vec::new(),
        }
    }

    /// An object with an entry for each of the schema's slots.
    pub fn decode(mut self, schema: &Schema) -> Value {
        let (file, earlier) = (self.evaluator.file, self.evaluator.problems.len());
        let block = self.declared.block();
        let value = self.object(schema, &block.body, block.header);
        if !self.evaluator.problems[earlier..]
            .iter()
            .any(Problem::is_error)
        {
            self.evaluator.problems.append(&mut self.refusals);
        }
        self.evaluator.file = file;
        value
    }

    /// An object of what is written, for want of a schema.
    pub fn decode_open(mut self) -> Value {
        let file = self.evaluator.file;
        let value = self.open_object(self.declared.body());
        self.evaluator.file = file;
        value
    }

    pub fn is_loose(&self) -> bool {
        self.evaluator.run.engine.has(behaviour::LOOSE_LANGUAGE)
    }

    /// Whether the provider gets to see this argument or kind of block. Also turns to its file.
    pub fn enters(&mut self, name: &str) -> bool {
        if self.depth > 0 {
            return true;
        }
        self.evaluator.file = self.declared.file_of(name);
        match self.kind {
            Kind::Settings => !PROVIDER_META_ARGUMENTS.contains(&name),
            _ => {
                !Resource::META_ARGUMENTS.contains(&name) && !Resource::META_BLOCKS.contains(&name)
            }
        }
    }

    pub fn object(&mut self, schema: &Schema, body: &Body, header: Span) -> Value {
        let mut values: Vec<Option<Value>> = vec![None; schema.slots.len()];
        let mut gathered: Vec<(usize, Gathered)> = Vec::new();
        let position = |name: &str| {
            schema
                .position(name)
                .filter(|&at| !schema.slots[at].is_extra)
        };
        for attribute in &body.attributes {
            if !self.enters(&attribute.name.text) {
                continue;
            }
            let Some(at) = position(&attribute.name.text) else {
                self.unsupported_argument(schema, attribute, body);
                continue;
            };
            let slot = &schema.slots[at];
            let as_blocks = (body.is_json && !slot.takes_argument())
                || (self.is_loose() && slot.takes_blocks());
            match as_blocks.then(|| attribute.as_blocks()).flatten() {
                Some(blocks) => blocks
                    .iter()
                    .for_each(|block| self.gather(slot, block, Gathered::of(&mut gathered, at))),
                None if slot.takes_argument() || self.is_loose() => {
                    values[at] =
                        Some(self.argument(schema, slot, &attribute.name, &attribute.value))
                }
                None => self.unsupported_argument(schema, attribute, body),
            }
        }
        for block in &body.blocks {
            let Some(kind) = made_kind(block) else {
                self.dynamic_without_type(block);
                continue;
            };
            if !self.enters(&kind.text) {
                continue;
            }
            match position(&kind.text).map(|at| (at, &schema.slots[at])) {
                Some((at, slot)) if slot.takes_blocks() => {
                    self.gather(slot, block, Gathered::of(&mut gathered, at))
                }
                Some((at, slot)) if self.is_loose() => {
                    if let Some(expr) = body
                        .blocks_as_value(&kind.text)
                        .filter(|_| values[at].is_none())
                    {
                        values[at] = Some(self.argument(schema, slot, kind, &expr));
                    }
                }
                _ => self.unsupported_block(schema, block),
            }
        }
        if self.depth == 0 {
            self.evaluator.file = self.declared.file.id;
        }
        for (at, blocks) in gathered {
            values[at] = self.collect(&schema.slots[at], blocks, body, header);
        }
        for (slot, value) in schema.slots.iter().zip(&mut values) {
            if slot.about.required && value.is_none() {
                *value = self.missing(slot, body, header);
            }
        }
        schema.object(values)
    }

    /// An error if the facts are the release's own, a warning if they are a neighbour's.
    pub fn disagreement(
        &self,
        summary: impl Into<std::borrow::Cow<'static, str>>,
        detail: String,
        span: Span,
    ) -> Option<Problem> {
        self.evaluator.run.spend(DISAGREEMENT_STEPS);
        let site = self.evaluator.site(span);
        let is_guessed = matches!(
            self.release.chosen_by,
            ChosenBy::Newest | ChosenBy::Constraints
        );
        let fidelity = match self.release.fidelity {
            // Terraform 0.11 cannot run today's providers, so it would get an older release.
            Fidelity::Exact if is_guessed && self.is_loose() => Fidelity::Nearby,
            fidelity => fidelity,
        };
        match (fidelity, &self.release.facts) {
            (Fidelity::Subset, _) => None,
            (Fidelity::Nearby, Some(facts)) => {
                let detail = format!(
                    "{detail} That holds for {} {facts}; the release in use may differ.",
                    self.release.provider
                );
                Some(Problem::warning(summary, detail, site))
            }
            _ => Some(Problem::error(summary, detail, site)),
        }
    }

    /// Reports a [disagreement](Self::disagreement), and gives what stands in for the value.
    pub fn disagree(
        &mut self,
        summary: impl Into<std::borrow::Cow<'static, str>>,
        detail: String,
        span: Span,
    ) -> Value {
        let problem = self.disagreement(summary, detail, span);
        let origin = match &problem {
            Some(problem) if problem.is_error() => Origin::Error,
            _ => Origin::Missing(
                format!("the facts for `{}` do not fit this block", self.owner).into(),
            ),
        };
        self.evaluator.problems.extend(problem);
        Value::undetermined(
            foreknown_value::Type::Dynamic,
            Cause::origin(origin, self.evaluator.site(span)),
        )
    }

    /// For a sentence.
    pub fn place(&self) -> String {
        match (self.depth, self.kind) {
            (0, Kind::Settings) => format!("The {} provider", self.owner),
            (0, _) => format!("`{}`", self.owner),
            _ => format!("This block of `{}`", self.owner),
        }
    }

    fn unsupported_argument(&mut self, schema: &Schema, attribute: &Attribute, body: &Body) {
        let name = &*attribute.name.text;
        let settable = schema
            .slots
            .iter()
            .filter(|slot| slot.takes_argument() && slot.about.is_settable());
        let hint = match schema.slot(name) {
            Some(_) => {
                format!(" It has a block of that name: write `{name} {{ … }}`, without `=`.")
            }
            None => hint(name, settable.map(|slot| &*slot.name)),
        };
        let summary = match (body.is_json, schema.slot(name)) {
            (true, None) => "Extraneous JSON object property",
            (true, Some(_)) => "Incorrect JSON value type",
            (false, _) => "Unsupported argument",
        };
        self.disagree(
            summary,
            format!("{} has no argument `{name}`.{hint}", self.place()),
            attribute.name.span,
        );
        self.apart(|decoder| _ = decoder.evaluator.eval(&attribute.value));
    }

    fn unsupported_block(&mut self, schema: &Schema, block: &Block) {
        let kind = made_kind(block).unwrap_or(&block.kind);
        let name = &*kind.text;
        let kinds = schema.slots.iter().filter(|slot| slot.takes_blocks());
        let hint = match schema.slot(name) {
            Some(_) => format!(" It has an argument of that name: write `{name} = …`."),
            None => hint(name, kinds.map(|slot| &*slot.name)),
        };
        self.disagree(
            "Unsupported block type",
            format!("{} has no block `{name}`.{hint}", self.place()),
            kind.span,
        );
        self.apart(|decoder| decoder.gather_open(block, &mut Gathered::default()));
    }

    /// Evaluates what the facts have no place for, so that it is coloured. If the facts are
    /// certain, the engine never gets that far, and its errors are dropped.
    fn apart(&mut self, evaluate: impl FnOnce(&mut Self)) {
        let earlier = self.evaluator.problems.len();
        evaluate(self);
        if self.release.is_certain() {
            self.evaluator.problems.truncate(earlier);
        }
    }
}
