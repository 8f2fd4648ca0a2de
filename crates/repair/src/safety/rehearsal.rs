//! Applies a configuration before and after a change, in pretence, once for each filling.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_plan::Plan;
use foreknown_plan::apply::{Filling, Shape, StandIns};
use foreknown_value::Value;

use super::comparison::{Comparison, Difference, Outcome, Place};

/// The applies of the configuration as it is, which every candidate is compared with.
#[derive(Default)]
pub(super) struct Rehearsal(BTreeMap<Filling, Rc<Earlier>>);

pub(super) struct Earlier {
    pub stand_ins: Rc<StandIns>,
    pub outcome: Outcome,
}

impl Rehearsal {
    pub fn earlier(&mut self, before: &Plan, filling: &Filling) -> Rc<Earlier> {
        let apply = || {
            let stand_ins = Rc::new(StandIns::new(filling.clone()));
            let outcome = Outcome::of(before.apply(&stand_ins));
            Rc::new(Earlier { stand_ins, outcome })
        };
        self.0.entry(filling.clone()).or_insert_with(apply).clone()
    }

    pub fn compare(&mut self, before: &Plan, after: &Plan, filling: &Filling) -> Comparison {
        let earlier = self.earlier(before, filling);
        let later = Outcome::of(after.apply(&earlier.stand_ins));
        Comparison::of(&earlier.outcome, &later)
    }

    /// Whether a resource now gets a constant where it had something that was drawn at random,
    /// such as a password or an id. `ordinary` is the comparison for [`Shape::Ascending`].
    pub fn loses_a_value(&mut self, before: &Plan, after: &Plan, ordinary: &Comparison) -> bool {
        let changed: Vec<&Place> = (ordinary.differences.iter())
            .filter_map(|difference| match difference {
                Difference::Value(place) => Some(place),
                _ => None,
            })
            .collect();
        if changed.is_empty() {
            return false;
        }
        let draws = [Shape::Ascending, Shape::Redrawn];
        let old = draws.map(|shape| self.earlier(before, &Filling::of(shape)));
        let new = (old.each_ref()).map(|earlier| Outcome::of(after.apply(&earlier.stand_ins)));
        changed.into_iter().any(|place| {
            let had = random_strings(place, &old[0].outcome, &old[1].outcome);
            random_strings(place, &new[0], &new[1]) < had
        })
    }
}

/// How many strings in an argument differ between two draws.
fn random_strings(place: &Place, first: &Outcome, second: &Outcome) -> usize {
    let [first, second] = [first, second].map(|outcome| {
        let mut strings = BTreeSet::new();
        for value in outcome.values_at(place) {
            add_strings(value, &mut strings);
        }
        strings
    });
    first.difference(&second).count()
}

fn add_strings<'a>(value: &'a Value, strings: &mut BTreeSet<&'a str>) {
    strings.extend(value.as_key().map(|text| &**text));
    let entries = value.entries().unwrap_or_default();
    strings.extend(entries.iter().map(|(key, _)| &**key));
    for member in value.members() {
        add_strings(member, strings);
    }
}
