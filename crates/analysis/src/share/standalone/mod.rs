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
mod required;
mod shape;
mod uses;

use std::rc::Rc;

use foreknown_report::{Before, Workspace};

use super::outcome::Outcome;
use crate::{Analyzer, Options};
use filling::{Gap, filled};
use required::{ElidedBlocks, Missing};

/// How many analyses may go into choosing fillings. Past that, each gap gets its likeliest.
const MAX_TRIALS: usize = 200;
/// Each round adds one more level of required blocks.
const MAX_ROUNDS: usize = 6;

pub(super) struct Standalone {
    pub workspace: Workspace,
    /// The names of the gaps that were given a value.
    pub made_up: Vec<String>,
    /// Those among them that are nested blocks.
    pub made_up_blocks: Vec<String>,
}

impl Standalone {
    pub fn unchanged(workspace: &Workspace) -> Standalone {
        Standalone {
            workspace: workspace.clone(),
            made_up: Vec::new(),
            made_up_blocks: Vec::new(),
        }
    }
}

pub(super) fn make(analyzer: &mut Analyzer, workspace: &Workspace) -> Standalone {
    let mut later = workspace.clone();
    let before = later.before.take();
    let mut standalone = make_alone(analyzer, &later);
    let Some(before) = before else {
        return standalone;
    };
    // A gap's fillings go by its name and uses, so one that the edit left alone is filled alike.
    let earlier = make_alone(analyzer, &before.workspace);
    for (all, more) in [
        (&mut standalone.made_up, earlier.made_up),
        (&mut standalone.made_up_blocks, earlier.made_up_blocks),
    ] {
        let more = Vec::from_iter(more.into_iter().filter(|name| !all.contains(name)));
        all.extend(more);
    }
    standalone.workspace.before = Some(Rc::new(Before {
        name: before.name.clone(),
        workspace: earlier.workspace,
    }));
    standalone
}

fn make_alone(analyzer: &mut Analyzer, workspace: &Workspace) -> Standalone {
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
        errors_per_gap: 0,
    };
    search.fill(&gaps::find(&analysis.plan), 0);
    let workspace = &mut search.standalone.workspace;
    elisions::remove(workspace);
    workspace.paste = false;
    workspace.pasted_error = None;
    workspace.partial_calls.clear();
    workspace.assumptions.clear();
    search.add_required(&ElidedBlocks::find(&analysis.plan));
    search.standalone
}

struct Search<'a> {
    analyzer: &'a mut Analyzer,
    wanted: Outcome,
    standalone: Standalone,
    trials: usize,
    /// An assumption fits every use, so its gap is no error. A missing argument is one.
    errors_per_gap: usize,
}

impl Search<'_> {
    fn add_required(&mut self, elided: &ElidedBlocks) {
        if elided.is_empty() {
            return;
        }
        self.errors_per_gap = 1;
        for _ in 0..MAX_ROUNDS {
            let analysis = self
                .analyzer
                .analyze(&self.standalone.workspace, Options::UNSCREENED);
            let Missing {
                arguments: mut gaps,
                blocks,
            } = elided.missing(&analysis.plan);
            self.standalone
                .made_up_blocks
                .extend(blocks.iter().map(|block| block.name.clone()));
            gaps.extend(blocks);
            if gaps.is_empty() {
                return;
            }
            let before = self.distance(&[], &[]);
            self.fill(&gaps, before);
        }
    }

    /// `before` is the distance from the wanted errors while all of these are open.
    fn fill(&mut self, gaps: &[Gap], before: usize) {
        let mut chosen = Vec::new();
        self.choose(gaps, gaps.len(), &mut chosen, before);
        for (gap, &index) in gaps.iter().zip(&chosen) {
            if gap.fillings[index].is_written() {
                self.standalone.made_up.push(gap.name.clone());
            }
        }
        self.standalone.workspace = filled(&self.standalone.workspace, gaps, &chosen);
    }

    /// Extends `chosen` to the first `end` gaps, and gives the distance from the wanted errors then.
    ///
    /// The later gaps stay open, so a new error is the fault of the fillings just added, and halving
    /// finds which.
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
        let hoped = before.saturating_sub((end - start) * self.errors_per_gap);
        if distance <= hoped {
            return distance;
        }
        if end - start > 1 {
            chosen.truncate(start);
            let midway = self.choose(gaps, start.midpoint(end), chosen, before);
            return self.choose(gaps, end, chosen, midway);
        }
        let mut best = (distance, 0);
        for index in 1..gaps[start].fillings.len() {
            if best.0 <= hoped || self.trials >= MAX_TRIALS {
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
