//! Where `moved` blocks take the objects of a prior. They apply before anything is evaluated.

use std::rc::Rc;

use foreknown_base::{
    Engine, InstanceAddress, InstanceKey, ModuleAddress, ModuleStep, ResourceAddress, behaviour,
};
use foreknown_config::{Declared, Endpoint, Move, Refactoring, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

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

/// The part of an address by which a statement's `from` is looked up.
#[derive(PartialEq, Eq, Hash)]
enum Source {
    /// Every instance of a resource, in the module that ends with this call.
    Resource(Option<ModuleStep>, ResourceAddress),
    ResourceInstance(Option<ModuleStep>, ResourceAddress, Option<InstanceKey>),
    Call(Rc<str>),
    ModuleInstance(ModuleStep),
}

pub(super) struct Moves<'a> {
    tree: &'a Tree,
    engine: Engine,
    statements: Vec<Statement>,
    /// Positions among the statements. `fix` writes one for each instance, so there may be thousands.
    by_source: FxHashMap<Source, Vec<usize>>,
    /// The blocks that a statement names at either end, which get no implied move.
    named: Vec<InstanceAddress>,
    named_calls: FxHashSet<Rc<str>>,
}

impl<'a> Moves<'a> {
    pub fn of(tree: &'a Tree, engine: Engine) -> Moves<'a> {
        let mut moves = Moves {
            tree,
            engine,
            statements: Vec::new(),
            by_source: FxHashMap::default(),
            named: Vec::new(),
            named_calls: FxHashSet::default(),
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
                Endpoint::Module(address) => {
                    _ = self
                        .named_calls
                        .insert(address.without_keys().text().clone())
                }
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
        if let Some(source) = statement.source() {
            let positions = self.by_source.entry(source).or_default();
            positions.push(self.statements.len());
            self.statements.push(statement);
        }
    }

    /// Those that may apply, in order: the statements about resources, then those about modules.
    fn candidates(&self, address: &InstanceAddress) -> Vec<usize> {
        let (resource, steps) = (address.resource(), address.module().steps());
        let mut sources = Vec::new();
        // A statement in the resource's own module names no call.
        for call in steps.last().map(Some).into_iter().chain([None]) {
            let key = address.key().cloned();
            sources.push(Source::Resource(call.cloned(), resource.clone()));
            sources.push(Source::ResourceInstance(
                call.cloned(),
                resource.clone(),
                key,
            ));
        }
        for step in steps {
            sources.push(Source::Call(step.call.clone()));
            sources.push(Source::ModuleInstance(step.clone()));
        }
        let found = sources
            .iter()
            .filter_map(|source| self.by_source.get(source));
        let mut positions: Vec<usize> = found.flatten().copied().collect();
        positions.sort_by_key(|&at| (self.statements[at].from.resource.is_none(), at));
        positions
    }

    /// Where an object ends up, if it moves.
    pub fn destination(&self, start: &InstanceAddress) -> Option<InstanceAddress> {
        let (mut address, mut used) = (start.clone(), Vec::new());
        // One move may lead to another. Each applies once, which also ends a cycle.
        while used.len() < self.statements.len() {
            let mut unused = self
                .candidates(&address)
                .into_iter()
                .filter(|at| !used.contains(at));
            let next = unused.find_map(|at| Some((at, self.statements[at].apply(&address)?)));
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
            if !self.named_calls.contains(self.tree.address_of(node).text()) {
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
    fn source(&self) -> Option<Source> {
        let call = self.from.calls.last().cloned();
        Some(match self.from.resource.clone() {
            Some((resource, key)) if self.is_of_instance => {
                Source::ResourceInstance(call, resource, key)
            }
            Some((resource, _)) => Source::Resource(call, resource),
            None if self.is_of_instance => Source::ModuleInstance(call?),
            None => Source::Call(call?.call),
        })
    }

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
