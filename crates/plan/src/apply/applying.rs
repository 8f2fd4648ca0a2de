//! What a pretended apply keeps while it runs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_base::InstanceAddress;
use foreknown_prior::{Creation, Order};
use foreknown_value::{Key, Type, Value};
use rustc_hash::FxHashMap;

use super::stand_ins::StandIns;

/// An instance of a block whose arguments leave the configuration.
pub struct Object {
    pub kind: ObjectKind,
    /// With its module path and no instance keys.
    pub block: Rc<str>,
    pub address: Rc<str>,
    pub arguments: BTreeMap<Key, Value>,
    /// False if it only stands for instances that could not be told.
    pub is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectKind {
    Resource,
    /// Or an ephemeral resource.
    DataSource,
    Provider,
    /// A call of a module that is not loaded.
    Call,
    /// Of the root module.
    Output,
}

/// The state of one pretended apply.
pub(crate) struct Applying {
    pub stand_ins: Rc<StandIns>,
    pub objects: RefCell<Vec<Object>>,
    /// The resources and data sources, with all that was computed for them.
    pub state: RefCell<Vec<(InstanceAddress, Value)>>,
    /// For each managed instance.
    pub orders: RefCell<BTreeMap<InstanceAddress, Order>>,
    /// For each instance in `state`.
    pub creations: RefCell<BTreeMap<InstanceAddress, Creation>>,
    /// The resources that a paste reads and does not declare.
    pub undeclared: RefCell<BTreeSet<String>>,
    /// The address of the item that is being evaluated.
    pub item: RefCell<String>,
    counts: RefCell<FxHashMap<String, u32>>,
}

impl Applying {
    pub fn new(stand_ins: Rc<StandIns>) -> Applying {
        Applying {
            stand_ins,
            objects: RefCell::default(),
            state: RefCell::default(),
            orders: RefCell::default(),
            creations: RefCell::default(),
            undeclared: RefCell::default(),
            item: RefCell::default(),
            counts: RefCell::default(),
        }
    }

    /// How often this apply has asked about `what` before.
    pub fn ordinal(&self, what: String) -> u32 {
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry(what).or_default();
        *count += 1;
        *count - 1
    }

    /// The result of a function that differs from call to call; `None` for any other.
    pub fn call(&self, function: &str) -> Option<Value> {
        // The user sees a prior's values, and would take a made-up date for a real one.
        let is_shown = self.stand_ins.is_named_by_address;
        match function {
            "plantimestamp" if is_shown => Some(Value::opaque(Type::String, "time of its plan")),
            "timestamp" if is_shown => Some(Value::opaque(Type::String, "timestamp()")),
            "plantimestamp" => Some("2030-01-01T00:00:00Z".into()),
            "timestamp" => Some("2030-01-01T00:05:00Z".into()),
            "uuid" | "bcrypt" => {
                let calls = format!("{function}() in {}", self.item.borrow());
                let name = format!("{calls}[{}]", self.ordinal(calls.clone()));
                Some(self.stand_ins.random(&name))
            }
            _ => None,
        }
    }
}
