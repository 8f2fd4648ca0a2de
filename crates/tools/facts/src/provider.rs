//! What is asked of a provider: its schemas, to be configured, to validate and to plan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use foreknown_providers::facts::{About, Block, Field, Kind, Nesting, Shape, Syntax};

use crate::datum::{Datum, Object};
use crate::plugin::Plugin;
use crate::wire::{self, Message};

const GET_SCHEMA: [&str; 2] = ["GetSchema", "GetProviderSchema"];
const CONFIGURE: [&str; 2] = ["Configure", "ConfigureProvider"];
const VALIDATE: [&str; 2] = ["ValidateResourceTypeConfig", "ValidateResourceConfig"];
const PLAN: [&str; 2] = ["PlanResourceChange"; 2];

pub struct Provider {
    binary: PathBuf,
    scratch: PathBuf,
    plugin: Plugin,
    settings: Option<Datum>,
}

pub enum Answer {
    Planned {
        object: Object,
        legacy: bool,
    },
    Refused(String),
    /// It crashed, or waited for the network.
    Lost,
}

impl Provider {
    pub fn start(binary: &Path, scratch: &Path) -> Result<Provider> {
        Ok(Provider {
            binary: binary.into(),
            scratch: scratch.into(),
            plugin: Plugin::start(binary, scratch)?,
            settings: None,
        })
    }

    pub fn schemas(&self) -> Result<BTreeMap<(Kind, String), Block>> {
        let reply = self.plugin.call(GET_SCHEMA, &[])?;
        let reply = reply.context("it gave no schema")?;
        let reply = Message::read(&reply)?;
        let mut schemas = BTreeMap::new();
        let settings = read_block(&reply.message(1)?.message(2)?)?;
        schemas.insert((Kind::Settings, String::new()), settings);
        for (tag, kind) in [(2, Kind::Resource), (3, Kind::Data), (8, Kind::Ephemeral)] {
            for entry in reply.messages(tag)? {
                let block = read_block(&entry.message(2)?.message(2)?)?;
                schemas.insert((kind, entry.text(1)), block);
            }
        }
        Ok(schemas)
    }

    pub fn configure(&mut self, settings: Datum) -> Result<()> {
        // A provider is configured once in its life.
        if self.settings.replace(settings.clone()).is_some() {
            return self.restart();
        }
        let config = wire::write(&[(1, &settings.encode()?)]);
        let request = wire::write(&[(1, b"1.15.5"), (2, &config)]);
        let reply = self.plugin.call(CONFIGURE, &request)?;
        let reply = reply.context("it waits for the network while being configured")?;
        if let Some(error) = first_error(&Message::read(&reply)?, 1)? {
            bail!("it refuses its settings: {error}");
        }
        Ok(())
    }

    /// The text of each complaint about a configuration.
    pub fn validate(&mut self, type_name: &str, config: &Object) -> Result<Vec<String>> {
        let config = wire::write(&[(1, &Datum::Entries(config.clone()).encode()?)]);
        let request = wire::write(&[(1, type_name.as_bytes()), (2, &config)]);
        let Ok(reply) = self.plugin.call(VALIDATE, &request) else {
            return self.restart().map(|()| Vec::new());
        };
        let reply = reply.unwrap_or_default();
        let diagnostics = Message::read(&reply)?.messages(1)?;
        Ok(diagnostics
            .iter()
            .map(|found| format!("{} {}", found.text(2), found.text(3)))
            .collect())
    }

    /// Plans the creation of a resource. Validation is a separate call, which placeholders are spared.
    pub fn plan(&mut self, type_name: &str, config: &Object) -> Result<Answer> {
        let prior = wire::write(&[(1, &Datum::Null.encode()?)]);
        let config = wire::write(&[(1, &Datum::Entries(config.clone()).encode()?)]);
        let request = [
            (1, type_name.as_bytes()),
            (2, &prior),
            (3, &config),
            (4, &config),
        ];
        let reply = match self.plugin.call(PLAN, &wire::write(&request)) {
            Ok(Some(reply)) => reply,
            Ok(None) => return Ok(Answer::Lost),
            Err(_) => return self.restart().map(|()| Answer::Lost),
        };
        let reply = Message::read(&reply)?;
        if let Some(error) = first_error(&reply, 4)? {
            return Ok(Answer::Refused(error));
        }
        Ok(match Datum::decode(reply.message(1)?.bytes(1)) {
            Ok(Datum::Entries(object)) => Answer::Planned {
                object,
                legacy: reply.flag(5),
            },
            _ => Answer::Refused("it planned no object".into()),
        })
    }

    /// Starts it afresh, with the settings that it had.
    fn restart(&mut self) -> Result<()> {
        self.plugin = Plugin::start(&self.binary, &self.scratch)?;
        // Some providers set themselves up on this call, which has no limit on its time.
        self.plugin.call(GET_SCHEMA, &[])?;
        match self.settings.take() {
            Some(settings) => self.configure(settings),
            None => Ok(()),
        }
    }
}

fn first_error(reply: &Message, tag: u32) -> Result<Option<String>> {
    let diagnostics = reply.messages(tag)?;
    let error = diagnostics.iter().find(|found| found.number(1) == 1);
    Ok(error.map(|error| format!("{} {}", error.text(2), error.text(3))))
}

fn read_block(block: &Message) -> Result<Block> {
    let mut fields = read_attributes(block, 2)?;
    for nested in block.messages(3)? {
        let limits = (nested.number(4).try_into()?, nested.number(5).try_into()?);
        let body = read_block(&nested.message(2)?)?;
        fields.push(Field::blocks(
            nested.text(1),
            nesting(&nested),
            limits,
            body,
        ));
    }
    Ok(Block::new(fields))
}

fn read_attributes(owner: &Message, tag: u32) -> Result<Vec<Field>> {
    let read = |attribute: &Message| {
        let about = About {
            name: attribute.text(1),
            required: attribute.flag(4),
            optional: attribute.flag(5),
            computed: attribute.flag(6),
            sensitive: attribute.flag(7),
            // Field 10 is this flag in protocol 5, and the nested type in protocol 6.
            write_only: attribute.flag(10) || attribute.flag(11),
            ..About::default()
        };
        if attribute.bytes(2).is_empty() {
            let object = attribute.message(10)?;
            let body = Block::new(read_attributes(&object, 1)?);
            return Ok(Field::nested(
                about,
                Syntax::Argument,
                nesting(&object),
                body,
            ));
        }
        let shape = Shape::from_json(&serde_json::from_slice(attribute.bytes(2))?);
        let shape = shape.with_context(|| format!("{} has no readable type", about.name))?;
        Ok(Field::attribute(about, shape))
    };
    owner.messages(tag)?.iter().map(read).collect()
}

fn nesting(nested: &Message) -> Nesting {
    match nested.number(3) {
        2 => Nesting::List,
        3 => Nesting::Set,
        4 => Nesting::Map,
        5 => Nesting::Group,
        _ => Nesting::Single,
    }
}
