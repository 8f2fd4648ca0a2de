//! One diagnostic to repair, with the steps and the code behind it.

use std::cell::OnceCell;
use std::collections::HashSet;

use foreknown_base::Behaviour;
use foreknown_plan::diagnostics::MessageIdentity;
use foreknown_plan::{Diagnostic, Plan};
use foreknown_report::{CauseKind, Code, Severity};
use foreknown_value::{Cause, Origin, StepKind, Value};

use crate::expression::Expression;
use crate::meaning::name_of;
use crate::module_file::{Block, block_at};

/// Of the other errors, only so many are looked at for sharing a cause.
const MAX_FELLOWS: usize = 40;

pub(crate) struct Trail<'a> {
    pub plan: &'a Plan,
    pub diagnostic: &'a Diagnostic,
    /// Each after those that it follows from.
    pub steps: Vec<&'a Cause>,
    step_identities: HashSet<usize>,
    /// The expression that fails, if the diagnostic points at one.
    pub failing: Option<Expression<'a>>,
    expressions: OnceCell<Vec<Expression<'a>>>,
}

/// What a diagnostic still is after its text has moved: its block, and what is wrong with it.
#[derive(PartialEq)]
pub(crate) struct Identity {
    pub block: String,
    mistake: Mistake,
}

#[derive(PartialEq)]
enum Mistake {
    /// A value is unknown or marked. The code is no part of it: a repair may move the unknown from
    /// a `for_each` to a `count`.
    Blamed(Severity, CauseKind),
    Error(MessageIdentity),
    Remark(Code),
}

impl Identity {
    pub fn of(plan: &Plan, diagnostic: &Diagnostic) -> Identity {
        let block = diagnostic.site.and_then(|site| Block::around(plan, site));
        let mistake = match &diagnostic.blame {
            Some(blame) => Mistake::Blamed(diagnostic.severity, blame.kind),
            None if diagnostic.is_error() => {
                Mistake::Error(MessageIdentity(diagnostic.message.clone()))
            }
            None => Mistake::Remark(diagnostic.code()),
        };
        Identity {
            block: block.map(Block::full_address).unwrap_or_default(),
            mistake,
        }
    }
}

impl<'a> Trail<'a> {
    pub fn new(plan: &'a Plan, diagnostic: &'a Diagnostic) -> Trail<'a> {
        let steps = match &diagnostic.blame {
            Some(blame) => Cause::all_steps(&blame.causes),
            None => Vec::new(),
        };
        let failing = diagnostic
            .site
            .and_then(|site| Expression::at_site(plan, site));
        Trail {
            plan,
            diagnostic,
            step_identities: steps.iter().map(|step| step.identity()).collect(),
            steps,
            failing,
            expressions: OnceCell::new(),
        }
    }

    pub fn kind(&self) -> Option<CauseKind> {
        self.diagnostic.blame.as_ref().map(|blame| blame.kind)
    }

    pub fn engine_has(&self, behaviour: Behaviour) -> bool {
        self.plan.engine().has(behaviour)
    }

    pub fn block(&self) -> Option<Block<'a>> {
        Block::around(self.plan, self.diagnostic.site?)
    }

    /// The failing `for_each` of a resource or a module call.
    pub fn for_each(&self) -> Option<Expression<'a>> {
        let for_each = self.block()?.argument("for_each")?;
        self.failing?.is(for_each).then_some(for_each)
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
        let mut seen = HashSet::new();
        let wanted = self.steps.iter().filter(|step| is_wanted(&step.kind));
        wanted
            .filter(|step| seen.insert((step.site.file, step.site.start, step.site.end)))
            .filter_map(|step| Expression::at_site(self.plan, step.site))
            .collect()
    }

    /// The `variable` blocks that the value goes through.
    pub fn variables(&self) -> Vec<Block<'a>> {
        let mut seen = HashSet::new();
        let variables = self.steps.iter().filter_map(|step| self.variable_of(step));
        variables
            .filter(|variable| seen.insert(variable.full_address()))
            .collect()
    }

    /// The `variable` block, if a step takes the value into a module.
    pub fn variable_of(&self, step: &Cause) -> Option<Block<'a>> {
        let StepKind::Named { name, .. } = &step.kind else {
            return None;
        };
        block_at(self.plan, name).filter(|block| block.kind() == "variable" && !block.at.is_root())
    }

    /// Every expression on the way from the origins to the failure, with all its parts.
    pub fn expressions(&self) -> &[Expression<'a>] {
        self.expressions.get_or_init(|| {
            let mut waiting = self.code_of(|_| true);
            waiting.extend(self.failing);
            waiting.reverse();
            let (mut found, mut seen) = (Vec::new(), HashSet::new());
            while let Some(code) = waiting.pop() {
                for part in code.parts() {
                    if !seen.insert(std::ptr::from_ref(part.expr)) {
                        continue;
                    }
                    if self.involves(part) {
                        waiting.extend(source_without_a_step(part));
                    }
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
    pub fn consumers(&self, code: Expression) -> Vec<Block<'a>> {
        let mut found = Vec::from_iter(self.for_each().and(self.block()));
        let diagnostics = self.plan.diagnostics.iter();
        for diagnostic in diagnostics
            .filter(|diagnostic| diagnostic.blame.is_some())
            .take(MAX_FELLOWS)
        {
            let trail = Trail::new(self.plan, diagnostic);
            if let Some(block) = trail.for_each().and(trail.block())
                && !found.iter().any(|seen| seen.is(block))
                && trail.expressions().iter().any(|part| part.is(code))
            {
                found.push(block);
            }
        }
        found
    }
}

/// `each.value` and a resource's own arguments pass a value on, and leave no step.
fn source_without_a_step(code: Expression<'_>) -> Option<Expression<'_>> {
    if code.prefix("each").is_some() {
        return code.block()?.argument("for_each");
    }
    let resource = code
        .referenced_block()
        .filter(|block| block.kind() == "resource")?;
    let mut names = code.steps()[1..].iter().filter_map(name_of);
    names.find_map(|name| resource.argument(name))
}
