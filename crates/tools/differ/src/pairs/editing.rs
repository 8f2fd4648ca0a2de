//! The edits that make a pair's second configuration from its first.

use super::generating::Generator;
use super::module::{Block, Expr, Kind, Module, Repetition};
use super::vocabulary::{SENSITIVE, WORDS};

impl Generator {
    pub fn edited(&mut self, before: &Module) -> Module {
        let mut after = before.clone();
        for _ in 0..self.rng.usize(1..5) {
            self.edit(&mut after, 0);
        }
        after
    }

    fn edit(&mut self, module: &mut Module, depth: usize) {
        // Early blocks are chosen more often, since more follows from them.
        let [Some(a), Some(b)] = [(); 2].map(|()| self.rng.choice(0..module.blocks.len())) else {
            return;
        };
        let index = a.min(b);
        let (earlier, rest) = module.blocks.split_at_mut(index);
        let block = &mut rest[0];
        if let Kind::Call(called) = &mut block.kind
            && self.chance(45)
        {
            return self.edit(called, depth + 1);
        }
        let is_local = matches!(block.kind, Kind::Local);
        // A second move of one block would contradict the first.
        let mention = format!(".b{}", block.id);
        let is_refactored = module.refactorings.iter().any(|it| it.contains(&mention));
        match self.rng.u32(..100) {
            0..5 => module.default = self.pick::<&str>(&WORDS),
            5..11 => {
                let new = self.block(earlier, depth);
                module.blocks.insert(index, new);
            }
            11..17 => block.lifecycle = self.lifecycle(&block.kind, earlier),
            17..20 if !is_local => block.depends_on = self.dependency(earlier),
            20..35 if !is_local && !is_refactored => {
                module
                    .refactorings
                    .extend(self.repeat_otherwise(block, earlier));
            }
            35..43 if !is_refactored => module.refactorings.extend(self.rename(block)),
            43..50 if !is_refactored => self.remove(module, index),
            50..57 if !is_refactored => move_into_call(module, index),
            _ => self.edit_argument(block, earlier),
        }
    }

    fn edit_argument(&mut self, block: &mut Block, earlier: &[Block]) {
        if let Kind::Managed(resource) | Kind::Data(resource) = block.kind
            && self.chance(40)
        {
            let argument = self.pick(resource.arguments);
            if !argument.is_required && self.chance(30) {
                block.arguments.remove(argument.name);
            } else {
                block
                    .arguments
                    .insert(argument.name, self.argument(argument, earlier));
            }
            return;
        }
        let Some(value) = self.rng.choice(block.arguments.values_mut()) else {
            return;
        };
        let is_string = matches!(block.kind, Kind::Local | Kind::Call(_));
        match value {
            _ if is_string => self.edit_string(value, earlier),
            Expr::Form(SENSITIVE, parts) => *value = parts[0].clone(),
            Expr::Form(_, parts) if !parts.is_empty() => {
                let index = self.rng.usize(..parts.len());
                self.edit_string(&mut parts[index], earlier);
            }
            _ => *value = Expr::Form(SENSITIVE, vec![value.clone()]),
        }
    }

    fn edit_string(&mut self, expr: &mut Expr, earlier: &[Block]) {
        *expr = match &*expr {
            Expr::Form(SENSITIVE, parts) => parts[0].clone(),
            _ if self.chance(20) => Expr::Form(SENSITIVE, vec![expr.clone()]),
            _ => self.string(earlier),
        };
    }

    /// Gives the `moved` blocks that go with it.
    fn repeat_otherwise(&mut self, block: &mut Block, earlier: &[Block]) -> Vec<String> {
        let old = block.repetition.keys();
        block.repetition = match self.rng.u32(..10) {
            0 | 1 => Repetition::Single,
            2 => Repetition::CountOf(self.string(earlier)),
            3 => Repetition::SetOf(self.string(earlier)),
            _ => self.repetition(earlier),
        };
        let new = block.repetition.keys();
        if !block.is_in_state() || self.chance(50) {
            return Vec::new();
        }
        let lost = old.iter().filter(|key| !new.contains(key));
        let gained = new.iter().filter(|key| !old.contains(key));
        let address = block.address();
        lost.zip(gained)
            .map(|(from, to)| moved(&format!("{address}{from}"), &format!("{address}{to}")))
            .collect()
    }

    fn rename(&mut self, block: &mut Block) -> Vec<String> {
        let old = block.address();
        block.name += "_new";
        let new = block.address();
        if !block.is_in_state() {
            return Vec::new();
        }
        match (self.rng.u32(..10), block.repetition.keys().first()) {
            (0..3, _) => Vec::new(),
            (3, _) => {
                let between = format!("{old}_between");
                vec![moved(&between, &new), moved(&old, &between)]
            }
            (4, Some(key)) => vec![moved(&format!("{old}{key}"), &format!("{new}{key}"))],
            _ => vec![moved(&old, &new)],
        }
    }

    fn remove(&mut self, module: &mut Module, index: usize) {
        let block = module.blocks.remove(index);
        if !block.is_in_state() || self.chance(40) {
            return;
        }
        let (from, destroys) = (block.address(), self.chance(25));
        module.refactorings.push(format!(
            "removed {{\n  from = {from}\n  lifecycle {{ destroy = {destroys} }}\n}}\n"
        ));
    }
}

/// Into one instance of the first other module that is called, if there is one.
fn move_into_call(module: &mut Module, index: usize) {
    let block = module.blocks[index].clone();
    if !matches!(block.kind, Kind::Managed(_)) {
        return;
    }
    for call in &mut module.blocks {
        let (address, key) = (call.address(), call.repetition.keys().pop());
        if let (Kind::Call(called), Some(key)) = (&mut call.kind, key) {
            let from = block.address();
            module
                .refactorings
                .push(moved(&from, &format!("{address}{key}.{from}")));
            called.blocks.insert(0, block);
            module.blocks.remove(index);
            return;
        }
    }
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to = {to}\n}}\n")
}
