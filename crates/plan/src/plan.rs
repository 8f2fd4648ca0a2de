//! The entry to the planner, and its result.

use std::cell::{Ref, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::Engine;
use foreknown_report::{ModuleUse, Need, ProviderUse, Workspace};
use foreknown_value::{Site, Value};

use crate::config::{self, FolderCache};
use crate::files::Files;
use crate::findings::{Finding, Phase};
use crate::run::Run;
use crate::setup::Setup;
use crate::source::{Grammar, SourceCache};
use crate::trace::Trace;
use crate::tree::Node;
use crate::walk::{Guess, Tested, Walk};
use crate::{Facts, Problem, Secrecy, SourceFile};

/// Plans workspaces, keeping what it has parsed and decoded from one to the next.
#[derive(Default)]
pub struct Session {
    /// Read for what a workspace does not hold.
    pub files: Option<Rc<dyn Files>>,
    pub facts: Rc<RefCell<Facts>>,
    /// Messages may quote secrets, and values from the environment are not private.
    pub shows_secrets: bool,
    sources: Rc<RefCell<SourceCache>>,
    folders: FolderCache,
}

pub struct Plan {
    pub findings: Vec<Finding>,
    pub providers: Vec<ProviderUse>,
    /// The providers in use for which there are no facts.
    pub guessed_providers: Vec<String>,
    pub needs: Vec<Need>,
    pub(crate) walk: Walk,
}

impl Session {
    pub fn plan(&mut self, workspace: Rc<Workspace>, engine: Engine, traced: bool) -> Plan {
        let mut run = Run::new(engine, workspace, self.files.clone(), self.sources.clone());
        run.secrecy.is_lifted = self.shows_secrets;
        let setup = Rc::new(Setup::new(run, &mut self.folders, self.facts.clone()));
        Walk::validate(&setup);
        let mut walk = Walk::plan(&setup, traced);
        walk.planned.sort_by(|(a, ..), (b, ..)| a.cmp(b));
        let account = setup.providers.account();
        let mut findings = setup.findings.borrow_mut();
        findings.extend(Phase::Load, account.problems);
        let paths = setup.run.files.wanted_but_unfetched();
        let files = (!paths.is_empty()).then_some(Need::Files { paths });
        let needs = setup
            .tree
            .needs
            .iter()
            .cloned()
            .chain(files)
            .chain(account.needs)
            .collect();
        Plan {
            findings: findings.finish(),
            providers: account.uses,
            guessed_providers: account.guessed,
            needs,
            walk,
        }
    }
}

impl Plan {
    /// Another walk over the same modules.
    pub(crate) fn with_walk(&self, walk: Walk, findings: Vec<Finding>) -> Plan {
        Plan {
            findings,
            providers: self.providers.clone(),
            guessed_providers: self.guessed_providers.clone(),
            needs: Vec::new(),
            walk,
        }
    }

    pub(crate) fn run(&self) -> &Run {
        &self.walk.setup.run
    }

    pub fn engine(&self) -> Engine {
        self.walk.setup.run.engine
    }

    /// As it was given.
    pub fn workspace(&self) -> &Workspace {
        &self.walk.setup.run.workspace
    }

    /// With the files that were read through [`Files`].
    pub fn completed_workspace(&self) -> Workspace {
        self.walk.setup.run.files.completed_workspace()
    }

    pub fn source(&self, file: u32) -> Option<Rc<SourceFile>> {
        self.walk.setup.run.source(file)
    }

    /// Every file that was parsed.
    pub fn sources(&self) -> Vec<Rc<SourceFile>> {
        self.walk.setup.run.sources()
    }

    pub fn secrecy(&self) -> &Secrecy {
        &self.walk.setup.run.secrecy
    }

    pub fn source_at(&self, path: &str) -> Option<Rc<SourceFile>> {
        self.walk
            .setup
            .run
            .sources()
            .into_iter()
            .find(|file| &*file.path == path)
    }

    /// The tree of module calls. The root is the first.
    pub fn nodes(&self) -> &[Node] {
        &self.walk.setup.tree.nodes
    }

    /// The node in which a site was evaluated.
    pub fn node_of(&self, site: Site) -> usize {
        self.walk
            .instances
            .get(site.module as usize)
            .map_or(0, |instance| instance.node)
    }

    pub fn module_uses(&self) -> &[ModuleUse] {
        &self.walk.setup.tree.uses
    }

    /// Each with the number that a [`Site`] has for it.
    pub fn module_instances(&self) -> impl Iterator<Item = (u32, &str)> {
        let instances = (0..).zip(&self.walk.instances);
        instances
            .filter(|(_, instance)| instance.is_planned())
            .map(|(number, instance)| (number, &*instance.address))
    }

    /// Every managed instance, and the data sources that are read during apply, in order.
    pub fn instance_addresses(&self) -> impl Iterator<Item = &str> {
        self.walk.planned.iter().map(|(address, ..)| &**address)
    }

    pub fn instance(&self, address: &str) -> Option<Value> {
        let found = self
            .walk
            .planned
            .binary_search_by(|(other, ..)| (**other).cmp(address));
        let (_, vertex, value) = &self.walk.planned[found.ok()?];
        Some(self.walk.setup.used_planner(*vertex)?.shown(value))
    }

    pub fn outputs(&self) -> &BTreeMap<String, Value> {
        &self.walk.outputs
    }

    /// By name.
    pub fn guesses(&self) -> Ref<'_, BTreeMap<String, Guess>> {
        self.walk.guesses.borrow()
    }

    pub fn tested(&self) -> Vec<Tested> {
        self.walk.tested.borrow().values().cloned().collect()
    }

    /// `None` unless the plan was traced.
    pub fn trace(&self) -> Option<Ref<'_, Trace>> {
        self.walk.trace.as_ref().map(RefCell::borrow)
    }

    /// Evaluates text as an expression in a module instance, by its number.
    pub fn evaluate(&self, text: &str, instance: u32) -> (Value, Vec<Problem>) {
        let (run, instance) = (
            &self.walk.setup.run,
            instance.min(self.walk.instances.len() as u32 - 1),
        );
        run.restore_steps();
        let file = run.parse("<expression>", &text.into(), Grammar::Expression);
        let mut problems: Vec<Problem> = config::syntax_problems(&file).collect();
        let Some(expr) = &file.expression else {
            return (Value::NULL, problems);
        };
        let module = self
            .walk
            .setup
            .module(self.walk.instances[instance as usize].node);
        problems.extend(config::bad_references(module, run, file.id, expr));
        let (value, more) = self.walk.evaluate(instance, file.id, expr);
        problems.extend(more);
        if run.is_out_of_steps() {
            problems.push(Problem::limit(
                format!(
                    "foreknown stopped after {} steps of evaluation.",
                    run.max_steps()
                ),
                None,
            ));
        }
        (value, problems)
    }
}
