//! Finds stand-ins for secrets that keep the findings.

use super::draft::{Draft, Treatment};
use super::outcome::Outcome;
use super::stand_in::Likeness;
use crate::{Analyzer, Options};

/// How many analyses may go into it.
const MAX_TRIALS: usize = 40;

/// A treatment for each of the draft's items.
pub(super) fn treatments(
    analyzer: &mut Analyzer,
    draft: &Draft,
    wanted: Outcome,
) -> Vec<Treatment> {
    let mut search = Search {
        analyzer,
        draft,
        wanted,
        trials: 0,
    };
    search.run().chosen
}

struct Search<'a> {
    analyzer: &'a mut Analyzer,
    draft: &'a Draft,
    wanted: Outcome,
    trials: usize,
}

struct Trial {
    chosen: Vec<Treatment>,
    /// How many findings it lacks or adds.
    distance: usize,
}

impl Search<'_> {
    fn run(&mut self) -> Trial {
        let (draft, chosen) = (self.draft, self.draft.plainest());
        let is_untouched = chosen.iter().all(|one| *one == Treatment::PutBack);
        if is_untouched {
            return Trial {
                chosen,
                distance: 0,
            };
        }
        let mut best = self.trial(chosen);
        if best.distance == 0 {
            return best;
        }
        // Several items may each need the same, before any one of them shows a gain.
        for wanted in [
            Treatment::Replaced(Likeness::Shape),
            Treatment::Renamed,
            Treatment::Opaque,
        ] {
            let mut chosen = best.chosen.clone();
            for (treatment, item) in chosen.iter_mut().zip(&draft.items) {
                if item.treatments.contains(&wanted) {
                    *treatment = wanted;
                }
            }
            let trial = self.trial(chosen);
            if trial.distance < best.distance {
                best = trial;
            }
            if best.distance == 0 {
                break;
            }
        }
        for (index, item) in draft.items.iter().enumerate() {
            // What keeps less is taken if it is no worse, and what keeps more only if it is better.
            let mut keeps_less = true;
            for &treatment in &item.treatments {
                if treatment == best.chosen[index] {
                    keeps_less = false;
                    continue;
                }
                if self.trials >= MAX_TRIALS || (!keeps_less && best.distance == 0) {
                    break;
                }
                let mut chosen = best.chosen.clone();
                chosen[index] = treatment;
                let trial = self.trial(chosen);
                if trial.distance < best.distance || (keeps_less && trial.distance == best.distance)
                {
                    (best, keeps_less) = (trial, false);
                }
            }
        }
        best
    }

    fn trial(&mut self, chosen: Vec<Treatment>) -> Trial {
        self.trials += 1;
        let workspace = self.draft.write(&chosen);
        let analysis = self.analyzer.analyze(&workspace, Options::UNSCREENED);
        let found = Outcome::of(analysis.summary(), &workspace.root);
        Trial {
            chosen,
            distance: self.wanted.distance(found),
        }
    }
}
