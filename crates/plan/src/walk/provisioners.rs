//! Provisioners and connections. They run during apply, so only validating finds errors in them.

use foreknown_base::{FileId, Site, behaviour};
use foreknown_config::{Argument, Resource};
use foreknown_diagnostics::{BlockMessage, Suggestion};
use foreknown_syntax::Block;
use foreknown_value::{Type, Value, convert};

use super::place::Place;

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

impl Place<'_, '_> {
    pub fn evaluate_provisioners(&self, resource: &Resource) {
        let declared = &resource.declared;
        let is_checked = self.walk.is_validating() && self.has(behaviour::PROVISIONERS_CHECKED);
        for (file, connection) in declared.blocks_of("connection") {
            self.evaluate_connection(file, connection);
        }
        for (file, block) in declared.blocks_of("provisioner") {
            let schema = match block.label(0) {
                Some(name) if is_checked => built_in(name),
                _ => None,
            };
            for attribute in &block.body.attributes {
                if matches!(&*attribute.name.text, "when" | "on_failure") {
                    continue;
                }
                let argument = Argument { file, attribute };
                let value = self.evaluate(argument);
                if let Some(schema) = &schema {
                    self.check_provisioner_argument(schema, argument, &value);
                }
            }
            for connection in block.body.blocks_of("connection") {
                self.evaluate_connection(file, connection);
            }
            if let Some(schema) = &schema {
                self.check_provisioner_body(schema, file, block);
                self.check_host(resource, file, block);
            }
        }
    }

    fn evaluate_connection(&self, file: FileId, connection: &Block) {
        for attribute in &connection.body.attributes {
            self.evaluate(Argument { file, attribute });
        }
    }

    fn check_provisioner_argument(&self, schema: &BuiltIn, argument: Argument, value: &Value) {
        let name = argument.name().clone();
        if !schema.arguments.contains(&&*name) {
            let suggestion = Suggestion::among(&name, schema.arguments.iter().copied());
            self.error(
                BlockMessage::UnsupportedProvisionerArgument { name, suggestion },
                argument.name_site(),
            );
        } else if !value.has_undetermined()
            && let Err(error) = convert(value, &argument_type(&name), self.run().engine)
        {
            self.error(
                BlockMessage::WrongArgumentType { name, error },
                argument.site(),
            );
        }
    }

    fn check_provisioner_body(&self, schema: &BuiltIn, file: FileId, block: &Block) {
        for nested in &block.body.blocks {
            let name = nested.kind.text.clone();
            let message = match &*name {
                "connection" | "_" => continue,
                kind if schema.arguments.contains(&kind) => {
                    BlockMessage::ProvisionerArgumentAsBlock { name }
                }
                _ => BlockMessage::UnsupportedProvisionerBlock { name },
            };
            self.error(message, Site::new(file, nested.kind.span));
        }
        if let Some(name) = schema.required {
            self.require(file, block, name);
        }
    }

    /// A provisioner's own connection adds to the resource's, and one of them must have a `host`.
    fn check_host(&self, resource: &Resource, file: FileId, provisioner: &Block) {
        let shared = resource.declared.blocks_of("connection").next();
        let own = provisioner
            .body
            .blocks_of("connection")
            .next()
            .map(|own| (file, own));
        if shared.is_none_or(|(_, shared)| lacks(shared, "host"))
            && let Some((file, connection)) = own.or(shared)
        {
            self.require(file, connection, "host");
        }
    }

    fn require(&self, file: FileId, block: &Block, name: &'static str) {
        if lacks(block, name) {
            self.error(
                BlockMessage::MissingArgument {
                    block: block.kind.text.clone(),
                    name,
                },
                Site::new(file, block.header),
            );
        }
    }
}

/// A `_` block may hold any of a provisioner's arguments.
fn lacks(block: &Block, name: &str) -> bool {
    let body = &block.body;
    body.attribute(name).is_none() && !body.is_incomplete() && body.blocks_of("_").next().is_none()
}
