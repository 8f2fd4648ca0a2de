//! `import`, `moved` and `removed` blocks, and the addresses that they write.

use std::fmt;
use std::rc::Rc;

use foreknown_base::{
    InstanceAddress, InstanceKey, Mode, ModuleAddress, ResourceAddress, Site, behaviour,
};
use foreknown_diagnostics::RefactoringMessage;
use foreknown_syntax::{Expr, ExprKind, StepKind};

use super::declared::{Argument, Declared};
use super::reader::Allowed::{Always, With};
use super::reader::{BlockReader, BodySchema, is_static_reference};

const IMPORT: BodySchema = BodySchema {
    arguments: &[
        Always("to"),
        Always("id"),
        Always("provider"),
        With("for_each", behaviour::IMPORT_FOR_EACH),
        With("identity", behaviour::IMPORT_IDENTITY),
    ],
    blocks: &[],
};
const MOVED: BodySchema = BodySchema {
    arguments: &[Always("from"), Always("to")],
    blocks: &[],
};
const REMOVED: BodySchema = BodySchema {
    arguments: &[Always("from")],
    blocks: &[
        Always("lifecycle"),
        Always("provisioner"),
        Always("connection"),
    ],
};

/// An address whose keys are still expressions: module calls, and then perhaps a resource.
#[derive(Clone, Debug)]
pub struct AddressExpr {
    pub calls: Vec<(Rc<str>, Option<Expr>)>,
    pub resource: Option<(ResourceAddress, Option<Expr>)>,
}

/// An [`AddressExpr`] with its keys evaluated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Endpoint {
    Module(ModuleAddress),
    Resource(InstanceAddress),
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Endpoint::Module(address) => address.fmt(f),
            Endpoint::Resource(address) => address.fmt(f),
        }
    }
}

impl AddressExpr {
    fn read(expr: &Expr) -> Option<AddressExpr> {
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
                return Some(AddressExpr {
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
        let address = ResourceAddress::new(mode, type_name.clone(), name.clone());
        Some(AddressExpr {
            calls,
            resource: Some((address, key.clone())),
        })
    }

    /// `None` for a module.
    fn mode(&self) -> Option<Mode> {
        self.resource.as_ref().map(|(address, _)| address.mode())
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Expr> {
        let of_calls = self.calls.iter().map(|(_, key)| key);
        of_calls
            .chain(self.resource.iter().map(|(_, key)| key))
            .flatten()
    }

    pub fn ends_with_key(&self) -> bool {
        match &self.resource {
            Some((_, key)) => key.is_some(),
            None => self.calls.last().is_some_and(|(_, key)| key.is_some()),
        }
    }

    /// What it names when it is written in `module`. `None` once `evaluate` gives up on a key.
    pub fn resolve(
        &self,
        module: &ModuleAddress,
        mut evaluate: impl FnMut(&Expr) -> Option<InstanceKey>,
    ) -> Option<Endpoint> {
        let mut key_of = |written: &Option<Expr>| match written {
            Some(expr) => evaluate(expr).map(Some),
            None => Some(None),
        };
        let mut module = module.clone();
        for (name, key) in &self.calls {
            module = module.child(name.clone(), key_of(key)?);
        }
        let Some((resource, key)) = &self.resource else {
            return Some(Endpoint::Module(module));
        };
        let address = InstanceAddress::new(module, resource.clone(), key_of(key)?);
        Some(Endpoint::Resource(address))
    }

    /// `None` unless every key is a constant.
    pub fn resolve_constant(&self, module: &ModuleAddress) -> Option<Endpoint> {
        self.resolve(module, |key| match &key.kind {
            ExprKind::Number(digits) => digits.parse().ok().map(InstanceKey::Index),
            ExprKind::String(text) => Some(InstanceKey::String(text.clone())),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Import {
    pub declared: Declared,
    /// `None` if `to` is missing or is no managed resource's address.
    pub target: Option<AddressExpr>,
}

impl Import {
    pub(super) fn read(declared: Declared, reader: &mut BlockReader) -> Import {
        let (file, block) = (declared.file.id, declared.block());
        reader.check_block(&declared, &IMPORT);
        reader.require(file, block, "to");
        let (id, identity) = (declared.argument("id"), declared.argument("identity"));
        if !reader.has(behaviour::IMPORT_IDENTITY) {
            reader.require(file, block, "id");
        } else if id.is_some() == identity.is_some() && !block.body.is_incomplete() {
            reader.error(
                RefactoringMessage::ImportNeedsIdOrIdentity,
                declared.header(),
            );
        }
        if !reader.has(behaviour::IMPORT_ID_EXPRESSIONS) {
            reader.text(id);
        }
        let target = declared
            .argument("to")
            .and_then(|to| read_import_target(to, reader));
        Import { declared, target }
    }
}

/// Where a `removed` block does not say, Terraform destroys and OpenTofu forgets.
fn destroys(removed: &Declared, reader: &mut BlockReader) -> bool {
    let mut blocks = removed.blocks_of("lifecycle");
    let argument = blocks.find_map(|(file, block)| Argument::of(file, block, "destroy"));
    let written = reader.flag(argument);
    written.unwrap_or(!reader.has(behaviour::REMOVED_FORGETS))
}

fn read_import_target(to: Argument, reader: &mut BlockReader) -> Option<AddressExpr> {
    if !reader.has(behaviour::IMPORT_FOR_EACH) && !is_static_reference(to.expr()) {
        reader.error(RefactoringMessage::ImportTargetNotStatic, to.site());
        return None;
    }
    let target = AddressExpr::read(to.expr()).filter(|target| target.mode() == Some(Mode::Managed));
    if target.is_none() {
        reader.error(RefactoringMessage::ImportTargetNotManaged, to.site());
    }
    target
}

/// A statement about what the state holds.
#[derive(Clone, Debug)]
pub enum Refactoring {
    Move(Box<Move>),
    Removal(Removal),
}

/// A `moved` block.
#[derive(Clone, Debug)]
pub struct Move {
    pub from: AddressExpr,
    pub to: AddressExpr,
    pub header: Site,
}

/// A `removed` block.
#[derive(Clone, Debug)]
pub struct Removal {
    pub from: AddressExpr,
    /// Otherwise its objects are only forgotten.
    pub destroys: bool,
    pub header: Site,
}

impl Refactoring {
    pub(super) fn read_moved(declared: &Declared, reader: &mut BlockReader) -> Option<Refactoring> {
        reader.check_block(declared, &MOVED);
        let (from, to) = (
            read_endpoint(declared, "from", reader),
            read_endpoint(declared, "to", reader),
        );
        let (from, to, header) = (from?, to?, declared.header());
        if from.resource.is_some() != to.resource.is_some() {
            reader.error(RefactoringMessage::MoveBetweenKinds, header);
            return None;
        }
        Some(Refactoring::Move(Box::new(Move { from, to, header })))
    }

    pub(super) fn read_removed(
        declared: &Declared,
        reader: &mut BlockReader,
    ) -> Option<Refactoring> {
        reader.check_block(declared, &REMOVED);
        let from = read_endpoint(declared, "from", reader)?;
        let mistake = match &from.resource {
            Some((address, _)) if address.mode() == Mode::Data => {
                RefactoringMessage::RemovedDataSource
            }
            Some((_, Some(_))) => RefactoringMessage::RemovedResourceWithKey,
            _ if from.keys().next().is_some() => RefactoringMessage::RemovedModuleWithKey,
            _ => {
                return Some(Refactoring::Removal(Removal {
                    from,
                    destroys: destroys(declared, reader),
                    header: declared.header(),
                }));
            }
        };
        reader.error(mistake, declared.argument("from")?.site());
        None
    }
}

fn read_endpoint(
    declared: &Declared,
    name: &'static str,
    reader: &mut BlockReader,
) -> Option<AddressExpr> {
    reader.require(declared.file.id, declared.block(), name);
    let argument = declared.argument(name)?;
    if !is_static_reference(argument.expr()) {
        reader.error(RefactoringMessage::EndpointNotStatic, argument.site());
        return None;
    }
    let address = AddressExpr::read(argument.expr());
    if address.is_none() {
        reader.error(RefactoringMessage::EndpointNotAnAddress, argument.site());
    }
    address
}
