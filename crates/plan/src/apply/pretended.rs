//! What a pretended apply leaves, as a prior for another plan.

use std::rc::Rc;

use foreknown_base::{InstanceAddress, Mode};
use foreknown_diagnostics::Diagnostic;
use foreknown_prior::{Encoding, Object, Prior, SensitivePaths};
use foreknown_providers::refresh;
use foreknown_report::PriorKind;
use foreknown_value::{Marks, Value};

use super::stand_ins::StandIns;
use crate::plan::Plan;

impl Plan {
    /// Every computed value is opaque, and equals only itself. So a `for_each` over them, which
    /// would take `-target` and a second apply, needs no second round here.
    ///
    /// Gives the first error, or else the first doubt, that would stop a real apply.
    pub fn pretend_to_apply(&self, name: &str) -> Result<Prior, Diagnostic> {
        let applied = self.apply(&Rc::new(StandIns::named_by_address()));
        // What is found before the walks is not found again by another.
        let earlier = self
            .diagnostics
            .iter()
            .filter(|found| found.blame.is_none());
        let found = applied.plan.diagnostics.iter().chain(earlier);
        let obstacle = (found.clone().find(|found| found.is_error()))
            .or(found.clone().find(|found| found.inconclusive));
        if let Some(obstacle) = obstacle {
            return Err(obstacle.clone());
        }
        let mut prior = Prior::new(PriorKind::PretendedApply, name);
        prior.objects = refreshed(&applied.state).collect();
        for (address, object) in &mut prior.objects {
            object.order = applied.orders.get(address).cloned();
            object.creation = applied.creations.get(address).cloned();
        }
        prior.undeclared = applied.undeclared;
        Ok(prior)
    }
}

/// A plan starts by reading every object again.
fn refreshed(
    state: &[(InstanceAddress, Value)],
) -> impl Iterator<Item = (InstanceAddress, Object)> {
    let is_managed = |address: &InstanceAddress| address.resource().mode() == Mode::Managed;
    let of_type = move |name: &str| {
        let objects = state.iter().filter(|(address, _)| {
            is_managed(address) && **address.resource().type_name() == *name
        });
        objects.map(|(_, value)| value.clone()).collect()
    };
    state.iter().map(move |(address, applied)| {
        let mut read = None;
        if is_managed(address) {
            read = refresh::refreshed(address.resource().type_name(), applied, &of_type);
        }
        (address.clone(), object(read.as_ref().unwrap_or(applied)))
    })
}

/// As a state has it: it records what was sensitive, and the values carry no such mark.
fn object(value: &Value) -> Object {
    let stored = value.map_members(|attribute| {
        if !attribute.marks_deep().is_secret() {
            return attribute.clone();
        }
        let bare = attribute.clone().take_marks_deep(&mut Marks::default());
        bare.with_marks(&Marks::private())
    });
    Object {
        value: stored,
        encoding: Encoding::Plain,
        sensitive: SensitivePaths::of_marks(value),
        is_tainted: false,
        order: None,
        creation: None,
    }
}
