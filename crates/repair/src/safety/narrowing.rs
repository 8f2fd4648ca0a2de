//! Where an unknown is cut down or tested on its way, so that a few stand-ins no longer speak for
//! all that it could be: one in sixteen UUIDs starts with `a`.

use foreknown_plan::Plan;
use foreknown_syntax::{BinaryOperator, ExprKind};

use crate::expression::Expression;
use crate::module_file::ModuleFile;
use crate::trail::Trail;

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

/// The first such step behind the trail that is still unknown after the repair.
pub(super) fn step<'a>(trail: &Trail<'a>, after: &Plan) -> Option<Expression<'a>> {
    let mut steps = trail.operations();
    steps.retain(|step| narrows(*step));
    if steps.is_empty() {
        return None;
    }
    let left: Vec<Expression> = ModuleFile::in_every_module(after)
        .flat_map(ModuleFile::everything)
        .collect();
    steps.into_iter().find(|step| {
        let mut same = left.iter().filter(|code| code.means(*step));
        same.any(|code| code.has_unknown())
    })
}

fn narrows(code: Expression) -> bool {
    match &code.expr.kind {
        ExprKind::Conditional(choice) => code.with(&choice.condition).has_unknown(),
        ExprKind::Binary(binary) => binary.operator == BinaryOperator::Modulo,
        _ => code
            .as_call()
            .is_some_and(|(name, _)| FUNCTIONS.contains(&name)),
    }
}
