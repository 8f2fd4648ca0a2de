//! Mistakes in the form of files and of the language's own blocks.

use std::rc::Rc;

use foreknown_base::{Code, ConstraintError, Engine, Mode, RuleKind, behaviour};
use foreknown_value::{ConvertError, Type};

use super::table::{by_product, messages};
use crate::suggestion::Suggestion;

messages! {
    pub enum BlockMessage(engine);

    /// The parser words its own errors.
    Syntax { headline: &'static str, explanation: String } => Code::SyntaxError,
        *headline,
        explanation;
    QuotedReference => Code::DeprecatedSyntax,
        "Quoted references are deprecated",
        "Write the reference without quotes.";

    Unfamiliar => Code::EngineChoice,
        "Syntax that foreknown does not know",
        format!("{} is newer than any release that is modelled, and may accept this. Those say:", engine.title());

    ArgumentOutsideBlock { name: Rc<str> } => Code::UnsupportedArgument,
        "Unsupported argument",
        format!("`{name}` is outside any block. Only blocks belong at the top level of a file.");
    UnsupportedArgument { name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedArgument,
        "Unsupported argument",
        format!("`{name}` does not belong here.{suggestion}");
    ArgumentNotInEngine { name: Rc<str> } => Code::UnsupportedArgument,
        "Unsupported argument",
        format!("{} does not have `{name}`.", engine.title());
    UnsupportedBlock { name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedBlock,
        "Unsupported block type",
        format!("`{name}` does not belong here.{suggestion}");
    BlockNotInEngine { name: Rc<str> } => Code::UnsupportedBlock,
        "Unsupported block type",
        format!("{} does not have `{name}`.", engine.title());
    MissingArgument { block: Rc<str>, name: &'static str } => Code::MissingArgument,
        "Missing required argument",
        format!("This `{block}` block needs `{name}`.");
    BlockInLocals { name: Rc<str> } => Code::UnsupportedBlock,
        format!(r#"Unexpected "{name}" block"#),
        format!("`locals` holds only arguments: write `{name} = {{ … }}`.");
    LocalsInResource { mode: Mode } => Code::UnsupportedBlock,
        match mode {
            Mode::Data => "Reserved block type name in data block",
            Mode::Managed | Mode::Ephemeral => "Reserved block type name in resource block",
        },
        "`locals` belongs at the top level of a file.";
    OutputPostcondition => Code::UnsupportedBlock,
        "Postconditions are not allowed",
        "An output may have only preconditions.";
    ManagedOnlyLifecycleArgument { mode: Mode, name: Rc<str> } => Code::UnsupportedArgument,
        format!("Invalid {} lifecycle argument", NameKind::Resource(*mode).noun()),
        format!("`{name}` applies only to managed resources.");

    ExtraLabel { block: Rc<str>, wanted: &'static [&'static str] } => Code::InvalidLabel,
        format!("Extraneous label for {block}"),
        labels_of(block, wanted);
    MissingLabel { block: Rc<str>, wanted: &'static [&'static str], missing: &'static str } => Code::InvalidLabel,
        format!("Missing {missing} for {block}"),
        labels_of(block, wanted);
    InvalidName { kind: NameKind } => Code::InvalidLabel,
        format!("Invalid {} name", kind.noun()),
        "A name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`.";
    ReservedVariableName { name: Rc<str> } => Code::InvalidLabel,
        "Invalid variable name",
        format!("A module call needs `{name}` for itself, so no variable may have that name.");

    NotAConstant { name: Rc<str>, ty: Type } => Code::ConstantRequired,
        "Unsuitable value type",
        format!("`{name}` must be a constant {}.", ty.describe());
    NotAStaticList { name: Rc<str> } => Code::ConstantRequired,
        "Invalid expression",
        format!("`{name}` must be written as a list in brackets.");
    NotAStaticReference { name: Rc<str> } => Code::ConstantRequired,
        "Invalid expression",
        format!("`{name}` takes plain references, with constant keys.");

    Duplicate { kind: DeclarationKind, address: String } => Code::DuplicateDeclaration,
        kind.duplicate_headline(),
        format!("This module already declares `{address}`.");
    SecondLifecycle => Code::WrongBlockCount,
        "Duplicate lifecycle block",
        "A resource may have only one.";
    SecondRequiredProviders => Code::WrongBlockCount,
        "Duplicate required providers configuration",
        "A module may have only one `required_providers` block, in all its files.";
    SecondBackend => Code::WrongBlockCount,
        backend_headline(engine),
        "A module may have only one `backend` block, in all its files.";
    SecondCloud => Code::WrongBlockCount,
        if engine.has(behaviour::TERRAFORM_CLOUD_HEADLINES) {
            "Duplicate Terraform Cloud configurations"
        } else {
            by_product(engine, "Duplicate HCP Terraform configurations", "Duplicate cloud configurations")
        },
        "A module may have only one `cloud` block, in all its files.";
    BackendAndCloud => Code::WrongBlockCount,
        backend_and_cloud_headline(engine),
        "A module may have a `backend` block or a `cloud` block, and not both.";
    SecondEscapingBlock => Code::WrongBlockCount,
        "Duplicate escaping block",
        "A block may hold only one `_` block.";
    EscapedAndPlain { name: Rc<str> } => Code::DuplicateDeclaration,
        "Duplicate argument",
        format!("`{name}` is set both inside `_` and outside it.");
    CheckWithoutAssert => Code::WrongBlockCount,
        "Zero assert blocks",
        "A `check` block needs at least one `assert`.";
    SecondDataInCheck => Code::WrongBlockCount,
        "Multiple data resource blocks",
        "A `check` block may hold only one data source.";

    NothingToOverride { kind: NameKind } => Code::InvalidOverride,
        kind.missing_base_headline(),
        "No other file declares what this block overrides.";
    NoLocalToOverride { name: Rc<str> } => Code::InvalidOverride,
        "Missing base local value definition to override",
        format!("No other file declares `local.{name}`.");
    BlockNotOverridable { block: Rc<str> } => Code::InvalidOverride,
        format!("Cannot override '{}' blocks", if &**block == "removed" { "Removed" } else { block }),
        format!("A `{block}` block cannot be in an override file.");
    RuleInOverride { rule: RuleKind } => Code::InvalidOverride,
        format!("Can't override {rule} blocks"),
        format!("Move the `{rule}` to the block that this one overrides.");
    DependsOnInOverride => Code::InvalidOverride,
        "Unsupported override",
        "`depends_on` cannot be overridden.";

    InvalidVersionConstraint { error: ConstraintError } => Code::InvalidVersionConstraint,
        "Invalid version constraint",
        format!("{error}.");
    EmptyRequiredVersion => Code::InvalidVersionConstraint,
        "Invalid version constraint",
        "`required_version` cannot be empty.";
    PrereleaseRequired => Code::InvalidVersionConstraint,
        "Invalid required_version constraint",
        "`required_version` cannot name a pre-release. Leave out the part from the dash on.";
    UnsupportedEdition { only: &'static str } => Code::UnsupportedEngineVersion,
        "Unsupported language edition",
        format!("{} has only the edition `{only}`.", engine.title());
    NoExperiments => Code::UnsupportedExperiment,
        "Unknown experiment keyword",
        "This release has no experiments.";
    EngineNotAllowed { constraint: Rc<str> } => Code::UnsupportedEngineVersion,
        if engine.has(behaviour::LANGUAGE_BLOCK) {
            "Incompatible module".into()
        } else {
            format!("Unsupported {} Core version", engine.product.title())
        },
        format!(
            "This module needs `{constraint}`, and the chosen engine is {}. Choose another release.",
            engine.version()
        );
    ValidationExperimentConcluded => Code::UnsupportedExperiment,
        "Experiment has concluded",
        "Validations need no experiment from Terraform 0.13 on.";
    OptionalExperimentConcluded => Code::UnsupportedExperiment,
        "Experiment has concluded",
        ALPHA_ONLY;
    ExperimentsRefused => Code::UnsupportedExperiment,
        "Module uses experimental features",
        ALPHA_ONLY;
    UnknownExperiment => Code::UnsupportedExperiment,
        "Unknown experiment keyword",
        "This release has no such experiment. Optional attributes need Terraform 0.14 or later.";

    RemovedProvisioner { name: Rc<str> } => Code::UnsupportedBlock,
        format!(r#"The "{name}" provisioner has been removed"#),
        "Only `file`, `local-exec` and `remote-exec` are built in.";
    UnsupportedProvisionerArgument { name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedArgument,
        "Unsupported argument",
        format!("This provisioner has no `{name}`.{suggestion}");
    UnsupportedProvisionerBlock { name: Rc<str> } => Code::UnsupportedBlock,
        "Unsupported block type",
        format!("This provisioner takes no `{name}` block.");
    ProvisionerArgumentAsBlock { name: Rc<str> } => Code::UnsupportedBlock,
        "Unsupported block type",
        format!("`{name}` is an argument: write `{name} = …`.");
    WrongArgumentType { name: Rc<str>, error: ConvertError } => Code::InvalidArgumentValue,
        "Incorrect attribute value type",
        format!("The value does not suit `{name}`: {error}.");
}

const ALPHA_ONLY: &str =
    "Only alpha builds take `experiments`. Optional attributes need none from Terraform 1.3 on.";

/// What a block's label names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Variable,
    Output,
    ModuleCall,
    Check,
    ResourceType(Mode),
    Resource(Mode),
}

impl NameKind {
    fn noun(self) -> &'static str {
        match self {
            NameKind::Variable => "variable",
            NameKind::Output => "output",
            NameKind::ModuleCall => "module instance",
            NameKind::Check => "check block",
            NameKind::ResourceType(Mode::Data) => "data source",
            NameKind::ResourceType(_) => "resource type",
            NameKind::Resource(Mode::Managed) => "resource",
            NameKind::Resource(Mode::Data) => "data resource",
            NameKind::Resource(Mode::Ephemeral) => "ephemeral resource",
        }
    }

    fn missing_base_headline(self) -> String {
        let base = match self {
            NameKind::Variable => "base variable declaration",
            NameKind::Output => "base output definition",
            NameKind::ModuleCall => "module call",
            _ => self.noun(),
        };
        format!("Missing {base} to override")
    }
}

/// What a module declares twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Variable,
    Local,
    Output,
    ModuleCall,
    Provider,
    Check { name: Rc<str> },
    Action { type_name: Rc<str> },
    Resource { mode: Mode, type_name: Rc<str> },
}

impl DeclarationKind {
    fn duplicate_headline(&self) -> String {
        match self {
            DeclarationKind::Variable => "Duplicate variable declaration".into(),
            DeclarationKind::Local => "Duplicate local value definition".into(),
            DeclarationKind::Output => "Duplicate output definition".into(),
            DeclarationKind::ModuleCall => "Duplicate module call".into(),
            DeclarationKind::Provider => "Duplicate provider configuration".into(),
            DeclarationKind::Check { name } => format!(r#"Duplicate check "{name}" configuration"#),
            DeclarationKind::Action { type_name } => {
                format!(r#"Duplicate action "{type_name}" configuration"#)
            }
            DeclarationKind::Resource { mode, type_name } => {
                let block = mode.keyword();
                format!(r#"Duplicate {block} "{type_name}" configuration"#)
            }
        }
    }
}

fn labels_of(block: &str, wanted: &[&str]) -> String {
    if wanted.is_empty() {
        return format!("A `{block}` block takes no labels.");
    }
    let wanted = wanted.join(" and its ");
    format!("A `{block}` block is labelled with its {wanted}.")
}

fn backend_and_cloud_headline(engine: Engine) -> &'static str {
    if engine.has(behaviour::BACKEND_HEADLINE_QUOTES) {
        return "Conflicting 'cloud' and 'backend' configuration blocks are present";
    }
    if engine.has(behaviour::TERRAFORM_CLOUD_HEADLINES) {
        return "Both a backend and Terraform Cloud configuration are present";
    }
    by_product(
        engine,
        "Both a backend and cloud configuration are present",
        "Both a backend and a cloud configuration are present",
    )
}

fn backend_headline(engine: Engine) -> &'static str {
    if engine.has(behaviour::BACKEND_HEADLINE_QUOTES) {
        "Duplicate 'backend' configuration block"
    } else {
        "Duplicate backend configuration"
    }
}
