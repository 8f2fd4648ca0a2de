//! Shrunk disagreements with the real engine's answer, kept as tests: a line of JSON for each.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Outcome;

#[derive(Serialize, Deserialize)]
pub struct Recorded {
    pub engine: String,
    pub expression: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Recorded {
    fn path() -> PathBuf {
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/recorded.jsonl")
    }

    pub fn load() -> Result<Vec<Recorded>> {
        fs::read_to_string(Recorded::path())?
            .lines()
            .map(|line| Ok(serde_json::from_str(line)?))
            .collect()
    }

    /// Adds to the file, which stays sorted. A new answer replaces an old one.
    pub fn save(mut cases: Vec<Recorded>) -> Result<()> {
        cases.extend(Recorded::load()?);
        cases.sort_by(|a, b| (&a.engine, &a.expression).cmp(&(&b.engine, &b.expression)));
        cases.dedup_by(|a, b| (&a.engine, &a.expression) == (&b.engine, &b.expression));
        let lines: Result<String> = cases
            .iter()
            .map(|case| Ok(serde_json::to_string(case)? + "\n"))
            .collect();
        Ok(fs::write(Recorded::path(), lines?)?)
    }
}
