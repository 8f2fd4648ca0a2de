//! Seeded, well-typed expressions, as trees that can be shrunk.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use fastrand::Rng;
use foreknown_base::{Engine, behaviour};

use crate::grammar::{self, Piece, Rule};

/// What `U` may stand for. Repeats are weights.
const MEMBER_SORTS: [&str; 14] = [
    "string",
    "string",
    "string",
    "string",
    "string",
    "number",
    "number",
    "bool",
    "record",
    "record",
    "list:string",
    "set:string",
    "seq:string",
    "map:number",
];
const ROOT_SORTS: [&str; 16] = [
    "string", "string", "string", "string", "number", "number", "bool", "bool", "bool", "mixed",
    "mixed", "list:U", "set:U", "seq:U", "seq:U", "dict:U",
];
const MAX_DEPTH: u32 = 4;

#[derive(Clone, Debug)]
pub struct Node {
    pub sort: Rc<str>,
    /// The text around the children: one more than there are of them.
    pub texts: Vec<&'static str>,
    pub children: Vec<Node>,
    /// The loop variables that it uses and does not bind.
    pub free: BTreeSet<&'static str>,
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, text) in self.texts.iter().enumerate() {
            f.write_str(text)?;
            if let Some(child) = self.children.get(index) {
                child.fmt(f)?;
            }
        }
        Ok(())
    }
}

pub struct Generator {
    rules: Rc<[Rule]>,
    random: Rng,
    /// How many holes in a hundred are filled without regard to their sort.
    slips: u32,
    /// Loop variables in scope with their sorts, innermost last.
    scope: Vec<(&'static str, String)>,
    unreached: BTreeSet<&'static str>,
}

impl Generator {
    /// Uses only the functions that `engine` has.
    pub fn new(seed: u64, engine: Engine) -> Generator {
        let functions = functions(engine);
        let rules = grammar::rules()
            .into_iter()
            .filter(|rule| rule.calls.is_subset(&functions))
            .collect();
        Generator {
            rules,
            random: Rng::with_seed(seed),
            slips: 0,
            scope: Vec::new(),
            unreached: functions,
        }
    }

    /// Makes some expressions ill-typed, to compare errors.
    pub fn with_slips(self, percent: u32) -> Generator {
        Generator {
            slips: percent,
            ..self
        }
    }

    pub fn expression(&mut self) -> Node {
        let member = self.pick(&MEMBER_SORTS);
        let sort = self.pick(&ROOT_SORTS).replace('U', member);
        let depth = self.random.u32(1..=MAX_DEPTH);
        self.node(&sort, depth)
    }

    /// The engine's functions that no expression has called yet.
    pub fn unreached(&self) -> &BTreeSet<&'static str> {
        &self.unreached
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn node(&mut self, sort: &str, depth: u32) -> Node {
        let mut node = Node {
            sort: sort.into(),
            texts: Vec::new(),
            children: Vec::new(),
            free: BTreeSet::new(),
        };
        if let Some(variable) = self.variable_of(sort)
            && self.random.u32(..depth + 3) < 2
        {
            node.texts.push(variable);
            node.free.insert(variable);
            return node;
        }
        let rules = self.rules.clone();
        let (rule, member) = self.rule(&rules, sort, depth == 0);
        self.unreached.retain(|name| !rule.calls.contains(name));
        let other = self.pick(&MEMBER_SORTS);
        let filled = |sort: &str| sort.replace('T', member).replace('U', other);
        for piece in &rule.pieces {
            match piece {
                Piece::Text(text) => node.texts.push(text),
                Piece::Hole { sort, variables } => {
                    let outer = self.scope.len();
                    self.scope
                        .extend(variables.iter().map(|(name, sort)| (*name, filled(sort))));
                    let depth = depth.saturating_sub(self.random.u32(1..=2));
                    let slips = self.random.u32(..100) < self.slips;
                    let child = self.node(&if slips { "slip".into() } else { filled(sort) }, depth);
                    self.scope.truncate(outer);
                    let is_bound = |used: &&&str| variables.iter().any(|(name, _)| name == *used);
                    node.free
                        .extend(child.free.iter().filter(|used| !is_bound(used)));
                    node.children.push(child);
                }
            }
        }
        node
    }

    fn variable_of(&self, wanted: &str) -> Option<&'static str> {
        let mut seen = BTreeSet::new();
        let mut visible = self
            .scope
            .iter()
            .rev()
            .filter(|(name, _)| seen.insert(*name));
        visible
            .find(|(_, sort)| sort == wanted)
            .map(|(name, _)| *name)
    }

    fn rule<'r, 's>(
        &mut self,
        rules: &'r [Rule],
        sort: &'s str,
        is_leaf: bool,
    ) -> (&'r Rule, &'s str) {
        let fitting = rules.iter().filter(|rule| rule.is_leaf == is_leaf);
        let fitting = fitting.filter_map(|rule| Some((rule, rule.matches(sort)?)));
        let tickets: Vec<_> = fitting
            .flat_map(|choice| std::iter::repeat_n(choice, choice.0.weight as usize))
            .collect();
        assert!(!tickets.is_empty(), "the grammar cannot write a {sort}");
        tickets[self.random.u32(..tickets.len() as u32) as usize]
    }
}

/// Every function of the engine that the grammar should call.
fn functions(engine: Engine) -> BTreeSet<&'static str> {
    let mut names: BTreeSet<_> = foreknown_functions::names(engine).into_iter().collect();
    names.extend(["try", "can"]);
    if engine.has(behaviour::CONVERT_FUNCTION) {
        names.insert("convert");
    }
    names
}
