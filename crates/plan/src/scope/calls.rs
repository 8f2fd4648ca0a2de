//! The value of a module call, which is made of the outputs of its instances.

use foreknown_base::{ModuleInstanceId, Site, behaviour};
use foreknown_config::Module;
use foreknown_eval::{Resolved, stand_in};
use foreknown_syntax::{ExprKind, Step, StepKind};
use foreknown_value::{Key, Type, Value};

use super::module_scope::ModuleScope;
use crate::results::{ExpandedCall, Expansion, Shape};

impl ModuleScope<'_> {
    /// Reads one output where the steps name one: the others may not have been evaluated yet.
    pub(super) fn read_call(&self, call: usize, rest: &[Step], site: Site) -> Resolved {
        if let Some(value) = &self.results.module(self.module).values[call] {
            return Resolved::new(value.clone(), 0);
        }
        self.placeholder_output(call, rest)
            .or_else(|| self.one_output(call, rest))
            .unwrap_or_else(|| Resolved::new(self.call_value(call, site), 0))
    }

    /// How a call has expanded, and its module; `None` before that, or if the module is not loaded.
    fn expanded(&self, call: usize) -> Option<(&ExpandedCall, &Module)> {
        let expanded = self.results.module(self.module).calls.get(&call)?;
        let child = self.results.node(self.module).child(call)?;
        Some((expanded, self.results.setup.module(child)))
    }

    /// While validating, an output of a single instance is unknown, whatever the others are.
    fn placeholder_output(&self, call: usize, rest: &[Step]) -> Option<Resolved> {
        let (expanded, called) = self.expanded(call)?;
        if !self.results.phase.is_validate()
            || expanded.expansion.shape != Shape::Single
            || called.is_incomplete
        {
            return None;
        }
        called.output(rest.first()?.as_attribute()?)?;
        Some(Resolved::new(self.results.placeholder(Type::Dynamic), 1))
    }

    fn one_output(&self, call: usize, rest: &[Step]) -> Option<Resolved> {
        let (expanded, called) = self.expanded(call)?;
        if expanded.expansion.is_unknown() || expanded.expansion.marks.is_sample() {
            return None;
        }
        let (position, used) = position_of(&expanded.expansion, rest)?;
        let (output, _) = called.output(rest.get(used)?.as_attribute()?)?;
        let value = self.results.module(expanded.instance(position)).values[output].clone()?;
        Some(Resolved::new(value, used + 1))
    }

    /// All the instances of a call, each with all its outputs.
    pub fn call_value(&self, call: usize, site: Site) -> Value {
        let results = self.results;
        let Some((expanded, called)) = self.expanded(call) else {
            return results.unevaluated(site);
        };
        if called.is_incomplete {
            return stand_in(site);
        }
        let (expansion, left_out) = (&expanded.expansion, self.left_out_outputs(call, called));
        if results.phase.is_validate() {
            results.run().spend(called.items.len() as u64);
            return results.placeholder(call_type(expansion.shape, called, left_out));
        }
        results
            .run()
            .spend((expansion.instances.len() * called.items.len()) as u64);
        let is_listed = called.outputs().next().is_some()
            || expansion.shape == Shape::Single
            || results.has(behaviour::MODULES_WITHOUT_OUTPUTS_LISTED);
        if !is_listed {
            return expansion.gather(Vec::new());
        }
        let objects = (0..expansion.instances.len())
            .map(|position| self.outputs_of(expanded.instance(position), &left_out, site));
        expansion.gather(objects.collect())
    }

    fn outputs_of(&self, called: ModuleInstanceId, left_out: &[Key], site: Site) -> Value {
        let outputs = self.results.declarations(called).outputs();
        let declared = outputs
            .map(|(index, output)| (output.name.clone(), self.results.value(called, index, site)));
        let guessed = left_out
            .iter()
            .map(|name| (name.clone(), self.left_out_output(called, name, site)));
        Value::object(declared.chain(guessed).collect())
    }
}

fn call_type(shape: Shape, called: &Module, left_out: Vec<Key>) -> Type {
    let names = called
        .outputs()
        .map(|(_, output)| output.name.clone())
        .chain(left_out);
    let object = Type::object(names.map(|name| (name, Type::Dynamic)));
    match shape {
        Shape::Single => object,
        Shape::Count => Type::list(object),
        Shape::ForEach => Type::map(object),
    }
}

/// The instance that the steps pick with a constant key, and how many steps that takes.
fn position_of(expansion: &Expansion, rest: &[Step]) -> Option<(usize, usize)> {
    let instances = &expansion.instances;
    let (position, used) = match (expansion.shape, &rest.first()?.kind) {
        (Shape::Single, _) => (0, 0),
        (Shape::Count, StepKind::Index(key)) if let ExprKind::Number(digits) = &key.kind => {
            (digits.parse().ok()?, 1)
        }
        (Shape::ForEach, StepKind::Index(key)) => {
            let wanted = Some(key.as_string()?);
            let found = instances
                .binary_search_by(|instance| instance.key().and_then(Value::as_key).cmp(&wanted));
            (found.ok()?, 1)
        }
        _ => return None,
    };
    (position < instances.len()).then_some((position, used))
}
