//! A prior, whichever file it came from.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_base::{Engine, InstanceAddress};
use foreknown_report::{Action, ActionReason, PriorKind};
use foreknown_value::{Key, Value};

use crate::sensitive_paths::SensitivePaths;
use crate::typing::{Encoding, without_schema};

pub struct Prior {
    pub kind: PriorKind,
    /// What the user calls it, such as the file's name.
    pub name: String,
    /// The release that wrote it.
    pub engine: Option<Engine>,
    /// Managed instances, and data sources as they were last read.
    pub objects: BTreeMap<InstanceAddress, Object>,
    pub deposed: Vec<Deposed>,
    pub saved: Option<SavedPlan>,
    /// The resources that an applied paste read and did not declare, by address.
    pub undeclared: BTreeSet<String>,
}

/// One instance as it exists.
#[derive(Clone)]
pub struct Object {
    /// Its attributes. Those that are secret have the private mark.
    pub value: Value,
    pub encoding: Encoding,
    pub sensitive: SensitivePaths,
    pub is_tainted: bool,
    /// `None` from `show -json`, which leaves out a part of it.
    pub order: Option<Order>,
    /// Only from a pretended apply.
    pub creation: Option<Creation>,
}

/// How an object was asked for. The same request is no change, whatever its apply computed.
#[derive(Clone)]
pub struct Creation {
    pub config: Value,
    /// With what the provider's settings add.
    pub planned: Value,
}

/// What decides when an object is destroyed, as its last apply recorded it.
#[derive(Clone)]
pub struct Order {
    pub creates_first: bool,
    /// Gives the resources that it depended on, with no instance keys. Few objects are ever asked.
    pub dependencies: Rc<dyn Fn() -> Vec<Rc<str>>>,
}

/// An object that `create_before_destroy` has replaced, and that has not been deleted yet.
#[derive(Clone)]
pub struct Deposed {
    pub address: InstanceAddress,
    pub key: String,
    /// These two come from a saved plan.
    pub moved_from: Option<InstanceAddress>,
    pub action: Option<Action>,
}

/// What the engine decided.
pub struct SavedPlan {
    pub changes: BTreeMap<InstanceAddress, SavedChange>,
    /// Those of the root module.
    pub variables: BTreeMap<Key, Value>,
    /// It stopped at an error, and lacks whatever came after that.
    pub is_errored: bool,
    /// It was made with `-target`, or defers some changes.
    pub is_partial: bool,
}

pub struct SavedChange {
    pub action: Action,
    pub reason: Option<ActionReason>,
    pub creates_first: bool,
    pub is_imported: bool,
    pub moved_from: Option<InstanceAddress>,
    /// The top-level arguments, in order.
    pub forced_by: Vec<Key>,
    /// Null for what is created. What is secret has the private mark.
    pub before: Value,
    /// Null for what is deleted. Its unknowns and its sensitive marks have no causes yet.
    pub after: Value,
}

impl Deposed {
    pub(crate) fn in_state(address: InstanceAddress, key: String) -> Deposed {
        Deposed {
            address,
            key,
            moved_from: None,
            action: None,
        }
    }
}

impl Object {
    /// As far as their types can be told without a schema.
    pub fn attributes(&self) -> Value {
        without_schema(&self.value, self.encoding)
    }
}

impl Prior {
    pub fn new(kind: PriorKind, name: &str) -> Prior {
        Prior {
            kind,
            name: name.into(),
            engine: None,
            objects: BTreeMap::new(),
            deposed: Vec::new(),
            saved: None,
            undeclared: BTreeSet::new(),
        }
    }
}
