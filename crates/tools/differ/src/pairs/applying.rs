//! Has a real engine apply and plan many pairs at once, and gives each its part of the answer.

use anyhow::{Context, Result};
use foreknown_fixtures::{Answer, Message, SecondPlan, Verdict};
use foreknown_recorder::{Applied, ProviderRelease, RealEngine};
use serde_json::Value as Json;

use super::{PROVIDERS, Pair, workspace_of};

/// It leaves out the pairs whose first configuration does not apply.
pub fn real_answers<'p>(real: &RealEngine, pairs: &'p [Pair]) -> Result<Vec<(&'p Pair, Answer)>> {
    let providers = PROVIDERS.iter().map(|release| release.parse());
    let mut batches = Batches {
        real,
        providers: providers.collect::<Result<_>>()?,
        answers: Vec::new(),
    };
    batches.apply(&Vec::from_iter(pairs))?;
    Ok(batches.answers)
}

struct Batches<'a, 'p> {
    real: &'a RealEngine,
    providers: Vec<ProviderRelease>,
    answers: Vec<(&'p Pair, Answer)>,
}

impl<'p> Batches<'_, 'p> {
    fn apply(&mut self, pairs: &[&'p Pair]) -> Result<()> {
        let Some(before) = workspace_of(pairs, self.real.engine).before else {
            return Ok(());
        };
        match self.real.apply(&before.workspace, &[], &self.providers)? {
            Applied::State(state) => self.plan(pairs, &serde_json::from_str(&state)?),
            Applied::Failed(errors) => {
                let retries = to_try_again(pairs, &errors);
                retries.iter().try_for_each(|batch| self.apply(batch))
            }
        }
    }

    fn plan(&mut self, pairs: &[&'p Pair], state: &Json) -> Result<()> {
        let workspace = workspace_of(pairs, self.real.engine);
        let whole = self
            .real
            .second_plan(&workspace, &state_of(pairs, state), &self.providers)?;
        let changes = whole.second_plan.context("it made no second plan")?.changes;
        let plans = whole.verdict == Some(Verdict::Plans);
        for &pair in pairs {
            let mut errors = whole.errors.clone();
            errors.retain(|error| pairs.len() == 1 || pair.holds(error));
            if !plans && errors.is_empty() && pairs.len() > 1 {
                continue;
            }
            let mut changes = changes.clone();
            changes.retain(|address, _| pair.has_address(address));
            let second_plan = SecondPlan {
                changes,
                state: state_of(&[pair], state),
                saved_plan: None,
            };
            let answer = Answer {
                verdict: whole.verdict,
                errors,
                second_plan: Some(second_plan),
                ..Answer::default()
            };
            self.answers.push((pair, answer));
        }
        if plans {
            return Ok(());
        }
        let retries = to_try_again(pairs, &whole.errors);
        retries.iter().try_for_each(|batch| self.plan(batch, state))
    }
}

/// The pairs that have no error, or the two halves if no error says whose it is.
fn to_try_again<'p>(pairs: &[&'p Pair], errors: &[Message]) -> Vec<Vec<&'p Pair>> {
    let mut rest = pairs.to_vec();
    rest.retain(|pair| !errors.iter().any(|error| pair.holds(error)));
    if pairs.len() == 1 || rest.is_empty() {
        return Vec::new();
    }
    if rest.len() < pairs.len() {
        return vec![rest];
    }
    vec![rest.split_off(pairs.len() / 2), rest]
}

/// The part of a state that belongs to these pairs.
fn state_of(pairs: &[&Pair], whole: &Json) -> String {
    let mut state = whole.clone();
    if let Some(resources) = state["resources"].as_array_mut() {
        resources.retain(|resource| {
            let module = resource["module"].as_str().unwrap_or_default();
            pairs.iter().any(|pair| pair.has_address(module))
        });
    }
    state.to_string()
}

impl Pair {
    fn holds(&self, error: &Message) -> bool {
        let place = error.place.as_ref();
        place.is_some_and(|place| place.file.split(['/', '.']).next() == Some(&self.name))
    }

    fn has_address(&self, address: &str) -> bool {
        address.split('.').nth(1) == Some(&self.name)
    }
}
