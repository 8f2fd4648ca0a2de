//! From a site to its place, its text and its expression.

use foreknown_base::PathStep;
use foreknown_base::prose::one_line;
use foreknown_plan::Plan;
use foreknown_report::Location;
use foreknown_syntax::{Expr, ExprKind};
use foreknown_value::Site;

use crate::secrets::Screen;

pub(crate) fn location(plan: &Plan, site: Site) -> Option<Location> {
    if site == Site::default() {
        return None;
    }
    Some(plan.source(site.file)?.location(site.span()))
}

pub(crate) fn snippet(plan: &Plan, screen: &Screen, site: Site) -> String {
    plan.source(site.file).map_or_else(String::new, |source| {
        one_line(&screen.code(plan, &source, site.span()))
    })
}

/// Follows a path into a literal, as far as the literal goes.
pub(crate) fn part_of<'a>(expr: &'a Expr, path: &[PathStep]) -> &'a Expr {
    let Some((step, rest)) = path.split_first() else {
        return expr;
    };
    let member = match (&expr.kind, step) {
        (ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner), _) => {
            return part_of(inner, path);
        }
        (ExprKind::Tuple(members), PathStep::Index(index)) => members.get(*index),
        (ExprKind::Object(items), PathStep::Key(key)) => {
            let item = items.iter().rfind(|item| item.key.as_string() == Some(key));
            item.map(|item| &item.value)
        }
        _ => None,
    };
    member.map_or(expr, |member| part_of(member, rest))
}
