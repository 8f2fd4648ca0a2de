//! A configuration as a tree. References hold numbers, so they stay valid whatever is edited.

use std::collections::BTreeMap;

use super::vocabulary::ResourceType;

/// Of a block, in the whole configuration.
pub type Id = usize;

/// It has one variable, `in`, and one output, `out`.
#[derive(Clone)]
pub struct Module {
    /// Each refers only to those before it.
    pub blocks: Vec<Block>,
    /// The variable's default.
    pub default: &'static str,
    pub output: Expr,
    /// The text of `moved` and `removed` blocks.
    pub refactorings: Vec<String>,
}

#[derive(Clone)]
pub struct Block {
    pub id: Id,
    pub name: String,
    pub kind: Kind,
    pub repetition: Repetition,
    /// A local and a module call have one, `in`.
    pub arguments: BTreeMap<&'static str, Expr>,
    pub depends_on: Option<Id>,
    pub lifecycle: Lifecycle,
}

#[derive(Clone)]
pub enum Kind {
    Managed(&'static ResourceType),
    Data(&'static ResourceType),
    Local,
    Call(Module),
}

#[derive(Clone)]
pub enum Repetition {
    Single,
    Count(usize),
    Set(Vec<&'static str>),
    Map(Vec<(&'static str, Expr)>),
    /// These two plan only if the value exists.
    CountOf(Expr),
    SetOf(Expr),
}

#[derive(Clone, Default)]
pub struct Lifecycle {
    pub creates_first: bool,
    pub prevents_destroy: bool,
    /// As it is written.
    pub ignored: Option<String>,
    pub trigger: Option<Reference>,
}

#[derive(Clone)]
pub enum Expr {
    /// A form of the vocabulary, with an expression for each `@`.
    Form(&'static str, Vec<Expr>),
    Reference(Reference),
    /// `count.index` or `each.value` where there is one, and else the variable.
    Own,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub target: Id,
    /// These choose among what the target offers when it is printed.
    pub attribute: usize,
    pub style: usize,
}

impl Module {
    pub fn block(&self, id: Id) -> Option<&Block> {
        self.blocks.iter().find(|block| block.id == id)
    }
}

impl Block {
    pub fn address(&self) -> String {
        let prefix = match &self.kind {
            Kind::Managed(resource) | Kind::Data(resource) => resource.name,
            Kind::Local => "local",
            Kind::Call(_) => "module",
        };
        format!("{prefix}.{}", self.name)
    }

    /// Whether `moved` and `removed` can name it.
    pub fn is_in_state(&self) -> bool {
        matches!(self.kind, Kind::Managed(_) | Kind::Call(_))
    }
}

impl Repetition {
    /// Those that are written out, as they stand in an address.
    pub fn keys(&self) -> Vec<String> {
        let quoted = |key: &str| format!("[\"{key}\"]");
        match self {
            Repetition::Single => vec![String::new()],
            Repetition::Count(count) => (0..*count).map(|index| format!("[{index}]")).collect(),
            Repetition::Set(keys) => keys.iter().map(|key| quoted(key)).collect(),
            Repetition::Map(entries) => entries.iter().map(|(key, _)| quoted(key)).collect(),
            Repetition::CountOf(_) | Repetition::SetOf(_) => Vec::new(),
        }
    }

    pub fn is_count(&self) -> bool {
        matches!(self, Repetition::Count(_) | Repetition::CountOf(_))
    }
}

impl Expr {
    pub fn plain(text: &'static str) -> Expr {
        Expr::Form(text, Vec::new())
    }
}
