//! What planning one expression comes to, and foreknown as a planner.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use foreknown_analysis::{Analyzer, Options};
use foreknown_base::Engine;
use foreknown_report::Workspace;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fixture::{Fixture, index_in};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// With `{"$unknown": true}` for each unknown part.
    Value(Value),
    /// Their headlines.
    Errors(BTreeSet<String>),
    /// The planner gave neither.
    Crash,
}

impl Outcome {
    pub fn agrees_with(&self, other: &Outcome) -> bool {
        match (self, other) {
            (Outcome::Value(a), Outcome::Value(b)) => same_value(a, b),
            _ => self == other,
        }
    }
}

/// Numbers are compared as doubles. Their exact digits are compared where they become strings.
fn same_value(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_value(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same_value(a, b)))
        }
        _ => match (as_double(a), as_double(b)) {
            (Some(a), Some(b)) => (a - b).abs() <= a.abs() * 1e-15,
            _ => a == b,
        },
    }
}

fn as_double(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.get("$number")?.as_str()?.parse().ok())
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Value(value) => {
                f.write_str(&value.to_string().replace("{\"$unknown\":true}", "?"))
            }
            Outcome::Errors(headlines) => write!(f, "error {headlines:?}"),
            Outcome::Crash => f.write_str("a crash"),
        }
    }
}

pub trait Planner {
    /// One plan. It settles the expressions that fail, or all if none does; none if it crashes.
    fn plan_once(&self, expressions: &[(usize, &str)]) -> Result<BTreeMap<usize, Outcome>>;

    /// Plans again without the expressions that failed, and halves a batch that crashes.
    fn plan(&self, expressions: &[String]) -> Result<Vec<Outcome>> {
        const BATCH: usize = 500;
        let numbered: Vec<(usize, &str)> =
            expressions.iter().map(String::as_str).enumerate().collect();
        let mut waiting: Vec<Vec<_>> = numbered.chunks(BATCH).map(<[_]>::to_vec).collect();
        let mut outcomes = vec![Outcome::Crash; expressions.len()];
        while let Some(mut batch) = waiting.pop() {
            let settled = self.plan_once(&batch)?;
            if settled.is_empty() && batch.len() > 1 {
                waiting.extend([batch.split_off(batch.len() / 2), batch]);
            } else if !settled.is_empty() {
                batch.retain(|(index, _)| !settled.contains_key(index));
                waiting.extend((!batch.is_empty()).then_some(batch));
                settled
                    .into_iter()
                    .for_each(|(index, outcome)| outcomes[index] = outcome);
            }
        }
        Ok(outcomes)
    }
}

/// Groups headlines by the expression in whose file they are.
pub(crate) fn failures<'a>(
    errors: impl Iterator<Item = (&'a str, &'a str)>,
) -> BTreeMap<usize, Outcome> {
    let mut headlines: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
    for (index, headline) in errors.filter_map(|(file, headline)| Some((index_in(file)?, headline)))
    {
        headlines
            .entry(index)
            .or_default()
            .insert(headline.to_owned());
    }
    headlines
        .into_iter()
        .map(|(index, all)| (index, Outcome::Errors(all)))
        .collect()
}

/// foreknown, as it models one engine.
pub struct Model {
    pub engine: Engine,
    pub fixture: Fixture,
}

impl Model {
    pub fn workspace(&self, expressions: &[(usize, &str)]) -> Workspace {
        Workspace {
            engine: Some(self.engine.to_string()),
            plan_time: Some("2025-01-01T00:00:00Z".into()),
            ..Workspace::from_files(self.fixture.files(expressions.iter().copied()))
        }
    }
}

impl Planner for Model {
    fn plan_once(&self, expressions: &[(usize, &str)]) -> Result<BTreeMap<usize, Outcome>> {
        let workspace = self.workspace(expressions);
        let analyse = || {
            Analyzer::default()
                .analyze(&workspace, Options::QUICK)
                .report()
        };
        let Ok(report) = catch_unwind(AssertUnwindSafe(analyse)) else {
            return Ok(BTreeMap::new());
        };
        let reached = report.errors().filter(|error| !error.masked);
        let failed = failures(
            reached.filter_map(|error| Some((&*error.location.as_ref()?.file, &*error.summary))),
        );
        if !failed.is_empty() {
            return Ok(failed);
        }
        let outputs = report
            .outputs
            .iter()
            .filter_map(|(name, value)| Some((index_in(name)?, value)));
        outputs
            .map(|(index, value)| Ok((index, Outcome::Value(serde_json::to_value(value)?))))
            .collect()
    }
}
