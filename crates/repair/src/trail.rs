//! One finding to repair, with the steps and the code behind it.

use std::cell::OnceCell;
use std::collections::HashSet;

use foreknown_base::Behaviour;
use foreknown_plan::config::span;
use foreknown_plan::{Plan, Problem};
use foreknown_report::CauseKind;
use foreknown_value::{Cause, Origin, StepKind, Value};

use crate::expression::Expression;
use crate::module_file::{ModuleFile, Section};

/// Of the other errors, only so many are looked at for sharing a cause.
const MAX_FELLOWS: usize = 40;

pub(crate) struct Trail<'a> {
    pub plan: &'a Plan,
    pub problem: &'a Problem,
    /// Each after those that it follows from.
    pub steps: Vec<&'a Cause>,
    step_identities: HashSet<usize>,
    /// The expression that fails, if the finding points at one.
    pub failing: Option<Expression<'a>>,
    expressions: OnceCell<Vec<Expression<'a>>>,
}

/// What a finding still is after its text has moved: its block, and what is wrong with it.
#[derive(PartialEq)]
pub(crate) struct Identity {
    pub block: String,
    what: String,
}

impl Identity {
    pub fn of(plan: &Plan, problem: &Problem) -> Identity {
        let block = problem.site.and_then(|site| {
            let section = ModuleFile::of(plan, site)?.section_around(span(site))?;
            Some(format!("{}{}", section.at.prefix(), section.address()))
        });
        // The headline changes with the argument and the release, and the detail with the values.
        let what = match (&problem.blame, problem.is_error()) {
            (Some(blame), _) => format!("{:?} {:?}", problem.severity, blame.kind),
            (None, true) => format!("{} {}", problem.summary, problem.detail),
            (None, false) => problem.summary.to_string(),
        };
        Identity {
            block: block.unwrap_or_default(),
            what,
        }
    }
}

impl<'a> Trail<'a> {
    pub fn new(plan: &'a Plan, problem: &'a Problem) -> Trail<'a> {
        let steps = match &problem.blame {
            Some(blame) => Cause::all_steps(&blame.causes),
            None => Vec::new(),
        };
        let failing = problem
            .site
            .and_then(|site| Expression::at_site(plan, site));
        Trail {
            plan,
            problem,
            step_identities: steps.iter().map(|step| step.identity()).collect(),
            steps,
            failing,
            expressions: OnceCell::new(),
        }
    }

    pub fn kind(&self) -> Option<CauseKind> {
        self.problem.blame.as_ref().map(|blame| blame.kind)
    }

    pub fn engine_has(&self, behaviour: Behaviour) -> bool {
        self.plan.engine().has(behaviour)
    }

    pub fn section(&self) -> Option<Section<'a>> {
        let site = self.problem.site?;
        ModuleFile::of(self.plan, site)?.section_around(span(site))
    }

    /// The failing `for_each` of a resource or a module call.
    pub fn for_each(&self) -> Option<Expression<'a>> {
        self.section()?
            .argument("for_each")
            .filter(|code| self.failing.is_some_and(|failing| failing.is(*code)))
    }

    pub fn origins(&self) -> impl Iterator<Item = (&'a Cause, &'a Origin)> {
        self.steps.iter().filter_map(|step| match &step.kind {
            StepKind::Origin(origin) => Some((*step, origin)),
            _ => None,
        })
    }

    /// The expressions at which more becomes unknown, each once.
    pub fn spreading(&self) -> Vec<Expression<'a>> {
        self.code_of(|kind| matches!(kind, StepKind::Spreads(_)))
    }

    /// The expressions that pass the unknown on or spread it, each once.
    pub fn operations(&self) -> Vec<Expression<'a>> {
        self.code_of(|kind| matches!(kind, StepKind::Spreads(_) | StepKind::Carries(_)))
    }

    pub fn code_of(&self, is_wanted: impl Fn(&StepKind) -> bool) -> Vec<Expression<'a>> {
        let mut seen = Vec::new();
        let sites = self
            .steps
            .iter()
            .filter(|step| is_wanted(&step.kind))
            .map(|step| step.site);
        let sites = sites.filter(|site| is_new(&mut seen, (site.file, site.start, site.end)));
        sites
            .filter_map(|site| Expression::at_site(self.plan, site))
            .collect()
    }

    /// The `variable` blocks that the value goes through.
    pub fn variables(&self) -> Vec<Section<'a>> {
        let mut found: Vec<Section> = Vec::new();
        let mut seen = Vec::new();
        for step in &self.steps {
            if let StepKind::Named { name, .. } = &step.kind
                && name.contains(".var.")
                && is_new(&mut seen, name)
            {
                found.extend(crate::module_file::section_at(self.plan, name));
            }
        }
        found
    }

    /// Every expression on the way from the origins to the failure, with all its parts.
    pub fn expressions(&self) -> &[Expression<'a>] {
        self.expressions.get_or_init(|| {
            let mut waiting = self.code_of(|_| true);
            waiting.extend(self.failing);
            waiting.reverse();
            let (mut found, mut seen) = (Vec::new(), HashSet::new());
            while let Some(code) = waiting.pop() {
                let parts = code.parts().into_iter();
                for part in parts.filter(|part| seen.insert(std::ptr::from_ref(part.expr).addr())) {
                    waiting.extend(source_without_a_step(part).filter(|_| self.involves(part)));
                    found.push(part);
                }
            }
            found
        })
    }

    /// Whether an expression has one of the unknowns that lead to the failure.
    pub fn involves(&self, code: Expression) -> bool {
        code.values().iter().any(|value| self.holds(value))
    }

    fn holds(&self, value: &Value) -> bool {
        let is_step = |cause: &Cause| self.step_identities.contains(&cause.identity());
        value.has_unknown()
            && (value.own_cause().is_some_and(is_step)
                || value.members().any(|member| self.holds(member)))
    }

    /// The blocks whose `for_each` fails through this expression.
    pub fn consumers(&self, code: Expression) -> Vec<Section<'a>> {
        let problems = self.plan.findings.iter().map(|finding| &finding.problem);
        let others = problems
            .filter(|problem| problem.blame.is_some())
            .take(MAX_FELLOWS);
        let mut found: Vec<Section> = self.for_each().and(self.section()).into_iter().collect();
        for trail in others.map(|problem| Trail::new(self.plan, problem)) {
            let section = trail.for_each().and(trail.section());
            let section = section.filter(|section| !found.iter().any(|seen| seen.is(*section)));
            found.extend(section.filter(|_| trail.expressions().iter().any(|part| part.is(code))));
        }
        found
    }
}

/// `each.value` and a resource's own arguments pass a value on, and leave no step.
fn source_without_a_step(code: Expression<'_>) -> Option<Expression<'_>> {
    let (root, steps) = code.expr.as_reference()?;
    let mut names = steps.iter().filter_map(|step| step.as_attribute());
    match &**root {
        "each" => code.section()?.argument("for_each"),
        "var" | "local" | "module" | "data" => None,
        _ => code
            .at
            .section(&format!("{root}.{}", names.next()?))?
            .argument(names.next()?),
    }
}

fn is_new<T: PartialEq>(seen: &mut Vec<T>, item: T) -> bool {
    let is_new = !seen.contains(&item);
    seen.extend(is_new.then_some(item));
    is_new
}
