//! The smaller kinds of block: locals, outputs, checks and imports.

use std::rc::Rc;

use foreknown_base::behaviour;

use super::reading::{Reading, is_static_reference};
use super::{Address, Argument, Declared, Mode, site, variable};
use crate::expr::Constraint;

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Rc<str>,
    pub(super) declared: Declared,
    pub(super) index: usize,
}

impl Local {
    pub fn argument(&self) -> Argument<'_> {
        Argument {
            file: self.declared.file.id,
            attribute: &self.declared.body().attributes[self.index],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: Rc<str>,
    pub declared: Declared,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub(crate) constraint: Option<Constraint>,
    pub(crate) deprecated: Option<Rc<str>>,
}

impl Output {
    pub(super) fn read(declared: Declared, reading: &mut Reading) -> Output {
        let is_typed = reading.has(behaviour::TYPED_OUTPUTS);
        let arguments = [
            ("value", true),
            ("description", true),
            ("depends_on", true),
            ("sensitive", true),
            ("ephemeral", reading.has(behaviour::EPHEMERAL_VALUES)),
            ("deprecated", reading.has(behaviour::DEPRECATION)),
            ("type", is_typed),
        ];
        let has_conditions = reading.has(behaviour::CONDITIONS);
        reading.allow(
            &declared,
            &arguments,
            &[
                ("precondition", has_conditions),
                ("postcondition", has_conditions),
            ],
        );
        reading.require(declared.file.id, declared.block(), "value");
        for (file, block) in declared.blocks_of("precondition") {
            reading.rule(file, block);
        }
        for (file, block) in declared
            .blocks_of("postcondition")
            .filter(|_| has_conditions)
        {
            reading.error(
                "Postconditions are not allowed",
                "An output may have only preconditions.",
                site(file, block.kind.span),
            );
        }
        if declared
            .argument("description")
            .is_some_and(|text| text.expr().as_string().is_none())
        {
            reading.text(declared.argument("description"));
        }
        Output {
            name: reading.name(&declared, 0, "output"),
            sensitive: reading
                .flag(declared.argument("sensitive"))
                .unwrap_or(false),
            ephemeral: reading
                .flag(declared.argument("ephemeral"))
                .unwrap_or(false),
            constraint: declared
                .argument("type")
                .filter(|_| is_typed)
                .map(|_| variable::read_type(&declared, reading)),
            deprecated: reading.text(declared.argument("deprecated")),
            declared,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Check {
    pub name: Rc<str>,
    pub declared: Declared,
}

impl Check {
    pub(super) fn read(declared: Declared, reading: &mut Reading) -> Check {
        reading.allow(&declared, &[], &[("assert", true), ("data", true)]);
        for (file, block) in declared.blocks_of("assert") {
            reading.rule(file, block);
        }
        if declared.blocks_of("assert").next().is_none() && !declared.body().is_incomplete() {
            reading.error(
                "Zero assert blocks",
                "A `check` block needs at least one `assert`.",
                declared.header(),
            );
        }
        if let Some((file, second)) = declared.blocks_of("data").nth(1) {
            reading.error(
                "Multiple data resource blocks",
                "A `check` block may hold only one data source.",
                site(file, second.header),
            );
        }
        Check {
            name: reading.name(&declared, 0, "check block"),
            declared,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Import {
    pub declared: Declared,
    /// `None` if `to` is missing or is no resource's address.
    pub(crate) target: Option<Address>,
}

impl Import {
    pub(super) fn read(declared: Declared, reading: &mut Reading) -> Import {
        let (repeats, has_identity) = (
            reading.has(behaviour::IMPORT_FOR_EACH),
            reading.has(behaviour::IMPORT_IDENTITY),
        );
        let arguments = [
            ("to", true),
            ("id", true),
            ("provider", true),
            ("for_each", repeats),
            ("identity", has_identity),
        ];
        reading.allow(&declared, &arguments, &[]);
        reading.require(declared.file.id, declared.block(), "to");
        if !has_identity {
            reading.require(declared.file.id, declared.block(), "id");
        } else if declared.argument("id").is_some() == declared.argument("identity").is_some()
            && !declared.body().is_incomplete()
        {
            reading.error(
                "Invalid import block",
                "An `import` block needs either `id` or `identity`.",
                declared.header(),
            );
        }
        if !reading.has(behaviour::IMPORT_ID_EXPRESSIONS) {
            reading.text(declared.argument("id"));
        }
        let target = declared.argument("to").and_then(|to| {
            let target =
                Address::read(to.expr()).filter(|target| target.mode() == Some(Mode::Managed));
            if !repeats && !is_static_reference(to.expr()) {
                reading.error(
                    "Invalid expression",
                    "`to` must be a plain address, with constant keys.",
                    to.site(),
                );
                return None;
            }
            if target.is_none() {
                reading.error(
                    "Invalid import address",
                    "`to` must be the address of a managed resource.",
                    to.site(),
                );
            }
            target
        });
        Import { declared, target }
    }
}
