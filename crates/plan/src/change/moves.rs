//! Where `moved` blocks take the objects of a prior. They apply before anything is evaluated.

use std::rc::Rc;

use foreknown_base::{
    Engine, InstanceAddress, InstanceKey, ModuleAddress, ModuleStep, ResourceAddress, behaviour,
};
use foreknown_config::{Declared, Endpoint, Move, Refactoring, Tree};
use rustc_hash::FxHashMap;

/// A `moved` block, as it applies in every instance of its module.
struct Statement {
    /// The calls that lead to its module.
    module: Vec<Rc<str>>,
    from: Target,
    to: Target,
    /// It names one instance. Otherwise it takes all of them, each with its key.
    is_of_instance: bool,
}

/// An address relative to the statement's module.
struct Target {
    calls: Vec<ModuleStep>,
    resource: Option<(ResourceAddress, Option<InstanceKey>)>,
}

pub(super) struct Moves<'a> {
    tree: &'a Tree,
    engine: Engine,
    /// By the resource that each moves from.
    of_resources: FxHashMap<ResourceAddress, Vec<Statement>>,
    of_modules: Vec<Statement>,
    /// The blocks that a statement names at either end, which get no implied move.
    named: Vec<InstanceAddress>,
    named_calls: Vec<ModuleAddress>,
    count: usize,
}

impl<'a> Moves<'a> {
    pub fn of(tree: &'a Tree, engine: Engine) -> Moves<'a> {
        let mut moves = Moves {
            tree,
            engine,
            of_resources: FxHashMap::default(),
            of_modules: Vec::new(),
            named: Vec::new(),
            named_calls: Vec::new(),
            count: 0,
        };
        for (node, called) in tree.nodes.iter().enumerate() {
            for refactoring in &called.module.refactorings {
                if let Refactoring::Move(block) = refactoring {
                    moves.add(&tree.address_of(node), block);
                }
            }
        }
        moves.named.sort();
        moves
    }

    fn add(&mut self, module: &ModuleAddress, block: &Move) {
        let ends = [&block.from, &block.to];
        let [Some(from), Some(to)] =
            ends.map(|end| end.resolve_constant(&ModuleAddress::default()))
        else {
            return;
        };
        for end in ends.iter().filter_map(|end| end.resolve_constant(module)) {
            match end {
                Endpoint::Resource(address) => self.named.push(address.without_keys()),
                Endpoint::Module(address) => self.named_calls.push(address.without_keys()),
            }
        }
        let statement = Statement {
            module: module
                .steps()
                .iter()
                .map(|step| step.call.clone())
                .collect(),
            from: Target::of(from),
            to: Target::of(to),
            is_of_instance: ends.iter().any(|end| end.ends_with_key()),
        };
        self.count += 1;
        match statement.from.resource.clone() {
            Some((resource, _)) => self
                .of_resources
                .entry(resource)
                .or_default()
                .push(statement),
            None => self.of_modules.push(statement),
        }
    }

    /// Where an object ends up, if it moves.
    pub fn destination(&self, start: &InstanceAddress) -> Option<InstanceAddress> {
        let (mut address, mut used) = (start.clone(), Vec::<&Statement>::new());
        // One move may lead to another. Each applies once, which also ends a cycle.
        while used.len() < self.count {
            let of_resource = self.of_resources.get(address.resource());
            let mut statements = of_resource.into_iter().flatten().chain(&self.of_modules);
            let next = statements.find_map(|statement| {
                let moved = statement.apply(&address)?;
                let is_used = used.iter().any(|other| std::ptr::eq(*other, statement));
                (!is_used).then_some((statement, moved))
            });
            let Some((statement, moved)) = next else {
                break;
            };
            used.push(statement);
            address = moved;
        }
        if used.is_empty() {
            return self.implied(start);
        }
        (address != *start).then_some(address)
    }

    /// The moves that need no block.
    fn implied(&self, address: &InstanceAddress) -> Option<InstanceAddress> {
        let resource = self.tree.resource_at(address)?;
        let mut key = address.key().cloned();
        if self.named.binary_search(&address.without_keys()).is_err() {
            key = implied_key(&resource.declared, key);
        }
        let mut module = address.module().clone();
        if self.engine.has(behaviour::IMPLIED_MODULE_MOVES) {
            module = self.implied_module(&module)?;
        }
        if key.as_ref() == address.key() && module == *address.module() {
            return None;
        }
        Some(InstanceAddress::new(
            module,
            address.resource().clone(),
            key,
        ))
    }

    fn implied_module(&self, address: &ModuleAddress) -> Option<ModuleAddress> {
        let (mut node, mut moved) = (Tree::ROOT, ModuleAddress::default());
        for step in address.steps() {
            let (index, call) = self.tree.module(node).call(&step.call)?;
            node = self.tree.nodes[node].child(index)?;
            let mut key = step.key.clone();
            if !self.named_calls.contains(&self.tree.address_of(node)) {
                key = implied_key(&call.declared, key);
            }
            moved = moved.child(step.call.clone(), key);
        }
        Some(moved)
    }
}

/// Adding `count` takes the lone instance to `[0]`, and removing it takes that back.
fn implied_key(block: &Declared, key: Option<InstanceKey>) -> Option<InstanceKey> {
    let has = |name| block.argument(name).is_some();
    match key {
        None if has("count") => Some(InstanceKey::Index(0)),
        Some(InstanceKey::Index(0)) if !has("count") && !has("for_each") => None,
        _ => key,
    }
}

impl Target {
    fn of(endpoint: Endpoint) -> Target {
        match endpoint {
            Endpoint::Module(module) => Target {
                calls: module.steps().to_vec(),
                resource: None,
            },
            Endpoint::Resource(address) => Target {
                calls: address.module().steps().to_vec(),
                resource: Some((address.resource().clone(), address.key().cloned())),
            },
        }
    }
}

impl Statement {
    fn apply(&self, address: &InstanceAddress) -> Option<InstanceAddress> {
        let (outer, inner) = address
            .module()
            .steps()
            .split_at_checked(self.module.len())?;
        if !outer.iter().map(|step| &step.call).eq(&self.module) {
            return None;
        }
        let (mut resource, mut key) = (address.resource().clone(), address.key().cloned());
        let mut steps = [outer, &self.to.calls].concat();
        if let (Some(from), Some(to)) = (&self.from.resource, &self.to.resource) {
            if inner != self.from.calls || (self.is_of_instance && key != from.1) {
                return None;
            }
            resource = to.0.clone();
            if self.is_of_instance {
                key.clone_from(&to.1);
            }
        } else {
            let (last, leading) = self.from.calls.split_last()?;
            let (own, deeper) = inner.strip_prefix(leading)?.split_first()?;
            if own.call != last.call || (self.is_of_instance && own.key != last.key) {
                return None;
            }
            if !self.is_of_instance {
                steps.last_mut()?.key.clone_from(&own.key);
            }
            steps.extend_from_slice(deeper);
        }
        let module = steps
            .into_iter()
            .fold(ModuleAddress::default(), |module, step| {
                module.child(step.call, step.key)
            });
        Some(InstanceAddress::new(module, resource, key))
    }
}
