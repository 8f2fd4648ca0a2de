//! `action` blocks, and the `action_trigger` blocks that call them from a resource's lifecycle.

use std::rc::Rc;

use foreknown_base::{FileId, Mode, Site, behaviour};
use foreknown_diagnostics::{ActionMessage, NameKind};
use foreknown_syntax::{Block, Expr, ExprKind, StepKind};

use super::declared::{Argument, Declared, RepetitionArguments};
use super::provider::ProviderName;
use super::reader::Allowed::{Always, With};
use super::reader::{BlockReader, BodySchema};

const ACTION: BodySchema = BodySchema {
    arguments: &[Always("provider"), Always("count"), Always("for_each")],
    blocks: &[Always("config")],
};
const TRIGGER: BodySchema = BodySchema {
    arguments: &[
        Always("events"),
        Always("actions"),
        Always("condition"),
        With("on_failure", behaviour::DESTROY_ACTIONS),
    ],
    blocks: &[],
};

#[derive(Clone, Debug)]
pub struct Action {
    pub type_name: Rc<str>,
    pub name: Rc<str>,
    pub declared: Declared,
    pub config: Option<Declared>,
}

impl Action {
    pub fn address(&self) -> String {
        format!("action.{}.{}", self.type_name, self.name)
    }

    pub fn provider(&self) -> ProviderName {
        ProviderName::implied_by(&self.type_name)
    }

    pub fn repetition_arguments(&self) -> RepetitionArguments<'_> {
        self.declared.repetition_arguments(None)
    }

    pub(super) fn read(declared: Declared, reader: &mut BlockReader) -> Action {
        reader.check_block(&declared, &ACTION);
        reader.check_repetition(declared.repetition_arguments(None));
        let config = declared.blocks_of("config").next();
        Action {
            type_name: reader.name(&declared, NameKind::ResourceType(Mode::Managed)),
            name: reader.name(&declared, NameKind::Resource(Mode::Managed)),
            config: config.and_then(|(file, block)| nested(file, block, reader)),
            declared,
        }
    }
}

/// What is done to a resource instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Create,
    Update,
    Destroy,
}

#[derive(Clone, Debug)]
pub struct ActionTrigger {
    pub declared: Declared,
    /// The resource that has it, among the module's items.
    pub resource: usize,
    pub events: Vec<Event>,
    /// One of its events comes before the change, so the resource waits for all that it reads.
    pub runs_first: bool,
    pub actions: Vec<ActionReference>,
}

/// A member of `actions`.
#[derive(Clone, Debug)]
pub struct ActionReference {
    pub type_name: Rc<str>,
    pub name: Rc<str>,
    pub key: Option<Expr>,
    pub site: Site,
}

impl ActionTrigger {
    pub fn condition(&self) -> Option<Argument<'_>> {
        self.declared.argument("condition")
    }

    /// Those of the resource that is, or is to be, item `index` of its module.
    pub(super) fn read_all(
        resource: &Declared,
        index: usize,
        reader: &mut BlockReader,
    ) -> Vec<ActionTrigger> {
        let mut triggers = Vec::new();
        for (file, lifecycle) in resource.blocks_of("lifecycle").take(1) {
            for block in lifecycle.body.blocks_of("action_trigger") {
                if let Some(declared) = nested(file, block, reader) {
                    triggers.push(ActionTrigger::read(declared, index, reader));
                }
            }
        }
        triggers
    }

    fn read(declared: Declared, resource: usize, reader: &mut BlockReader) -> ActionTrigger {
        let (file, block) = (declared.file.id, declared.block());
        reader.check_block(&declared, &TRIGGER);
        reader.require(file, block, "events");
        reader.require(file, block, "actions");
        let (mut events, mut runs_first, mut actions) = (Vec::new(), false, Vec::new());
        for member in members(declared.argument("events")) {
            let word = member.as_keyword().or(member.as_string().map(|it| &**it));
            let word = word.unwrap_or_default();
            runs_first |= word.starts_with("before_");
            match event(word, reader) {
                Some(event) => events.push(event),
                None => reader.error(
                    ActionMessage::NoSuchEvent { name: word.into() },
                    Site::new(file, member.span),
                ),
            }
        }
        for member in members(declared.argument("actions")) {
            let site = Site::new(file, member.span);
            match ActionReference::read(member, site) {
                Some(reference) => actions.push(reference),
                None => reader.error(ActionMessage::NotAnAction, site),
            }
        }
        if !block.body.is_incomplete() {
            if events.is_empty() {
                reader.error(ActionMessage::NoEvents, declared.header());
            }
            if actions.is_empty() {
                let list = declared.argument("actions");
                let site = list.map_or(declared.header(), Argument::site);
                reader.error(ActionMessage::NoActions, site);
            }
        }
        ActionTrigger {
            declared,
            resource,
            events,
            runs_first,
            actions,
        }
    }
}

impl ActionReference {
    pub fn address(&self) -> String {
        format!("action.{}.{}", self.type_name, self.name)
    }

    fn read(expr: &Expr, site: Site) -> Option<ActionReference> {
        let (root, [type_name, name, rest @ ..]) = expr.as_reference()? else {
            return None;
        };
        if &**root != "action" {
            return None;
        }
        let key = match rest {
            [] => None,
            [step] if let StepKind::Index(key) = &step.kind => Some(key.clone()),
            _ => return None,
        };
        Some(ActionReference {
            type_name: type_name.as_attribute()?.clone(),
            name: name.as_attribute()?.clone(),
            key,
            site,
        })
    }
}

fn nested(file: FileId, block: &Block, reader: &BlockReader) -> Option<Declared> {
    Some(Declared::made(&reader.run.source(file)?, block.clone()))
}

fn members(list: Option<Argument<'_>>) -> impl Iterator<Item = &Expr> {
    let members = match list.map(|list| &list.expr().kind) {
        Some(ExprKind::Tuple(members)) => &members[..],
        _ => &[],
    };
    members.iter().filter(|each| each.kind != ExprKind::Unread)
}

fn event(word: &str, reader: &BlockReader) -> Option<Event> {
    match word {
        "before_create" | "after_create" => Some(Event::Create),
        "before_update" | "after_update" => Some(Event::Update),
        "before_destroy" | "after_destroy" if reader.has(behaviour::DESTROY_ACTIONS) => {
            Some(Event::Destroy)
        }
        _ => None,
    }
}
