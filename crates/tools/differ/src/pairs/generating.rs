//! Seeded configurations that apply.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::module::{Block, Expr, Id, Kind, Lifecycle, Module, Reference, Repetition};
use super::vocabulary::{Argument, DATA_SOURCE, KEYS, MANAGED, MAP, STRING_FORMS, WORDS};

const MAX_MODULE_DEPTH: usize = 2;
const MAX_EXPRESSION_DEPTH: usize = 2;

pub struct Generator {
    pub rng: Rng,
    last_id: Id,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator {
            rng: Rng::with_seed(seed),
            last_id: 0,
        }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.rng.usize(..choices.len())]
    }

    pub fn configuration(&mut self) -> Module {
        self.last_id = 0;
        self.module(0)
    }

    fn module(&mut self, depth: usize) -> Module {
        let count = self.rng.usize(if depth == 0 { 3..7 } else { 1..4 });
        let mut blocks = Vec::new();
        for _ in 0..count {
            blocks.push(self.block(&blocks, depth));
        }
        Module {
            default: self.pick::<&str>(&WORDS),
            output: self.string(&blocks),
            blocks,
            refactorings: Vec::new(),
        }
    }

    pub fn block(&mut self, earlier: &[Block], depth: usize) -> Block {
        let kind = match self.rng.u32(..100) {
            0..12 if !earlier.is_empty() => Kind::Local,
            12..27 => Kind::Data(DATA_SOURCE),
            27..40 if depth < MAX_MODULE_DEPTH => Kind::Call(self.module(depth + 1)),
            _ => Kind::Managed(self.pick(MANAGED)),
        };
        self.last_id += 1;
        let mut block = Block {
            id: self.last_id,
            name: format!("b{}", self.last_id),
            arguments: self.arguments(&kind, earlier),
            kind,
            repetition: Repetition::Single,
            depends_on: None,
            lifecycle: Lifecycle::default(),
        };
        if matches!(block.kind, Kind::Local) {
            return block;
        }
        if self.chance(30) {
            block.repetition = self.repetition(earlier);
        }
        let is_managed = matches!(block.kind, Kind::Managed(_));
        if self.chance(if is_managed { 10 } else { 45 }) {
            block.depends_on = self.dependency(earlier);
        }
        block.lifecycle = self.lifecycle(&block.kind, earlier);
        block
    }

    fn arguments(&mut self, kind: &Kind, earlier: &[Block]) -> BTreeMap<&'static str, Expr> {
        let (Kind::Managed(resource) | Kind::Data(resource)) = kind else {
            return [("in", self.string(earlier))].into();
        };
        let mut arguments = BTreeMap::new();
        for argument in resource.arguments {
            if argument.is_required || self.chance(65) {
                arguments.insert(argument.name, self.argument(argument, earlier));
            }
        }
        arguments
    }

    pub fn argument(&mut self, argument: &Argument, earlier: &[Block]) -> Expr {
        self.filled(argument.forms, earlier, 0)
    }

    pub fn repetition(&mut self, earlier: &[Block]) -> Repetition {
        let mut keys = KEYS.to_vec();
        keys.retain(|_| self.chance(45));
        match self.rng.u32(..4) {
            0 | 1 => Repetition::Count(*self.pick(&[0, 1, 1, 2, 2, 3])),
            2 => Repetition::Set(keys),
            _ => Repetition::Map(
                keys.into_iter()
                    .map(|key| (key, self.string(earlier)))
                    .collect(),
            ),
        }
    }

    pub fn dependency(&mut self, earlier: &[Block]) -> Option<Id> {
        let blocks = earlier.iter().filter(|it| !matches!(it.kind, Kind::Local));
        self.rng
            .choice(Vec::from_iter(blocks.map(|block| block.id)))
    }

    pub fn lifecycle(&mut self, kind: &Kind, earlier: &[Block]) -> Lifecycle {
        let Kind::Managed(resource) = kind else {
            return Lifecycle::default();
        };
        let argument = self.pick(resource.arguments);
        let ignored = match self.rng.u32(..100) {
            0..3 => Some("all".into()),
            3..12 if argument.forms == MAP => Some(format!("[{}[\"a\"]]", argument.name)),
            12..20 => Some(format!("[{}]", argument.name)),
            _ => None,
        };
        Lifecycle {
            creates_first: self.chance(12),
            prevents_destroy: self.chance(2),
            ignored,
            trigger: self.reference(earlier).filter(|_| self.chance(25)),
        }
    }

    pub fn string(&mut self, earlier: &[Block]) -> Expr {
        self.nested_string(earlier, 0)
    }

    fn nested_string(&mut self, earlier: &[Block], depth: usize) -> Expr {
        match (self.rng.u32(..200), self.reference(earlier)) {
            (0, _) => Expr::plain("timestamp()"),
            (1..50, _) if depth < MAX_EXPRESSION_DEPTH => {
                self.filled(&STRING_FORMS, earlier, depth + 1)
            }
            (50..140, Some(reference)) => Expr::Reference(reference),
            (130..170, _) => Expr::Own,
            _ => Expr::plain(self.pick::<&str>(&WORDS)),
        }
    }

    fn filled(&mut self, forms: &[&'static str], earlier: &[Block], depth: usize) -> Expr {
        let form = *self.pick(forms);
        let parts = form
            .matches('@')
            .map(|_| self.nested_string(earlier, depth));
        Expr::Form(form, parts.collect())
    }

    fn reference(&mut self, earlier: &[Block]) -> Option<Reference> {
        Some(Reference {
            target: self.rng.choice(earlier)?.id,
            attribute: self.rng.usize(..60),
            style: self.rng.usize(..12),
        })
    }
}
