//! Checks that every kind of block shares: its labels, its arguments, and their constant values.

use std::rc::Rc;

use foreknown_base::{Behaviour, FileId, Repetition, Site, behaviour};
use foreknown_diagnostics::{
    BlockMessage, Diagnostic, LabelKind, Message, NameKind, RepetitionMessage, Suggestion,
};
use foreknown_eval::{Evaluator, Run, TypeConstraint};
use foreknown_syntax::{Block, Body, Expr, ExprKind, Name, StepKind};
use foreknown_value::{Type, Value, convert};

use super::declared::{Argument, Declared, RepetitionArguments};

/// Reads the parts of blocks, and collects what is wrong with them.
pub(super) struct BlockReader<'a> {
    pub run: &'a Run,
    pub diagnostics: Vec<Diagnostic>,
    /// How many references to undeclared names there have been.
    pub undeclared: usize,
}

/// The arguments and nested blocks that one of the language's own blocks takes.
pub(super) struct BodySchema {
    pub arguments: &'static [Allowed],
    pub blocks: &'static [Allowed],
}

#[derive(Clone, Copy)]
pub(super) enum Allowed {
    Always(&'static str),
    /// Only in the releases that have this behaviour.
    With(&'static str, Behaviour),
}

impl Allowed {
    fn name(self) -> &'static str {
        match self {
            Allowed::Always(name) | Allowed::With(name, _) => name,
        }
    }
}

enum Refusal {
    NotInEngine,
    Unsupported(Suggestion),
}

impl<'a> BlockReader<'a> {
    pub fn new(run: &'a Run) -> Self {
        BlockReader {
            run,
            diagnostics: Vec::new(),
            undeclared: 0,
        }
    }

    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.run.has(behaviour)
    }

    pub fn error(&mut self, message: impl Into<Message>, site: Site) {
        self.diagnostics.push(Diagnostic::error(message, site));
    }

    /// An error at the second of two, with a label at the first.
    pub fn duplicate(&mut self, message: BlockMessage, first: Site, second: Site) {
        let error = Diagnostic::error(message, second);
        self.diagnostics
            .push(error.with_label(LabelKind::FirstDeclaration, first));
    }

    pub fn check_block(&mut self, declared: &Declared, schema: &BodySchema) {
        for argument in declared.arguments() {
            self.check_argument_name(argument, schema.arguments);
        }
        for (file, block) in declared.blocks() {
            self.check_block_type(file, &block.kind, schema.blocks);
        }
    }

    pub fn check_body(&mut self, file: FileId, body: &Body, schema: &BodySchema) {
        for attribute in &body.attributes {
            self.check_argument_name(Argument { file, attribute }, schema.arguments);
        }
        for block in &body.blocks {
            self.check_block_type(file, &block.kind, schema.blocks);
        }
    }

    fn check_argument_name(&mut self, argument: Argument, allowed: &[Allowed]) {
        let name = argument.name().clone();
        let message = match self.refusal(&name, allowed) {
            None => return,
            Some(Refusal::NotInEngine) => BlockMessage::ArgumentNotInEngine { name },
            Some(Refusal::Unsupported(suggestion)) => {
                BlockMessage::UnsupportedArgument { name, suggestion }
            }
        };
        self.error(message, argument.name_site());
    }

    /// Whether it is allowed.
    pub fn check_block_type(&mut self, file: FileId, kind: &Name, allowed: &[Allowed]) -> bool {
        let name = kind.text.clone();
        let message = match self.refusal(&name, allowed) {
            None => return true,
            Some(Refusal::NotInEngine) => BlockMessage::BlockNotInEngine { name },
            Some(Refusal::Unsupported(suggestion)) => {
                BlockMessage::UnsupportedBlock { name, suggestion }
            }
        };
        self.error(message, Site::new(file, kind.span));
        false
    }

    fn refusal(&self, name: &str, allowed: &[Allowed]) -> Option<Refusal> {
        let exists = |entry: &&Allowed| match entry {
            Allowed::Always(_) => true,
            Allowed::With(_, behaviour) => self.has(*behaviour),
        };
        match allowed.iter().find(|entry| entry.name() == name) {
            Some(entry) if exists(&entry) => None,
            Some(_) => Some(Refusal::NotInEngine),
            None => {
                let names = allowed.iter().filter(exists).map(|entry| entry.name());
                Some(Refusal::Unsupported(Suggestion::among(name, names)))
            }
        }
    }

    pub fn require(&mut self, file: FileId, block: &Block, name: &'static str) {
        if block.body.attribute(name).is_none() && !block.body.is_incomplete() {
            let message = BlockMessage::MissingArgument {
                block: block.kind.text.clone(),
                name,
            };
            self.error(message, Site::new(file, block.header));
        }
    }

    /// Whether the block has exactly these labels.
    pub fn check_labels(
        &mut self,
        file: FileId,
        block: &Block,
        wanted: &'static [&'static str],
    ) -> bool {
        let (labels, header) = (&block.labels, Site::new(file, block.header));
        let block = block.kind.text.clone();
        if let Some(extra) = labels.get(wanted.len()) {
            self.error(
                BlockMessage::ExtraLabel { block, wanted },
                Site::new(file, extra.span),
            );
        } else if let Some(&missing) = wanted.get(labels.len()) {
            self.error(
                BlockMessage::MissingLabel {
                    block,
                    wanted,
                    missing,
                },
                header,
            );
        }
        labels.len() == wanted.len()
    }

    /// The label that gives this name, which must be fit to use in a reference.
    pub fn name(&mut self, declared: &Declared, kind: NameKind) -> Rc<str> {
        let labels = &declared.block().labels;
        let label = match kind {
            NameKind::Resource(_) => &labels[1],
            _ => &labels[0],
        };
        let may_start =
            |c: char| c.is_alphabetic() || c == '_' || self.has(behaviour::ANY_NAME_ALLOWED);
        let may_follow = |c: char| {
            c.is_alphanumeric() || matches!(c, '_' | '-') || !(c.is_ascii() || c.is_whitespace())
        };
        if !label.text.starts_with(may_start) || !label.text.chars().all(may_follow) {
            self.error(
                BlockMessage::InvalidName { kind },
                declared.file.site(label.span),
            );
        }
        label.text.clone()
    }

    /// The value of an expression that may hold no references or calls.
    pub fn constant(&mut self, argument: Argument) -> Value {
        let mut evaluator = Evaluator::constant(self.run, argument.file);
        let value = evaluator.eval(argument.expr());
        self.diagnostics.append(&mut evaluator.diagnostics);
        value
    }

    pub fn type_constraint(&mut self, argument: Argument) -> TypeConstraint {
        let mut evaluator = Evaluator::constant(self.run, argument.file);
        let constraint = evaluator.type_constraint(argument.expr());
        self.diagnostics.append(&mut evaluator.diagnostics);
        constraint
    }

    /// `None` after an error.
    fn typed_constant(&mut self, argument: Argument, ty: Type) -> Option<Value> {
        let earlier = self.diagnostics.len();
        let value = self.constant(argument);
        let has_failed = self.diagnostics.len() > earlier;
        let is_reported_twice = has_failed && self.has(behaviour::FAILED_CONSTANT_IS_CONVERTED);
        if !value.is_concrete() && !is_reported_twice {
            return None;
        }
        match convert(&value, &ty, self.run.engine) {
            Ok(converted) if converted.is_concrete() && !converted.is_null() => Some(converted),
            _ => {
                let name = argument.name().clone();
                self.error(BlockMessage::NotAConstant { name, ty }, argument.site());
                None
            }
        }
    }

    /// `None` if it is absent, or after an error.
    pub fn flag(&mut self, argument: Option<Argument>) -> Option<bool> {
        self.typed_constant(argument?, Type::Bool)?.as_bool()
    }

    /// `None` if it is absent, or after an error.
    pub fn text(&mut self, argument: Option<Argument>) -> Option<Rc<str>> {
        self.typed_constant(argument?, Type::String)?
            .as_key()
            .cloned()
    }

    /// A description that is a plain string, as nearly all are, is not worth evaluating.
    pub fn check_description(&mut self, declared: &Declared) {
        let description = declared.argument("description");
        self.text(description.filter(|text| text.expr().as_string().is_none()));
    }

    /// A list of references, such as `depends_on`, which is read and never evaluated.
    pub fn static_list<'e>(&mut self, argument: Argument<'e>) -> Vec<&'e Expr> {
        let name = || argument.name().clone();
        let members = match &argument.expr().kind {
            ExprKind::Tuple(members) => members,
            ExprKind::Unread => return Vec::new(),
            _ => {
                self.error(
                    BlockMessage::NotAStaticList { name: name() },
                    argument.site(),
                );
                return Vec::new();
            }
        };
        let mut references = Vec::new();
        for member in members {
            let site = Site::new(argument.file, member.span);
            match &member.kind {
                ExprKind::Unread => {}
                ExprKind::String(_) => {
                    if !self.has(behaviour::REFERENCES_ARE_QUOTED) {
                        self.diagnostics
                            .push(Diagnostic::warning(BlockMessage::QuotedReference, site));
                    }
                    references.push(member);
                }
                _ if is_static_reference(member) => references.push(member),
                _ => self.error(BlockMessage::NotAStaticReference { name: name() }, site),
            }
        }
        references
    }

    /// Refuses `count` beside `for_each`, and either beside `enabled`.
    pub fn check_repetition(&mut self, arguments: RepetitionArguments) {
        use Repetition::{Count, Enabled, ForEach};
        let has_enabled = self.has(behaviour::ENABLED_ARGUMENT);
        let (first, second, blamed, other) =
            match (arguments.count, arguments.for_each, arguments.enabled) {
                (Some(count), Some(for_each), _)
                    if self.has(behaviour::FIRST_REPETITION_BLAMED)
                        && count.site().start < for_each.site().start =>
                {
                    (Count, ForEach, count, for_each)
                }
                (Some(count), Some(for_each), _) => (Count, ForEach, for_each, count),
                (Some(count), None, Some(enabled)) if has_enabled => {
                    (Count, Enabled, count, enabled)
                }
                (None, Some(for_each), Some(enabled)) if has_enabled => {
                    (ForEach, Enabled, for_each, enabled)
                }
                _ => return,
            };
        let error = Diagnostic::error(
            RepetitionMessage::Conflict { first, second },
            blamed.name_site(),
        );
        self.diagnostics
            .push(error.with_label(LabelKind::Conflict, other.name_site()));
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
