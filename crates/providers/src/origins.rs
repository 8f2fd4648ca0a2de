use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use foreknown_base::InstanceAddress;
use foreknown_value::{Cause, Doubt, Marks, Origin, Refinements, Site, StepKind, Type, Value};

/// The causes that one block gives its attributes, made once for all its instances.
pub struct Origins {
    /// With its module path and no instance keys.
    pub resource: InstanceAddress,
    /// The block's header.
    pub site: Site,
    unknowns: RefCell<HashMap<Rc<str>, Value>>,
    marks: RefCell<HashMap<Rc<str>, Marks>>,
}

impl Origins {
    pub fn new(resource: InstanceAddress, site: Site) -> Origins {
        Origins {
            resource,
            site,
            unknowns: RefCell::default(),
            marks: RefCell::default(),
        }
    }

    /// An attribute that the provider computes during apply. `guessed`: no plan has shown that.
    pub fn unknown(&self, path: &str, ty: &Type, guessed: bool) -> Value {
        if let Some(value) = self.unknowns.borrow().get(path) {
            return if value.ty() == ty {
                value.clone()
            } else {
                value.retyped(ty.clone())
            };
        }
        let (resource, path) = (self.resource.clone(), Rc::<str>::from(path));
        let origin = Origin::Computed {
            resource,
            path: path.clone(),
            guessed,
        };
        let value = Value::unknown_from(ty.clone(), Cause::origin(origin, self.site));
        self.unknowns.borrow_mut().insert(path, value.clone());
        value
    }

    /// An attribute of a data source that is read during apply.
    pub fn deferred(&self, path: &str, ty: &Type, doubt: &Doubt, deferral: &Cause) -> Value {
        let origin = Origin::Deferred {
            resource: self.resource.clone(),
            path: path.into(),
        };
        let cause = match doubt {
            // What foreknown lacks is the origin then, and the data source only passes it on.
            Doubt::Undetermined => deferral.from.first().unwrap_or(deferral).clone(),
            _ => Cause::new(
                StepKind::Origin(origin),
                self.site,
                None,
                vec![deferral.clone()],
            ),
        };
        Value::pending(doubt.clone(), ty.clone(), Refinements::NONE, Some(cause))
    }

    /// `reason` is a clause.
    pub fn undetermined(&self, ty: &Type, reason: String) -> Value {
        Value::undetermined(
            ty.clone(),
            Cause::origin(Origin::Missing(reason.into()), self.site),
        )
    }

    pub fn sensitive(&self, path: &str) -> Marks {
        if let Some(marks) = self.marks.borrow().get(path) {
            return marks.clone();
        }
        let origin = Origin::Declared(format!("{}.{path}", self.resource).into());
        let marks = Marks::sensitive(Some(Cause::origin(origin, self.site)));
        self.marks.borrow_mut().insert(path.into(), marks.clone());
        marks
    }
}
