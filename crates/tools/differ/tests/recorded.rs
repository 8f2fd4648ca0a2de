//! Every disagreement that was found and mended stays mended.

use std::collections::BTreeSet;

use foreknown_base::Engine;
use foreknown_differ::{Fixture, Generator, Model, Planner, Recorded};

#[test]
fn recorded_answers_of_real_engines_are_given() {
    let cases = Recorded::load().unwrap();
    assert!(!cases.is_empty());
    let mut wrong = Vec::new();
    for cases in cases.chunk_by(|a, b| a.engine == b.engine) {
        let model = Model {
            engine: cases[0].engine.parse().unwrap(),
            fixture: Fixture::default(),
        };
        let expressions: Vec<String> = cases.iter().map(|case| case.expression.clone()).collect();
        for (case, ours) in cases.iter().zip(model.plan(&expressions).unwrap()) {
            if !case.outcome.agrees_with(&ours) {
                wrong.push(format!(
                    "{} on {}: {}, and not {ours}",
                    case.expression, case.engine, case.outcome
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_generator_reaches_every_function() {
    for engine in ["terraform", "terraform@1.5", "opentofu"] {
        let mut generator = Generator::new(1, engine.parse::<Engine>().unwrap());
        (0..5000).for_each(|_| _ = generator.expression());
        assert_eq!(*generator.unreached(), BTreeSet::new(), "{engine}");
    }
}
