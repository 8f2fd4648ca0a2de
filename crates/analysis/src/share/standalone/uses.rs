//! Works back from each expression to the shapes of the names in it.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::paths;
use foreknown_plan::{Plan, SourceFile};
use foreknown_syntax::{
    Binary, BinaryOperator, Block, Body, Expr, ExprKind, For, Step, StepKind, TemplatePart,
    UnaryOperator,
};
use foreknown_value::Type;

use super::examples::KEY;
use super::functions;
use super::reference::Reference;
use super::shape::{Kind, Shape};

/// Each pass takes a shape through at least one more local, argument or output.
const MAX_PASSES: usize = 8;
/// A shape that passes through many names can double at each. A larger one is not passed on.
const MAX_SHAPE_SIZE: usize = 200;
pub(super) const DEFAULT_WORKSPACE: &str = "default";
const MAX_LENGTH: usize = 32;
/// Arguments whose words only look like references.
const KEYWORD_ARGUMENTS: [&str; 8] = [
    "provider",
    "providers",
    "ignore_changes",
    "iterator",
    "when",
    "on_failure",
    "to",
    "from",
];

/// What the code at a reference does with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Value,
    /// As in `depends_on`.
    Dependency,
    /// In a variable's own block, where it cannot be exchanged for another name.
    Validation,
}

pub(super) struct Use {
    pub file: Rc<str>,
    pub reference: Reference,
    pub role: Role,
}

/// A module's folder, and a name in it.
pub(super) type Name = (String, String);

#[derive(Default)]
pub(super) struct Uses {
    shapes: BTreeMap<Name, Shape>,
    /// An elided value counts as a reference to `...`.
    pub all: Vec<Use>,
}

impl Uses {
    pub fn find(plan: &Plan, files: &[Rc<SourceFile>]) -> Uses {
        let mut uses = Uses::default();
        for _ in 0..MAX_PASSES {
            let before = uses.shapes.clone();
            uses.all.clear();
            for file in files {
                let mut pass = Pass {
                    plan,
                    file,
                    uses: &mut uses,
                    bindings: Vec::new(),
                    role: Role::Value,
                };
                file.body
                    .blocks
                    .iter()
                    .for_each(|block| pass.top_level(block));
            }
            if uses.shapes == before {
                break;
            }
        }
        uses
    }

    pub fn shape(&self, folder: &str, name: &str) -> Shape {
        match self.shapes.get(&(folder.into(), name.into())) {
            Some(shape) if shape.size() > MAX_SHAPE_SIZE => shape.kind.into(),
            shape => shape.cloned().unwrap_or_default(),
        }
    }

    fn require(&mut self, folder: &str, name: &str, shape: Shape) {
        let known = self.shapes.entry((folder.into(), name.into())).or_default();
        *known = std::mem::take(known).and(shape);
    }
}

/// The folder of the module that a block calls, if it is loaded.
pub(super) fn called_folder<'a>(
    plan: &'a Plan,
    file: &SourceFile,
    call: &Block,
) -> Option<&'a str> {
    let mut modules = plan.module_uses().iter();
    let module = modules.find(|module| {
        module.location.file == *file.path && module.location.start == call.header.start
    });
    module?.dir.as_deref()
}

struct Pass<'a> {
    plan: &'a Plan,
    file: &'a SourceFile,
    uses: &'a mut Uses,
    /// The names that loops and repetition bind, with what has been asked of each so far.
    bindings: Vec<(&'a str, Shape)>,
    role: Role,
}

impl<'a> Pass<'a> {
    fn folder(&self) -> &'a str {
        paths::folder(&self.file.path)
    }

    fn top_level(&mut self, block: &'a Block) {
        let (folder, label) = (self.folder(), block.label(0).unwrap_or_default());
        match &*block.kind.text {
            "terraform" | "moved" | "removed" => {}
            "locals" => {
                for local in &block.body.attributes {
                    let shape = self
                        .uses
                        .shape(folder, &format!("local.{}", local.name.text));
                    self.require(&local.value, shape);
                }
            }
            "variable" => {
                if let Some(constraint) = block.body.attribute("type") {
                    self.uses.require(
                        folder,
                        &format!("var.{label}"),
                        Shape::of_constraint(&constraint.value),
                    );
                }
                self.role = Role::Validation;
                block
                    .body
                    .blocks
                    .iter()
                    .for_each(|rule| self.body(&rule.body));
                self.role = Role::Value;
            }
            "output" => {
                self.body(&block.body);
                if let Some(value) = block.body.attribute("value") {
                    let shape = self.uses.shape(folder, &format!("output.{label}"));
                    self.again(&value.value, shape);
                }
            }
            "module" => self.repeated(block, "each", |pass| pass.call(block)),
            _ => self.repeated(block, "each", |pass| pass.body(&block.body)),
        }
    }

    /// Reads a block with `count.index`, or the pair called `iterator`, bound.
    fn repeated(&mut self, block: &'a Block, iterator: &'a str, read: impl FnOnce(&mut Self)) {
        let Some(for_each) = block.body.attribute("for_each") else {
            if block.body.attribute("count").is_none() {
                return read(self);
            }
            self.bound("count", read);
            return;
        };
        let pair = self.bound(iterator, read);
        let mut member = pair.attribute("value");
        if member.kind <= Kind::String {
            // The members of a set are its keys.
            member = member.and(pair.attribute("key"));
        }
        let kind = if iterator == "each" {
            Kind::Map
        } else {
            Kind::Collection
        };
        self.again(&for_each.value, Shape::around(kind, member));
    }

    /// Gives what `read` asks of a name.
    fn bound(&mut self, name: &'a str, read: impl FnOnce(&mut Self)) -> Shape {
        self.bindings.push((name, Shape::default()));
        read(self);
        self.bindings
            .pop()
            .map(|(_, shape)| shape)
            .unwrap_or_default()
    }

    fn call(&mut self, block: &'a Block) {
        self.body(&block.body);
        let Some(called) = called_folder(self.plan, self.file, block) else {
            return;
        };
        for argument in &block.body.attributes {
            let shape = self
                .uses
                .shape(called, &format!("var.{}", argument.name.text));
            self.again(&argument.value, shape);
        }
        let prefix = format!("module.{}.", block.label(0).unwrap_or_default());
        let own = self
            .uses
            .shapes
            .keys()
            .filter(|(folder, _)| folder == self.folder());
        let outputs: Vec<String> = own
            .filter_map(|(_, name)| Some(name.strip_prefix(&prefix)?.into()))
            .collect();
        for output in outputs {
            let shape = self.uses.shape(self.folder(), &format!("{prefix}{output}"));
            self.uses
                .require(called, &format!("output.{output}"), shape);
        }
    }

    fn body(&mut self, body: &'a Body) {
        for argument in &body.attributes {
            let value = &argument.value;
            match &*argument.name.text {
                name if KEYWORD_ARGUMENTS.contains(&name) => {}
                "depends_on" | "replace_triggered_by" => {
                    let outer = std::mem::replace(&mut self.role, Role::Dependency);
                    self.require(value, Shape::default());
                    self.role = outer;
                }
                "count" => self.require(value, Kind::Number.into()),
                "condition" => self.require(value, Kind::Bool.into()),
                "for_each" | "value" | "input" => self.require(value, Shape::default()),
                name => self.require(value, Shape::default().given_to(name)),
            }
        }
        for block in &body.blocks {
            let iterator = block
                .body
                .attribute("iterator")
                .and_then(|it| it.value.as_keyword());
            match iterator.or(block.label(0)) {
                Some(iterator) if &*block.kind.text == "dynamic" => {
                    self.repeated(block, iterator, |pass| pass.body(&block.body));
                }
                _ => self.body(&block.body),
            }
        }
    }

    /// For an expression whose references have been noted already.
    fn again(&mut self, expr: &'a Expr, shape: Shape) {
        let noted = self.uses.all.len();
        self.require(expr, shape);
        self.uses.all.truncate(noted);
    }

    fn require(&mut self, expr: &'a Expr, shape: Shape) {
        match &expr.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Interpolation(inner) | ExprKind::Parentheses(inner) => {
                self.require(inner, shape)
            }
            ExprKind::Unary(UnaryOperator::Not, inner) => self.require(inner, Kind::Bool.into()),
            ExprKind::Unary(UnaryOperator::Negate, inner) => {
                self.require(inner, Kind::Number.into())
            }
            ExprKind::Binary(binary) => self.binary(binary),
            ExprKind::Tuple(members) => {
                // A name in brackets is one member, however plural its argument is.
                let member = shape.member().given_to(
                    shape
                        .argument
                        .as_deref()
                        .unwrap_or_default()
                        .trim_end_matches('s'),
                );
                members
                    .iter()
                    .for_each(|one| self.require(one, member.clone()));
            }
            ExprKind::Object(items) => {
                for item in items {
                    self.require(&item.key, Kind::String.into());
                    let key = item.key.as_string().map_or("", |key| key);
                    self.require(&item.value, shape.attribute(key));
                }
            }
            ExprKind::Conditional(choice) => {
                self.require(&choice.condition, Kind::Bool.into());
                self.require(
                    &choice.then,
                    shape.clone().and(Shape::kind_of(&choice.otherwise)),
                );
                self.require(&choice.otherwise, shape.and(Shape::kind_of(&choice.then)));
            }
            ExprKind::For(each) => self.for_expression(each, &shape),
            ExprKind::Call(call) => {
                for (position, argument) in call.arguments.iter().enumerate() {
                    let mut wanted = match (&*call.name.text, position, call.arguments.get(1)) {
                        ("lookup", 0, Some(key)) => {
                            self.indexed(key, shape.clone()).and(Kind::Map.into())
                        }
                        _ => functions::parameter(call, position, &shape),
                    };
                    if call.expands_last && position + 1 == call.arguments.len() {
                        wanted = Shape::around(Kind::List, wanted);
                    }
                    self.require(argument, wanted);
                }
            }
            ExprKind::Variable(root) => self.reference(expr, root, &[], shape),
            ExprKind::Traversal(traversal) => match expr.as_reference() {
                Some((root, steps)) => self.reference(expr, root, steps, shape),
                None => {
                    let shape = self.before_steps(&traversal.steps, shape);
                    self.require(&traversal.source, shape);
                }
            },
            ExprKind::Unread => {
                let name = format!("...{}.{}", self.file.id.index(), expr.id.index());
                let reference = Reference {
                    address: "...".into(),
                    name,
                    span: expr.span,
                    is_splat: false,
                };
                self.note(reference, shape);
            }
        }
    }

    fn template(&mut self, parts: &'a [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Literal(_) => {}
                TemplatePart::Interpolation(inner) => self.require(inner, Kind::String.into()),
                TemplatePart::If(directive) => {
                    self.require(&directive.condition, Kind::Bool.into());
                    self.template(&directive.then);
                    self.template(&directive.otherwise);
                }
                TemplatePart::For(each) => {
                    let key = each.key_variable.as_ref().map(|name| &*name.text);
                    let read = |pass: &mut Self| pass.template(&each.body);
                    self.looped(&each.collection, key, &each.value_variable.text, read);
                }
            }
        }
    }

    fn binary(&mut self, binary: &'a Binary) {
        for (operand, other) in [(&binary.left, &binary.right), (&binary.right, &binary.left)] {
            let shape = match binary.operator {
                BinaryOperator::And | BinaryOperator::Or => Kind::Bool.into(),
                BinaryOperator::Equal | BinaryOperator::NotEqual => Shape::equal_to(other),
                _ => Kind::Number.into(),
            };
            self.require(operand, shape);
        }
    }

    fn for_expression(&mut self, each: &'a For, shape: &Shape) {
        let key = each.key_variable.as_ref().map(|name| &*name.text);
        self.looped(&each.collection, key, &each.value_variable.text, |pass| {
            if let Some(key) = &each.key {
                pass.require(key, Kind::String.into());
            }
            if let Some(condition) = &each.condition {
                pass.require(condition, Kind::Bool.into());
            }
            pass.require(&each.value, shape.member());
        });
    }

    fn looped(
        &mut self,
        collection: &'a Expr,
        key: Option<&'a str>,
        value: &'a str,
        read: impl FnOnce(&mut Self),
    ) {
        let mut member = Shape::default();
        let key_shape = self.bound(key.unwrap_or_default(), |pass| {
            member = pass.bound(value, read)
        });
        let kind = match key_shape.kind {
            _ if key.is_none() => Kind::Collection,
            Kind::Number => Kind::List,
            _ => Kind::Map,
        };
        self.require(collection, Shape::around(kind, member));
    }

    fn reference(&mut self, expr: &'a Expr, root: &str, steps: &'a [Step], shape: Shape) {
        if let Some(index) = self.bindings.iter().rposition(|(name, _)| *name == root) {
            let shape = self.before_steps(steps, shape);
            let known = &mut self.bindings[index].1;
            if known.size() + shape.size() <= MAX_SHAPE_SIZE {
                *known = std::mem::take(known).and(shape);
            }
            return;
        }
        let Some((reference, rest)) = Reference::of(root, steps, expr.span.start) else {
            return;
        };
        // An instance's key may hold references of its own.
        self.before_steps(&steps[..steps.len() - rest.len()], Shape::default());
        let mut shape = self.before_steps(rest, shape);
        if reference.is_splat {
            shape = shape.member();
        }
        self.note(reference, shape);
    }

    fn note(&mut self, reference: Reference, shape: Shape) {
        self.uses.require(self.folder(), &reference.name, shape);
        self.uses.all.push(Use {
            file: self.file.path.clone(),
            reference,
            role: self.role,
        });
    }

    /// What a value must be like for these steps to lead to one of this shape.
    fn before_steps(&mut self, steps: &'a [Step], mut shape: Shape) -> Shape {
        for step in steps.iter().rev() {
            shape = match &step.kind {
                StepKind::Attribute(name) => Shape::with_attribute(name, shape),
                StepKind::Splat(each) => {
                    Shape::around(Kind::List, self.before_steps(each, shape.member()))
                }
                StepKind::Index(key) => {
                    let collection = self.indexed(key, shape);
                    let key_shape = match collection.kind {
                        Kind::List => Shape {
                            literals: vec!["0".into()],
                            ..Kind::Number.into()
                        },
                        _ => Shape::like(KEY),
                    };
                    self.require(key, key_shape);
                    collection
                }
            };
        }
        shape
    }

    /// A collection that has every key which the plan saw here.
    fn indexed(&self, key: &Expr, member: Shape) -> Shape {
        let trace = self.plan.trace();
        let record = trace
            .as_ref()
            .and_then(|trace| trace.get(self.file.id, key.id));
        let values = record
            .iter()
            .flat_map(|record| &record.samples)
            .map(|sample| &sample.value);
        let mut names: Vec<String> = key
            .as_string()
            .map(|name| name.to_string())
            .into_iter()
            .collect();
        let mut positions = Vec::new();
        if let ExprKind::Number(position) = &key.kind {
            positions.push(position.to_string());
        }
        for value in values {
            if *value.ty() == Type::Number {
                positions.push(
                    value
                        .as_number()
                        .map(ToString::to_string)
                        .unwrap_or_default(),
                );
            } else if value.is_concrete() {
                names.extend(value.as_key().map(|name| name.to_string()));
            }
        }
        let is_count = key
            .as_reference()
            .is_some_and(|(root, _)| &**root == "count");
        if is_count || !positions.is_empty() {
            let last = positions
                .iter()
                .filter_map(|text| text.parse::<usize>().ok())
                .max();
            let length = last.unwrap_or(0).min(MAX_LENGTH) + 1;
            return Shape {
                length,
                ..Shape::around(Kind::List, member)
            };
        }
        if key
            .as_reference()
            .is_some_and(|(root, _)| &**root == "terraform")
        {
            names.push(DEFAULT_WORKSPACE.into());
        }
        if names.is_empty() {
            names.push(KEY.into());
        }
        let each = names
            .iter()
            .map(|name| Shape::with_attribute(name, member.clone()));
        each.fold(Shape::default(), Shape::and)
    }
}
