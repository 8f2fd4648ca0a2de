//! Provisioners and connections. They run during apply, so only validating finds errors in them.

use foreknown_base::behaviour;
use foreknown_syntax::Block;
use foreknown_value::{Site, Type, Value, convert};

use super::place::Place;
use crate::Problem;
use crate::config::{Argument, Resource, site};
use crate::expr::hint;

struct BuiltIn {
    arguments: &'static [&'static str],
    required: Option<&'static str>,
}

fn built_in(name: &str) -> Option<BuiltIn> {
    let (arguments, required): (&[&str], _) = match name {
        "file" => (&["content", "destination", "source"], Some("destination")),
        "local-exec" => (
            &[
                "command",
                "environment",
                "interpreter",
                "quiet",
                "working_dir",
            ],
            Some("command"),
        ),
        "remote-exec" => (&["inline", "script", "scripts"], None),
        _ => return None,
    };
    Some(BuiltIn {
        arguments,
        required,
    })
}

fn argument_type(name: &str) -> Type {
    match name {
        "environment" => Type::map(Type::String),
        "inline" | "interpreter" | "scripts" => Type::list(Type::String),
        "quiet" => Type::Bool,
        _ => Type::String,
    }
}

impl Place<'_> {
    pub(super) fn evaluate_provisioners(&self, resource: &Resource) {
        let declared = &resource.declared;
        let is_checked = self.walk.validating
            && self
                .walk
                .setup
                .run
                .engine
                .has(behaviour::PROVISIONERS_CHECKED);
        let shared = declared.blocks_of("connection").next();
        for (file, connection) in declared.blocks_of("connection") {
            self.evaluate_connection(file, connection);
        }
        for (file, block) in declared.blocks_of("provisioner") {
            let schema = block.label(0).and_then(built_in).filter(|_| is_checked);
            for attribute in &block.body.attributes {
                if !matches!(&*attribute.name.text, "when" | "on_failure") {
                    let argument = Argument { file, attribute };
                    let value = self.evaluate(argument);
                    if let Some(schema) = &schema {
                        self.check_provisioner_argument(schema, argument, &value);
                    }
                }
            }
            for connection in block.body.blocks_of("connection") {
                self.evaluate_connection(file, connection);
            }
            if let Some(schema) = &schema {
                self.check_provisioner_body(schema, file, block);
                let own = block
                    .body
                    .blocks_of("connection")
                    .next()
                    .map(|own| (file, own));
                // A provisioner's own connection adds to the resource's.
                if shared.is_none_or(|(_, shared)| lacks(shared, "host"))
                    && let Some((file, connection)) = own.or(shared)
                {
                    self.require(file, connection, "host");
                }
            }
        }
    }

    fn evaluate_connection(&self, file: u32, connection: &Block) {
        for attribute in &connection.body.attributes {
            self.evaluate(Argument { file, attribute });
        }
    }

    fn check_provisioner_argument(&self, schema: &BuiltIn, argument: Argument, value: &Value) {
        let name = &*argument.attribute.name.text;
        if !schema.arguments.contains(&name) {
            let hint = hint(name, schema.arguments.iter().copied());
            let detail = format!("This provisioner has no `{name}`.{hint}");
            self.refuse("Unsupported argument", detail, argument.name_site());
        } else if !value.has_undetermined()
            && let Err(why) = convert(value, &argument_type(name), self.walk.setup.run.engine)
        {
            let detail = format!("The value does not suit `{name}`: {why}.");
            self.refuse("Incorrect attribute value type", detail, argument.site());
        }
    }

    fn check_provisioner_body(&self, schema: &BuiltIn, file: u32, block: &Block) {
        for nested in &block.body.blocks {
            let kind = &*nested.kind.text;
            if !matches!(kind, "connection" | "_") {
                let detail = match schema.arguments.contains(&kind) {
                    true => format!("`{kind}` is an argument: write `{kind} = …`."),
                    false => format!("This provisioner takes no `{kind}` block."),
                };
                self.refuse(
                    "Unsupported block type",
                    detail,
                    site(file, nested.kind.span),
                );
            }
        }
        if let Some(name) = schema.required {
            self.require(file, block, name);
        }
    }

    fn require(&self, file: u32, block: &Block, name: &str) {
        if lacks(block, name) {
            let detail = format!("This `{}` block needs `{name}`.", block.kind.text);
            self.refuse(
                "Missing required argument",
                detail,
                site(file, block.header),
            );
        }
    }

    fn refuse(&self, summary: &'static str, detail: String, at: Site) {
        self.report(Problem::error(summary, detail, self.site(at)));
    }
}

/// A `_` block may hold any of a provisioner's arguments.
fn lacks(block: &Block, name: &str) -> bool {
    let body = &block.body;
    body.attribute(name).is_none() && !body.is_incomplete() && body.blocks_of("_").next().is_none()
}
