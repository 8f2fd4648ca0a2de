//! `cargo xtask differ --pairs`

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use foreknown_differ::pairs::{self, Agreement, Pair};
use foreknown_fixtures::{Answer, Verdict, rewrite};
use foreknown_recorder::RealEngine;

use crate::Arguments;

/// An apply writes the whole state again and again, so larger batches are slower.
const PAIRS_PER_RUN: usize = 40;

#[derive(Default)]
struct Figures {
    compared: usize,
    unapplied: usize,
    failing: usize,
    actions: BTreeMap<&'static str, usize>,
    from_state: Tally,
    pretended: Tally,
}

#[derive(Default)]
struct Tally {
    whole: usize,
    in_actions: usize,
    cannot_tell: usize,
    wrong: usize,
}

/// Prints each disagreement and the figures. Gives whether there was none.
pub fn run(real: &RealEngine, arguments: &Arguments) -> Result<bool> {
    let mut generated = pairs::generate(arguments.seed);
    let (mut figures, mut all_agree) = (Figures::default(), true);
    while figures.compared < arguments.count {
        let size = PAIRS_PER_RUN.min(arguments.count - figures.compared);
        let batch: Vec<Pair> = generated.by_ref().take(size).collect();
        let answers = pairs::real_answers(real, &batch)?;
        ensure!(
            size < PAIRS_PER_RUN || !answers.is_empty(),
            "{} applies none of the pairs",
            real.engine
        );
        figures.unapplied += size - answers.len();
        for (pair, answer) in answers {
            let workspace = pairs::workspace_of(&[pair], real.engine);
            let from_state = pairs::from_state(&workspace, &answer)?;
            let pretended = pairs::from_pretended_apply(&workspace, &answer);
            figures.add(&answer, &from_state, &pretended);
            let fault = match (from_state, pretended) {
                (Agreement::Whole, Agreement::None(what)) => {
                    format!("from a pretended apply, {what}")
                }
                (Agreement::Whole, _) => continue,
                (
                    Agreement::InActions(what)
                    | Agreement::CannotTell(what)
                    | Agreement::None(what),
                    _,
                ) => what,
            };
            all_agree = false;
            let case = pair.case(real.engine, answer);
            println!("{}: {fault}", case.name);
            if arguments.record {
                rewrite(&case, |stored| stored.clone_from(&case))?;
            }
        }
    }
    println!(
        "{}, seed {}: {} pairs",
        real.engine, arguments.seed, figures.compared
    );
    figures.print();
    Ok(all_agree)
}

impl Figures {
    fn add(&mut self, answer: &Answer, from_state: &Agreement, pretended: &Agreement) {
        self.compared += 1;
        self.failing += usize::from(answer.verdict == Some(Verdict::Fails));
        for change in answer.second_plan.iter().flat_map(|it| it.changes.values()) {
            *self.actions.entry(change.action.name()).or_default() += 1;
        }
        self.from_state.add(from_state);
        self.pretended.add(pretended);
    }

    fn print(&self) {
        println!(
            "  left out: {} more whose first configuration does not apply",
            self.unapplied
        );
        println!(
            "  {} second plans fail; the others have {:?}",
            self.failing, self.actions
        );
        for (prior, tally) in [
            ("the state", &self.from_state),
            ("a pretended apply", &self.pretended),
        ] {
            let Tally {
                whole,
                in_actions,
                cannot_tell,
                wrong,
            } = tally;
            println!(
                "  from {prior}: {} agree in every action, {whole} of them in every detail; \
                 {cannot_tell} cannot tell; {wrong} are wrong",
                whole + in_actions
            );
        }
    }
}

impl Tally {
    fn add(&mut self, agreement: &Agreement) {
        match agreement {
            Agreement::Whole => self.whole += 1,
            Agreement::InActions(_) => self.in_actions += 1,
            Agreement::CannotTell(_) => self.cannot_tell += 1,
            Agreement::None(_) => self.wrong += 1,
        }
    }
}
