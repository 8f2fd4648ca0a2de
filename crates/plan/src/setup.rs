//! What both walks share: the tree, its order, and its providers.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_base::{FileId, RuleKind};
use foreknown_config::{FolderCache, Graph, LinkRole, Module, Resource, Tree, Vertex};
use foreknown_diagnostics::Diagnostics;
use foreknown_eval::Run;
use foreknown_syntax::{ExprKind, Step, StepKind};
use foreknown_value::Key;

use crate::resource::{Facts, Planner, ProviderId, Providers};

pub(crate) struct Setup {
    pub run: Run,
    pub tree: Tree,
    pub graph: Graph,
    pub providers: Providers,

    /// The file and offset of each reference to an attribute that does not exist.
    pub refused: RefCell<BTreeSet<(FileId, u32)>>,
    /// By vertex.
    planners: Vec<OnceCell<Box<Planner>>>,
    all_names: OnceCell<Vec<Key>>,
}

impl Setup {
    pub fn new(
        run: Run,
        folders: &mut FolderCache,
        facts: Rc<RefCell<Facts>>,
        diagnostics: &mut Diagnostics,
    ) -> Setup {
        let tree = Tree::load(&run, folders, diagnostics);
        let graph = Graph::new(&tree, diagnostics);
        let providers = Providers::new(&run, facts, tree.provider_requirements());
        let planners = graph.after.iter().map(|_| OnceCell::new()).collect();
        Setup {
            run,
            tree,
            graph,
            providers,
            refused: RefCell::default(),
            planners,
            all_names: OnceCell::new(),
        }
    }

    pub fn module(&self, node: usize) -> &Module {
        &self.tree.nodes[node].module
    }

    /// The provider that a module calls by this name, if the configuration uses it.
    pub fn provider(&self, node: usize, local_name: &str) -> Option<ProviderId> {
        self.providers
            .find(&self.module(node).settings.providers.source(local_name))
    }

    pub fn planner(&self, vertex: Vertex, resource: &Resource) -> &Planner {
        self.planners[vertex].get_or_init(|| {
            let (node, item) = self.graph.place(vertex);
            let provider = self
                .provider(node, &resource.provider.name.local)
                .unwrap_or_default();
            let address = self.tree.nodes[node].address_of(&resource.address);
            Box::new(self.providers.planner(provider, resource, address, &|| {
                self.mentioned(node, item, resource)
            }))
        })
    }

    pub fn used_planner(&self, vertex: Vertex) -> Option<&Planner> {
        self.planners[vertex].get().map(|planner| &**planner)
    }

    /// The attribute names that may be read from a resource. Once the whole of it, or of one of its
    /// blocks, is passed on, that is any name that the configuration reads from anything.
    fn mentioned(&self, node: usize, item: usize, resource: &Resource) -> Vec<Key> {
        let mut names = BTreeSet::new();
        let mut is_passed_on = resource
            .lifecycle
            .rules(RuleKind::Postcondition)
            .next()
            .is_some();
        for (_, link) in self
            .module(node)
            .links_to(item)
            .filter(|(_, link)| link.role != LinkRole::DependsOn)
        {
            let read = link.attributes();
            let is_block = |name: &Key| {
                resource
                    .declared
                    .blocks()
                    .any(|(_, block)| block.kind.text == *name || block.label(0) == Some(name))
            };
            is_passed_on |= read.clone().next().is_none_or(is_block);
            names.extend(read.cloned());
        }
        if is_passed_on {
            names.extend(
                self.all_names
                    .get_or_init(|| self.collect_names())
                    .iter()
                    .cloned(),
            );
        }
        // Each becomes a value with a cause of its own.
        self.run.spend(16 * names.len() as u64);
        names.into_iter().collect()
    }

    fn collect_names(&self) -> Vec<Key> {
        fn add_steps(steps: &[Step], names: &mut BTreeSet<Key>) {
            for step in steps {
                match &step.kind {
                    StepKind::Attribute(name) => _ = names.insert(name.clone()),
                    StepKind::Index(key) => names.extend(key.as_string().cloned()),
                    StepKind::Splat(each) => add_steps(each, names),
                }
            }
        }
        let mut names = BTreeSet::new();
        for file in self.run.sources() {
            file.walk(&mut |expr| match &expr.kind {
                ExprKind::Traversal(traversal) => {
                    let is_named = matches!(
                        traversal.source.as_keyword(),
                        Some("var" | "local" | "module" | "each" | "count" | "path")
                    );
                    add_steps(&traversal.steps[usize::from(is_named)..], &mut names);
                }
                ExprKind::Call(call) => match (&*call.name.text, &call.arguments[..]) {
                    ("lookup", [_, key, ..]) => names.extend(key.as_string().cloned()),
                    ("object", [shape]) if let ExprKind::Object(items) = &shape.kind => {
                        names.extend(
                            items
                                .iter()
                                .filter_map(|item| item.key.as_string().cloned()),
                        );
                    }
                    _ => {}
                },
                _ => {}
            });
        }
        names.into_iter().collect()
    }
}
