//! Addresses as states and plans write them.

use std::rc::Rc;

use foreknown_base::{InstanceAddress, InstanceKey, Mode, ModuleAddress, ResourceAddress};
use foreknown_syntax::{ExprKind, StepKind, parse_expression};
use serde::Deserialize;

use crate::error::PriorError;

/// The fields by which every format names a resource.
pub(crate) struct ResourceName {
    pub mode: ModeName,
    pub type_name: Rc<str>,
    pub name: Rc<str>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ModeName {
    Managed,
    Data,
    Ephemeral,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Index {
    Number(usize),
    String(Rc<str>),
}

impl ResourceName {
    pub fn instance(&self, module: &ModuleAddress, index: Option<Index>) -> InstanceAddress {
        let mode = match self.mode {
            ModeName::Managed => Mode::Managed,
            ModeName::Data => Mode::Data,
            ModeName::Ephemeral => Mode::Ephemeral,
        };
        let key = index.map(|index| match index {
            Index::Number(index) => InstanceKey::Index(index),
            Index::String(key) => InstanceKey::String(key),
        });
        let resource = ResourceAddress::new(mode, self.type_name.clone(), self.name.clone());
        InstanceAddress::new(module.clone(), resource, key)
    }
}

/// A name in an address, and the key after it.
type Word = (Rc<str>, Option<InstanceKey>);

/// The empty text is the root module.
pub(crate) fn parse_module_address(text: &str) -> Result<ModuleAddress, PriorError> {
    if text.is_empty() {
        return Ok(ModuleAddress::default());
    }
    match split_module(&words(text).ok_or(PriorError::Address)?) {
        (module, []) => Ok(module),
        _ => Err(PriorError::Address),
    }
}

/// Such as `module.net["eu"].aws_subnet.private[0]`.
pub fn parse_instance_address(text: &str) -> Option<InstanceAddress> {
    let words = words(text)?;
    let (module, rest) = split_module(&words);
    let (mode, rest) = match rest {
        [(word, None), rest @ ..] if &**word == "data" => (Mode::Data, rest),
        _ => (Mode::Managed, rest),
    };
    let [(type_name, None), (name, key)] = rest else {
        return None;
    };
    let resource = ResourceAddress::new(mode, type_name.clone(), name.clone());
    Some(InstanceAddress::new(module, resource, key.clone()))
}

fn split_module(mut words: &[Word]) -> (ModuleAddress, &[Word]) {
    let mut module = ModuleAddress::default();
    while let [(word, None), (call, key), rest @ ..] = words
        && &**word == "module"
    {
        module = module.child(call.clone(), key.clone());
        words = rest;
    }
    (module, words)
}

fn words(text: &str) -> Option<Vec<Word>> {
    let parsed = parse_expression(text).expr;
    let (root, steps) = parsed.as_reference()?;
    let mut words = vec![(root.clone(), None)];
    for step in steps {
        match &step.kind {
            StepKind::Attribute(name) => words.push((name.clone(), None)),
            StepKind::Index(key) => {
                words.last_mut()?.1 = Some(match &key.kind {
                    ExprKind::Number(digits) => InstanceKey::Index(digits.parse().ok()?),
                    ExprKind::String(key) => InstanceKey::String(key.clone()),
                    _ => return None,
                });
            }
            StepKind::Splat(_) => return None,
        }
    }
    Some(words)
}
