//! The tree of module calls, before `count` and `for_each`.

mod calls;
mod early;
mod locate;
mod passing;
mod providers;

use std::rc::Rc;

use foreknown_report::{ModuleUse, Need};
use foreknown_value::{Cause, Origin, Site};
use rustc_hash::FxHashMap;

pub(crate) use providers::ProviderChoice;

use crate::Problem;
use crate::config::{Call, FolderCache, Item, Module, Unloaded};
use crate::findings::{Findings, Phase};
use crate::inputs::Inputs;
use crate::limits::{MAX_ITEMS, MAX_MODULE_CALLS, MAX_MODULE_DEPTH};
use crate::run::Run;
use locate::{Manifest, Unlocated};

/// A module as one call reaches it. The root is the first.
#[derive(Debug)]
pub struct Node {
    pub module: Rc<Module>,
    /// The calling node, and the call among its items.
    pub parent: Option<(usize, usize)>,
    /// What the addresses in it start with, without keys: `module.gke.`; empty for the root.
    pub prefix: Rc<str>,
    /// By call: the node, or why there is none.
    children: FxHashMap<usize, Result<usize, Cause>>,
    depth: usize,
}

impl Node {
    /// The node that a call among its items leads to, if that module is loaded.
    pub fn child(&self, call: usize) -> Option<usize> {
        self.children.get(&call)?.as_ref().ok().copied()
    }

    pub(crate) fn missing_child(&self, call: usize) -> Option<&Cause> {
        self.children.get(&call)?.as_ref().err()
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub inputs: Inputs,
    pub uses: Vec<ModuleUse>,
    pub needs: Vec<Need>,
}

struct Loader<'a> {
    run: &'a Run,
    cache: &'a mut FolderCache,
    findings: &'a mut Findings,
    manifest: Manifest,
    /// Each folder is listed once in a run, however often it is called.
    folders: FxHashMap<String, Rc<Module>>,
    tree: Tree,
    item_count: usize,
    limits_passed: Vec<String>,
}

impl Tree {
    pub fn load(run: &Run, cache: &mut FolderCache, findings: &mut Findings) -> Tree {
        let (manifest, tree) = (Manifest::read(run), Tree::default());
        let mut loader = Loader {
            run,
            cache,
            findings,
            manifest,
            folders: FxHashMap::default(),
            tree,
            item_count: 0,
            limits_passed: Vec::new(),
        };
        loader.load_root();
        let mut next = 0;
        while let Some(node) = loader.tree.nodes.get(next) {
            let module = node.module.clone();
            for (index, item) in module.items.iter().enumerate() {
                if let Item::Call(call) = item {
                    let child = loader.load_call(next, index, call);
                    loader.tree.nodes[next].children.insert(index, child);
                }
            }
            next += 1;
        }
        calls::check(&loader.tree, run, loader.findings);
        passing::check(&loader.tree, run, loader.findings);
        loader.tree
    }

    /// The call that leads to a node, and the node that holds that call.
    pub fn call_of(&self, node: usize) -> Option<(usize, &Call)> {
        let (parent, index) = self.nodes[node].parent?;
        match &self.nodes[parent].module.items[index] {
            Item::Call(call) => Some((parent, call)),
            _ => None,
        }
    }
}

impl Loader<'_> {
    fn load_root(&mut self) {
        let folder = &self.run.workspace.root;
        let module = self.folder(folder).unwrap_or_else(|unloaded| {
            if let Unloaded::Unavailable(reason) = unloaded {
                self.report(Problem::inconclusive(
                    "No configuration to analyse",
                    format!("The root module is not loaded: {reason}."),
                    None,
                ));
            } else {
                self.report_no_files();
            }
            Rc::new(Module::empty(folder))
        });
        if self.folders.contains_key(folder)
            && module.files.is_empty()
            && module.problems.is_empty()
        {
            self.report_no_files();
        }
        self.tree.inputs = Inputs::read(self.run, &module);
        self.findings.extend(
            Phase::Inputs,
            std::mem::take(&mut self.tree.inputs.problems),
        );
        self.item_count = module.items.len();
        self.tree.nodes.push(Node {
            module,
            parent: None,
            prefix: "".into(),
            children: FxHashMap::default(),
            depth: 0,
        });
    }

    fn report_no_files(&mut self) {
        self.report(Problem::error(
            "No configuration files",
            "The root module's folder holds no `.tf` file.",
            None,
        ));
    }

    fn folder(&mut self, folder: &str) -> Result<Rc<Module>, Unloaded> {
        if let Some(module) = self.folders.get(folder) {
            return Ok(module.clone());
        }
        let module = self.cache.load(self.run, folder)?;
        self.findings
            .extend(Phase::Load, module.problems.iter().cloned());
        self.folders.insert(folder.into(), module.clone());
        Ok(module)
    }

    fn report(&mut self, problem: Problem) {
        self.findings.extend(Phase::Load, [problem]);
    }

    fn load_call(&mut self, parent: usize, index: usize, call: &Call) -> Result<usize, Cause> {
        let address = format!("{}module.{}", self.tree.nodes[parent].prefix, call.name);
        let depth = self.tree.nodes[parent].depth + 1;
        let header = call.declared.header();
        self.check_limits(depth, header)?;
        let mut usage = ModuleUse {
            address: address.clone(),
            location: call.declared.file.location(call.declared.block().header),
            ..ModuleUse::default()
        };
        let module = self.locate(parent, call, &mut usage).and_then(|folder| {
            self.folder(&folder).map_err(|unloaded| match unloaded {
                Unloaded::Unavailable(reason) => Unlocated::NotLoaded(reason),
                Unloaded::Empty => {
                    let detail = format!("There is no folder `{folder}`, which `{address}` calls.");
                    Unlocated::refused("Unreadable module directory", detail, header)
                }
            })
        });
        if let Ok(module) = &module {
            usage.dir = Some(module.folder.clone());
            usage
                .engine_constraints
                .clone_from(&module.settings.engine_constraints);
        }
        self.tree.uses.push(usage);
        let module = module.map_err(|unlocated| match unlocated {
            Unlocated::NotLoaded(reason) => {
                self.report(Problem::inconclusive(
                    "Module not loaded",
                    format!(
                        "`{address}` is not loaded: {}.",
                        reason.trim_end_matches('.')
                    ),
                    header,
                ));
                Cause::origin(
                    Origin::Missing(format!("`{address}` is not loaded").into()),
                    header,
                )
            }
            Unlocated::Refused(problem) => {
                self.findings.extend(Phase::Load, problem);
                Cause::origin(Origin::Error, header)
            }
        })?;
        if self.is_ancestor(&module, parent) {
            let detail = format!(
                "`{address}` calls a module that it is itself inside, so the calls would never end."
            );
            self.report(Problem::error("Module calls itself", detail, header));
            return Err(Cause::origin(Origin::Error, header));
        }
        self.item_count += module.items.len();
        let prefix = format!("{address}.").into();
        self.tree.nodes.push(Node {
            module,
            parent: Some((parent, index)),
            prefix,
            children: FxHashMap::default(),
            depth,
        });
        Ok(self.tree.nodes.len() - 1)
    }

    fn is_ancestor(&self, module: &Rc<Module>, node: usize) -> bool {
        let nodes = &self.tree.nodes;
        let mut line = std::iter::successors(Some(node), |&node| {
            nodes[node].parent.map(|(parent, _)| parent)
        });
        line.any(|node| Rc::ptr_eq(&nodes[node].module, module))
    }

    fn check_limits(&mut self, depth: usize, header: Site) -> Result<(), Cause> {
        let limit = if depth > MAX_MODULE_DEPTH {
            format!("module calls nest more than {MAX_MODULE_DEPTH} deep")
        } else if self.tree.uses.len() >= MAX_MODULE_CALLS {
            format!("there are more than {MAX_MODULE_CALLS} module calls")
        } else if self.item_count > MAX_ITEMS {
            format!("the modules hold more than {MAX_ITEMS} blocks and locals")
        } else {
            return Ok(());
        };
        if !self.limits_passed.contains(&limit) {
            self.limits_passed.push(limit.clone());
            self.report(Problem::limit(
                format!("This module is left out: {limit}."),
                header,
            ));
        }
        Err(Cause::origin(Origin::Missing(limit.into()), header))
    }
}
