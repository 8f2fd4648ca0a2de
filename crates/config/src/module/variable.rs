//! `variable` blocks.

use std::rc::Rc;

use foreknown_base::{RuleKind, Site, behaviour};
use foreknown_diagnostics::{BlockMessage, NameKind, VariableMessage};
use foreknown_eval::{TypeConstraint, free_references, stand_in};
use foreknown_syntax::{Expr, ExprKind};
use foreknown_value::{Type, Value};

use super::declared::{Argument, Declared};
use super::reader::Allowed::{Always, With};
use super::reader::{BlockReader, BodySchema, dotted_names};
use super::rule::CheckRule;

const SCHEMA: BodySchema = BodySchema {
    arguments: &[
        Always("type"),
        Always("default"),
        Always("description"),
        With("sensitive", behaviour::SENSITIVE_VALUES),
        With("nullable", behaviour::NULLABLE_AND_MOVED),
        With("ephemeral", behaviour::EPHEMERAL_VALUES),
        With("deprecated", behaviour::DEPRECATION),
        With("const", behaviour::CONST_ARGUMENT),
    ],
    blocks: &[With("validation", behaviour::VARIABLE_VALIDATION)],
};

/// Names that a module call needs for itself.
const RESERVED: [&str; 10] = [
    "_",
    "provider",
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
];

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Rc<str>,
    pub declared: Declared,
    pub constraint: TypeConstraint,
    /// Converted to the variable's type.
    pub default: Option<Value>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub nullable: bool,
    pub is_const: bool,
    pub deprecated: Option<Rc<str>>,
    pub validations: Vec<CheckRule>,
}

impl Variable {
    /// Its constraint; dynamic if it has none.
    pub fn ty(&self) -> &Type {
        &self.constraint.ty
    }

    pub(super) fn read(declared: Declared, reader: &mut BlockReader) -> Variable {
        let name = reader.name(&declared, NameKind::Variable);
        if RESERVED.contains(&&*name) && !reader.has(behaviour::ANY_NAME_ALLOWED) {
            reader.error(
                BlockMessage::ReservedVariableName { name: name.clone() },
                declared.header(),
            );
        }
        reader.check_block(&declared, &SCHEMA);
        reader.check_description(&declared);
        let validations = CheckRule::read_all(RuleKind::Validation, &declared, reader);
        for rule in &validations {
            check_validation(&name, rule, reader);
        }
        let constraint = match declared.argument("type") {
            Some(ty) if !reader.has(behaviour::VARIABLES_ARE_UNTYPED) => reader.type_constraint(ty),
            _ => TypeConstraint::any(),
        };
        let mut variable = Variable {
            name,
            constraint,
            validations,
            default: None,
            sensitive: reader.flag(declared.argument("sensitive")).unwrap_or(false),
            ephemeral: reader.flag(declared.argument("ephemeral")).unwrap_or(false),
            nullable: reader.flag(declared.argument("nullable")).unwrap_or(true),
            is_const: reader.flag(declared.argument("const")).unwrap_or(false),
            deprecated: reader.text(declared.argument("deprecated")),
            declared,
        };
        variable.default = variable.read_default(reader);
        for (mark, is_marked) in [
            ("sensitive", variable.sensitive),
            ("ephemeral", variable.ephemeral),
        ] {
            if variable.is_const && is_marked && reader.has(behaviour::CONST_VARIABLES) {
                reader.error(
                    VariableMessage::MarkedConst { mark },
                    variable.declared.header(),
                );
            }
        }
        variable
    }

    fn read_default(&self, reader: &mut BlockReader) -> Option<Value> {
        let Some(argument) = self.declared.argument("default") else {
            // Text that could not be read may have held a default.
            let has_unread = self.declared.body().has_unread;
            return has_unread.then(|| stand_in(self.declared.header()));
        };
        let (name, written) = (self.name.clone(), reader.constant(argument));
        let message = match self.constraint.apply(&written, reader.run) {
            Ok(value) if self.nullable || !value.is_null() => return Some(value),
            Ok(_) => VariableMessage::NullDefault { name },
            Err(error) => VariableMessage::WrongDefaultType { name, error },
        };
        reader.error(message, argument.site());
        Some(stand_in(argument.site()))
    }
}

fn check_validation(name: &Rc<str>, rule: &CheckRule, reader: &mut BlockReader) {
    if let Some(condition) = rule.condition() {
        let tests_variable = check_references(name, condition, reader);
        if !tests_variable && condition.expr().kind != ExprKind::Unread {
            reader.error(
                VariableMessage::ValidationIgnoresVariable { name: name.clone() },
                condition.site(),
            );
        }
    }
    let Some(message) = rule.error_message() else {
        return;
    };
    if reader.has(behaviour::MESSAGES_ARE_SENTENCES) {
        check_sentence(message, reader);
    } else {
        check_references(name, message, reader);
    }
}

/// Refuses those that this release does not allow. True if one is to the variable itself.
fn check_references(name: &Rc<str>, argument: Argument, reader: &mut BlockReader) -> bool {
    let is_own = |reference: &Expr| matches!(&dotted_names(reference)[..], [root, own, ..] if &**root == "var" && own == name);
    let mut has_own = false;
    for reference in free_references(argument.expr()) {
        if is_own(reference) {
            has_own = true;
        } else if !reader.has(behaviour::CROSS_VALIDATION) {
            reader.error(
                VariableMessage::ValidationOfOtherObject { name: name.clone() },
                Site::new(argument.file, reference.span),
            );
        }
    }
    has_own
}

fn check_sentence(argument: Argument, reader: &mut BlockReader) {
    let Some(text) = reader.text(Some(argument)) else {
        return;
    };
    let text = text.trim();
    if text.starts_with(char::is_lowercase) || !text.ends_with(['.', '?', '!']) {
        reader.error(VariableMessage::ErrorMessageNotASentence, argument.site());
    }
}
