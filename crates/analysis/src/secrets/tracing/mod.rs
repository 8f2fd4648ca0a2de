//! From a secret value back, through the names that carry it, to its literals and files.

mod expressions;
mod scope;

use std::collections::HashSet;
use std::rc::Rc;

use foreknown_plan::{SourceFile, paths};
use foreknown_report::{LeftOutReason, VariableSetting, Workspace};
use foreknown_syntax::{Expr, Span, Step, StepKind};

use super::constant::Constant;
use super::demand::Demand;
use super::secret::{Ingredient, Place, Secret};
use super::sources::Sources;
pub(super) use scope::Scope;

/// Past this many names with paths, a name is followed as a whole.
const MAX_EXACT: usize = 5_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Variable,
    Local,
    Output,
}

type Wanted = (Named, String, Rc<str>, Demand);

pub(super) struct Tracer<'a> {
    pub sources: &'a Sources,
    workspace: &'a Workspace,
    /// Names wait here, so that a long chain of them needs no deep stack.
    waiting: Vec<Wanted>,
    seen: HashSet<Wanted>,
    /// Loops may go through each other, which would double the work at each level.
    followed: HashSet<(*const Expr, Demand)>,
    found: Vec<Secret>,
    ingredients: Vec<Ingredient>,
}

impl<'a> Tracer<'a> {
    pub fn new(sources: &'a Sources, workspace: &'a Workspace) -> Tracer<'a> {
        Tracer {
            sources,
            workspace,
            waiting: Vec::new(),
            seen: HashSet::new(),
            followed: HashSet::new(),
            found: Vec::new(),
            ingredients: Vec::new(),
        }
    }

    pub fn finish(mut self) -> (Vec<Secret>, Vec<Ingredient>) {
        while let Some((named, folder, name, demand)) = self.waiting.pop() {
            match named {
                Named::Variable => self.values_of_variable(&folder, &name, &demand),
                Named::Local => self.value_of_local(&folder, &name, &demand),
                Named::Output => self.value_of_output(&folder, &name, &demand),
            }
        }
        (self.found, self.ingredients)
    }

    pub fn variable(&mut self, folder: &str, name: &str, demand: Demand) {
        self.want(Named::Variable, folder, name.into(), demand);
    }

    fn want(&mut self, named: Named, folder: &str, name: Rc<str>, mut demand: Demand) {
        if self.seen.len() > MAX_EXACT {
            demand = demand.whole();
        }
        let wanted = (named, folder.to_owned(), name, demand);
        if self.seen.insert(wanted.clone()) {
            self.waiting.push(wanted);
        }
    }

    fn values_of_variable(&mut self, folder: &str, name: &str, demand: &Demand) {
        let (sources, workspace) = (self.sources, self.workspace);
        let (is_root, item) = (folder == workspace.root, format!("var.{name}"));
        let declarations = sources.blocks(folder, "variable");
        let defaults = declarations
            .filter(|(_, block)| block.label(0) == Some(name))
            .filter_map(|(file, block)| Some((file, block.body.attribute("default")?)));
        let given = (sources.variable_files.iter())
            .filter(|file| is_root || paths::folder(&file.path) == folder)
            .filter_map(|file| Some((&**file, file.body.attribute(name)?)));
        for (file, attribute) in defaults.chain(given) {
            let place = Place::File(file.path.clone());
            let item = if is_root {
                item.clone()
            } else {
                place.name(workspace, attribute.span.start)
            };
            Constant::new(place, &item, &mut self.found).add(&attribute.value, demand);
        }
        if is_root {
            for (index, setting) in workspace.variables.iter().enumerate() {
                if let VariableSetting::Value { name: set, .. }
                | VariableSetting::Environment { name: set, .. } = setting
                    && set == name
                {
                    Constant::new(Place::Setting(index), &item, &mut self.found)
                        .add_text(workspace, demand);
                }
            }
            self.assumption(item, demand);
        }
        for caller in sources.folders() {
            for (file, call) in sources.blocks(caller, "module") {
                // A call that is not followed may lead to any module.
                let called = || sources.called_by(file, call);
                if let Some(argument) = call.body.attribute(name)
                    && called().map_or(!is_root, |called| called == folder)
                {
                    self.follow(&argument.value, &Scope::of_block(file, call), demand);
                }
            }
        }
    }

    fn value_of_local(&mut self, folder: &str, name: &str, demand: &Demand) {
        for (file, block) in self.sources.blocks(folder, "locals") {
            if let Some(local) = block.body.attribute(name) {
                let bindings = Vec::new();
                self.follow(&local.value, &Scope { file, bindings }, demand);
            }
        }
        self.assumption(format!("local.{name}"), demand);
    }

    fn value_of_output(&mut self, folder: &str, name: &str, demand: &Demand) {
        for (file, block) in self.sources.blocks(folder, "output") {
            if let Some(value) = block.body.attribute("value")
                && block.label(0) == Some(name)
            {
                self.follow(&value.value, &Scope::of_block(file, block), demand);
            }
        }
    }

    fn assumption(&mut self, name: String, demand: &Demand) {
        Constant::new(Place::Assumption(name.clone()), &name, &mut self.found)
            .add_text(self.workspace, demand);
    }

    pub fn files_read(&mut self, file: &SourceFile, within: Span, reason: LeftOutReason) {
        for path in self.sources.read_at(&file.path, within) {
            if self.workspace.files.contains_key(path)
                || self.workspace.binary_files.contains_key(path)
            {
                self.found
                    .push(super::files::whole(self.workspace, path, reason));
            }
        }
    }

    fn reference(&mut self, root: &str, steps: &'a [Step], scope: &Scope<'a>, demand: &Demand) {
        let keys: Vec<Option<Rc<str>>> = steps.iter().map(name_in).collect();
        if let Some(index) = scope.bindings.iter().rposition(|bound| bound.name == root) {
            let (bound, mut outer) = (&scope.bindings[index], scope.clone());
            outer.bindings.truncate(index);
            if bound.is_pair
                && keys
                    .first()
                    .is_some_and(|key| key.as_deref() == Some("key"))
            {
                return;
            }
            let inner = keys.into_iter().skip(bound.is_pair.into());
            let demand = demand.under([None].into_iter().chain(inner));
            return self.follow(bound.collection, &outer, &demand);
        }
        let folder = paths::folder(&scope.file.path);
        let Some((Some(name), rest)) = keys.split_first() else {
            return;
        };
        let named = match root {
            "var" => Named::Variable,
            "local" => Named::Local,
            "module" => return self.output_of_call(folder, name, &steps[1..], demand),
            "data" => return self.file_of_data_source(folder, &keys, demand),
            _ => return,
        };
        // A region that is joined to a password is used in the open too, and is no secret.
        if demand.is_mixed && self.sources.references(folder, root, name) > 1 {
            return;
        }
        self.want(named, folder, name.clone(), demand.under(rest.to_vec()));
    }

    fn output_of_call(&mut self, folder: &str, call: &str, steps: &[Step], demand: &Demand) {
        let mut steps = steps
            .iter()
            .skip_while(|step| step.as_attribute().is_none());
        let Some(output) = steps.next().and_then(name_in) else {
            return;
        };
        let demand = demand.under(steps.map(name_in));
        for (file, block) in self.sources.blocks(folder, "module") {
            if block.label(0) == Some(call)
                && let Some(called) = self.sources.called_by(file, block)
            {
                self.want(Named::Output, &called, output.clone(), demand.clone());
            }
        }
    }

    fn file_of_data_source(&mut self, folder: &str, keys: &[Option<Rc<str>>], demand: &Demand) {
        for (file, block) in self.sources.blocks(folder, "data") {
            let labels = block.labels.iter().map(|label| Some(label.text.clone()));
            if labels.eq(keys.iter().take(2).cloned()) {
                self.files_read(file, block.header, demand.reason);
            }
        }
    }
}

/// The attribute or the constant key that a step reads.
pub(super) fn name_in(step: &Step) -> Option<Rc<str>> {
    match &step.kind {
        StepKind::Attribute(name) => Some(name.clone()),
        StepKind::Index(key) => key.as_string().cloned(),
        StepKind::Splat(_) => None,
    }
}
