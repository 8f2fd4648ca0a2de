//! Bodies that do not fit their provider's schema.

use std::fmt;
use std::rc::Rc;

use foreknown_base::{Code, Mode};

use super::table::{by_product, messages};
use crate::suggestion::Suggestion;

messages! {
    pub enum ResourceMessage(engine);

    /// `provider` is its name, and `facts` the release whose types were searched.
    NoSuchType { mode: Mode, name: Rc<str>, provider: Rc<str>, facts: Option<String>, suggestion: Suggestion } =>
        Code::UnsupportedResourceType,
        format!("Invalid {}", type_noun(*mode)),
        match facts {
            Some(release) => format!("{provider} {release} has no {} `{name}`.{suggestion}", type_noun(*mode)),
            None => format!("The {provider} provider has no {} `{name}`.{suggestion}", type_noun(*mode)),
        };

    NoSuchArgument { owner: BodyOwner, name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedArgument,
        "Unsupported argument",
        format!("{owner} has no argument `{name}`.{suggestion}");
    NoSuchJsonProperty { owner: BodyOwner, name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedArgument,
        "Extraneous JSON object property",
        format!("{owner} has no argument `{name}`.{suggestion}");
    BlockAsArgument { owner: BodyOwner, name: Rc<str> } => Code::UnsupportedArgument,
        "Unsupported argument",
        block_as_argument(owner, name);
    BlockAsJsonValue { owner: BodyOwner, name: Rc<str> } => Code::UnsupportedArgument,
        "Incorrect JSON value type",
        block_as_argument(owner, name);
    NoSuchBlock { owner: BodyOwner, name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedBlock,
        "Unsupported block type",
        format!("{owner} has no block `{name}`.{suggestion}");
    ArgumentAsBlock { owner: BodyOwner, name: Rc<str> } => Code::UnsupportedBlock,
        "Unsupported block type",
        format!("{owner} has no block `{name}`. It has an argument of that name: write `{name} = …`.");
    MissingArgument { owner: BodyOwner, name: Rc<str> } => Code::MissingArgument,
        "Missing required argument",
        format!("{owner} needs the argument `{name}`.");

    ExtraLabel { block: Rc<str>, wanted: usize } => Code::InvalidLabel,
        format!("Extraneous label for {block}"),
        format!("A `{block}` block takes {} label.", if *wanted == 0 { "no" } else { "one" });
    MissingLabel { block: Rc<str> } => Code::InvalidLabel,
        format!("Missing key for {block}"),
        format!("A `{block}` block takes one label.");
    MissingBlock { owner: BodyOwner, name: Rc<str> } => Code::WrongBlockCount,
        format!("Missing {name} block"),
        format!("{owner} needs at least 1 of `{name}`.");
    TooFewBlocks { owner: BodyOwner, name: Rc<str>, least: u32 } => Code::WrongBlockCount,
        format!("Insufficient {name} blocks"),
        format!("{owner} needs at least {least} of `{name}`.");
    DuplicateBlock { owner: BodyOwner, name: Rc<str>, count: usize } => Code::WrongBlockCount,
        format!("Duplicate {name} block"),
        format!("{owner} takes at most 1 of `{name}`, and has {count}.");
    TooManyBlocks { owner: BodyOwner, name: Rc<str>, most: usize, count: usize } => Code::WrongBlockCount,
        format!("Too many {name} blocks"),
        format!("{owner} takes at most {most} of `{name}`, and has {count}.");

    RequiredIsNull { name: Rc<str>, sdk: PluginSdk } => Code::MissingArgument,
        match sdk {
            PluginSdk::Legacy => "Missing required argument",
            PluginSdk::Framework | PluginSdk::BuiltIn => "Missing Configuration for Required Attribute",
        },
        format!("`{name}` is required, and this is null.");
    ReadOnly { name: Rc<str>, sdk: PluginSdk } => Code::ReadOnlyArgument,
        match sdk {
            PluginSdk::Legacy => "Value for unconfigurable attribute".into(),
            PluginSdk::Framework => "Invalid Configuration for Read-Only Attribute".into(),
            PluginSdk::BuiltIn => format!(r#""{name}" attribute is read-only"#),
        },
        format!("The provider computes `{name}`, so it cannot be set.");
    /// The legacy SDK adds an `id` to every resource, and does not take one.
    ImpliedIdSet => Code::ReadOnlyArgument,
        "Invalid or unknown key",
        "The provider computes `id`, so it cannot be set.";
    EphemeralInState { name: Rc<str> } => Code::EphemeralNotAllowed,
        by_product(engine, "Invalid use of ephemeral value", "Ephemeral value used in non-ephemeral context"),
        format!(
            "`{name}` is kept in the state, so it cannot hold an ephemeral value. Only a write-only argument can."
        );
}

/// Whose body an argument or a block is in. Displays as the subject of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BodyOwner {
    Provider(Rc<str>),
    ResourceType(Rc<str>),
    /// A block inside this resource type or provider.
    NestedIn(Rc<str>),
}

impl fmt::Display for BodyOwner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BodyOwner::Provider(name) => write!(f, "The {name} provider"),
            BodyOwner::ResourceType(name) => write!(f, "`{name}`"),
            BodyOwner::NestedIn(name) => write!(f, "This block of `{name}`"),
        }
    }
}

/// What a resource type is written with. Each words the same refusal in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluginSdk {
    Legacy,
    Framework,
    /// The engine's own `terraform` provider.
    BuiltIn,
}

fn type_noun(mode: Mode) -> &'static str {
    match mode {
        Mode::Managed => "resource type",
        Mode::Data => "data source",
        Mode::Ephemeral => "ephemeral resource",
    }
}

fn block_as_argument(owner: &BodyOwner, name: &str) -> String {
    format!(
        "{owner} has no argument `{name}`. It has a block of that name: write `{name} {{ … }}`, \
         without `=`."
    )
}
