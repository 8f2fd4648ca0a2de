//! Which trials to make, and the rows that their verdicts come to.

use std::collections::BTreeMap;

use foreknown_report::{
    CauseKind, Contract, ContractFailure, ContractRow, Diagnostic, MustBeKnown,
};

use super::shape::{Inputs, Kind, MAX_DEPTH, PartId, Unset};
use super::trials::{MAX_TRIALS, Setup, Trials, Verdict};

/// Gives a contract its rows and notes.
pub fn fill<'a>(contract: &mut Contract, trials: Trials<'a>, inputs: &'a Inputs) {
    let mut survey = Survey {
        trials,
        inputs,
        rows: BTreeMap::new(),
        plain: Vec::new(),
    };
    survey.trials.complete_defaults();
    for &input in &survey.trials.given {
        let name = &inputs.inputs[input].name;
        contract.notes.push(format!(
            "The module fails without `{name}`, so that is taken to be set."
        ));
    }
    let usual = survey.trials.control(&Setup::default());
    survey.at_defaults();
    survey.behind_gates();

    // What is wrong whatever the inputs may hide what is wrong with them.
    let is_blind = usual.iter().any(|finding| {
        finding
            .cause
            .as_ref()
            .is_none_or(|cause| cause.kind == CauseKind::Undetermined)
    });
    for row in survey
        .rows
        .values_mut()
        .filter(|row| is_blind && row.must_be_known == MustBeKnown::No)
    {
        row.must_be_known = MustBeKnown::CannotTell;
    }
    for finding in usual.iter().take(5) {
        let ContractFailure {
            summary,
            file,
            line,
            ..
        } = survey.failure(finding);
        contract.notes.push(format!(
            "Even with every input known: {summary}, at `{file}:{line}`."
        ));
    }
    if survey.trials.count >= MAX_TRIALS {
        contract.notes.push(format!(
            "The search stopped at its limit of {MAX_TRIALS} trials."
        ));
    }
    contract.inputs = survey.rows.into_values().collect();
    contract.trials = survey.trials.count;
    contract.needs = survey.trials.needs;
}

struct Survey<'a> {
    trials: Trials<'a>,
    inputs: &'a Inputs,
    rows: BTreeMap<PartId, ContractRow>,
    /// Structured inputs that must be known as a whole, and whose made-up samples the module takes.
    plain: Vec<usize>,
}

impl Survey<'_> {
    fn at_defaults(&mut self) {
        let wholes: Vec<PartId> = self.inputs.inputs.iter().map(|input| input.whole).collect();
        wholes.iter().for_each(|&whole| _ = self.row(whole));
        for (whole, verdict) in self.trials.search(&Setup::default(), &wholes) {
            self.record(whole, verdict, Vec::new());
            self.parts_of(self.inputs.parts[whole].input, None);
        }
    }

    /// Tries again, with each gate open in turn, all that passed at the defaults.
    fn behind_gates(&mut self) {
        let Inputs { inputs, parts } = self.inputs;
        let passed = self
            .rows
            .iter()
            .filter(|(_, row)| row.must_be_known == MustBeKnown::No)
            .map(|(&id, _)| id);
        let is_tried = |&id: &PartId| {
            parts[id].depth == 0
                || (parts[id].range.len() == 1 && self.plain.contains(&parts[id].input))
        };
        let passed: Vec<PartId> = passed.filter(is_tried).collect();
        let mut closed: Vec<usize> = (0..inputs.len()).collect();
        while let Some(at) = closed.iter().position(|&input| self.is_gate(input)) {
            let gate = closed.remove(at);
            let setup = Setup {
                gate: Some(gate),
                sampled: self.plain.clone(),
                members: 2,
                ..Setup::default()
            };
            let others: Vec<PartId> = passed
                .iter()
                .copied()
                .filter(|&id| parts[id].input != gate)
                .collect();
            for (id, verdict) in self.trials.search(&setup, &others) {
                if matches!(verdict, Verdict::Fails { .. }) {
                    self.record(id, verdict, vec![self.opened(gate)]);
                    if parts[id].depth == 0 {
                        self.parts_of(parts[id].input, Some(gate));
                    }
                }
            }
        }
    }

    /// Any switch, and anything empty whose value has been seen to reach a failure.
    fn is_gate(&self, index: usize) -> bool {
        let input = &self.inputs.inputs[index];
        match input.default {
            _ if self.trials.given.contains(&index) => false,
            Unset::Bool(_) => true,
            Unset::Empty => {
                self.inputs.parts[input.whole].kind == Kind::Bool
                    || self.rows[&input.whole].is_required()
                    || self.trials.suspects.contains(&input.whole)
            }
            Unset::Required | Unset::Other => false,
        }
    }

    /// Where the whole of an input may be unknown, so may its parts; this is for the others.
    fn parts_of(&mut self, input: usize, gate: Option<usize>) {
        let parts = &self.inputs.parts;
        let inside = parts[self.inputs.inputs[input].whole].range.clone();
        let inside = inside.start + 1..inside.end;
        if inside.is_empty() {
            return;
        }
        // The parts of one search must not hold each other: all leaves, then each depth of the rest.
        let mut layers = vec![Vec::new(); MAX_DEPTH + 1];
        for id in inside.clone() {
            let is_leaf = parts[id].range.len() == 1;
            layers[if is_leaf { 0 } else { parts[id].depth }].push(id);
        }
        let sizes = if self.inputs.has_collection(input) {
            1..=2
        } else {
            1..=1
        };
        let (mut is_plain, mut is_refused) = (true, false);
        let mut verdicts: Vec<Vec<(usize, Verdict)>> = inside.clone().map(|_| Vec::new()).collect();
        for members in sizes.clone() {
            let mut setup = Setup {
                gate,
                sampled: vec![input],
                members,
                ..Setup::default()
            };
            if self.trials.refuses(&setup) {
                (is_plain, setup.opaque) = (false, true);
                let usual = self.trials.control(&Setup::default()).to_vec();
                setup = self.trials.completed(setup, usual);
                is_refused |= self.trials.refuses(&setup);
            }
            for (id, verdict) in layers
                .iter()
                .flat_map(|layer| self.trials.search(&setup, layer))
            {
                verdicts[id - inside.start].push((members, verdict));
            }
        }
        if is_plain && gate.is_none() {
            self.plain.push(input);
        }
        for (id, verdicts) in inside.zip(verdicts) {
            self.row(id);
            let (mut failures, doubts): (Vec<_>, Vec<_>) = verdicts
                .into_iter()
                .partition(|(_, verdict)| matches!(verdict, Verdict::Fails { .. }));
            let with_any_size = failures.len() == sizes.clone().count();
            let Some((members, verdict)) = failures.pop() else {
                if is_refused || !doubts.is_empty() {
                    self.record(id, Verdict::CannotTell, Vec::new());
                }
                continue;
            };
            let size = (!with_any_size).then_some(if members == 1 {
                "with one member"
            } else {
                "with two or more members"
            });
            let clauses = gate
                .map(|gate| self.opened(gate))
                .into_iter()
                .chain(size.map(Into::into));
            self.record(id, verdict, clauses.collect());
        }
    }

    fn opened(&self, gate: usize) -> String {
        let input = &self.inputs.inputs[gate];
        match (input.default, self.inputs.parts[input.whole].kind) {
            (Unset::Bool(default), _) => format!("when `{} = {}`", input.name, !default),
            (_, Kind::Bool) => format!("when `{} = true`", input.name),
            _ => format!("when `{}` is set", input.name),
        }
    }

    fn row(&mut self, id: PartId) -> &mut ContractRow {
        self.rows.entry(id).or_insert_with(|| ContractRow {
            path: self.inputs.parts[id].path.clone(),
            must_be_known: MustBeKnown::No,
            conditions: Vec::new(),
            failure: None,
        })
    }

    fn record(&mut self, id: PartId, verdict: Verdict, mut clauses: Vec<String>) {
        let Verdict::Fails {
            finding,
            with_others,
        } = verdict
        else {
            let row = self.row(id);
            if !row.is_required() {
                row.must_be_known = MustBeKnown::CannotTell;
            }
            return;
        };
        if with_others {
            clauses.push("depending on the attributes beside it".into());
        } else if !finding.is_error() {
            clauses.push("depending on other values".into());
        }
        let failure = self.failure(&finding);
        let row = self.row(id);
        row.failure.get_or_insert(failure);
        if clauses.is_empty() {
            row.must_be_known = MustBeKnown::Always;
        } else {
            row.must_be_known = MustBeKnown::Sometimes;
            row.conditions.push(clauses.join(", "));
        }
    }

    fn failure(&self, finding: &Diagnostic) -> ContractFailure {
        let location = finding.location.clone().unwrap_or_default();
        ContractFailure {
            summary: finding.summary.clone(),
            file: self.trials.subject.name_of(&location.file),
            line: location.line,
            through: finding
                .cause
                .iter()
                .flat_map(|cause| cause.through.clone())
                .collect(),
        }
    }
}
