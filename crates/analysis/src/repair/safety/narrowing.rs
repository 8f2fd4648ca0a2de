//! Where an unknown is cut down or tested on its way, so that a few stand-ins no longer speak for
//! all that it could be: one in sixteen UUIDs starts with `a`.

use foreknown_plan::Plan;
use foreknown_syntax::{BinaryOperator, ExprKind};

use crate::repair::code::Code;
use crate::repair::fault::Fault;
use crate::repair::place::Place;

/// These can give equal or empty results for values that are neither.
const FUNCTIONS: [&str; 19] = [
    "basename",
    "ceil",
    "dirname",
    "floor",
    "formatdate",
    "lower",
    "max",
    "min",
    "regex",
    "regexall",
    "replace",
    "signum",
    "split",
    "substr",
    "title",
    "trim",
    "trimprefix",
    "trimsuffix",
    "upper",
];

/// The first such step behind the fault that is still unknown after the repair.
pub(super) fn step<'a>(fault: &Fault<'a>, after: &Plan) -> Option<Code<'a>> {
    let mut steps = fault.operations();
    steps.retain(|step| narrows(*step));
    if steps.is_empty() {
        return None;
    }
    let left: Vec<Code> = Place::in_every_module(after)
        .flat_map(Place::everything)
        .collect();
    steps.into_iter().find(|step| {
        let mut same = left.iter().filter(|code| code.text() == step.text());
        same.any(|code| code.has_unknown())
    })
}

fn narrows(code: Code) -> bool {
    match &code.expr.kind {
        ExprKind::Conditional(choice) => code.with(&choice.condition).has_unknown(),
        ExprKind::Binary(binary) => binary.operator == BinaryOperator::Modulo,
        _ => code
            .as_call()
            .is_some_and(|(name, _)| FUNCTIONS.contains(&name)),
    }
}
