use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_syntax::{Block, Expr, ExprKind};
use foreknown_value::{Type, Value};

use super::reading::{Reading, dotted_names};
use super::{Argument, Declared, each_reference, site};
use crate::expr::{Constraint, Evaluator, stand_in};

/// Names that a module call needs for itself.
const RESERVED: [&str; 8] = [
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
    pub(crate) constraint: Constraint,
    /// Converted to the variable's type.
    pub default: Option<Value>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub nullable: bool,
    pub(crate) is_const: bool,
    pub(crate) deprecated: Option<Rc<str>>,
}

impl Variable {
    /// Its constraint; dynamic if it has none.
    pub fn ty(&self) -> &Type {
        &self.constraint.ty
    }

    pub(super) fn read(declared: Declared, reading: &mut Reading) -> Variable {
        let name = reading.name(&declared, 0, "variable");
        if RESERVED.contains(&&*name) && !reading.has(behaviour::LOOSE_LANGUAGE) {
            let detail = format!(
                "A module call needs `{name}` for itself, so no variable may have that name."
            );
            reading.error("Invalid variable name", detail, declared.header());
        }
        let arguments = [
            ("type", true),
            ("default", true),
            ("description", true),
            ("sensitive", reading.has(behaviour::SENSITIVE_VALUES)),
            ("nullable", reading.has(behaviour::NULLABLE_AND_MOVED)),
            ("ephemeral", reading.has(behaviour::EPHEMERAL_VALUES)),
            ("deprecated", reading.has(behaviour::DEPRECATION)),
            ("const", reading.has(behaviour::CONST_VARIABLES)),
        ];
        reading.allow(
            &declared,
            &arguments,
            &[("validation", reading.has(behaviour::MODULE_REPETITION))],
        );
        if declared
            .argument("description")
            .is_some_and(|text| text.expr().as_string().is_none())
        {
            reading.text(declared.argument("description"));
        }
        for (file, block) in declared.blocks_of("validation") {
            read_validation(&name, file, block, reading);
        }
        let mut variable = Variable {
            name,
            constraint: read_type(&declared, reading),
            default: None,
            sensitive: reading
                .flag(declared.argument("sensitive"))
                .unwrap_or(false),
            ephemeral: reading
                .flag(declared.argument("ephemeral"))
                .unwrap_or(false),
            nullable: reading.flag(declared.argument("nullable")).unwrap_or(true),
            is_const: reading.flag(declared.argument("const")).unwrap_or(false),
            deprecated: reading.text(declared.argument("deprecated")),
            declared,
        };
        variable.default = variable.read_default(reading);
        variable
    }

    fn read_default(&self, reading: &mut Reading) -> Option<Value> {
        let Some(argument) = self.declared.argument("default") else {
            return self
                .declared
                .body()
                .has_unread
                .then(|| stand_in(self.declared.header()));
        };
        let value = reading.constant(argument);
        let fault = match self.constraint.apply(&value, reading.run) {
            Ok(value) if self.nullable || !value.is_null() => return Some(value),
            Ok(_) => "it is null, and the variable has `nullable = false`".into(),
            Err(fault) => fault,
        };
        let detail = format!("The default of `var.{}` does not fit: {fault}.", self.name);
        reading.error(
            "Invalid default value for variable",
            detail,
            argument.site(),
        );
        Some(stand_in(argument.site()))
    }
}

pub(super) fn read_type(declared: &Declared, reading: &mut Reading) -> Constraint {
    // Terraform 0.11 has no conversions: its three types say only what shape a value has.
    let Some(argument) = declared
        .argument("type")
        .filter(|_| !reading.has(behaviour::LOOSE_LANGUAGE))
    else {
        return Constraint::any();
    };
    let mut evaluator = Evaluator::constant(reading.run, argument.file);
    let constraint = evaluator.type_constraint(argument.expr());
    reading.problems.append(&mut evaluator.problems);
    constraint
}

fn read_validation(name: &str, file: u32, block: &Block, reading: &mut Reading) {
    reading.rule(file, block);
    let is_own = |reference: &Expr| matches!(&dotted_names(reference)[..], [root, own, ..] if &**root == "var" && &**own == name);
    for attribute in &block.body.attributes {
        let is_condition = &*attribute.name.text == "condition";
        if !is_condition && reading.has(behaviour::MESSAGES_ARE_SENTENCES) {
            read_sentence(Argument { file, attribute }, reading);
            continue;
        }
        let mut has_own = matches!(attribute.value.kind, ExprKind::Unread);
        each_reference(&attribute.value, &mut Vec::new(), &mut |reference| {
            has_own |= is_own(reference);
            if !is_own(reference) && !reading.has(behaviour::CROSS_VALIDATION) {
                let detail = format!(
                    "In {}, this rule may refer only to `var.{name}`.",
                    reading.run.engine.title()
                );
                reading.error(
                    "Invalid reference in variable validation",
                    detail,
                    site(file, reference.span),
                );
            }
        });
        if is_condition && !has_own {
            let detail =
                format!("The condition must refer to `var.{name}`, the variable that it tests.");
            reading.error(
                "Invalid variable validation condition",
                detail,
                site(file, attribute.value.span),
            );
        }
    }
}

fn read_sentence(argument: Argument, reading: &mut Reading) {
    let Some(text) = reading.text(Some(argument)) else {
        return;
    };
    let text = text.trim();
    if text.is_empty() || text.starts_with(char::is_lowercase) || !text.ends_with(['.', '?', '!']) {
        let detail = "Before Terraform 1.2, the message must be a sentence, with a capital and a final stop.";
        reading.error("Invalid validation error message", detail, argument.site());
    }
}
