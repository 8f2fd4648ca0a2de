//! Trying candidates: each is applied and analysed again, and followed by more where it is not enough.

use std::rc::Rc;

use foreknown_report::{Need, PackageState, Repair, RepairPlace, Workspace};
use foreknown_syntax::ordering::sort_by_key;

use super::families::{self, Candidate, Rank};
use super::fault::{Fault, Identity};
use super::goal::Goal;
use super::memory::{Answer, Memory, Question};
use super::releases::Outcome;
use super::{addresses, diff, effects};
use crate::{Analysis, Analyzer, Options};

/// Analyses for one finding, and for one call of `find` or `fix`.
const TRIALS_FOR_ONE: usize = 120;
const TRIALS_IN_ALL: usize = 3_000;
/// A first candidate with all that may follow it, so that a dead end leaves trials for the others.
const TRIALS_FOR_A_START: usize = 24;
pub(super) const TRACED_TRIAL: Options = Options {
    trace: true,
    ..Options::TRIAL
};
const MAX_STEPS: usize = 8;
const MAX_OFFERED: usize = 4;

pub(super) struct Search<'a> {
    analyzer: &'a mut Analyzer,
    needs: Vec<Need>,
    trials: usize,
    /// How many of the trials lacked something.
    lacking: usize,
    last_round: Memory,
    this_round: Memory,
}

/// Candidates made one after another, and where they lead.
struct Attempt {
    steps: Vec<Rc<Candidate>>,
    workspace: Workspace,
    after: Analysis,
}

impl<'a> Search<'a> {
    pub fn new(analyzer: &'a mut Analyzer) -> Search<'a> {
        Search {
            last_round: std::mem::take(&mut analyzer.repairs),
            this_round: Memory::default(),
            analyzer,
            needs: Vec::new(),
            trials: 0,
            lacking: 0,
        }
    }

    /// What to load before the next round, if there is to be one.
    pub fn finish(self) -> Vec<Need> {
        if !self.needs.is_empty() {
            self.analyzer.repairs = self.this_round;
        }
        self.needs
    }

    pub fn is_spent(&self) -> bool {
        self.trials >= TRIALS_IN_ALL
    }

    pub fn analyze(&mut self, workspace: &Workspace, options: Options) -> Analysis {
        self.trials += 1;
        let analysis = self.analyzer.analyze(workspace, options);
        self.lacking += usize::from(!analysis.summary.needs.is_empty());
        analysis
            .summary
            .needs
            .iter()
            .for_each(|need| self.want(need.clone()));
        analysis
    }

    pub fn want(&mut self, need: Need) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    /// The repairs by editing text, best first. With `upstream`, also in published modules.
    pub fn by_editing(&mut self, goal: Goal, upstream: bool) -> Vec<Repair> {
        let topic = if upstream { "all edits" } else { "own edits" };
        match self.once(goal, topic.into(), &mut |search| {
            Answer::Edits(search.try_edits(goal, upstream))
        }) {
            Answer::Edits(repairs) => repairs,
            Answer::Release(_) => Vec::new(),
        }
    }

    /// What `probe` says of the releases that `topic` names.
    pub fn of_release(
        &mut self,
        goal: Goal,
        topic: String,
        probe: &mut dyn FnMut(&mut Search) -> Outcome,
    ) -> Outcome {
        match self.once(goal, topic, &mut |search| Answer::Release(probe(search))) {
            Answer::Release(outcome) => outcome,
            Answer::Edits(_) => Outcome::CannotTell,
        }
    }

    /// The last round's answer, or else a new one. One that loading could change is not kept.
    fn once(
        &mut self,
        goal: Goal,
        topic: String,
        ask: &mut dyn FnMut(&mut Search) -> Answer,
    ) -> Answer {
        let (question, lacking) = (Question::new(goal, topic), self.lacking);
        let answer = self.last_round.take(&question).unwrap_or_else(|| ask(self));
        let is_open = self.lacking != lacking
            || self.is_spent()
            || matches!(answer, Answer::Release(Outcome::CannotTell));
        if !is_open {
            self.this_round.keep(question, answer.clone());
        }
        answer
    }

    fn try_edits(&mut self, goal: Goal, upstream: bool) -> Vec<Repair> {
        let limit = (self.trials + TRIALS_FOR_ONE).min(TRIALS_IN_ALL);
        let (mut done, mut begun) = (Vec::<Attempt>::new(), Vec::new());
        for candidate in families::candidates(&Fault::new(&goal.before.plan, goal.problem)) {
            let is_wanted = upstream || !candidate.patch.touches_published;
            if is_wanted
                && self.trials < limit
                && !done.iter().any(|other| other.stands_for(&candidate))
            {
                match self.attempt(goal, goal.workspace, &[], candidate) {
                    Some((attempt, true)) => done.push(attempt),
                    Some((attempt, false)) => begun.push(attempt.steps[0].clone()),
                    None => {}
                }
            }
        }
        // A first step that is followed by what would have done alone was not needed.
        let enough: Vec<_> = done
            .iter()
            .map(|attempt| attempt.steps[0].class())
            .collect();
        for first in begun {
            if self.trials < limit
                && !done.iter().any(|other| other.stands_for(&first))
                && let Some((attempt, _)) = self.attempt(goal, goal.workspace, &[], first)
            {
                let limit = limit.min(self.trials + TRIALS_FOR_A_START);
                done.extend(self.complete(goal, &attempt, &enough, limit));
            }
        }
        sort_by_key(&mut done, |attempt| {
            (attempt.is_upstream(), attempt.rank(), attempt.steps.len())
        });
        let mut repairs: Vec<Repair> = Vec::new();
        for repair in done.iter().map(|attempt| attempt.repair(goal)) {
            let rivals = || repairs.iter().filter(|other| other.place == repair.place);
            if rivals().count() < MAX_OFFERED && rivals().all(|other| other.edits != repair.edits) {
                repairs.push(repair);
            }
        }
        repairs
    }

    /// `None` if it breaks something; otherwise with whether nothing is left to do.
    fn attempt(
        &mut self,
        goal: Goal,
        from: &Workspace,
        earlier: &[Rc<Candidate>],
        candidate: Rc<Candidate>,
    ) -> Option<(Attempt, bool)> {
        let mut edit = goal.repair("", RepairPlace::OwnFiles, String::new(), String::new());
        edit.edits.clone_from(&candidate.patch.edits);
        let workspace = edit.apply(from).ok()?;
        let after = self.analyze(&workspace, TRACED_TRIAL);
        let wrong = goal.still_wrong(&after.plan);
        let is_done = wrong.is_empty();
        let can_go_on = wrong.iter().all(|problem| families::may_apply(problem));
        let lacks_more = after
            .summary
            .needs
            .iter()
            .any(|need| !goal.before.summary.needs.contains(need));
        let steps: Vec<_> = earlier.iter().cloned().chain([candidate]).collect();
        let keeps_instances = || {
            let (before, after) = (&goal.before.plan, &after.plan);
            let mut rekeyed = steps.iter().flat_map(|step| &step.rekeyed);
            effects::keeps_instances(before, after)
                && !rekeyed.any(|block| addresses::keys_collide(before, after, block))
        };
        let is_sound = can_go_on && !lacks_more && (!is_done || keeps_instances());
        is_sound.then_some((
            Attempt {
                steps,
                workspace,
                after,
            },
            is_done,
        ))
    }

    fn complete(
        &mut self,
        goal: Goal,
        begun: &Attempt,
        enough: &[(&str, bool)],
        limit: usize,
    ) -> Option<Attempt> {
        let next = *goal.still_wrong(&begun.after.plan).first()?;
        let is_same =
            Identity::of(&begun.after.plan, next) == Identity::of(&goal.before.plan, goal.problem);
        let mut unfinished = Vec::new();
        for candidate in families::candidates(&Fault::new(&begun.after.plan, next)) {
            let is_needless = is_same && enough.contains(&candidate.class());
            let leaves_own_files = candidate.patch.touches_published && !begun.is_upstream();
            if self.trials < limit && !is_needless && !leaves_own_files {
                match self.attempt(goal, &begun.workspace, &begun.steps, candidate) {
                    Some((attempt, true)) => return Some(attempt),
                    Some((attempt, false))
                        if unfinished.len() < 3 && attempt.steps.len() < MAX_STEPS =>
                    {
                        unfinished.push(attempt)
                    }
                    _ => {}
                }
            }
        }
        unfinished
            .iter()
            .find_map(|attempt| self.complete(goal, attempt, enough, limit))
    }
}

impl Attempt {
    /// Candidates of one kind are ways of writing one repair.
    fn stands_for(&self, candidate: &Candidate) -> bool {
        self.steps[0].class() == candidate.class()
    }

    fn is_upstream(&self) -> bool {
        self.steps[0].patch.touches_published
    }

    fn rank(&self) -> Option<Rank> {
        self.steps.iter().map(|step| step.rank).max()
    }

    fn repair(&self, goal: Goal) -> Repair {
        let mut telling: Vec<&Candidate> = Vec::new();
        for step in &self.steps {
            if telling.iter().all(|other| other.kind != step.kind) {
                telling.push(step);
            }
        }
        let mut title = telling[0].title.clone();
        for later in &telling[1..] {
            let (initial, rest) = later.title.split_at(1);
            title += &format!(", then {}{rest}", initial.to_lowercase());
        }
        let explanations: Vec<&str> = telling.iter().map(|step| &*step.explanation).collect();
        let mut consequences = Vec::new();
        let (moved, about_addresses) = addresses::moves(
            &goal.before.plan,
            &self.after.plan,
            self.steps.iter().flat_map(|step| &step.rekeyed),
        );
        let stated = self
            .steps
            .iter()
            .flat_map(|step| step.consequences.iter().cloned());
        for sentence in stated
            .chain(about_addresses)
            .chain(effects::changed_values(goal.before, &self.after))
        {
            if !consequences.contains(&sentence) {
                consequences.push(sentence);
            }
        }
        let place = match self.is_upstream() {
            true => RepairPlace::Upstream,
            false => RepairPlace::OwnFiles,
        };
        Repair {
            edits: diff::edits(goal.workspace, &self.workspace),
            diff: diff::diff_naming(goal.workspace, &self.workspace, |file| {
                name_in_package(goal.workspace, file)
            }),
            consequences,
            moved,
            plans: self.after.summary.plans,
            checked: true,
            ..goal.repair(telling[0].kind, place, title, explanations.join(" "))
        }
    }
}

/// A patch for a published module names its files as its own repository does.
fn name_in_package<'a>(workspace: &Workspace, file: &'a str) -> &'a str {
    let installed = file
        .split_once(".terraform/modules/")
        .and_then(|(_, rest)| Some(rest.split_once('/')?.1));
    let loaded = workspace
        .packages
        .iter()
        .find_map(|package| match &package.state {
            PackageState::Loaded { dir, .. } => file.strip_prefix(dir.as_str())?.strip_prefix('/'),
            PackageState::Failed { .. } => None,
        });
    loaded.or(installed).unwrap_or(file)
}
