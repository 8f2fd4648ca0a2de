//! Where an unknown, or a mark, came from. Each step points back, so a cause is a walk and not a search.

use std::collections::HashSet;
use std::ops::Deref;
use std::rc::Rc;

use foreknown_base::{AttributePath, InstanceAddress, Site};

use crate::Value;

/// Longer chains take no more steps, so that dropping one cannot overflow the stack.
pub(crate) const MAX_REACH: u16 = 600;

/// The last step of a chain.
#[derive(Clone, Debug)]
pub struct Cause(Rc<Step>);

#[derive(Debug)]
pub struct Step {
    pub kind: StepKind,
    pub site: Site,
    /// The value after this step, where there is one to show.
    pub value: Option<Value>,
    /// The steps before it, the main one first. Of origins, only a deferred data source has any.
    pub from: Vec<Cause>,
    reach: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Origin(Origin),
    /// Why a data source is not read during the plan.
    Defers(Deferral),
    /// It is kept under a name, such as `var.pools`, at a path in that, such as `[0].email`.
    Named {
        name: Rc<str>,
        path: AttributePath,
    },
    /// As much comes out unknown as went in.
    Carries(Operation),
    /// More comes out unknown than went in.
    Spreads(Operation),
}

/// Addresses have their module path and no instance keys: `module.vpc.aws_subnet.private`.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The provider computes it during apply. `path` is `id` or `nodes[0].ip`.
    /// `guessed`: there are no facts for this provider, so it is only assumed.
    Computed {
        resource: InstanceAddress,
        path: Rc<str>,
        guessed: bool,
    },
    /// An attribute of a data source that is read during apply.
    Deferred {
        resource: InstanceAddress,
        path: Rc<str>,
    },
    /// A known attribute that a planned change makes other than it was.
    Changed {
        instance: InstanceAddress,
        attribute: Rc<str>,
    },
    /// `timestamp()`, `sensitive()`, or any operation that gives an unknown from known operands.
    Operation(Operation),
    /// An assumption of this name says that it is unknown.
    Assumed(Rc<str>),
    /// The variable, output or attribute with this address is declared sensitive or ephemeral.
    Declared(Rc<str>),
    /// foreknown cannot tell, for this reason: a clause such as "`module.vpc` is not loaded".
    Missing(Rc<str>),
    /// An error that has been reported. What follows from it is not reported again.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deferral {
    /// The `depends_on` of `holder`, a data source or module call, waits for `target`.
    DependsOn { holder: Rc<str>, target: Rc<str> },
    /// The data source refers directly to a resource that has a pending change.
    Reference { target: Rc<str> },
    /// It has a condition, and depends on a resource that has a pending change.
    Condition { target: Rc<str> },
    /// One of its arguments is not wholly known.
    Argument(Rc<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Function(Rc<str>),
    Operator(&'static str),
    For,
    Conditional,
    Index,
    Splat,
    Template,
    Conversion,
    /// A key in `{ (key) = value }`.
    ObjectKey,
    /// A `dynamic` block.
    Dynamic,
    /// A provider plans an attribute from an argument, or gives up on one with an unknown in it.
    Provider,
}

impl Operation {
    /// As a report's `through` has it.
    pub fn name(&self) -> &str {
        match self {
            Operation::Function(name) => name,
            Operation::Operator(symbol) => symbol,
            Operation::For => "for",
            Operation::Conditional => "conditional",
            Operation::Index => "index",
            Operation::Splat => "splat",
            Operation::Template => "template",
            Operation::Conversion => "type conversion",
            Operation::ObjectKey => "object key",
            Operation::Dynamic => "dynamic",
            Operation::Provider => "provider",
        }
    }
}

/// More steps than this behind one value add nothing to its explanation.
const MAX_LISTED_STEPS: usize = 2_000;

impl Cause {
    /// Every step behind these causes, each once and after those that it follows from.
    pub fn all_steps(causes: &[Cause]) -> Vec<&Cause> {
        let (mut steps, mut seen) = (Vec::new(), HashSet::new());
        let mut stack: Vec<_> = causes.iter().rev().map(|cause| (cause, false)).collect();
        while seen.len() < MAX_LISTED_STEPS
            && let Some((step, is_expanded)) = stack.pop()
        {
            if is_expanded {
                steps.push(step);
            } else if seen.insert(step.identity()) {
                stack.push((step, true));
                stack.extend(step.from.iter().rev().map(|earlier| (earlier, false)));
            }
        }
        steps
    }

    /// The first origin on each way back from these causes, each once, the main ones first.
    pub fn nearest_origins(causes: &[Cause]) -> Vec<&Cause> {
        let (mut origins, mut seen) = (Vec::new(), HashSet::new());
        let mut stack: Vec<&Cause> = causes.iter().rev().collect();
        while seen.len() < MAX_LISTED_STEPS
            && let Some(step) = stack.pop()
        {
            match step.kind {
                _ if !seen.insert(step.identity()) => {}
                StepKind::Origin(_) => origins.push(step),
                _ => stack.extend(step.from.iter().rev()),
            }
        }
        origins
    }

    pub fn new(kind: StepKind, site: Site, value: Option<Value>, from: Vec<Cause>) -> Cause {
        let value = value.filter(|value| value.summary().reach < MAX_REACH);
        let behind = from
            .iter()
            .map(Cause::reach)
            .chain(value.iter().map(|value| value.summary().reach));
        let reach = behind.max().unwrap_or(0) + 1;
        match from.first() {
            Some(main) if reach > MAX_REACH => main.clone(),
            _ => Cause(Rc::new(Step {
                kind,
                site,
                value,
                from,
                reach,
            })),
        }
    }

    pub fn origin(origin: Origin, site: Site) -> Cause {
        Cause::new(StepKind::Origin(origin), site, None, Vec::new())
    }

    /// The same for two causes only if they are one step.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }

    /// This step and each main step before it, back to an origin and what deferred that.
    pub fn main_chain(&self) -> impl Iterator<Item = &Cause> {
        std::iter::successors(Some(self), |cause| cause.from.first())
    }

    /// Whether it stands in for a value that an error took away.
    pub fn follows_error(&self) -> bool {
        self.main_chain()
            .any(|step| step.kind == StepKind::Origin(Origin::Error))
    }

    pub(crate) fn reach(&self) -> u16 {
        self.0.reach
    }
}

impl Deref for Cause {
    type Target = Step;

    fn deref(&self) -> &Step {
        &self.0
    }
}
