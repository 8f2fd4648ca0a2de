//! Files that cannot be read, and module calls that lead nowhere or do not fit their module.

use std::rc::Rc;

use foreknown_base::{Code, Engine, SourceError, behaviour};

use super::table::{code_list, messages};
use crate::suggestion::Suggestion;

messages! {
    pub enum ModuleMessage(engine);

    NoFiles => Code::NoConfiguration,
        "No configuration files",
        "The root module's folder holds no `.tf` file.";
    RootNotLoaded { reason: String } => Code::NoConfiguration,
        "No configuration to analyse",
        format!("The root module is not loaded: {reason}.");
    BrokenLink { path: String } => Code::UnreadableFile,
        "Failed to read file",
        format!("`{path}` is a symbolic link that leads nowhere.");
    NotUtf8 { path: String } => Code::UnreadableFile,
        "Invalid character encoding",
        format!("`{path}` is not UTF-8 text. Save it as UTF-8.");
    VariablesFileMissing { path: String } => Code::UnreadableFile,
        "Failed to read variables file",
        format!("`{path}` does not exist.");
    VariablesFileUnavailable { path: String, reason: String } => Code::UnreadableFile,
        "Variables file not read",
        format!("`{path}` cannot be read: {reason}.");
    /// For a function. The path is not named, since it may be sensitive.
    FileUnavailable { reason: String } => Code::UnreadableFile,
        "File not read",
        format!("A file cannot be read, as {reason}.");
    FolderUnavailable { reason: String } => Code::UnreadableFile,
        "File not read",
        format!("A folder cannot be read, as {reason}.");

    NotLoaded { address: String, reason: String } => Code::ModuleNotLoaded,
        "Module not loaded",
        format!("`{address}` is not loaded: {}.", reason.trim_end_matches('.'));
    NoSuchFolder { address: String, folder: String } => Code::InvalidModuleSource,
        "Unreadable module directory",
        format!("There is no folder `{folder}`, which `{address}` calls.");
    InvalidSource { error: SourceError } => Code::InvalidModuleSource,
        "Invalid module source address",
        format!("This source cannot be read: {error}.");
    DotsAsSource => Code::InvalidModuleSource,
        "Invalid module source address",
        "A local source starts with `./` or `../`. Add the slash.";
    VersionWithoutRegistry => Code::InvalidModuleSource,
        "Invalid registry module source address",
        "Only a registry module takes `version`, and this source is not one.";
    /// `argument` is `source` or `version`.
    SourceNotAString { argument: Rc<str> } => Code::InvalidModuleSource,
        "Unsuitable value type",
        format!("`{argument}` must be a string.");
    SensitiveSource { argument: Rc<str> } => Code::InvalidModuleSource,
        if &**argument == "version" { "Invalid version constraint" } else { "Sensitive value not allowed" },
        format!("`{argument}` is shown and saved, so it cannot be sensitive.");
    UnknownSource { argument: Rc<str> } => Code::InvalidModuleSource,
        format!("Unknown module {argument}"),
        format!(
            "`{argument}` is read before the plan, so it may use only locals and variables{}.",
            if engine.has(behaviour::CONST_VARIABLES) { " with `const = true`" } else { "" }
        );
    /// Terraform's word on a resource or an output in `source` or `version`.
    DynamicSource => Code::InvalidModuleSource,
        "Invalid module source",
        READ_EARLY;
    /// OpenTofu's, wherever it evaluates before the plan.
    ResourceInStaticContext => Code::ConstantRequired,
        "Dynamic value in static context",
        READ_EARLY;
    OutputInStaticContext => Code::ConstantRequired,
        "Module output not supported in static context",
        READ_EARLY;
    /// A local or a variable on the way to one of those.
    StaticValueFailed => Code::ConstantRequired,
        "Unable to compute static value",
        READ_EARLY;

    CallsItself { address: String } => Code::InvalidModuleCall,
        "Module calls itself",
        format!("`{address}` calls a module that it is itself inside, so the calls would never end.");
    HasOwnProvider { address: String, argument: Rc<str> } => Code::InvalidModuleCall,
        own_provider_headline(engine),
        format!(
            "`{address}` has a `provider` block of its own, so it cannot be called with `{argument}`."
        );
    ReservedArgument { name: &'static str } => Code::UnsupportedArgument,
        "Reserved argument name in module block",
        format!("A module call may have `{name}` from Terraform 0.13 on.");
    ReservedBlock { name: Rc<str> } => Code::UnsupportedBlock,
        "Reserved block type name in module block",
        format!("A module call cannot have a `{name}` block.");
    BlockInCall { name: Rc<str> } => Code::UnsupportedBlock,
        "Unsupported block type",
        format!("A module takes only arguments: write `{name} = {{ … }}`.");
    NoSuchVariable { call: Rc<str>, name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedArgument,
        "Unsupported argument",
        format!("`module.{call}` has no variable `{name}`.{suggestion}");
    MissingInputs { call: Rc<str>, names: Vec<Rc<str>> } => Code::MissingArgument,
        "Missing required argument",
        format!("`module.{call}` needs {}.", code_list(names));
}

const READ_EARLY: &str =
    "This is read before the plan, so it may depend only on variables and locals.";

impl ModuleMessage {
    pub(super) fn obstacle(&self) -> Option<String> {
        match self {
            ModuleMessage::RootNotLoaded { .. } => Some("the root module is not loaded".into()),
            ModuleMessage::NotLoaded { address, .. } => Some(format!("`{address}` is not loaded")),
            ModuleMessage::VariablesFileUnavailable { path, .. } => {
                Some(format!("`{path}` cannot be read"))
            }
            ModuleMessage::FileUnavailable { reason } => {
                Some(format!("a file cannot be read, as {reason}"))
            }
            ModuleMessage::FolderUnavailable { reason } => {
                Some(format!("a folder cannot be read, as {reason}"))
            }
            _ => None,
        }
    }
}

fn own_provider_headline(engine: Engine) -> &'static str {
    if engine.has(behaviour::ENABLED_ARGUMENT) {
        "Module is incompatible with count, for_each, enabled and depends_on"
    } else {
        "Module is incompatible with count, for_each, and depends_on"
    }
}
