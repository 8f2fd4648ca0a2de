//! A module's `source` and `version`, and a provider's `for_each`, which must be known before anything is planned.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foreknown_base::{ModuleInstanceId, Site, behaviour, paths};
use foreknown_diagnostics::{Diagnostic, LimitMessage, ModuleMessage};
use foreknown_eval::{Evaluator, Resolved, Run, Scope, stand_in};
use foreknown_syntax::Step;
use foreknown_value::{Marks, Type, Value};

use super::nodes::Tree;
use crate::module::Argument;
use crate::reference::Subject;

/// Locals and variables that lead to each other; a cycle ends here too.
const MAX_HOPS: usize = 16;
const MAX_LOOKUPS: u32 = 10_000;

pub(super) fn evaluate(
    tree: &Tree,
    run: &Run,
    node: usize,
    argument: Argument,
) -> (Value, Vec<Diagnostic>) {
    let (diagnostics, lookups) = (RefCell::default(), Cell::new(0));
    let scope = EarlyScope {
        tree,
        run,
        node,
        hops: 0,
        diagnostics: &diagnostics,
        lookups: &lookups,
    };
    (scope.evaluate(argument), diagnostics.take())
}

#[derive(Clone, Copy)]
struct EarlyScope<'a> {
    tree: &'a Tree,
    run: &'a Run,
    node: usize,
    hops: usize,
    diagnostics: &'a RefCell<Vec<Diagnostic>>,
    lookups: &'a Cell<u32>,
}

impl EarlyScope<'_> {
    fn evaluate(self, argument: Argument) -> Value {
        let mut evaluator = if self.run.engine.has(behaviour::COMPUTED_SOURCES) {
            Evaluator::new(self.run, &self, argument.file, ModuleInstanceId::ROOT)
        } else {
            Evaluator::constant(self.run, argument.file)
        };
        let value = evaluator.eval(argument.expr());
        self.diagnostics
            .borrow_mut()
            .append(&mut evaluator.diagnostics);
        value
    }

    fn refusal(&self, subject: Subject) -> Option<ModuleMessage> {
        let is_traced = self.run.has(behaviour::STATIC_EVALUATION_TRACED);
        match subject {
            Subject::Resource { .. } if is_traced => Some(ModuleMessage::ResourceInStaticContext),
            Subject::Call(_) if is_traced => Some(ModuleMessage::OutputInStaticContext),
            Subject::Resource { .. } | Subject::Call(_) if self.hops == 0 => {
                Some(ModuleMessage::DynamicSource)
            }
            _ => None,
        }
    }

    fn look_up(&self, subject: Subject) -> Option<Value> {
        match subject {
            Subject::Local(name) => {
                let (_, local) = self.tree.module(self.node).local(name)?;
                Some(self.hop_to(self.node).evaluate(local.argument()))
            }
            Subject::Variable(name) => self.variable(name),
            Subject::PathModule => {
                let folder = &self.tree.module(self.node).folder;
                Some(paths::relative(&self.run.workspace.root, folder).into())
            }
            Subject::PathRoot => Some(".".into()),
            Subject::PathCwd => Some(Value::opaque(Type::String, "path.cwd")),
            Subject::Workspace => {
                let selected = self.run.workspace.selected_workspace.as_deref();
                Some(selected.unwrap_or("default").into())
            }
            _ => None,
        }
    }

    fn variable(&self, name: &Rc<str>) -> Option<Value> {
        let (_, variable) = self.tree.module(self.node).variable(name)?;
        if !variable.is_const && self.run.has(behaviour::CONST_VARIABLES) {
            return None;
        }
        let given = match self.tree.call_of(self.node) {
            Some((parent, call)) => call
                .input(name)
                .map(|argument| self.hop_to(parent).evaluate(argument)),
            None => self
                .tree
                .inputs
                .given
                .get(name)
                .map(|given| given.value.clone()),
        };
        let value = given.or_else(|| variable.default.clone());
        let value = value.unwrap_or_else(|| Value::opaque(Type::Dynamic, &format!("var.{name}")));
        let value = variable.constraint.apply(&value, self.run).unwrap_or(value);
        if variable.sensitive {
            return Some(value.with_marks(&Marks::sensitive(None)));
        }
        Some(value)
    }

    fn hop_to(self, node: usize) -> Self {
        EarlyScope {
            node,
            hops: self.hops + 1,
            ..self
        }
    }

    fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }
}

impl Scope for EarlyScope<'_> {
    fn resolve(&self, root: &str, steps: &[Step], site: Site) -> Resolved {
        self.lookups.set(self.lookups.get() + 1);
        if self.hops > MAX_HOPS || self.lookups.get() > MAX_LOOKUPS {
            self.report(Diagnostic::limit(
                LimitMessage::EarlyReferences { most: MAX_HOPS },
                site,
            ));
            return Resolved::new(stand_in(site), steps.len());
        }
        let unknown = Resolved::new(Value::unknown(Type::Dynamic), steps.len());
        let Ok((subject, used)) = Subject::parse(root, steps, self.run.engine) else {
            return unknown;
        };
        if let Some(message) = self.refusal(subject) {
            self.report(Diagnostic::error(message, site));
            return unknown;
        }
        let earlier = self.diagnostics.borrow().len();
        let value = self.look_up(subject);
        let has_failed = self.diagnostics.borrow()[earlier..]
            .iter()
            .any(Diagnostic::is_error);
        if has_failed && self.run.has(behaviour::STATIC_EVALUATION_TRACED) {
            self.report(Diagnostic::error(ModuleMessage::StaticValueFailed, site));
        }
        value.map_or(unknown, |value| Resolved::new(value, used))
    }
}
