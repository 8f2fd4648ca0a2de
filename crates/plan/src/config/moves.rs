//! Addresses as `moved`, `removed` and `import` blocks write them.

use std::rc::Rc;

use foreknown_base::behaviour;
use foreknown_syntax::{Expr, ExprKind, StepKind};
use foreknown_value::{Site, quoted};

use super::reading::{Reading, is_static_reference};
use super::{Argument, Declared, Mode};

/// Module calls, and then perhaps a resource. Each may have a key.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub calls: Vec<(Rc<str>, Option<Expr>)>,
    /// With its address in its module.
    pub resource: Option<(Mode, Rc<str>, Option<Expr>)>,
}

impl Address {
    pub fn read(expr: &Expr) -> Option<Address> {
        let (root, steps) = expr.as_reference()?;
        let mut names: Vec<(Rc<str>, Option<Expr>)> = vec![(root.clone(), None)];
        for step in steps {
            match (&step.kind, names.last_mut()?) {
                (StepKind::Attribute(name), _) => names.push((name.clone(), None)),
                (StepKind::Index(key), (_, free @ None)) => *free = Some(key.clone()),
                _ => return None,
            }
        }
        let (mut calls, mut rest) = (Vec::new(), &names[..]);
        while let [(word, None), call, after @ ..] = rest
            && &**word == "module"
        {
            calls.push(call.clone());
            rest = after;
        }
        let (mode, rest) = match rest {
            [] => {
                return Some(Address {
                    calls,
                    resource: None,
                });
            }
            [(word, None), rest @ ..] if &**word == "data" => (Mode::Data, rest),
            [(word, None), rest @ ..] if &**word == "resource" && rest.len() == 2 => {
                (Mode::Managed, rest)
            }
            _ => (Mode::Managed, rest),
        };
        let [(type_name, None), (name, key)] = rest else {
            return None;
        };
        let address = format!("{}{type_name}.{name}", mode.prefix());
        Some(Address {
            calls,
            resource: Some((mode, address.into(), key.clone())),
        })
    }

    pub fn mode(&self) -> Option<Mode> {
        self.resource.as_ref().map(|(mode, ..)| *mode)
    }

    pub fn ends_with_key(&self) -> bool {
        match &self.resource {
            Some((.., key)) => key.is_some(),
            None => self.calls.last().is_some_and(|(_, key)| key.is_some()),
        }
    }

    /// Why a `removed` block cannot name it.
    fn unremovable(&self, reading: &Reading) -> Option<(&'static str, &'static str)> {
        let (summaries, detail) = match &self.resource {
            Some((Mode::Data, ..)) => (
                [
                    "Data source address not allowed",
                    "Data source address is not allowed",
                ],
                "A data source needs no `removed` block: delete its own.",
            ),
            Some((.., Some(_))) => (
                [
                    "Resource instance keys not allowed",
                    "Resource instance address with keys is not allowed",
                ],
                "`removed` takes a whole resource, without a key.",
            ),
            _ if self.calls.iter().any(|(_, key)| key.is_some()) => (
                [
                    "Module instance keys not allowed",
                    "Module instance address with keys is not allowed",
                ],
                "`removed` takes a whole module, without a key.",
            ),
            _ => return None,
        };
        Some((
            summaries[usize::from(reading.has(behaviour::OPENTOFU_WORDING))],
            detail,
        ))
    }

    /// As a plan prints it. `key` gives the text between the brackets, or `None` to give up.
    pub fn text(&self, mut key: impl FnMut(&Expr) -> Option<String>) -> Option<String> {
        let calls = self
            .calls
            .iter()
            .map(|(name, key)| (format!("module.{name}"), key));
        let resource = self
            .resource
            .iter()
            .map(|(_, address, key)| (address.to_string(), key));
        let parts = calls.chain(resource).map(|(name, written)| match written {
            Some(written) => Some(format!("{name}[{}]", key(written)?)),
            None => Some(name),
        });
        Some(parts.collect::<Option<Vec<_>>>()?.join("."))
    }

    /// `None` unless every key is a constant.
    pub fn constant_text(&self) -> Option<String> {
        self.text(|key| match &key.kind {
            ExprKind::Number(digits) => Some(digits.to_string()),
            _ => key.as_string().map(|text| quoted(text)),
        })
    }
}

/// A `moved` block, or with no `to` a `removed` one.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub from: Address,
    pub to: Option<Address>,
    pub site: Site,
}

impl Move {
    pub(super) fn read(declared: &Declared, reading: &mut Reading) -> Option<Move> {
        let is_move = &*declared.block().kind.text == "moved";
        let blocks = [
            ("lifecycle", !is_move),
            ("provisioner", !is_move),
            ("connection", !is_move),
        ];
        reading.allow(declared, &[("from", true), ("to", is_move)], &blocks);
        let mut endpoint = |name| {
            reading.require(declared.file.id, declared.block(), name);
            read_endpoint(declared.argument(name)?, reading)
        };
        let (from, to) = (endpoint("from"), is_move.then(|| endpoint("to")));
        let (from, to) = (from?, to.map_or(Some(None), |to| to.map(Some))?);
        if !is_move && let Some((summary, detail)) = from.unremovable(reading) {
            reading.error(summary, detail, declared.argument("from")?.site());
            return None;
        }
        if to
            .as_ref()
            .is_some_and(|to| to.mode().is_some() != from.mode().is_some())
        {
            let detail = "`from` and `to` must both be resources, or both be modules.";
            reading.error(r#"Invalid "moved" addresses"#, detail, declared.header());
            return None;
        }
        Some(Move {
            from,
            to,
            site: declared.header(),
        })
    }
}

fn read_endpoint(argument: Argument, reading: &mut Reading) -> Option<Address> {
    if !is_static_reference(argument.expr()) {
        reading.error(
            "Invalid expression",
            "This must be a plain address, with constant keys.",
            argument.site(),
        );
        return None;
    }
    let address = Address::read(argument.expr());
    if address.is_none() {
        reading.error(
            "Invalid address",
            "This must be the address of a resource or a module.",
            argument.site(),
        );
    }
    address
}
