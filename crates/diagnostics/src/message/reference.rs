//! References that the engine refuses before it evaluates them.

use std::rc::Rc;

use foreknown_base::{Code, Repetition, RuleKind};
use foreknown_value::Type;

use super::table::{code_list, messages};
use crate::suggestion::Suggestion;

messages! {
    pub enum ReferenceMessage(engine);

    Incomplete { root: Rc<str> } => Code::InvalidReference,
        "Invalid reference",
        what_must_follow(root);
    ActionAsValue => Code::InvalidReference,
        "Invalid reference",
        "An action has no value. Only the `actions` of an `action_trigger` can name one.";
    ReservedRoot { root: Rc<str> } => Code::InvalidReference,
        "Reserved symbol name",
        format!("The language keeps `{root}` for later use.");
    NoSuchBuiltIn { root: Rc<str>, name: Rc<str> } => Code::InvalidReference,
        format!(r#"Invalid "{root}" attribute"#),
        format!("`{root}` has no attribute `{name}`.");
    CountIndexWithoutCount => Code::InvalidReference,
        r#"Reference to "count" in non-counted context"#,
        "`count.index` exists only inside a block that sets `count`.";
    EachWithoutForEach => Code::InvalidReference,
        r#"Reference to "each" in context without for_each"#,
        "`each` exists only inside a block that sets `for_each`.";
    EachValueUnavailable => Code::InvalidReference,
        "each.value cannot be used in this context",
        "`each.value` has no value here.";
    SelfUnavailable => Code::InvalidReference,
        r#"Invalid "self" reference"#,
        "`self` exists only in a postcondition, a provisioner or a connection.";
    FromDestroyProvisioner => Code::InvalidReference,
        "Invalid reference from destroy provisioner",
        "A provisioner that runs on destroy may refer only to `self`, `count.index` and `each.key`.";
    OutsideItsCheck { address: Rc<str> } => Code::InvalidReference,
        "Reference to scoped resource",
        format!("`{address}` can be used only inside its own `check` block.");
    AttributeInDependsOn { address: Rc<str> } => Code::InvalidReference,
        "Invalid depends_on reference",
        format!("`depends_on` takes the whole of `{address}`, not an attribute.");
    CountAttribute { address: Rc<str> } => Code::InvalidReference,
        "Invalid resource count attribute",
        format!("To count its instances, write `length({address})`.");

    Undeclared { kind: ObjectKind, address: String, suggestion: Suggestion } => Code::UndeclaredReference,
        format!("Reference to undeclared {}", kind.noun()),
        format!("This module does not declare `{address}`.{suggestion}");

    LocalRefersToItself { address: String } => Code::SelfReference,
        "Self-referencing local value",
        not_to_itself(address);
    RuleRefersToItsBlock { rule: RuleKind, address: String } => Code::SelfReference,
        format!("Invalid reference in {rule}"),
        not_to_itself(address);
    BlockRefersToItself { address: String } => Code::SelfReference,
        "Self-referential block",
        not_to_itself(address);
    /// `members` are the first few of `count`.
    Cycle { members: Vec<String>, count: usize } => Code::Cycle,
        "Cycle",
        format!(
            "These wait for each other: {}{}. A reference counts even in an arm that is not taken.",
            code_list(members),
            if *count > members.len() { " and more" } else { "" }
        );

    MissingInstanceKey { address: Rc<str>, repetition: Repetition, attribute: Rc<str> } => Code::WrongInstanceKey,
        "Missing resource instance key",
        format!(
            "`{address}` sets `{repetition}`, so pick an instance first: `{address}[{}].{attribute}`.",
            if *repetition == Repetition::Count { "0" } else { "KEY" }
        );
    UnexpectedInstanceKey { address: Rc<str> } => Code::WrongInstanceKey,
        "Unexpected resource instance key",
        format!("`{address}` has neither `count` nor `for_each`, so it takes no key.");

    NoSuchAttribute { object: String, name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedAttribute,
        "Unsupported attribute",
        format!("`{object}` has no attribute `{name}`.{suggestion}");
    AttributeOfPrimitive { object: String, ty: Type, name: Rc<str> } => Code::UnsupportedAttribute,
        "Unsupported attribute",
        format!("`{object}` is a {}, so it has no attribute `{name}`.", ty.describe());
    NoAttributeToIgnore { address: Rc<str>, name: Rc<str>, suggestion: Suggestion } => Code::UnsupportedAttribute,
        "Unsupported attribute",
        format!("`{address}` has no attribute `{name}` to ignore.{suggestion}");

    /// Terraform 0.11.
    NoInstanceToRead { address: Rc<str>, attribute: Rc<str> } => Code::MissingInstance,
        format!("Resource '{address}' not found for variable '{address}.{attribute}'"),
        format!("`{address}` has no instances, and 0.11 evaluates both arms of a conditional.");
    /// Terraform 0.11. `written` is the whole reference.
    DroppedArgument { address: Rc<str>, attribute: Rc<str>, written: String } => Code::DroppedArgument,
        format!("Resource '{address}' does not have attribute '{attribute}' for variable '{written}'"),
        format!(
            "The planned `{address}` has no `{attribute}`. Terraform 0.11 leaves an argument out of \
             the plan when it is an empty list, and it cannot then be read back."
        );
    /// Terraform 0.11.
    SplatInsideAttribute => Code::NotModelled,
        "Not modelled for Terraform 0.11",
        "In Terraform 0.11 a splat runs only over a resource's instances. One inside an attribute \
         gives no list, and fails once the attribute is known.";
}

/// What a reference can name that a module has to declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Variable,
    Local,
    ModuleCall,
    Resource,
}

impl ObjectKind {
    fn noun(self) -> &'static str {
        match self {
            ObjectKind::Variable => "input variable",
            ObjectKind::Local => "local value",
            ObjectKind::ModuleCall => "module",
            ObjectKind::Resource => "resource",
        }
    }
}

fn what_must_follow(root: &str) -> String {
    match root {
        "var" | "local" | "module" | "count" | "each" | "path" | "terraform" => {
            format!("`{root}` must be followed by a dot and a name.")
        }
        "data" | "resource" | "ephemeral" => {
            format!("`{root}` must be followed by a type and a name: `{root}.TYPE.NAME`.")
        }
        _ => format!(
            "`{root}` alone names nothing. A resource is `TYPE.NAME`, a variable `var.{root}`, \
             and text needs quotes."
        ),
    }
}

fn not_to_itself(address: &str) -> String {
    format!("`{address}` cannot refer to itself, not even to another of its instances.")
}
