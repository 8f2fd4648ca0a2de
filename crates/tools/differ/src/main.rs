//! `cargo xtask differ`

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use foreknown_base::Engine;
use foreknown_differ::{
    Fixture, Generator, Model, Node, Outcome, Planner, RealEngine, Recorded, shrink,
};

const USAGE: &str = "\
usage: cargo xtask differ [OPTIONS] [EXPRESSION...]

Plans generated expressions, or the given ones, with foreknown and with a real engine.

  --engine NAME@VERSION  install this release with micromamba (default: the newest Terraform)
  --program PATH         use this Terraform or OpenTofu, 1.3 or later, instead
  --seed N               default: from the clock
  --count N              how many expressions (default 1000)
  --calling FUNCTION     only expressions that call this function
  --slips PERCENT        fill this share of places with a value of any type, to compare errors
  --shrink N             how many disagreements to shrink (default 20)
  --record               keep what is printed in crates/tools/differ/tests/recorded.jsonl

The exit status is 1 if there is a disagreement.";

/// How many times the engine is asked again before a disagreement counts.
const REPEATS: usize = 16;

struct Options {
    engine: Engine,
    program: Option<String>,
    seed: u64,
    count: usize,
    calling: Option<String>,
    slips: u32,
    shrink: usize,
    record: bool,
    expressions: Vec<String>,
}

fn options() -> Result<Option<Options>> {
    let mut options = Options {
        engine: Engine::default(),
        program: None,
        seed: SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs(),
        count: 1000,
        calling: None,
        slips: 0,
        shrink: 20,
        record: false,
        expressions: Vec::new(),
    };
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        let mut value = || words.next().context(format!("{word} needs a value"));
        let not_a_number = || format!("{word} needs a whole number");
        match word.as_str() {
            "--engine" => options.engine = value()?.parse().map_err(anyhow::Error::msg)?,
            "--program" => options.program = Some(value()?),
            "--seed" => options.seed = value()?.parse().with_context(not_a_number)?,
            "--count" => options.count = value()?.parse().with_context(not_a_number)?,
            "--calling" => options.calling = Some(value()?),
            "--slips" => options.slips = value()?.parse().with_context(not_a_number)?,
            "--shrink" => options.shrink = value()?.parse().with_context(not_a_number)?,
            "--record" => options.record = true,
            "--help" | "-h" => return Ok(None),
            _ if word.starts_with("--") => bail!("there is no option {word}\n\n{USAGE}"),
            _ => options.expressions.push(word),
        }
    }
    Ok(Some(options))
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Whether everything agrees.
fn run() -> Result<bool> {
    let Some(options) = options()? else {
        println!("{USAGE}");
        return Ok(true);
    };
    let real = match &options.program {
        Some(program) => RealEngine::at(Path::new(program))?,
        None => RealEngine::installed(options.engine)?,
    };
    let pair = Pair {
        model: Model {
            engine: real.engine,
            fixture: Fixture::default(),
        },
        real,
    };
    if !options.expressions.is_empty() {
        return pair.show(&options.expressions, options.record);
    }
    let mut cases = pair.survey(&options)?;
    let all_agree = cases.is_empty();
    cases.truncate(options.shrink);
    let disagree = |texts: &[String]| Ok(pair.plan(texts)?.iter().map(disagrees).collect());
    let shrunk: BTreeSet<String> = shrink(cases, disagree)?
        .iter()
        .map(Node::to_string)
        .collect();
    pair.show(&Vec::from_iter(shrunk), options.record)?;
    Ok(all_agree)
}

fn disagrees((real, ours): &(Outcome, Outcome)) -> bool {
    *real != Outcome::Crash && !real.agrees_with(ours)
}

struct Pair {
    real: RealEngine,
    model: Model,
}

impl Pair {
    fn plan(&self, expressions: &[String]) -> Result<Vec<(Outcome, Outcome)>> {
        Ok(self
            .real
            .plan(expressions)?
            .into_iter()
            .zip(self.model.plan(expressions)?)
            .collect())
    }

    /// Prints the figures, and gives the disagreements, shortest first.
    fn survey(&self, options: &Options) -> Result<Vec<Node>> {
        let engine = self.real.engine;
        let mut generator = Generator::new(options.seed, engine).with_slips(options.slips);
        let call = options
            .calling
            .as_ref()
            .map(|name| format!("{name}("))
            .unwrap_or_default();
        let mut seen = BTreeSet::new();
        let nodes: Vec<Node> = std::iter::repeat_with(|| generator.expression())
            .take(options.count.saturating_mul(1000))
            .filter(|node| {
                let text = node.to_string();
                text.contains(&call) && seen.insert(text)
            })
            .take(options.count)
            .collect();
        let outcomes = self.plan(&nodes.iter().map(Node::to_string).collect::<Vec<_>>())?;
        let count =
            |test: fn(&Outcome) -> bool| outcomes.iter().filter(|(real, _)| test(real)).count();
        let crashes = count(|real| *real == Outcome::Crash);
        let errors = count(|real| matches!(real, Outcome::Errors(_)));
        let unknown = count(
            |real| matches!(real, Outcome::Value(value) if value.to_string().contains("$unknown")),
        );

        let suspects: Vec<_> = nodes
            .iter()
            .zip(&outcomes)
            .filter(|(_, pair)| disagrees(pair))
            .collect();
        let repeated = suspects
            .iter()
            .flat_map(|(node, _)| std::iter::repeat_n(node.to_string(), REPEATS));
        let again = self.real.plan(&repeated.collect::<Vec<_>>())?;
        let steady = suspects
            .iter()
            .zip(again.chunks(REPEATS))
            .filter(|((_, (first, _)), again)| again.iter().all(|real| real == first));
        let mut cases: Vec<Node> = steady.map(|((node, _), _)| Node::clone(node)).collect();
        cases.sort_by_cached_key(|node| node.to_string().len());

        let varying = suspects.len() - cases.len();
        let compared = nodes.len() - varying;
        let agreeing = compared - crashes - cases.len();
        let unreached: Vec<&str> = generator.unreached().iter().copied().collect();
        println!(
            "{engine}, seed {}: {} distinct expressions",
            options.seed,
            nodes.len()
        );
        println!(
            "  {} known, {unknown} wholly or partly unknown, {errors} errors, {crashes} crash the engine",
            nodes.len() - unknown - errors - crashes
        );
        println!("  left out: {varying} whose answer varies between runs of the engine");
        if options.calling.is_none() {
            println!(
                "  functions not reached: {}",
                if unreached.is_empty() {
                    "none".into()
                } else {
                    unreached.join(", ")
                }
            );
        }
        println!(
            "  {agreeing} of {compared} agree ({:.3}%)",
            100.0 * agreeing as f64 / compared.max(1) as f64
        );
        Ok(cases)
    }

    /// Prints both answers for each, and says whether all agree.
    fn show(&self, expressions: &[String], record: bool) -> Result<bool> {
        let outcomes = self.plan(expressions)?;
        let all_agree = !outcomes.iter().any(disagrees);
        let mut cases = Vec::new();
        for (expression, pair) in expressions.iter().zip(outcomes) {
            println!("{expression}\n    engine:    {}", pair.0);
            if !pair.0.agrees_with(&pair.1) {
                println!("    foreknown: {}", pair.1);
            }
            cases.push(Recorded {
                engine: self.real.engine.to_string(),
                expression: expression.clone(),
                outcome: pair.0,
            });
        }
        if record {
            cases.retain(|case| case.outcome != Outcome::Crash);
            Recorded::save(cases)?;
        }
        Ok(all_agree)
    }
}
