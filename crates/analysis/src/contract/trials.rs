//! Calls the module with some parts unknown, and finds which of them break the plan.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use foreknown_plan::paths;
use foreknown_report::{Assumed, CauseKind, Diagnostic, Need, Severity};
use foreknown_value::quoted;

use super::shape::{Inputs, PartId, Sample, Unset, unknown_name};
use super::subject::{CALLER, Subject};
use crate::{Analyzer, Options};

pub const MAX_TRIALS: u32 = 5_000;
const MAX_COMPLETIONS: usize = 12;

/// A call of the module in which everything is known. Inputs that it does not name keep their
/// defaults, and are opaque if they have none.
#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    /// An input that is turned from its default: a boolean flipped, or something empty filled.
    pub gate: Option<usize>,
    /// Inputs that are given samples.
    pub sampled: Vec<usize>,
    pub members: usize,
    pub opaque: bool,
    pub full: bool,
    /// Inputs that have a default, but that this setup fails without. They are opaque.
    pub given: Vec<usize>,
}

pub enum Verdict {
    Fails {
        finding: Box<Diagnostic>,
        /// Only when the optional keys around it are set too.
        with_others: bool,
    },
    CannotTell,
}

pub struct Trials<'a> {
    analyzer: &'a mut Analyzer,
    pub subject: Subject,
    inputs: &'a Inputs,
    pub count: u32,
    pub needs: Vec<Need>,
    controls: Vec<(Setup, Rc<[Diagnostic]>)>,
    /// Parts that a failure has named, even if they pass alone.
    pub suspects: Vec<PartId>,
    /// Inputs that have a default, but are required in practice.
    pub given: Vec<usize>,
}

impl<'a> Trials<'a> {
    pub fn new(analyzer: &'a mut Analyzer, subject: Subject, inputs: &'a Inputs) -> Self {
        Trials {
            analyzer,
            subject,
            inputs,
            count: 0,
            needs: Vec::new(),
            controls: Vec::new(),
            suspects: Vec::new(),
            given: Vec::new(),
        }
    }

    /// Many modules fail with their defaults alone, as when `region = null` is put in a string.
    pub fn complete_defaults(&mut self) {
        self.given = self.completed(Setup::default(), Vec::new()).given;
        if !self.given.is_empty() {
            self.controls.clear();
        }
    }

    /// For each error that is not `hopeless`, finds an empty input that mends it when it is set.
    pub fn completed(&mut self, mut setup: Setup, mut hopeless: Vec<Diagnostic>) -> Setup {
        for _ in 0..MAX_COMPLETIONS {
            let findings = self.control(&setup);
            let Some(error) = findings
                .iter()
                .find(|found| found.is_error() && !is_among(found, &hopeless))
            else {
                break;
            };
            let is_empty = |&index: &usize| {
                self.inputs.inputs[index].default == Unset::Empty && !self.is_given(&setup, index)
            };
            let candidates: Vec<usize> = (0..self.inputs.inputs.len()).filter(is_empty).collect();
            match self.mending(&setup, error, &candidates) {
                Some(input) => setup.given.push(input),
                None => hopeless.push(error.clone()),
            }
        }
        setup
    }

    fn mending(
        &mut self,
        setup: &Setup,
        error: &Diagnostic,
        candidates: &[usize],
    ) -> Option<usize> {
        let mut fuller = setup.clone();
        fuller.given.extend(candidates);
        match candidates {
            _ if is_among(error, &self.control(&fuller)) => None,
            [] | [_] => candidates.first().copied(),
            _ => candidates
                .chunks(candidates.len().div_ceil(2))
                .find_map(|half| self.mending(setup, error, half)),
        }
    }

    fn is_given(&self, setup: &Setup, input: usize) -> bool {
        self.given.contains(&input) || setup.given.contains(&input)
    }

    /// The findings with nothing unknown.
    pub fn control(&mut self, setup: &Setup) -> Rc<[Diagnostic]> {
        if let Some((_, findings)) = self.controls.iter().find(|(tried, _)| tried == setup) {
            return findings.clone();
        }
        let findings: Rc<[Diagnostic]> = self.run(setup, &[]).into();
        self.controls.push((setup.clone(), findings.clone()));
        findings
    }

    /// Whether the module finds more fault with this setup than with its defaults.
    pub fn refuses(&mut self, setup: &Setup) -> bool {
        let usual = self.control(&Setup::default());
        self.control(setup)
            .iter()
            .any(|finding| finding.severity != Severity::Warning && !is_among(finding, &usual))
    }

    /// The parts that cannot be unknown on their own; none of them may be inside another.
    ///
    /// More unknowns never mend a plan, so parts that pass together pass alone. A failure's
    /// origins name the suspects, and only those are tried one by one.
    pub fn search(&mut self, setup: &Setup, parts: &[PartId]) -> Vec<(PartId, Verdict)> {
        let mut found = Vec::new();
        let mut groups = vec![parts.to_vec()];
        while let Some(group) = groups.pop() {
            if self.count >= MAX_TRIALS {
                found.extend(group.into_iter().map(|part| (part, Verdict::CannotTell)));
                continue;
            }
            let findings = match group[..] {
                [] => continue,
                [part] => {
                    found.extend(
                        self.alone(setup, part, false)
                            .map(|verdict| (part, verdict)),
                    );
                    continue;
                }
                _ => self.news(setup, &group),
            };
            let (suspects, rest): (Vec<_>, Vec<_>) = group
                .iter()
                .partition(|&&part| findings.iter().any(|finding| blames(finding, part)));
            if !suspects.is_empty() {
                self.suspects.extend(&suspects);
                for part in suspects {
                    found.extend(self.alone(setup, part, true).map(|verdict| (part, verdict)));
                }
                groups.push(rest);
            } else if !findings.is_empty() {
                groups.extend(rest.chunks(rest.len().div_ceil(2)).map(<[_]>::to_vec));
            }
        }
        found
    }

    fn alone(&mut self, setup: &Setup, part: PartId, is_suspect: bool) -> Option<Verdict> {
        let mut setup = setup.clone();
        setup
            .sampled
            .retain(|&input| input == self.inputs.parts[part].input);
        let failure = |findings: &[Diagnostic], with_others| {
            let unknown = findings.iter().filter(|finding| is_from_unknown(finding));
            let finding = unknown
                .min_by_key(|finding| (finding.severity, !blames(finding, part), finding.masked))?;
            Some(Verdict::Fails {
                finding: Box::new(finding.clone()),
                with_others,
            })
        };
        let findings = self.news(&setup, &[part]);
        if !findings.is_empty() {
            return failure(&findings, false).or(Some(Verdict::CannotTell));
        }
        if !is_suspect || self.inputs.parts[part].depth == 0 {
            return None;
        }
        (setup.full, setup.opaque) = (true, true);
        failure(&self.news(&setup, &[part]), true)
    }

    /// The findings that the unknowns bring.
    fn news(&mut self, setup: &Setup, unknown: &[PartId]) -> Vec<Diagnostic> {
        let mut findings = self.run(setup, unknown);
        let usual = self.control(&Setup::default());
        findings.retain(|finding| {
            unknown.iter().any(|&part| blames(finding, part))
                || !(is_among(finding, &usual) || is_among(finding, &self.control(setup)))
        });
        findings
    }

    /// Errors, and whatever else keeps the verdict from being "plans".
    fn run(&mut self, setup: &Setup, unknown: &[PartId]) -> Vec<Diagnostic> {
        self.count += 1;
        let text = self.caller(setup, unknown);
        let workspace = &mut self.subject.workspace;
        workspace
            .files
            .insert(format!("{CALLER}/main.tf"), text.into());
        let assumption = |&part| (format!("var.{}", unknown_name(part)), Assumed::Unknown);
        workspace.assumptions = unknown.iter().map(assumption).collect();
        let analysis = self.analyzer.analyze(workspace, Options::UNSCREENED);
        let report = analysis.summary();
        for need in &report.needs {
            if !self.needs.contains(need) {
                self.needs.push(need.clone());
            }
        }
        report
            .diagnostics
            .iter()
            .filter(|finding| finding.is_error() || finding.inconclusive)
            .cloned()
            .collect()
    }

    fn caller(&self, setup: &Setup, unknown: &[PartId]) -> String {
        let source = quoted(&paths::relative(CALLER, &self.subject.dir));
        let mut text = format!("module \"subject\" {{\n  source = {source}\n");
        text += &self.subject.providers.argument;
        let mut variables = BTreeMap::new();
        for (index, input) in self.inputs.inputs.iter().enumerate() {
            let is_gate = setup.gate == Some(index);
            let is_sampled = setup.sampled.contains(&index);
            let mut sample = Sample {
                unknown,
                members: setup.members.max(1),
                opaque: setup.opaque && !is_gate,
                full: setup.full && !is_gate,
                variables: &mut variables,
            };
            let value = match input.default {
                Unset::Bool(default) if is_gate => (!default).to_string(),
                _ if is_gate || is_sampled || unknown.contains(&input.whole) => {
                    self.inputs.write(input.whole, 1, &mut sample)
                }
                default if default == Unset::Required || self.is_given(setup, index) => {
                    variables.insert(
                        input.name.clone(),
                        self.inputs.parts[input.whole].kind.type_name(),
                    );
                    format!("var.{}", input.name)
                }
                _ => continue,
            };
            _ = writeln!(text, "  {} = {value}", input.name);
        }
        text += "}\n";
        text += &self.subject.providers.requirements;
        for (name, type_name) in variables {
            _ = writeln!(text, "variable \"{name}\" {{\n  type = {type_name}\n}}");
        }
        text
    }
}

fn is_from_unknown(finding: &Diagnostic) -> bool {
    finding
        .cause
        .as_ref()
        .is_some_and(|cause| cause.kind == CauseKind::Unknown)
}

fn blames(finding: &Diagnostic, part: PartId) -> bool {
    let name = format!("var.{}", unknown_name(part));
    let mut origins = finding.cause.iter().flat_map(|cause| &cause.origins);
    origins.any(|origin| {
        origin
            .strip_prefix(&name)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    })
}

/// Lines of the generated caller move from trial to trial, so they are not compared.
fn is_among(finding: &Diagnostic, others: &[Diagnostic]) -> bool {
    fn place(finding: &Diagnostic) -> Option<(&str, u32)> {
        let location = finding
            .location
            .as_ref()
            .filter(|location| !location.file.starts_with(CALLER))?;
        Some((&location.file, location.start))
    }
    others.iter().any(|other| {
        (other.severity, other.code, place(other))
            == (finding.severity, finding.code, place(finding))
    })
}
