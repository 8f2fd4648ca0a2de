//! From a secret value back to the literals and files that it is made from.

use std::collections::HashSet;
use std::rc::Rc;

use foreknown_plan::{SourceFile, paths};
use foreknown_report::{LeftOutReason, VariableSetting, Workspace};
use foreknown_syntax::{Block, Call, Expr, ExprKind, For, Span, Step, StepKind, TemplatePart};

use super::lookalikes::is_real;
use super::sources::Sources;
use super::variables::Constant;
use super::{Form, Ingredient, Place, Secret};

/// A longer path is cut, which only makes more of a value secret.
const MAX_PATH: usize = 6;
/// Past this many names with paths, a name is followed as a whole.
const MAX_EXACT: usize = 5_000;

/// Which part of a value is secret, and why.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Demand {
    pub reason: LeftOutReason,
    /// The keys that lead to the part; `None` is any key or position.
    pub path: Vec<Option<Rc<str>>>,
    pub covers_keys: bool,
    /// It is one of several things that are joined, and may be no secret itself.
    pub is_mixed: bool,
}

impl Demand {
    pub fn new(reason: LeftOutReason) -> Demand {
        Demand {
            reason,
            path: Vec::new(),
            covers_keys: false,
            is_mixed: false,
        }
    }

    /// All of a value that the configuration itself calls sensitive.
    pub fn declared() -> Demand {
        Demand {
            covers_keys: true,
            ..Demand::new(LeftOutReason::Sensitive)
        }
    }

    /// The demand on a member with this key, if any of it is secret.
    pub fn on_member(&self, key: Option<&Rc<str>>) -> Option<Demand> {
        let Some((first, rest)) = self.path.split_first() else {
            return Some(self.clone());
        };
        if first.as_ref().zip(key).is_some_and(|(a, b)| a != b) {
            return None;
        }
        Some(Demand {
            path: rest.to_vec(),
            ..self.clone()
        })
    }

    fn under(&self, steps: impl IntoIterator<Item = Option<Rc<str>>>) -> Demand {
        let path = steps.into_iter().chain(self.path.iter().cloned());
        Demand {
            path: path.take(MAX_PATH).collect(),
            ..self.clone()
        }
    }

    fn whole(&self) -> Demand {
        Demand {
            path: Vec::new(),
            ..self.clone()
        }
    }

    fn mixed(&self) -> Demand {
        Demand {
            is_mixed: true,
            ..self.whole()
        }
    }
}

/// Where an expression stands, with the collections that the names around it go through.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    file: &'a SourceFile,
    bindings: Vec<Binding<'a>>,
}

#[derive(Clone)]
struct Binding<'a> {
    name: &'a str,
    collection: &'a Expr,
    /// The member is its `.value`, as with `each` and in a `dynamic` block.
    is_pair: bool,
}

impl<'a> Scope<'a> {
    pub fn of_block(file: &'a SourceFile, block: &'a Block) -> Scope<'a> {
        let bindings = Vec::new();
        Scope { file, bindings }.with_for_each("each", block)
    }

    pub fn in_nested(&self, block: &'a Block) -> Scope<'a> {
        let iterator = block.body.attribute("iterator");
        let name = iterator.and_then(|iterator| iterator.value.as_keyword());
        match name.or(block.label(0)) {
            Some(name) => self.clone().with_for_each(name, block),
            None => self.clone(),
        }
    }

    pub fn in_loop(&self, each: &'a For) -> Scope<'a> {
        let mut scope = self.clone();
        scope.bindings.push(Binding {
            name: &each.value_variable.text,
            collection: &each.collection,
            is_pair: false,
        });
        scope
    }

    fn with_for_each(mut self, name: &'a str, block: &'a Block) -> Scope<'a> {
        if let Some(for_each) = block.body.attribute("for_each") {
            self.bindings.push(Binding {
                name,
                collection: &for_each.value,
                is_pair: true,
            });
        }
        self
    }
}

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

    pub fn follow(&mut self, expr: &'a Expr, scope: &Scope<'a>, demand: &Demand) {
        if !self.followed.insert((expr, demand.clone())) {
            return;
        }
        if demand.reason == LeftOutReason::Sensitive {
            self.ingredients.push(Ingredient {
                file: scope.file.path.clone(),
                span: expr.span,
                is_whole: demand.path.is_empty() && !demand.is_mixed,
            });
        }
        match &expr.kind {
            ExprKind::String(text) if is_secret_text(text, demand) => {
                self.add(scope, expr.span, Form::String(text.clone()), demand);
            }
            ExprKind::Number(_) if demand.covers_keys && !demand.is_mixed => {
                self.add(scope, expr.span, Form::Number, demand);
            }
            ExprKind::Unread => self.add(scope, expr.span, Form::Unread, demand),
            ExprKind::Template(parts) => self.template(expr, parts, scope, demand),
            ExprKind::Interpolation(inner)
            | ExprKind::Parentheses(inner)
            | ExprKind::Unary(_, inner) => self.follow(inner, scope, demand),
            ExprKind::Tuple(members) => {
                let demand = demand.on_member(None).unwrap_or_else(|| demand.whole());
                for member in members {
                    self.follow(member, scope, &demand);
                }
            }
            ExprKind::Object(items) => {
                for item in items {
                    let key = item.key.as_string();
                    if let Some(key) = key
                        && demand.covers_keys
                        && demand.path.is_empty()
                    {
                        self.add(scope, item.key.span, Form::Key(key.clone()), demand);
                    }
                    if let Some(demand) = demand.on_member(key) {
                        self.follow(&item.value, scope, &demand);
                    }
                }
            }
            ExprKind::Variable(root) => self.reference(root, &[], scope, demand),
            ExprKind::Traversal(traversal) => match expr.as_reference() {
                Some((root, steps)) => self.reference(root, steps, scope, demand),
                None => {
                    let demand = demand.under(traversal.steps.iter().map(name_in));
                    self.follow(&traversal.source, scope, &demand);
                }
            },
            ExprKind::Call(call) => self.call(call, expr.span, scope, demand),
            ExprKind::Conditional(choice) => {
                self.follow(&choice.then, scope, demand);
                self.follow(&choice.otherwise, scope, demand);
            }
            ExprKind::For(each) => {
                let demand = demand.on_member(None).unwrap_or_else(|| demand.whole());
                self.follow(&each.value, &scope.in_loop(each), &demand);
            }
            _ => {}
        }
    }

    /// The literal text between the interpolations, a line at a time.
    fn template(
        &mut self,
        expr: &'a Expr,
        parts: &[TemplatePart],
        scope: &Scope<'a>,
        demand: &Demand,
    ) {
        let (text, demand) = (&*scope.file.text, demand.mixed());
        let mut inner = Vec::new();
        expr.for_each_child(&mut |child| {
            inner.push(child.span);
            self.follow(child, scope, &demand);
        });
        let mut runs = Vec::new();
        add_literal_runs(parts, &mut runs);
        let written = expr.span.text(text);
        let mut done = expr.span.start as usize;
        if written.starts_with("<<") {
            done += written.find('\n').unwrap_or(0);
        }
        for run in runs {
            let rest = Span::new(done, expr.span.end as usize).text(text);
            let mut places = rest
                .match_indices(run)
                .map(|(at, _)| Span::new(done + at, done + at + run.len()));
            let Some(span) = places.find(|span| !inner.iter().any(|one| one.contains(span.start)))
            else {
                // It is written with escapes, so all of the template has to go.
                return self.add(scope, expr.span, Form::String(written.into()), &demand);
            };
            done = span.end as usize;
            if is_secret_text(run, &demand) {
                self.add(scope, span, Form::Text, &demand);
            }
        }
    }

    fn call(&mut self, call: &'a Call, span: Span, scope: &Scope<'a>, demand: &Demand) {
        let name = call.name.text.trim_start_matches("core::");
        if name.starts_with("file") || name == "templatefile" {
            self.files_read(scope.file, span, demand.reason);
        }
        let arguments = &call.arguments[..];
        let (first, rest) = arguments.split_at(arguments.len().min(1));
        let (passed, demand) = match name {
            _ if name.starts_with("file") => return,
            "length" | "contains" | "can" | "issensitive" | "timeadd" | "formatdate" => return,
            "lookup" | "element" => {
                if let Some(default) = arguments.get(2) {
                    self.follow(default, scope, demand);
                }
                let key = rest.first().and_then(Expr::as_string).cloned();
                (first, demand.under([key]))
            }
            "merge" | "concat" | "try" | "coalesce" | "coalescelist" | "tomap" | "tolist"
            | "toset" | "tostring" | "tonumber" | "sensitive" | "nonsensitive" | "distinct"
            | "compact" | "ephemeralasnull" => (arguments, demand.clone()),
            "split" | "regex" | "regexall" | "indent" => (rest, demand.whole()),
            "join" | "templatefile" => (rest, demand.mixed()),
            "format" | "formatlist" => {
                self.format_text(first, scope, demand);
                (rest, demand.mixed())
            }
            "substr" | "replace" | "slice" | "trim" | "trimprefix" | "trimsuffix" | "parseint"
            | "textencodebase64" | "textdecodebase64" | "convert" => (first, demand.whole()),
            _ if name.starts_with("cidr") => (first, demand.whole()),
            _ => (arguments, demand.whole()),
        };
        for argument in passed {
            self.follow(argument, scope, &demand);
        }
    }

    /// The text of a format before its first verb, and after the letter of each.
    fn format_text(&mut self, format: &'a [Expr], scope: &Scope<'a>, demand: &Demand) {
        let Some(format) = format.first().filter(|format| format.as_string().is_some()) else {
            return;
        };
        let (written, demand) = (format.span.text(&scope.file.text), demand.mixed());
        if !written.starts_with('"') {
            return;
        }
        let mut start = format.span.start as usize + 1;
        for (index, piece) in written[1..written.len() - 1].split('%').enumerate() {
            let letter = piece.find(|c: char| c.is_ascii_alphabetic());
            let verb = match index {
                0 => 0,
                _ => letter.map_or(piece.len(), |at| at + 1),
            };
            if is_secret_text(&piece[verb..], &demand) {
                let span = Span::new(start + verb, start + piece.len());
                self.add(scope, span, Form::Text, &demand);
            }
            start += piece.len() + 1;
        }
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

    fn add(&mut self, scope: &Scope, span: Span, form: Form, demand: &Demand) {
        let line = scope.file.lines().position(span.start).line;
        self.found.push(Secret {
            place: Place::File(scope.file.path.clone()),
            span,
            form,
            name: format!("{}:{line}", scope.file.path),
            reason: demand.reason,
        });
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

pub(super) fn is_secret_text(text: &str, demand: &Demand) -> bool {
    if demand.is_mixed && !text.contains(char::is_alphanumeric) {
        return false;
    }
    match demand.reason {
        LeftOutReason::Credential => is_real(text),
        _ => !text.is_empty(),
    }
}

/// The stretches of literal text that need no escape, and so are written as they read.
fn add_literal_runs<'p>(parts: &'p [TemplatePart], runs: &mut Vec<&'p str>) {
    for part in parts {
        match part {
            TemplatePart::Literal(text) => {
                let pieces = text.split(|c: char| c.is_control() || "\"\\${%".contains(c));
                runs.extend(pieces.map(str::trim).filter(|run| !run.is_empty()));
            }
            TemplatePart::Interpolation(_) => {}
            TemplatePart::If(directive) => {
                add_literal_runs(&directive.then, runs);
                add_literal_runs(&directive.otherwise, runs);
            }
            TemplatePart::For(directive) => add_literal_runs(&directive.body, runs),
        }
    }
}
