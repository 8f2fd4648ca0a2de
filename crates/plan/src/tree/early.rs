//! A module's `source` and `version`, and a provider's `for_each`, which must be known before anything is planned.

use std::cell::{Cell, RefCell};

use foreknown_base::behaviour;
use foreknown_syntax::{Expr, Step};
use foreknown_value::{Site, Type, Value, convert};

use super::Tree;
use super::locate::Unlocated;
use crate::Problem;
use crate::config::Argument;
use crate::expr::{Binding, Evaluator, Scope, stand_in};
use crate::findings::{Findings, Phase};
use crate::reference::{self, Subject};
use crate::run::Run;

/// Locals and variables that lead to each other; a cycle ends here too.
const MAX_HOPS: usize = 16;

pub(super) fn evaluate(
    tree: &Tree,
    run: &Run,
    node: usize,
    argument: Argument,
) -> (Value, Vec<Problem>) {
    let (problems, lookups) = (RefCell::default(), Cell::new(0));
    let scope = EarlyScope {
        tree,
        run,
        node,
        hops: 0,
        problems: &problems,
        lookups: &lookups,
    };
    (scope.evaluate(argument), problems.take())
}

pub(super) fn text(
    tree: &Tree,
    run: &Run,
    node: usize,
    argument: Argument,
    findings: &mut Findings,
) -> Result<String, Unlocated> {
    let (value, problems) = evaluate(tree, run, node, argument);
    let has_failed = !problems.is_empty();
    findings.extend(Phase::Load, problems);
    let name = &argument.attribute.name.text;
    let refuse = |summary: &str, detail| Err(Unlocated::refused(summary, detail, argument.site()));
    match convert(&value, &Type::String, run.engine).ok() {
        _ if has_failed && !run.engine.has(behaviour::COMPUTED_SOURCES) => refuse(
            "Unsuitable value type",
            format!("`{name}` must be a constant string."),
        ),
        _ if has_failed || value.has_undetermined() => Err(Unlocated::Refused(None)),
        Some(value) if value.is_opaque() => Err(Unlocated::NotLoaded(format!(
            "its `{name}` depends on a variable that is not set"
        ))),
        Some(value) if value.is_unknown() => {
            let allowed = if run.engine.has(behaviour::CONST_VARIABLES) {
                "variables with `const = true`"
            } else {
                "variables"
            };
            refuse(
                &format!("Unknown module {name}"),
                format!(
                    "`{name}` is read before the plan, so it may use only locals and {allowed}."
                ),
            )
        }
        Some(ref value) if let Some(text) = value.as_str() => Ok(text.into()),
        _ => refuse(
            "Unsuitable value type",
            format!("`{name}` must be a string."),
        ),
    }
}

#[derive(Clone, Copy)]
struct EarlyScope<'a> {
    tree: &'a Tree,
    run: &'a Run,
    node: usize,
    hops: usize,
    problems: &'a RefCell<Vec<Problem>>,
    lookups: &'a Cell<u32>,
}

impl EarlyScope<'_> {
    fn evaluate(self, argument: Argument) -> Value {
        let mut evaluator = match self.run.engine.has(behaviour::COMPUTED_SOURCES) {
            true => Evaluator::new(self.run, &self, argument.file, 0),
            false => Evaluator::constant(self.run, argument.file),
        };
        let value = evaluator.eval(argument.expr());
        self.problems.borrow_mut().append(&mut evaluator.problems);
        value
    }

    fn refusal(&self, subject: Subject) -> Option<&'static str> {
        match (subject, self.run.engine.has(behaviour::OPENTOFU_WORDING)) {
            (Subject::Resource { .. }, true) => Some("Dynamic value in static context"),
            (Subject::Call(_), true) => Some("Module output not supported in static context"),
            (Subject::Resource { .. } | Subject::Call(_), false) if self.hops == 0 => {
                Some("Invalid module source")
            }
            _ => None,
        }
    }

    fn look_up(&self, subject: Subject) -> Option<Value> {
        let module = &self.tree.nodes[self.node].module;
        let next = |node| EarlyScope {
            node,
            hops: self.hops + 1,
            ..*self
        };
        let name = match subject {
            Subject::Local(name) => {
                return Some(next(self.node).evaluate(module.local(name)?.1.argument()));
            }
            Subject::Workspace => {
                let selected = self.run.workspace.selected_workspace.as_deref();
                return Some(selected.unwrap_or("default").into());
            }
            Subject::Variable(name) => name,
            _ => return None,
        };
        let (_, variable) = module.variable(name).filter(|(_, variable)| {
            variable.is_const || !self.run.engine.has(behaviour::CONST_VARIABLES)
        })?;
        let given = match self.tree.call_of(self.node) {
            Some((parent, call)) => call
                .input(name)
                .map(|argument| next(parent).evaluate(argument)),
            None => self
                .tree
                .inputs
                .given
                .get(name)
                .map(|given| given.value.clone()),
        };
        let value = given.or_else(|| variable.default.clone());
        let value = value.unwrap_or_else(|| Value::opaque(Type::Dynamic, &format!("var.{name}")));
        Some(variable.constraint.apply(&value, self.run).unwrap_or(value))
    }
}

impl Scope for EarlyScope<'_> {
    fn resolve(&self, root: &str, steps: &[Step], site: Site) -> (Value, usize) {
        const MAX_LOOKUPS: u32 = 10_000;
        self.lookups.set(self.lookups.get() + 1);
        if self.hops > MAX_HOPS || self.lookups.get() > MAX_LOOKUPS {
            let detail = format!(
                "What is read before the plan may lead through at most {MAX_HOPS} locals and variables."
            );
            self.problems
                .borrow_mut()
                .push(Problem::limit(detail, site));
            return (stand_in(site), steps.len());
        }
        let found = reference::subject(root, steps, self.run.engine).ok();
        let earlier = self.problems.borrow().len();
        let refusal = found.and_then(|(subject, _)| self.refusal(subject));
        let found = found.and_then(|(subject, used)| Some((self.look_up(subject)?, used)));
        let is_spoilt = self.problems.borrow()[earlier..]
            .iter()
            .any(Problem::is_error)
            && self.run.engine.has(behaviour::OPENTOFU_WORDING);
        if let Some(summary) = refusal.or(is_spoilt.then_some("Unable to compute static value")) {
            let detail =
                "This is read before the plan, so it may depend only on variables and locals.";
            self.problems
                .borrow_mut()
                .push(Problem::error(summary, detail, site));
        }
        found.unwrap_or((Value::unknown(Type::Dynamic), steps.len()))
    }

    fn is_recording(&self) -> bool {
        false
    }

    fn record(&self, _: u32, _: &Expr, _: &Value, _: &[Binding]) {}
}
