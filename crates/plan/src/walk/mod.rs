//! One pass over every item of every module instance, in dependency order.
//!
//! The engine makes two: it validates each block once with every variable and resource unknown,
//! and then plans each instance. Both run here through the same code.

mod applying;
mod assumptions;
mod attributes;
mod calls;
mod conditions;
mod deferral;
mod expansion;
mod for_each;
mod imports;
mod left_out;
mod legacy;
mod moves;
mod outputs;
mod place;
mod providers;
mod provisioners;
mod repetition;
mod resources;
mod scope;
mod triggers;
mod variables;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_report::Severity;
use foreknown_value::{Cause, Origin, Site, Type, Value};
use rustc_hash::FxHashMap;

pub use assumptions::Guess;
pub use conditions::Tested;

use crate::Problem;
use crate::config::{Item, LinkRole, Module};
use crate::expr::{Evaluator, stand_in};
use crate::findings::Phase;
use crate::graph::Vertex;
use crate::setup::Setup;
use crate::trace::Trace;
use expansion::{Expansion, Member, Standing};
use place::Place;

/// A module instance. The root is the first.
pub(crate) struct Instance {
    pub node: usize,
    /// Such as `module.a["x"]`; empty for the root.
    pub address: Rc<str>,
    parent: Option<u32>,
    /// Its key and `each.value`, for the call's arguments.
    member: Member,
    standing: Standing,
    /// By item, once it has been evaluated.
    values: Vec<Option<Value>>,
    /// By call: how it expanded, and its first instance. The others follow that one.
    calls: FxHashMap<usize, (Expansion, u32)>,
}

impl Instance {
    pub fn is_planned(&self) -> bool {
        self.standing.is_planned()
    }

    fn address_of(&self, local: std::fmt::Arguments) -> String {
        format!(
            "{}{}{local}",
            self.address,
            if self.address.is_empty() { "" } else { "." }
        )
    }
}

pub(crate) struct Walk {
    pub setup: Rc<Setup>,
    validating: bool,
    pub instances: Vec<Instance>,
    by_node: Vec<Vec<u32>>,
    pub trace: Option<RefCell<Trace>>,
    pub guesses: RefCell<BTreeMap<String, Guess>>,
    pub tested: RefCell<conditions::Record>,
    /// Each instance that a plan lists: its address, its block and its value.
    pub planned: Vec<(Rc<str>, Vertex, Value)>,
    pub outputs: BTreeMap<String, Value>,
    configured: FxHashMap<Vertex, providers::Configured>,
    changes: deferral::Changes,
    imports: imports::Imports,
    instance_count: Cell<usize>,
    /// The node of the vertex in hand, whether the engine would skip that vertex, and its errors so far.
    node: usize,
    blocked: bool,
    errors: Cell<usize>,
    /// The cause of what is unknown only because this is validation.
    placeholder: Cause,
}

impl Walk {
    pub fn validate(setup: &Rc<Setup>) {
        Walk::run(setup, true, false);
    }

    pub fn plan(setup: &Rc<Setup>, traced: bool) -> Walk {
        let walk = Walk::run(setup, false, traced);
        walk.review_imports();
        walk.review_moves();
        walk
    }

    fn run(setup: &Rc<Setup>, validating: bool, traced: bool) -> Walk {
        let mut walk = Walk {
            setup: setup.clone(),
            validating,
            instances: Vec::new(),
            by_node: vec![Vec::new(); setup.tree.nodes.len()],
            trace: traced.then(RefCell::default),
            guesses: RefCell::default(),
            tested: RefCell::default(),
            planned: Vec::new(),
            outputs: BTreeMap::new(),
            configured: FxHashMap::default(),
            changes: deferral::Changes::default(),
            imports: imports::Imports::default(),
            instance_count: Cell::new(0),
            node: 0,
            blocked: false,
            errors: Cell::new(0),
            placeholder: Cause::origin(Origin::Assumed("any input".into()), Site::default()),
        };
        walk.add_instance(0, "".into(), None, Member::default(), Standing::Real);
        let graph = &setup.graph;
        let mut stops = vec![false; graph.after.len()];
        for &vertex in &graph.order {
            let (node, index) = graph.place(vertex);
            walk.node = node;
            walk.blocked =
                graph.in_cycle[vertex] || graph.after[vertex].iter().any(|&earlier| stops[earlier]);
            walk.errors.set(0);
            // Reading the modules may have taken every step, and validation then reports it.
            if !setup.run.is_out_of_steps() {
                walk.visit(setup, vertex, node, index);
            } else if !validating {
                break;
            }
            stops[vertex] = walk.blocked || walk.errors.get() > 0;
            if setup.run.is_out_of_steps() {
                let steps = setup.run.max_steps();
                let detail = format!("foreknown stopped here, after {steps} steps of evaluation.");
                walk.report(
                    Problem::limit(detail, setup.module(node).items.get(index).map(Item::site)),
                    None,
                );
                break;
            }
        }
        walk
    }

    fn visit(&mut self, setup: &Setup, vertex: Vertex, node: usize, index: usize) {
        let module = setup.module(node);
        let instances = self.by_node[node].clone();
        let Some(item) = module.items.get(index) else {
            return self.close(node);
        };
        if self.validating {
            self.check_references(node, index);
        }
        if let Some(applying) = setup.run.applying() {
            let address = format!("{}{}", setup.tree.nodes[node].prefix, item.address());
            applying.item.replace(address);
        }
        for instance in instances {
            let value = match item {
                Item::Variable(variable) => self.variable(instance, index, variable),
                Item::Local(local) => {
                    let value = self.at(instance).evaluate(local.argument());
                    self.named(
                        value,
                        instance,
                        format_args!("local.{}", local.name),
                        local.argument().site(),
                    )
                }
                Item::Output(output) => self.output(instance, output),
                Item::Resource(resource) => self.resource(instance, vertex, resource),
                Item::Call(call) => match self.open(instance, index, call) {
                    Some(value) => value,
                    None => continue,
                },
                Item::Check(check) => {
                    self.check(instance, check);
                    continue;
                }
                Item::Provider(block) => {
                    self.configure(instance, vertex, block);
                    continue;
                }
                Item::Import(import) => {
                    self.import(instance, import);
                    continue;
                }
            };
            self.instances[instance as usize].values[index] = Some(value);
        }
    }

    /// The engine evaluates nothing in a block that has a bad reference.
    fn check_references(&mut self, node: usize, index: usize) {
        let setup = self.setup.clone();
        let links = &setup.module(node).links[index];
        let bad_attributes = links
            .links
            .iter()
            .filter(|link| !link.is_in_content && link.role != LinkRole::Trigger)
            .filter_map(|link| {
                let problem = attributes::check(&setup, node, link)?;
                setup
                    .refused
                    .borrow_mut()
                    .insert((link.site.file, link.site.start));
                Some(problem)
            });
        for problem in links.problems.iter().cloned().chain(bad_attributes) {
            self.report(problem, None);
        }
        self.blocked |= self.errors.get() > 0;
    }

    fn add_instance(
        &mut self,
        node: usize,
        address: Rc<str>,
        parent: Option<u32>,
        member: Member,
        standing: Standing,
    ) {
        let item_count = self.setup.module(node).items.len();
        self.setup.run.spend(4 * item_count as u64);
        self.by_node[node].push(self.instances.len() as u32);
        let (values, calls) = (vec![None; item_count], FxHashMap::default());
        self.instances.push(Instance {
            node,
            address,
            parent,
            member,
            standing,
            values,
            calls,
        });
    }

    fn instance(&self, instance: u32) -> &Instance {
        &self.instances[instance as usize]
    }

    fn module_of(&self, instance: u32) -> &Module {
        self.setup.module(self.instance(instance).node)
    }

    /// An address in the instance's module, without keys.
    fn static_address(&self, instance: u32, local: std::fmt::Arguments) -> String {
        format!(
            "{}{local}",
            self.setup.tree.nodes[self.instance(instance).node].prefix
        )
    }

    fn named(&self, value: Value, instance: u32, local: std::fmt::Arguments, site: Site) -> Value {
        if self.validating && !value.has_marks() {
            return value;
        }
        value.named(
            || self.static_address(instance, local).into(),
            Site {
                module: instance,
                ..site
            },
        )
    }

    fn unknown_while_validating(&self, ty: Type) -> Value {
        Value::unknown_from(ty, self.placeholder.clone())
    }

    /// For what has no value yet: it is in a cycle, or the run is out of steps.
    fn unevaluated(&self, site: Site) -> Value {
        match self.setup.run.is_out_of_steps() {
            true => Value::undetermined(
                Type::Dynamic,
                Cause::origin(
                    Origin::Missing("evaluation stopped at a limit".into()),
                    site,
                ),
            ),
            false => stand_in(site),
        }
    }

    fn report(&self, problem: Problem, address: Option<&Rc<str>>) {
        self.report_at(problem, address, false);
    }

    fn report_at(&self, problem: Problem, address: Option<&Rc<str>>, is_skipped: bool) {
        self.errors
            .set(self.errors.get() + usize::from(problem.is_error()));
        let (phase, address) = if self.validating {
            (Phase::Validate, None)
        } else {
            (Phase::Plan, address)
        };
        // Validation's unknowns are not the plan's, so what it cannot tell says nothing.
        if self.validating && problem.severity != Severity::Error && problem.blame.is_some() {
            return;
        }
        self.setup.findings.borrow_mut().add(
            problem,
            phase,
            self.node,
            address,
            self.blocked || is_skipped,
        );
    }

    /// Evaluates an expression that is in no file of the configuration.
    pub fn evaluate(
        &self,
        instance: u32,
        file: u32,
        expr: &foreknown_syntax::Expr,
    ) -> (Value, Vec<Problem>) {
        let place = Place {
            is_recorded: false,
            ..self.at(instance)
        };
        let mut evaluator = Evaluator::new(&self.setup.run, &place, file, instance);
        (evaluator.eval(expr), evaluator.problems)
    }
}
