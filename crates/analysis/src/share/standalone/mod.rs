//! A workspace that the real engine can plan, with the errors that foreknown found.
//!
//! foreknown takes what is undeclared, unset or elided as an assumption, and the engine takes none
//! of it. Each such place is a *gap*. Its uses suggest fillings, and analyses choose among them.

mod elisions;
mod examples;
mod filling;
mod functions;
mod gaps;
mod reference;
mod shape;
mod uses;

use foreknown_report::Workspace;

use super::outcome::Outcome;
use crate::{Analyzer, Options};
use filling::{Gap, filled};

/// How many analyses may go into choosing fillings. Past that, each gap gets its likeliest.
const MAX_TRIALS: usize = 200;

pub(super) struct Standalone {
    pub workspace: Workspace,
    /// The names of the gaps that were given a value.
    pub made_up: Vec<String>,
}

impl Standalone {
    pub fn unchanged(workspace: &Workspace) -> Standalone {
        Standalone {
            workspace: workspace.clone(),
            made_up: Vec::new(),
        }
    }
}

pub(super) fn make(analyzer: &mut Analyzer, workspace: &Workspace) -> Standalone {
    let traced = Options {
        trace: true,
        ..Options::UNSCREENED
    };
    let analysis = analyzer.analyze(workspace, traced);
    let mut search = Search {
        analyzer,
        wanted: Outcome::of(analysis.summary(), &workspace.root).errors(),
        standalone: Standalone::unchanged(workspace),
        trials: 0,
    };
    search.fill(&gaps::find(&analysis.plan));
    let workspace = &mut search.standalone.workspace;
    elisions::remove(workspace);
    workspace.paste = false;
    workspace.pasted_error = None;
    workspace.partial_calls.clear();
    workspace.assumptions.clear();
    search.standalone
}

struct Search<'a> {
    analyzer: &'a mut Analyzer,
    wanted: Outcome,
    standalone: Standalone,
    trials: usize,
}

impl Search<'_> {
    fn fill(&mut self, gaps: &[Gap]) {
        let mut chosen = Vec::new();
        self.choose(gaps, gaps.len(), &mut chosen, 0);
        for (gap, &index) in gaps.iter().zip(&chosen) {
            if gap.fillings[index].is_written() {
                self.standalone.made_up.push(gap.name.clone());
            }
        }
        self.standalone.workspace = filled(&self.standalone.workspace, gaps, &chosen);
    }

    /// Extends `chosen` to the first `end` gaps, and gives the distance from the wanted errors then.
    ///
    /// A gap that is still open stays an assumption, which fits every use. So a new error is the
    /// fault of the fillings just added, and halving finds which.
    fn choose(
        &mut self,
        gaps: &[Gap],
        end: usize,
        chosen: &mut Vec<usize>,
        before: usize,
    ) -> usize {
        let start = chosen.len();
        chosen.resize(end, 0);
        if start == end || self.trials >= MAX_TRIALS {
            return before;
        }
        let distance = self.distance(gaps, chosen);
        if distance <= before {
            return distance;
        }
        if end - start > 1 {
            chosen.truncate(start);
            let midway = self.choose(gaps, start.midpoint(end), chosen, before);
            return self.choose(gaps, end, chosen, midway);
        }
        let mut best = (distance, 0);
        for index in 1..gaps[start].fillings.len() {
            if best.0 <= before || self.trials >= MAX_TRIALS {
                break;
            }
            chosen[start] = index;
            best = best.min((self.distance(gaps, chosen), index));
        }
        chosen[start] = best.1;
        best.0
    }

    fn distance(&mut self, gaps: &[Gap], chosen: &[usize]) -> usize {
        self.trials += 1;
        let workspace = filled(&self.standalone.workspace, gaps, chosen);
        let analysis = self.analyzer.analyze(&workspace, Options::UNSCREENED);
        self.wanted
            .distance(Outcome::of(analysis.summary(), &workspace.root).errors())
    }
}
