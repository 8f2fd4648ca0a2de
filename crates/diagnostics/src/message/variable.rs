//! The values of variables and outputs, and the rules that check values.

use std::rc::Rc;

use foreknown_base::{Code, Engine, RuleKind, behaviour};
use foreknown_value::{ConvertError, Value};

use super::table::{by_product, messages};
use crate::suggestion::Suggestion;

messages! {
    pub enum VariableMessage(engine);

    Undeclared { name: Rc<str>, suggestion: Suggestion } => Code::UndeclaredVariableValue,
        "Value for undeclared variable",
        format!("The root module has no variable `{name}`.{suggestion}");
    BlockInVariablesFile { block: Rc<str> } => Code::UnsupportedBlock,
        match &**block {
            "variable" => "Variable declaration in .tfvars file".into(),
            _ => format!(r#"Unexpected "{block}" block"#),
        },
        "A variables file holds only `name = value`.";
    Unset { name: Rc<str> } => Code::MissingVariableValue,
        "No value for required variable",
        format!("`var.{name}` has no default, and nothing sets it.");
    InvalidAssumption { name: String } => Code::InvalidAssumption,
        "An assumed value cannot be used",
        format!("The value for `{name}` is no constant of its type. Close its brackets, and put its strings in quotes.");
    NullNotAllowed { name: Rc<str> } => Code::MissingVariableValue,
        "Required variable not set",
        format!("`var.{name}` is given null, but it has `nullable = false` and no default.");
    /// `error` is `None` if it may quote a secret.
    WrongInputType { name: Rc<str>, error: Option<ConvertError> } => Code::InvalidVariableValue,
        "Invalid value for input variable",
        wrong_type(name, error.as_ref());
    WrongModuleArgumentType { name: Rc<str>, error: Option<ConvertError> } => Code::InvalidVariableValue,
        module_argument_headline(engine),
        wrong_type(name, error.as_ref());
    WrongDefaultType { name: Rc<str>, error: ConvertError } => Code::InvalidVariableValue,
        "Invalid default value for variable",
        format!("The default of `var.{name}` does not fit: {error}.");
    NullDefault { name: Rc<str> } => Code::InvalidVariableValue,
        "Invalid default value for variable",
        format!(
            "The default of `var.{name}` does not fit: it is null, and the variable has `nullable = false`."
        );
    /// `mark` is `sensitive` or `ephemeral`.
    MarkedConst { mark: &'static str } => Code::UnsupportedArgument,
        format!("Const variable cannot be {mark}"),
        format!("A `const` variable is read before the plan, so it cannot be `{mark}`.");
    ConstNotKnown { name: Rc<str> } => Code::ConstantRequired,
        "Const variables must be known",
        format!("`var.{name}` is `const`, so it takes only constants, locals and other `const` variables.");
    DeprecatedRootOutput => Code::UnsupportedArgument,
        "Root module output deprecated",
        "Only the output of a module that another calls can be `deprecated`.";
    EphemeralInput { name: Rc<str> } => Code::EphemeralNotAllowed,
        by_product(engine, "Ephemeral value not allowed", "Variable does not allow ephemeral value"),
        format!("`var.{name}` is not declared ephemeral, so it cannot take an ephemeral value.");
    DeprecatedVariable { advice: Rc<str> } => Code::DeprecatedValue,
        by_product(
            engine,
            "Deprecated variable got a value",
            "Variable marked as deprecated by the module author",
        ),
        &**advice;

    WrongOutputType { error: ConvertError } => Code::InvalidArgumentValue,
        "Invalid output value",
        format!("The value does not fit the output's type: {error}.");
    SensitiveOutput { name: Rc<str> } => Code::SensitiveOutput,
        "Output refers to sensitive values",
        format!("`{name}` would show a sensitive value. Add `sensitive = true` to it.");
    EphemeralRootOutput => Code::EphemeralNotAllowed,
        by_product(engine, "Ephemeral output not allowed", "Invalid output configuration"),
        "A root module's outputs are saved, so they cannot be ephemeral.";
    EphemeralInOutput { name: Rc<str> } => Code::EphemeralNotAllowed,
        by_product(engine, "Ephemeral value not allowed", "Output does not allow ephemeral value"),
        format!("`{name}` is not declared ephemeral, so it cannot give an ephemeral value.");
    DeprecatedOutput { advice: Rc<str> } => Code::DeprecatedValue,
        by_product(engine, "Deprecated value used", "Value derived from a deprecated source"),
        &**advice;

    ValidationFailed { text: RuleText } => Code::ValidationFailed,
        "Invalid value for variable",
        text.sentence();
    ResourceConditionFailed { rule: RuleKind, text: RuleText } => Code::ConditionFailed,
        format!("Resource {rule} failed"),
        text.sentence();
    OutputPreconditionFailed { text: RuleText } => Code::ConditionFailed,
        "Module output value precondition failed",
        text.sentence();
    AssertionFailed { text: RuleText } => Code::AssertionFailed,
        "Check block assertion failed",
        text.sentence();
    AssertionUnknown => Code::UnknownAssertion,
        "Check block assertion known after apply",
        "The plan cannot test this assertion, and leaves it for apply.";

    ConstantCondition { rule: RuleKind } => Code::InvalidCheckRule,
        format!("Invalid {rule} expression"),
        "The condition refers to nothing, so it can never tell one case from another.";
    ConditionNotABool { rule: RuleKind, result: Value } => Code::InvalidCheckRule,
        match rule {
            RuleKind::Validation => "Invalid variable validation result",
            _ => "Invalid condition result",
        },
        format!("A condition must be true or false, and this is `{}`.", result.brief(40));
    ValidationOfOtherObject { name: Rc<str> } => Code::InvalidCheckRule,
        "Invalid reference in variable validation",
        format!("In {}, this rule may refer only to `var.{name}`.", engine.title());
    ValidationIgnoresVariable { name: Rc<str> } => Code::InvalidCheckRule,
        "Invalid variable validation condition",
        format!("The condition must refer to `var.{name}`, the variable that it tests.");
    ErrorMessageNotASentence => Code::InvalidCheckRule,
        "Invalid validation error message",
        "Before Terraform 1.2, the message must be a sentence, with a capital and a final stop.";
    ErrorMessageNotAString => Code::InvalidCheckRule,
        "Invalid error message",
        "`error_message` must be a string.";
    ErrorMessageUnknown => Code::InvalidCheckRule,
        "Invalid error message",
        "The condition is false, and the message is known only after apply.";
    ErrorMessageSensitive => Code::InvalidCheckRule,
        "Error message refers to sensitive values",
        "The message would show a sensitive value.";
}

/// The `error_message` of a rule that fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleText {
    Known(String),
    Unknown,
    Sensitive,
    /// Not marked by the engine, but from a source that foreknown keeps secret.
    Secret,
}

impl RuleText {
    fn sentence(&self) -> &str {
        match self {
            RuleText::Known(text) => text,
            RuleText::Unknown => "The condition is false.",
            RuleText::Sensitive => {
                "The condition is false. Its message is hidden, because it is sensitive."
            }
            RuleText::Secret => {
                "The condition is false. Its message is hidden, because it holds a secret."
            }
        }
    }
}

fn wrong_type(name: &str, error: Option<&ConvertError>) -> String {
    let misfit = format!("The value for `var.{name}` does not fit its type");
    match error {
        Some(error) => format!("{misfit}: {error}."),
        None => format!("{misfit}. The reason is hidden, because it may quote a sensitive value."),
    }
}

fn module_argument_headline(engine: Engine) -> &'static str {
    if engine.has(behaviour::MODULE_ARGUMENT_HEADLINE) {
        "Invalid value for module argument"
    } else {
        "Invalid value for input variable"
    }
}
