//! From a site to its place, its text and its expression.

use foreknown_plan::Plan;
use foreknown_plan::config::span;
use foreknown_report::Location;
use foreknown_syntax::{Expr, ExprKind};
use foreknown_value::Site;

use crate::prose::one_line;
use crate::secrets::Screen;

pub(crate) fn location(plan: &Plan, site: Site) -> Option<Location> {
    let source = plan.source(site.file).filter(|_| site != Site::default())?;
    Some(source.location(span(site)))
}

pub(crate) fn snippet(plan: &Plan, screen: &Screen, site: Site) -> String {
    plan.source(site.file).map_or_else(String::new, |source| {
        one_line(&screen.code(plan, &source, span(site)))
    })
}

/// Follows a path such as `[0].email` into a literal, as far as the literal goes.
pub(crate) fn part_of<'a>(expr: &'a Expr, path: &str) -> &'a Expr {
    let (step, rest) = match path.strip_prefix("[\"") {
        Some(quoted) => quoted.split_once("\"]").unwrap_or((quoted, "")),
        None => {
            let body = path.get(1..).unwrap_or_default();
            let (step, rest) = body.split_at(body.find(['.', '[']).unwrap_or(body.len()));
            (step.trim_end_matches(']'), rest)
        }
    };
    let inner = match &expr.kind {
        _ if path.is_empty() => None,
        ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) => {
            return part_of(inner, path);
        }
        ExprKind::Tuple(members) => step
            .parse()
            .ok()
            .and_then(|index: usize| members.get(index)),
        ExprKind::Object(items) => {
            let item = items
                .iter()
                .rfind(|item| item.key.as_string().is_some_and(|key| &**key == step));
            item.map(|item| &item.value)
        }
        _ => None,
    };
    inner.map_or(expr, |inner| part_of(inner, rest))
}
