//! Expressions that fail. A loop may fail on every turn, so these messages are cheap to make:
//! they hold the values, and look for a suggestion only when they are worded.

use std::fmt;
use std::rc::Rc;

use foreknown_base::{Code, Engine, Product};
use foreknown_functions::{ErrorKind, Function};
use foreknown_value::{ConvertError, Key, Type, Value, View, quoted, symbol};

use super::table::{by_product, messages};
use crate::suggestion::Suggestion;

messages! {
    pub enum ExpressionMessage(engine);

    ReferenceInConstant => Code::ConstantRequired,
        "Variables not allowed",
        "Only a constant can stand here, not a reference.";
    CallInConstant => Code::ConstantRequired,
        "Function calls not allowed",
        "Only a constant can stand here, not a call.";
    NumberOutOfRange => Code::SyntaxError,
        "Invalid number literal",
        "This number is out of range.";

    AttributeOfNull { name: Key } => Code::UnsupportedAttribute,
        "Attempt to get attribute from null value",
        format!("This is null, so it has no attribute `{name}`.");
    NoSuchAttribute { value: Value, name: Key } => Code::UnsupportedAttribute,
        match value.view() {
            View::Map(_) => "Missing map element",
            _ => "Unsupported attribute",
        },
        missing_attribute(value, name);
    IndexOfNull => Code::InvalidIndex,
        "Attempt to index null value",
        "This is null, so it has no members.";
    NullIndex => Code::InvalidIndex,
        "Invalid index",
        "The key is null.";
    NotIndexable { ty: Type } => Code::InvalidIndex,
        "Invalid index",
        match ty {
            Type::Set(_) => {
                "A set has no order and no keys. Make it a list with `tolist`, or loop over it.".into()
            }
            _ => format!("A {ty} has no members."),
        };
    WrongIndexType { error: ConvertError } => Code::InvalidIndex,
        "Invalid index",
        format!("This key does not suit the collection: {error}.");
    NoSuchMember { collection: Value, key: Value } => Code::InvalidIndex,
        "Invalid index",
        missing_member(collection, key);

    WrongOperandType { operator: &'static str, error: ConvertError } => Code::InvalidOperand,
        "Invalid operand",
        format!("`{operator}` cannot take this: {error}.");
    NullOperand { operator: &'static str } => Code::InvalidOperand,
        "Operation failed",
        format!("`{operator}` cannot take null.");
    UndefinedArithmetic { operator: &'static str } => Code::InvalidOperand,
        "Operation failed",
        format!("`{operator}` has no result for these numbers, as with zero divided by zero.");
    NullCondition => Code::InvalidOperand,
        "Null condition",
        "The condition is null, and must be true or false.";
    WrongConditionType { error: ConvertError } => Code::InvalidOperand,
        "Incorrect condition type",
        format!("This cannot be a condition: {error}.");
    NullInTemplate => Code::InvalidOperand,
        "Invalid template interpolation value",
        "This is null, which cannot be part of a string.";
    WrongTypeInTemplate { error: ConvertError } => Code::InvalidOperand,
        "Invalid template interpolation value",
        format!("This cannot be part of a string: {error}.");

    InconsistentArms { then: ShownType, otherwise: ShownType } => Code::InconsistentConditional,
        "Inconsistent conditional result types",
        format!("The two results must convert to one type, and `{then}` and `{otherwise}` do not.");
    UnconvertibleArm { error: ConvertError } => Code::InconsistentConditional,
        "Inconsistent conditional result types",
        format!("This result does not convert to the type that the two share: {error}.");
    /// Terraform 0.11.
    ConditionalOfLists => Code::InconsistentConditional,
        "conditional operator cannot be used with list values",
        SCALARS_ONLY;
    /// Terraform 0.11.
    ConditionalOfMaps => Code::InconsistentConditional,
        "conditional operator cannot be used with map values",
        SCALARS_ONLY;

    IterationOverNull => Code::InvalidIteration,
        "Iteration over null value",
        "This is null, so `for` has nothing to go over.";
    NotIterable { ty: Type } => Code::InvalidIteration,
        "Iteration over non-iterable value",
        format!("`for` needs a collection, and this is a {ty}.");
    /// It is null whatever the loop's variables are.
    FilterAlwaysNull => Code::InvalidIteration,
        "Condition is null",
        NULL_FILTER;
    NullFilter => Code::InvalidIteration,
        "Invalid 'for' condition",
        NULL_FILTER;
    WrongFilterType { error: ConvertError } => Code::InvalidIteration,
        "Invalid 'for' condition",
        format!("This cannot be a condition: {error}.");
    SplatOfNull => Code::InvalidIteration,
        "Splat of null value",
        "This list is null, so it has no members.";
    MixedNestedSplat => Code::InvalidIteration,
        "Invalid nested splat expressions",
        "The inner splat gives values of different types, which one list cannot hold. \
         Use a `for` expression.";

    AmbiguousKey => Code::InvalidObjectKey,
        "Ambiguous attribute key",
        "Put this key in parentheses if it is a reference, or in quotes if it is a name with dots.";
    NullKey => Code::InvalidObjectKey,
        "Null value as key",
        "The key of this value is null.";
    WrongKeyType { error: ConvertError } => Code::InvalidObjectKey,
        "Incorrect key type",
        format!("This cannot be a key: {error}.");
    NullLoopKey => Code::InvalidObjectKey,
        "Invalid object key",
        "This key is null.";
    WrongLoopKeyType { error: ConvertError } => Code::InvalidObjectKey,
        "Invalid object key",
        format!("This cannot be a key: {error}.");
    /// `key` is `None` if it is a secret.
    DuplicateKey { key: Option<Key> } => Code::InvalidObjectKey,
        "Duplicate object key",
        format!(
            "Two members give {}. To collect them in a list, put `...` after the value.",
            key.as_ref().map_or("one key".into(), |key| format!("the key {}", quoted(key)))
        );

    UndefinedFunction { name: Rc<str> } => Code::UndefinedFunction,
        undefined_function_headline(name, engine),
        undefined_function(name, engine);
    UnlistedProvider { provider: Rc<str> } => Code::UndefinedFunction,
        by_product(engine, "Unknown provider function", "Unknown function provider"),
        format!(
            "To call its functions, this module must list `{provider}` in its own `required_providers`."
        );
    /// A function words its own `reason`. That is `None` if it may quote a secret.
    CallFailed { function: Rc<str>, kind: ErrorKind, reason: Option<String> } =>
        match kind {
            ErrorKind::TooFewArguments | ErrorKind::TooManyArguments(_) => Code::WrongArgumentCount,
            _ => Code::FunctionFailed,
        },
        match kind {
            ErrorKind::TooFewArguments => "Not enough function arguments",
            ErrorKind::TooManyArguments(_) => "Too many function arguments",
            ErrorKind::Argument(_) => "Invalid function argument",
            _ => "Error in function call",
        },
        match reason {
            Some(reason) => reason.clone(),
            None => format!(
                "`{function}` fails on these arguments. The reason is hidden, because it may quote \
                 a sensitive value."
            ),
        };
    WrongArgumentCount { function: Rc<str>, wanted: usize, given: usize } => Code::WrongArgumentCount,
        if given < wanted { "Not enough function arguments" } else { "Too many function arguments" },
        format!(
            "`{function}` takes {wanted} argument{}, and is given {given}.",
            if *wanted == 1 { "" } else { "s" }
        );
    ExpansionOfNull => Code::FunctionFailed,
        "Invalid expanding argument value",
        "`...` needs a list, set or tuple, and this is null.";
    NotExpandable { ty: Type } => Code::FunctionFailed,
        "Invalid expanding argument value",
        format!("`...` needs a list, set or tuple, and this is of type {}.", ty.describe());
    ConvertFailed { error: ConvertError } => Code::FunctionFailed,
        "Invalid function argument",
        format!("`convert` cannot convert this: {error}.");
    NoTryArgumentWorks => Code::FunctionFailed,
        "Error in function call",
        "`try` needs an argument that does not fail.";
    CallInsideTemplate { function: Rc<str> } => Code::FunctionFailed,
        "Error in function call",
        format!("`{function}` cannot be called from inside this template.");
    TemplateNotAReference => Code::FunctionFailed,
        "Invalid function argument",
        "`templatestring` needs a plain reference to its template, such as `local.greeting`.";

    InvalidType { mistake: TypeMistake } => Code::InvalidTypeConstraint,
        "Invalid type specification",
        mistake.explanation();
    InvalidOptionalDefault { error: ConvertError } => Code::InvalidTypeConstraint,
        "Invalid default value for optional attribute",
        format!("This default does not suit its attribute: {error}.");
    UnknownQuotedType => Code::InvalidTypeConstraint,
        "Invalid legacy variable type hint",
        "A type is written without quotes, as in `list(string)`.";
    QuotedTypeRefused { ty: Type } => Code::InvalidTypeConstraint,
        "Invalid quoted type constraints",
        format!("Only Terraform 0.11 needed quotes here. Write `{ty}`.");
    QuotedTypeDeprecated { ty: Type } => Code::DeprecatedSyntax,
        "Quoted type constraints are deprecated",
        format!("Only Terraform 0.11 needed quotes here. Write `{ty}`.");

    NotModelled => Code::NotModelled,
        "Not modelled for Terraform 0.11",
        "That is an error from Terraform 0.12 on; what 0.11 does is not modelled.";
}

const SCALARS_ONLY: &str = "Terraform 0.11 chooses only between strings, numbers and bools.";
const NULL_FILTER: &str = "The `if` of this `for` is null, and must be true or false.";

/// Why an expression is no type constraint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeMistake {
    /// It is neither a word nor a call.
    NotAType,
    /// This word is no type, or does not have the arguments that it takes.
    Misused(Rc<str>),
    QuotedAttribute,
    DuplicateAttribute(Key),
}

impl TypeMistake {
    fn explanation(&self) -> String {
        match self {
            TypeMistake::NotAType => {
                "A type is a word such as `string`, or a call such as `list(string)`.".into()
            }
            TypeMistake::Misused(word) => type_usage(word),
            TypeMistake::QuotedAttribute => {
                "An attribute of an object type is named by a bare word, without quotes.".into()
            }
            TypeMistake::DuplicateAttribute(name) => {
                format!("This object type already has an attribute `{name}`.")
            }
        }
    }
}

fn type_usage(word: &str) -> String {
    const WORDS: [&str; 9] = [
        "any", "bool", "list", "map", "number", "object", "set", "string", "tuple",
    ];
    match word {
        "any" | "bool" | "number" | "string" => format!("`{word}` takes no arguments."),
        "list" | "set" | "map" => {
            format!("`{word}` takes the type of its members, as in `{word}(string)`.")
        }
        "object" => {
            "`object` takes the types of its attributes, as in `object({ name = string })`.".into()
        }
        "tuple" => {
            "`tuple` takes the types of its members, as in `tuple([string, number])`.".into()
        }
        "optional" => "`optional` marks an attribute of an object type, from Terraform 1.3 on. \
                       It takes a type and perhaps a default."
            .into(),
        _ => format!("`{word}` is not a type.{}", Suggestion::among(word, WORDS)),
    }
}

fn missing_attribute(value: &Value, name: &str) -> String {
    let suggestion = nearest_key(value, name);
    match value.ty() {
        Type::Map(_) => format!("This map has no key `{name}`.{suggestion}"),
        Type::Object(_) => format!("This object has no attribute `{name}`.{suggestion}"),
        ty if ty.is_sequence() => format!(
            "This {} has no attributes. Write `[*].{name}` to read one from each of its members.",
            ty.describe()
        ),
        ty => format!("A {ty} has no attributes."),
    }
}

/// A marked collection's length, and a marked key's neighbours, are not told.
fn missing_member(collection: &Value, key: &Value) -> String {
    let (shown, kind) = (key.brief(60), collection.ty().describe());
    match (collection.items(), key.as_str()) {
        (Some([]), _) => format!("This {kind} is empty, so there is nothing at {shown}."),
        (Some(members), _) if collection.marks().is_empty() => {
            let last = members.len() - 1;
            format!("This {kind} has the positions 0 to {last}, and {shown} is not one of them.")
        }
        (_, Some(name)) if key.marks().is_empty() => {
            let suggestion = nearest_key(collection, name);
            format!("This {kind} has no key {shown}.{suggestion}")
        }
        _ => format!("This {kind} has nothing at {shown}."),
    }
}

fn nearest_key(value: &Value, name: &str) -> Suggestion {
    const MAX_KEYS: usize = 200;
    if value.marks().is_secret() || value.member_count() > Some(MAX_KEYS) {
        return Suggestion::NONE;
    }
    match (value.entries(), value.ty()) {
        (Some(entries), _) => Suggestion::among(name, entries.iter().map(|(key, _)| &**key)),
        (None, Type::Object(object)) => {
            Suggestion::among(name, object.attributes().iter().map(|(key, _)| &**key))
        }
        _ => Suggestion::NONE,
    }
}

/// A type, as much of it as may be shown.
#[derive(Clone, Debug, PartialEq)]
pub enum ShownType {
    Whole(Type),
    /// Of a secret, since an object's type spells out its keys.
    KindOnly(Type),
}

impl fmt::Display for ShownType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDTH: usize = 120;
        let text = match self {
            ShownType::Whole(ty) => symbol::display(&ty.to_string()).into_owned(),
            ShownType::KindOnly(ty) => ty.describe(),
        };
        if text.len() <= WIDTH {
            return f.write_str(&text);
        }
        write!(f, "{}…", &text[..text.floor_char_boundary(WIDTH)])
    }
}

fn undefined_function_headline(name: &str, engine: Engine) -> &'static str {
    match (name.split_once("::"), engine.product) {
        (None, _) | (Some(("core", _)), Product::OpenTofu) => "Call to unknown function",
        (Some(_), Product::Terraform) => "Unknown provider function",
        (Some(("provider", _)), Product::OpenTofu) => "Function not found in provider",
        (Some(_), Product::OpenTofu) => "Unknown function namespace",
    }
}

fn undefined_function(name: &str, engine: Engine) -> String {
    let lack = format!("{} has no function `{name}`.", engine.title());
    let mut later = Engine::all().filter(|other| *other > engine);
    if let Some(other) = later.find(|other| Function::find(name, *other).is_some()) {
        return format!("{lack} {} has one.", other.title());
    }
    let names = foreknown_functions::names(engine).into_iter();
    let suggestion = Suggestion::among(name, names.chain(["try", "can"]));
    format!("{lack}{suggestion}")
}
