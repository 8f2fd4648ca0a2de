//! What planning one expression comes to.

use std::collections::BTreeSet;
use std::fmt;

use foreknown_fixtures::PlanValue;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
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
            Outcome::Value(value) => PlanValue::from(value.clone()).fmt(f),
            Outcome::Errors(headlines) => write!(f, "error {headlines:?}"),
            Outcome::Crash => f.write_str("a crash"),
        }
    }
}
