//! What a repair would do to infrastructure that is running. Its class is found by test, and
//! never from its kind: the configuration is applied in pretence, before and after, and compared.

mod comparison;
mod environments;
mod fillings;
mod narrowing;
mod neighbours;
mod order;
mod rehearsal;
mod wording;

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_plan::Plan;
use foreknown_plan::apply::{Filling, Shape};
use foreknown_report::{Edit, Safety};

use comparison::{Comparison, Difference, Place};
pub(crate) use environments::MAX_ENVIRONMENTS;
pub(crate) use neighbours::Neighbours;
use rehearsal::Rehearsal;

use crate::expression::Expression;
use crate::module_file::ModuleFile;
use crate::state::SecondPlan;
use crate::trail::Trail;

/// The fillings that any running configuration could have.
const ORDINARY: [Shape; 3] = [Shape::Ascending, Shape::Descending, Shape::Single];

/// What the comparison found. A repair with nothing in here is safe.
#[derive(Default)]
pub(crate) struct Risks {
    /// The resources whose instances get new addresses.
    moved: BTreeSet<Rc<str>>,
    /// What some filling showed, or why none could show that there is no harm.
    harm: Option<String>,
    /// What a state's values would not change. A sentence each.
    others: Vec<String>,
    /// Instances move in another environment too, which has a state of its own.
    moves_elsewhere: bool,
    /// How many `moved` blocks are written with it.
    written_moves: usize,
}

/// A repair that loses a value or an instance, or cannot be applied, however the unknowns turn out.
pub(crate) struct Wrong;

/// Judges the candidates for one trail.
#[derive(Default)]
pub(crate) struct Judge {
    rehearsal: Rehearsal,
}

impl Risks {
    pub fn safety(&self) -> Safety {
        if self.count() > 0 {
            return Safety::Unsafe;
        }
        if !self.moved.is_empty() {
            return Safety::Moves;
        }
        Safety::Safe
    }

    /// How many things could go wrong, moves aside.
    pub fn count(&self) -> usize {
        self.others.len() + usize::from(self.harm.is_some())
    }

    /// Whether what the repair assumes may be false.
    pub fn is_unproved(&self) -> bool {
        self.harm.is_some()
    }

    pub fn has_others(&self) -> bool {
        !self.others.is_empty()
    }

    pub fn has_written_moves(&self) -> bool {
        self.written_moves > 0
    }

    /// Lets a real state decide what stand-ins could only sample. Gives whether to write its moves.
    pub fn weigh(&mut self, plan: &SecondPlan) -> bool {
        if plan.harm.is_some() {
            // That instances move is said already.
            if self.moved.is_empty() && self.harm.is_none() {
                self.harm.clone_from(&plan.harm);
            }
            return false;
        }
        if self.moves_elsewhere {
            return false;
        }
        if plan.is_conclusive {
            self.harm = None;
        }
        if plan.is_conclusive && plan.moves == 0 {
            self.moved.clear();
        }
        self.written_moves = plan.moves;
        self.moved.extend(plan.moved_blocks.iter().cloned());
        plan.moves > 0
    }

    pub fn add(&mut self, sentences: impl IntoIterator<Item = String>) {
        self.others.extend(sentences);
    }

    pub fn sentences(&self) -> Vec<String> {
        let moves = match self.written_moves {
            0 => wording::moves(&self.moved),
            count => wording::written_moves(&self.moved, count),
        };
        let sentences = self.harm.iter().chain(&self.others).cloned();
        sentences.chain(moves).collect()
    }

    /// Notes the moves in a comparison, and tells what else is wrong with it as a clause.
    fn harm_in(&mut self, comparison: &Comparison) -> Option<String> {
        let harm = wording::harm(&comparison.differences);
        for difference in &comparison.differences {
            if let Difference::Moves(block) = difference {
                self.moved.insert(block.clone());
            }
        }
        harm
    }

    /// Compares a configuration that the edit reaches too, such as this one with other variables.
    /// `condition` starts a sentence.
    pub fn add_elsewhere(&mut self, before: &Plan, after: &Plan, condition: &str) {
        let mut rehearsal = Rehearsal::default();
        for shape in ORDINARY {
            let comparison = rehearsal.compare(before, after, &Filling::of(shape));
            self.moves_elsewhere |= comparison.moves_an_instance();
            if let Some(harm) = self.harm_in(&comparison) {
                return self.others.push(format!("{condition}, {harm}."));
            }
        }
    }
}

impl Judge {
    /// `edits` take the plan of `trail` to `after`.
    pub fn judge(&mut self, trail: &Trail, after: &Plan, edits: &[Edit]) -> Result<Risks, Wrong> {
        let (before, rehearsal) = (trail.plan, &mut self.rehearsal);
        let fillings = ORDINARY.map(Filling::of);
        let ordinary = (fillings.each_ref()).map(|each| rehearsal.compare(before, after, each));
        if is_always_broken(&ordinary) || rehearsal.loses_a_value(before, after, &ordinary[0]) {
            return Err(Wrong);
        }
        // What was one random value, such as a password that two resources share, is now two.
        if ordinary[0].changes_a_value() && adds_a_call(before, after, &["uuid", "bcrypt"]) {
            return Err(Wrong);
        }

        let mut risks = Risks::default();
        if adds_a_call(before, after, &["nonsensitive"]) {
            risks.others.push(
                "It lifts `sensitive`: what it reveals appears in addresses, plans and logs."
                    .into(),
            );
        }
        let usual = rehearsal.earlier(before, &fillings[0]);
        let awkward = fillings::awkward(trail, edits, &usual.stand_ins);
        let mut tell = |filling: &Filling, comparison: &Comparison| {
            let harm = risks.harm_in(comparison)?;
            Some(format!("{}, {harm}.", wording::condition(filling)))
        };
        // One way to do harm is enough, so the search ends at the first.
        let harm = (fillings.iter().zip(&ordinary))
            .find_map(|(filling, comparison)| tell(filling, comparison))
            .or_else(|| {
                let mut awkward = awkward.iter();
                awkward.find_map(|each| tell(each, &rehearsal.compare(before, after, each)))
            })
            .or_else(|| {
                let symbolic = rehearsal.compare(before, after, &Filling::of(Shape::Symbolic));
                unproved(&symbolic, &ordinary).or_else(|| narrowed(trail, after, &symbolic))
            });
        risks.harm = harm;
        risks.add(order::risks(before, after, &usual.outcome.existing()));
        Ok(risks)
    }
}

/// A filling under which the earlier configuration itself fails says nothing.
fn is_always_broken(ordinary: &[Comparison]) -> bool {
    let mut telling = ordinary.iter().filter(|each| each.has_seen_all());
    telling.next().is_some_and(Comparison::is_broken) && telling.all(Comparison::is_broken)
}

/// Stand-ins can make a function fail on both sides, which hides what follows. Such a place is
/// proved only if it is the same expression of the same unknowns.
fn unproved(symbolic: &Comparison, ordinary: &[Comparison]) -> Option<String> {
    if !symbolic.is_complete || ordinary.iter().any(|each| !each.is_complete) {
        return Some("The comparison after apply stopped at the limit on steps.".into());
    }
    let is_in_doubt = |blind: &&Place| {
        symbolic.differences.iter().any(|found| match found {
            Difference::Value(place) | Difference::Unseen(place) => place.overlaps(blind),
            Difference::Fewer(block) | Difference::More(block) | Difference::Moves(block) => {
                *block == blind.block
            }
            Difference::Fails(_) => true,
        })
    };
    let blind = ordinary.iter().flat_map(|comparison| &comparison.blind);
    let places: BTreeSet<&Place> = blind.filter(is_in_doubt).collect();
    wording::unproved(places.into_iter().collect())
}

/// Past a step that narrows an unknown, only the same expression of the same unknowns is proof.
fn narrowed(trail: &Trail, after: &Plan, symbolic: &Comparison) -> Option<String> {
    if symbolic.differences.is_empty() {
        return None;
    }
    let step = narrowing::step(trail, after)?;
    Some(format!(
        "It may change what is running for some results of `{}`, which only apply can tell.",
        step.brief()
    ))
}

/// Whether the repair adds a call of one of these functions.
fn adds_a_call(before: &Plan, after: &Plan, names: &[&str]) -> bool {
    let calls = |plan| {
        let expressions = ModuleFile::in_every_module(plan).flat_map(ModuleFile::everything);
        let called = expressions.filter_map(Expression::function);
        called.filter(|name| names.contains(name)).count()
    };
    calls(after) > calls(before)
}
