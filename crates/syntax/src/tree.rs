//! The syntax tree: plain data with byte spans, the same for native and JSON files.

use std::ops::Range;
use std::rc::Rc;

use foreknown_base::{ExprId, Span};

/// A parsed file. There is always a tree, however many errors there are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub body: Body,
    pub errors: Vec<SyntaxError>,
    /// Every [`Expr::id`] in the file is below this.
    pub expression_count: u32,
}

/// An expression or a template that stands alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    /// [`ExprKind::Unread`] if there are errors.
    pub expr: Expr,
    pub errors: Vec<SyntaxError>,
    pub expression_count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The engine's headline where it has one for this mistake.
    pub summary: &'static str,
    pub detail: String,
    pub span: Span,
    /// The text passed one of foreknown's own limits; the engine might accept it.
    pub is_limit: bool,
}

/// A name or a block label, without quotes. The span includes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// In source order, each name once.
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
    /// From `{` to `}`, or the whole file.
    pub span: Span,
    /// The author left something out here (`...`), so a missing argument is no error.
    pub elided: bool,
    /// Some text directly in this body could not be read, so anything may be missing from it.
    pub has_unread: bool,
    /// Written as JSON: an attribute may stand for nested blocks ([`Attribute::as_blocks`]).
    pub is_json: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Name,
    pub value: Expr,
    /// From the name to the end of the value.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// `resource`, `lifecycle` and so on.
    pub kind: Name,
    pub labels: Vec<Name>,
    pub body: Body,
    /// The kind and the labels: where the engine points when it blames the block.
    pub header: Span,
    pub span: Span,
    /// Expression ids set aside for [`Body::blocks_as_value`].
    pub(crate) spare_ids: Range<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// Unique in its file and below [`File::expression_count`].
    pub id: ExprId,
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    /// Unsigned decimal text such as `1`, `0.5` or `1e400`. A sign is a [`ExprKind::Unary`].
    Number(Rc<str>),
    /// A string, heredoc or bare object key with nothing to evaluate. Decoded, but not normalised.
    String(Rc<str>),
    /// A template that gives a string. Literals are already decoded, dedented and trimmed.
    Template(Vec<TemplatePart>),
    /// `"${x}"` with nothing around it, which gives `x` unconverted.
    Interpolation(Box<Expr>),
    Tuple(Vec<Expr>),
    Object(Vec<ObjectItem>),
    /// A name on its own, or the root of a traversal: `var`, `each`, a `for` variable.
    Variable(Rc<str>),
    Traversal(Box<Traversal>),
    Call(Box<FunctionCall>),
    Unary(UnaryOperator, Box<Expr>),
    Binary(Box<Binary>),
    Conditional(Box<Conditional>),
    For(Box<For>),
    Parentheses(Box<Expr>),
    /// Text that could not be parsed, or that the author left out.
    Unread,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePart {
    Literal(Rc<str>),
    Interpolation(Expr),
    If(Box<IfDirective>),
    For(Box<ForDirective>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct IfDirective {
    pub condition: Expr,
    pub then: Vec<TemplatePart>,
    pub otherwise: Vec<TemplatePart>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ForDirective {
    pub key_variable: Option<Name>,
    pub value_variable: Name,
    pub collection: Expr,
    pub body: Vec<TemplatePart>,
    pub span: Span,
}

/// A bare word as a key is already an [`ExprKind::String`]. A traversal without parentheses stays
/// a traversal: the engine refuses it only when it is evaluated ("Ambiguous attribute key").
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectItem {
    pub key: Expr,
    pub value: Expr,
}

/// `source.a[0][*].b`. The source is never itself a traversal, and there is at least one step.
#[derive(Clone, Debug, PartialEq)]
pub struct Traversal {
    pub source: Expr,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// `.name` or `[key]`; for a splat, its nested steps too.
    pub span: Span,
    pub kind: StepKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Attribute(Rc<str>),
    /// `[key]`, or the older `.0`.
    Index(Expr),
    /// `[*]` or `.*`, with the steps that apply to each element.
    Splat(Vec<Step>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct FunctionCall {
    /// The whole name: `toset`, `core::toset`, `provider::aws::arn_parse`.
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    Negate,
    Not,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binary {
    pub left: Expr,
    pub operator: BinaryOperator,

    pub right: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conditional {
    pub condition: Expr,
    pub then: Expr,
    pub otherwise: Expr,
}

/// `[for k, v in collection : value if condition]` or `{for ... : key => value...}`.
#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub key_variable: Option<Name>,
    pub value_variable: Name,
    pub collection: Expr,
    /// Present exactly when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// The value is followed by `...`, which groups values by key.
    pub groups: bool,
    pub condition: Option<Expr>,
}

impl UnaryOperator {
    pub fn symbol(self) -> &'static str {
        match self {
            UnaryOperator::Negate => "-",
            UnaryOperator::Not => "!",
        }
    }
}

impl BinaryOperator {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOperator::Or => "||",
            BinaryOperator::And => "&&",
            BinaryOperator::Equal => "==",
            BinaryOperator::NotEqual => "!=",
            BinaryOperator::Less => "<",
            BinaryOperator::LessOrEqual => "<=",
            BinaryOperator::Greater => ">",
            BinaryOperator::GreaterOrEqual => ">=",
            BinaryOperator::Add => "+",
            BinaryOperator::Subtract => "-",
            BinaryOperator::Multiply => "*",
            BinaryOperator::Divide => "/",
            BinaryOperator::Modulo => "%",
        }
    }
}
