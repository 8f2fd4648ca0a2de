//! Checks that every kind of block shares: its labels, its arguments, and their constant values.

use std::rc::Rc;

use foreknown_base::{Behaviour, behaviour};
use foreknown_syntax::{Block, Body, Expr, ExprKind, StepKind};
use foreknown_value::{Site, Type, Value, convert};

use super::{Argument, Declared, site};
use crate::Problem;
use crate::expr::{Evaluator, hint};
use crate::run::Run;

pub(super) struct Reading<'a> {
    pub run: &'a Run,
    pub problems: Vec<Problem>,
    /// How many references to undeclared names there have been.
    pub undeclared: usize,
}

/// Names that a body may hold, each with whether this engine has it.
pub(super) type Names<'a> = &'a [(&'a str, bool)];

/// A suggestion compares with every name, so only this many mistakes in one place get one.
pub(crate) const MAX_SUGGESTIONS: usize = 50;

impl Reading<'_> {
    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.run.engine.has(behaviour)
    }

    pub fn error(
        &mut self,
        summary: impl Into<std::borrow::Cow<'static, str>>,
        detail: impl Into<String>,
        site: Site,
    ) {
        self.problems.push(Problem::error(summary, detail, site));
    }

    pub fn allow(&mut self, declared: &Declared, arguments: Names, blocks: Names) {
        for argument in declared.arguments() {
            self.allow_name(
                "Unsupported argument",
                &argument.attribute.name.text,
                arguments,
                argument.name_site(),
            );
        }
        for (file, block) in declared.blocks() {
            self.allow_name(
                "Unsupported block type",
                &block.kind.text,
                blocks,
                site(file, block.kind.span),
            );
        }
    }

    pub fn allow_nested(&mut self, file: u32, body: &Body, arguments: Names, blocks: Names) {
        for attribute in &body.attributes {
            self.allow_name(
                "Unsupported argument",
                &attribute.name.text,
                arguments,
                site(file, attribute.name.span),
            );
        }
        for block in &body.blocks {
            self.allow_name(
                "Unsupported block type",
                &block.kind.text,
                blocks,
                site(file, block.kind.span),
            );
        }
    }

    pub fn allow_name(
        &mut self,
        summary: &'static str,
        name: &str,
        allowed: Names,
        site: Site,
    ) -> bool {
        let detail = match allowed.iter().find(|(allowed, _)| *allowed == name) {
            Some((_, true)) => return true,
            Some((_, false)) => format!("{} does not have `{name}`.", self.run.engine.title()),
            None => {
                let candidates = allowed
                    .iter()
                    .filter(|(_, exists)| *exists)
                    .map(|(name, _)| *name);
                format!("`{name}` does not belong here.{}", hint(name, candidates))
            }
        };
        self.error(summary, detail, site);
        false
    }

    pub fn require(&mut self, file: u32, block: &Block, name: &str) {
        if block.body.attribute(name).is_none() && !block.body.is_incomplete() {
            let detail = format!("This `{}` block needs `{name}`.", block.kind.text);
            self.error(
                "Missing required argument",
                detail,
                site(file, block.header),
            );
        }
    }

    /// Whether the block has exactly these labels.
    pub fn labels(&mut self, file: u32, block: &Block, wanted: &[&str]) -> bool {
        let kind = &block.kind.text;
        let detail = match wanted {
            [] => format!("A `{kind}` block takes no labels."),
            _ => format!(
                "A `{kind}` block is labelled with its {}.",
                wanted.join(" and its ")
            ),
        };
        if let Some(extra) = block.labels.get(wanted.len()) {
            self.error(
                format!("Extraneous label for {kind}"),
                detail,
                site(file, extra.span),
            );
        } else if let Some(missing) = wanted.get(block.labels.len()) {
            self.error(
                format!("Missing {missing} for {kind}"),
                detail,
                site(file, block.header),
            );
        }
        block.labels.len() == wanted.len()
    }

    /// The label at `index`, which must be fit to use in a reference.
    pub fn name(&mut self, declared: &Declared, index: usize, what: &str) -> Rc<str> {
        let label = &declared.block().labels[index];
        let starts_well = |first: char| {
            first.is_alphabetic() || first == '_' || self.has(behaviour::LOOSE_LANGUAGE)
        };
        let continues_well = |c: char| {
            c.is_alphanumeric() || matches!(c, '_' | '-') || !(c.is_ascii() || c.is_whitespace())
        };
        if !label.text.starts_with(starts_well) || !label.text.chars().all(continues_well) {
            let detail = "A name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`.";
            self.error(
                format!("Invalid {what} name"),
                detail,
                declared.file.site(label.span),
            );
        }
        label.text.clone()
    }

    /// The value of an expression that may hold no references or calls.
    pub fn constant(&mut self, argument: Argument) -> Value {
        let mut evaluator = Evaluator::constant(self.run, argument.file);
        let value = evaluator.eval(argument.expr());
        self.problems.append(&mut evaluator.problems);
        value
    }

    /// `None` if it is absent, or after an error.
    pub fn typed_constant(&mut self, argument: Option<Argument>, ty: &Type) -> Option<Value> {
        let argument = argument?;
        let earlier = self.problems.len();
        let value = self.constant(argument);
        if !value.is_concrete()
            && (self.problems.len() == earlier || self.has(behaviour::OPENTOFU_WORDING))
        {
            return None;
        }
        let converted = convert(&value, ty, self.run.engine)
            .ok()
            .filter(|value| value.is_concrete() && !value.is_null());
        if converted.is_none() {
            let detail = format!(
                "`{}` must be a constant {}.",
                argument.attribute.name.text,
                ty.describe()
            );
            self.error("Unsuitable value type", detail, argument.site());
        }
        converted
    }

    pub fn flag(&mut self, argument: Option<Argument>) -> Option<bool> {
        self.typed_constant(argument, &Type::Bool)?.as_bool()
    }

    pub fn text(&mut self, argument: Option<Argument>) -> Option<Rc<str>> {
        self.typed_constant(argument, &Type::String)?
            .as_key()
            .cloned()
    }

    /// A `validation`, `precondition`, `postcondition` or `assert` block.
    pub fn rule(&mut self, file: u32, block: &Block) {
        self.labels(file, block, &[]);
        self.allow_nested(
            file,
            &block.body,
            &[("condition", true), ("error_message", true)],
            &[],
        );
        self.require(file, block, "condition");
        self.require(file, block, "error_message");
        let Some(condition) = block.body.attribute("condition") else {
            return;
        };
        let mut refers = false;
        condition.value.walk(&mut |expr| {
            refers |= matches!(expr.kind, ExprKind::Variable(_) | ExprKind::Unread)
        });
        if !refers {
            let detail =
                "The condition refers to nothing, so it can never tell one case from another.";
            self.error(
                format!("Invalid {} expression", block.kind.text),
                detail,
                site(file, condition.value.span),
            );
        }
    }

    /// A list of references, such as `depends_on`, which is read and never evaluated.
    pub fn static_list<'e>(&mut self, argument: Option<Argument<'e>>) -> Vec<&'e Expr> {
        let Some(argument) = argument else {
            return Vec::new();
        };
        let name = &argument.attribute.name.text;
        let members = match &argument.expr().kind {
            ExprKind::Tuple(members) => members,
            ExprKind::Unread => return Vec::new(),
            _ => {
                self.error(
                    "Invalid expression",
                    format!("`{name}` must be written as a list in brackets."),
                    argument.site(),
                );
                return Vec::new();
            }
        };
        let mut references = Vec::new();
        for member in members
            .iter()
            .filter(|member| !matches!(member.kind, ExprKind::Unread))
        {
            let at = site(argument.file, member.span);
            match member.as_string() {
                Some(_) if self.has(behaviour::LOOSE_LANGUAGE) => {}
                Some(_) => self.problems.push(Problem::warning(
                    "Quoted references are deprecated",
                    "Write the reference without quotes.",
                    at,
                )),
                None if is_static_reference(member) => {}
                None => {
                    self.error(
                        "Invalid expression",
                        format!("`{name}` takes plain references, with constant keys."),
                        at,
                    );
                    continue;
                }
            }
            references.push(member);
        }
        references
    }

    /// The blame for `count` beside `for_each`, or either beside `enabled`.
    pub fn one_repetition(&mut self, declared: &Declared) {
        let (count, for_each) = (declared.argument("count"), declared.argument("for_each"));
        let detail = "Each of them decides how many instances there are, so only one may be set.";
        if let (Some(count), Some(for_each)) = (count, for_each) {
            let is_at_count = self.has(behaviour::FIRST_REPETITION_BLAMED)
                && count.site().start < for_each.site().start;
            self.error(
                r#"Invalid combination of "count" and "for_each""#,
                detail,
                if is_at_count { count } else { for_each }.name_site(),
            );
        } else if let Some(other) = count.or(for_each)
            && self.has(behaviour::ENABLED_ARGUMENT)
            && declared.lifecycle("enabled").is_some()
        {
            let summary = format!(
                r#"Invalid combination of "{}" and "enabled""#,
                other.attribute.name.text
            );
            self.error(summary, detail, other.name_site());
        }
    }
}

pub(super) fn is_static_reference(expr: &Expr) -> bool {
    expr.as_reference().is_some_and(|(_, steps)| {
        steps.iter().all(|step| match &step.kind {
            StepKind::Attribute(_) => true,
            StepKind::Index(key) => matches!(key.kind, ExprKind::Number(_) | ExprKind::String(_)),
            StepKind::Splat(_) => false,
        })
    })
}

/// The names in `a.b.c`, quoted or not, up to the first step of another kind.
pub(super) fn dotted_names(expr: &Expr) -> Vec<Rc<str>> {
    match (expr.as_string(), expr.as_reference()) {
        (Some(text), _) => text.split('.').map(Rc::from).collect(),
        (_, Some((root, steps))) => [root]
            .into_iter()
            .chain(steps.iter().map_while(|step| step.as_attribute()))
            .cloned()
            .collect(),
        _ => Vec::new(),
    }
}
