//! What each reference means at one place in one module instance.

use foreknown_base::behaviour;
use foreknown_syntax::{Expr, Step};
use foreknown_value::{Cause, Marks, Origin, Site, Type, Value};

use super::expansion::Member;
use super::place::Place;
use crate::expr::{Binding, Scope, stand_in};
use crate::reference::{self, Subject};
use crate::{Problem, paths};

impl Scope for Place<'_> {
    fn resolve(&self, root: &str, steps: &[Step], site: Site) -> (Value, usize) {
        let Ok((subject, used)) = reference::subject(root, steps, self.walk.setup.run.engine)
        else {
            return (stand_in(site), steps.len());
        };
        if self
            .walk
            .setup
            .refused
            .borrow()
            .contains(&(site.file, site.start))
        {
            return (stand_in(site), steps.len());
        }
        let rest = &steps[used..];
        let (value, more) = self
            .declared(subject, rest, site)
            .unwrap_or_else(|| self.undeclared(subject, rest, site));
        match self.walk.setup.run.applying() {
            Some(applying) => (applying.stand_ins.input(value), used + more),
            None => (value, used + more),
        }
    }

    fn bad_references_in(&self, content: Site) -> Vec<Problem> {
        let late = self.walk.module_of(self.instance).late_problems.iter();
        self.walk.setup.run.spend(late.len() as u64 / 16);
        let here =
            late.filter(|(header, _)| (header.file, header.start) == (content.file, content.start));
        here.map(|(_, problem)| problem.clone()).collect()
    }

    fn lists_provider(&self, local: &str) -> bool {
        let module = self.walk.module_of(self.instance);
        module.may_lack_something() || module.settings.providers.declared(local).is_some()
    }

    fn is_recording(&self) -> bool {
        self.is_recorded && self.walk.trace.is_some()
    }

    fn record(&self, file: u32, expr: &Expr, value: &Value, bindings: &[Binding]) {
        if let Some(trace) = self.walk.trace.as_ref().filter(|_| self.is_recorded) {
            trace
                .borrow_mut()
                .record(file, expr.id, value, self.label, bindings);
        }
    }
}

impl Place<'_> {
    /// The value, and how many further steps it took.
    fn declared(&self, subject: Subject, rest: &[Step], site: Site) -> Option<(Value, usize)> {
        let (walk, run) = (self.walk, &self.walk.setup.run);
        let module = walk.module_of(self.instance);
        let item = |index: usize| {
            walk.instance(self.instance).values[index]
                .clone()
                .unwrap_or_else(|| walk.unevaluated(site))
        };
        let is_loose = run.engine.has(behaviour::LOOSE_LANGUAGE);
        let value = match subject {
            Subject::Variable(name) => item(module.variable(name)?.0),
            Subject::Local(name) => item(module.local(name)?.0),
            Subject::Call(name) => {
                return Some(walk.read_call(self.instance, module.call(name)?.0, rest, site));
            }
            Subject::Resource {
                mode,
                type_name,
                name,
            } => {
                let (index, resource) = module.resource(mode, type_name, name)?;
                if is_loose {
                    return Some(self.read_loosely(resource, item(index), rest, site));
                }
                if super::attributes::is_misused(resource, rest) {
                    return Some(self.read_misused(resource, item(index), rest, site));
                }
                item(index)
            }
            Subject::CountIndex => self
                .member
                .and_then(Member::count_index)
                .or_else(|| is_loose.then(|| Value::number(0)))?,
            Subject::EachKey => self.member?.each_key()?,
            Subject::EachValue => self.member?.value.clone()?,
            Subject::Own => self.own?.clone(),
            Subject::ModulePath => paths::relative(&run.workspace.root, &module.folder).into(),
            Subject::RootPath => ".".into(),
            Subject::WorkingFolder => Value::opaque(Type::String, "path.cwd"),
            Subject::Workspace => walk.workspace_name(site),
            Subject::Applying => {
                let cause = Cause::origin(Origin::Declared("terraform.applying".into()), site);
                Value::bool(false).with_marks(&Marks::ephemeral(Some(cause)))
            }
        };
        Some((value, 0))
    }
}
