//! Trying candidates: each is applied and analysed again, and followed by more where it is not enough.

use std::rc::Rc;

use foreknown_report::{Edit, Need, PriorKind, Repair, Safety, Workspace};

use crate::attempt::{Attempt, Finished};
use crate::baseline::Baseline;
use crate::bisection::Outcome;
use crate::candidate::{Approach, Candidate};
use crate::families;
use crate::memory::{Memory, Question, Remembered};
use crate::planner::{Against, Analysis, Planner, Purpose};
use crate::safety::{Judge, MAX_ENVIRONMENTS, Neighbours, Risks};
use crate::trail::{Identity, Trail};
use crate::{addresses, diff, effects, format, state};

/// Analyses for one diagnostic, and for one call of `find` or `fix`.
const TRIALS_FOR_ONE: usize = 120;
const TRIALS_IN_ALL: usize = 3_000;
/// A first candidate with all that may follow it, so that a dead end leaves trials for the others.
const TRIALS_FOR_A_START: usize = 24;
const MAX_STEPS: usize = 8;
/// Of the candidates that are not enough at one step, so many are followed further.
const MAX_BRANCHES: usize = 3;
const MAX_OFFERED: usize = 4;

pub(crate) struct Search<'a> {
    planner: &'a mut dyn Planner,
    memory: &'a mut Memory,
    needs: Vec<Need>,
    trials: usize,
    /// How many of the trials lacked something.
    lacking: usize,
    last_round: Memory,
    this_round: Memory,
    /// For the baseline in hand.
    judge: Judge,
    /// Looked for when the first repair is judged.
    neighbours: Option<Rc<Neighbours>>,
}

/// Which edits are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// In published modules too.
    All,
    /// In the user's own files, and no more once one is safe.
    Own,
}

/// What came of making a candidate.
enum Trial {
    Finished(Finished),
    /// Nothing is broken, but an error of the same family is left.
    Begun(Attempt),
    Failed,
}

impl<'a> Search<'a> {
    pub fn new(planner: &'a mut dyn Planner, memory: &'a mut Memory) -> Search<'a> {
        Search {
            last_round: std::mem::take(memory),
            this_round: Memory::default(),
            planner,
            memory,
            needs: Vec::new(),
            trials: 0,
            lacking: 0,
            judge: Judge::default(),
            neighbours: None,
        }
    }

    /// What to load before the next round, if there is to be one.
    pub fn finish(self) -> Vec<Need> {
        if !self.needs.is_empty() {
            *self.memory = self.this_round;
        }
        self.needs
    }

    pub fn is_spent(&self) -> bool {
        self.trials >= TRIALS_IN_ALL
    }

    pub fn analyze(
        &mut self,
        workspace: &Workspace,
        purpose: Purpose,
        against: Against,
    ) -> Analysis {
        self.trials += 1;
        let analysis = self.planner.analyze(workspace, purpose, against);
        self.lacking += usize::from(!analysis.summary.needs.is_empty());
        for need in &analysis.summary.needs {
            self.want(need.clone());
        }
        analysis
    }

    pub fn want(&mut self, need: Need) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    /// The repairs by editing text, best first.
    pub fn by_editing(&mut self, baseline: Baseline, wanted: Wanted) -> Vec<Repair> {
        let topic = match wanted {
            Wanted::All => "all edits",
            Wanted::Own => "own edits",
        };
        match self.once(baseline, topic.into(), &mut |search| {
            Remembered::Edits(search.try_edits(baseline, wanted))
        }) {
            Remembered::Edits(repairs) => repairs,
            Remembered::Release(_) => Vec::new(),
        }
    }

    /// What `probe` says of the releases that `topic` names.
    pub fn of_release(
        &mut self,
        baseline: Baseline,
        topic: String,
        probe: &mut dyn FnMut(&mut Search) -> Outcome,
    ) -> Outcome {
        match self.once(baseline, topic, &mut |search| {
            Remembered::Release(probe(search))
        }) {
            Remembered::Release(outcome) => outcome,
            Remembered::Edits(_) => Outcome::CannotTell,
        }
    }

    /// The last round's answer, or else a new one. One that loading could change is not kept.
    fn once(
        &mut self,
        baseline: Baseline,
        topic: String,
        ask: &mut dyn FnMut(&mut Search) -> Remembered,
    ) -> Remembered {
        let (question, lacking) = (Question::new(baseline, topic), self.lacking);
        let answer = self.last_round.take(&question).unwrap_or_else(|| ask(self));
        let is_open = self.lacking != lacking
            || self.is_spent()
            || matches!(answer, Remembered::Release(Outcome::CannotTell));
        if !is_open {
            self.this_round.keep(question, answer.clone());
        }
        answer
    }

    fn try_edits(&mut self, baseline: Baseline, wanted: Wanted) -> Vec<Repair> {
        self.judge = Judge::default();
        let limit = (self.trials + TRIALS_FOR_ONE).min(TRIALS_IN_ALL);
        let (mut done, mut begun) = (Vec::<Finished>::new(), Vec::new());
        let is_needed = |candidate: &Candidate, done: &[Finished]| {
            let mut safe = done.iter().filter(|other| other.safety() == Safety::Safe);
            match wanted {
                Wanted::All => !safe.any(|other| other.attempt.approach() == candidate.approach()),
                Wanted::Own => !candidate.patch.touches_published && safe.next().is_none(),
            }
        };
        for candidate in
            families::candidates(&Trail::new(&baseline.analysis.plan, baseline.diagnostic))
        {
            if self.trials >= limit || !is_needed(&candidate, &done) {
                continue;
            }
            match self.attempt(baseline, baseline.workspace, &[], candidate) {
                Trial::Finished(finished) => done.push(finished),
                Trial::Begun(attempt) => begun.push(attempt.steps[0].clone()),
                Trial::Failed => {}
            }
        }
        // A first step that is followed by what would have done alone was not needed.
        let enough: Vec<_> = done.iter().map(|other| other.attempt.approach()).collect();
        for first in begun {
            let has_twin = done
                .iter()
                .any(|other| other.attempt.approach() == first.approach());
            if self.trials >= limit || has_twin || !is_needed(&first, &done) {
                continue;
            }
            if let Trial::Begun(attempt) = self.attempt(baseline, baseline.workspace, &[], first) {
                let limit = limit.min(self.trials + TRIALS_FOR_A_START);
                done.extend(self.complete(baseline, &attempt, &enough, limit));
            }
        }
        done.sort_by_key(Finished::preference);
        let (mut repairs, mut approaches) = (Vec::<Repair>::new(), Vec::new());
        for finished in &done {
            let repair = finished.repair(baseline);
            let rivals = || repairs.iter().filter(|other| other.place == repair.place);
            let is_new = !approaches.contains(&finished.attempt.approach())
                && rivals().all(|other| other.edits != repair.edits);
            if is_new && rivals().count() < MAX_OFFERED {
                approaches.push(finished.attempt.approach());
                repairs.push(repair);
            }
        }
        repairs
    }

    fn attempt(
        &mut self,
        baseline: Baseline,
        from: &Workspace,
        earlier: &[Rc<Candidate>],
        candidate: Rc<Candidate>,
    ) -> Trial {
        let Some(workspace) = edited(from, &candidate) else {
            return Trial::Failed;
        };
        let after = self.analyze(&workspace, Purpose::Edit, baseline.against);
        let wrong = baseline.still_wrong(&after.plan);
        let is_done = wrong.is_empty();
        let can_go_on = wrong
            .iter()
            .all(|diagnostic| families::may_apply(diagnostic));
        if !can_go_on || baseline.new_needs(&after).next().is_some() {
            return Trial::Failed;
        }
        let mut attempt = Attempt {
            steps: earlier.iter().cloned().chain([candidate]).collect(),
            workspace,
            after,
        };
        if !is_done {
            return Trial::Begun(attempt);
        }
        if baseline.still_replaces(&attempt.after.plan) {
            return Trial::Failed;
        }
        let Some(mut risks) = self.risks_of(baseline, &attempt) else {
            return Trial::Failed;
        };
        if let Some(existing) = baseline.existing
            && existing
                .plan
                .prior
                .as_ref()
                .is_some_and(|prior| prior.kind == PriorKind::State)
        {
            let plan = state::second_plan(
                self.planner,
                &existing.plan,
                baseline.workspace,
                &attempt.workspace,
            );
            if risks.weigh(&plan) {
                attempt.workspace = plan.workspace;
            }
        }
        Trial::Finished(Finished { attempt, risks })
    }

    /// `None` for a repair that plans and is wrong all the same.
    fn risks_of(&mut self, baseline: Baseline, attempt: &Attempt) -> Option<Risks> {
        let (before, after) = (&baseline.analysis.plan, &attempt.after.plan);
        let mut rekeyed = attempt.steps.iter().flat_map(|step| &step.rekeyed);
        if !effects::keeps_instances(before, after)
            || rekeyed.any(|block| addresses::keys_collide(before, after, block))
        {
            return None;
        }
        let edits = diff::edits(baseline.workspace, &attempt.workspace);
        let trail = Trail::new(before, baseline.diagnostic);
        let mut risks = self.judge.judge(&trail, after, &edits).ok()?;

        let host = self.planner.files();
        let find = || Rc::new(Neighbours::of(before, baseline.workspace, host));
        let neighbours = self.neighbours.get_or_insert_with(find).clone();
        risks.add(neighbours.risks(before, &edits));
        if neighbours.environments.len() > MAX_ENVIRONMENTS {
            risks.add([format!(
                "There are over {MAX_ENVIRONMENTS} other variable files and workspaces, and it was not compared in those."
            )]);
        }
        for environment in &neighbours.environments {
            if risks.has_others() {
                break;
            }
            let [old, new] = [baseline.workspace, &attempt.workspace].map(|side| {
                let workspace = environment.select(side);
                self.planner
                    .analyze(&workspace, Purpose::Comparison, Against::Nothing)
            });
            risks.add_elsewhere(&old.plan, &new.plan, &environment.condition());
        }
        Some(risks)
    }

    fn complete(
        &mut self,
        baseline: Baseline,
        begun: &Attempt,
        enough: &[Approach],
        limit: usize,
    ) -> Option<Finished> {
        let next = *baseline.still_wrong(&begun.after.plan).first()?;
        let is_same = Identity::of(&begun.after.plan, next) == baseline.identity();
        let mut unfinished = Vec::new();
        for candidate in families::candidates(&Trail::new(&begun.after.plan, next)) {
            let is_needless = is_same && enough.contains(&candidate.approach());
            let leaves_own_files = candidate.patch.touches_published && !begun.is_upstream();
            if self.trials >= limit || is_needless || leaves_own_files {
                continue;
            }
            match self.attempt(baseline, &begun.workspace, &begun.steps, candidate) {
                Trial::Finished(finished) => return Some(finished),
                Trial::Begun(attempt)
                    if unfinished.len() < MAX_BRANCHES && attempt.steps.len() < MAX_STEPS =>
                {
                    unfinished.push(attempt)
                }
                _ => {}
            }
        }
        unfinished
            .iter()
            .find_map(|attempt| self.complete(baseline, attempt, enough, limit))
    }
}

/// The workspace with a candidate's edits, laid out as its files were.
fn edited(from: &Workspace, candidate: &Candidate) -> Option<Workspace> {
    let mut workspace = Edit::apply_all(&candidate.patch.edits, from).ok()?;
    for (file, text) in &mut workspace.files {
        if let Some(old) = from.files.get(file).filter(|old| !Rc::ptr_eq(old, text)) {
            *text = format::keep_format(old, text).into();
        }
    }
    Some(workspace)
}
