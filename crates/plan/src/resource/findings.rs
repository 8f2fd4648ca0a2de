//! What a provider's rules found, as problems with a place.

use foreknown_providers::checks::Finding;
use foreknown_syntax::{Expr, ExprKind, StepKind as Access};
use foreknown_value::{Doubt, Origin, Site, StepKind, symbol};

use crate::config::Declared;
use crate::{Blame, Problem};

/// `header` is the block's, in the module instance that is being planned.
pub(super) fn problem(finding: Finding, declared: &Declared, header: Site) -> Option<Problem> {
    let mut site = header;
    if let Some(field) = finding.field {
        if finding.is_ignorable && ignores_changes(declared, field) {
            return None;
        }
        let mut blocks = declared.blocks().map(|(_, block)| block);
        let block =
            blocks.find(|block| *block.kind.text == *field || block.label(0) == Some(field));
        let argument = || {
            declared
                .body()
                .attribute(field)
                .map(|argument| argument.name.span)
        };
        if let Some(span) = block.map(|block| block.header).or_else(argument) {
            (site.file, site.start, site.end) = (declared.file_of(field), span.start, span.end);
        }
    }
    let Finding {
        summary, detail, ..
    } = finding;
    let Some(unknown) = &finding.unknown else {
        let report = if finding.is_error {
            Problem::error
        } else {
            Problem::warning
        };
        return Some(report(summary, detail, site));
    };
    let blame = Blame::unknown(unknown);
    let problem = match unknown.doubt()? {
        Doubt::Opaque(_) => return None,
        Doubt::Unknown => Problem::error(summary, detail, site),
        Doubt::UnknownIf(name) => {
            let name = symbol::display(&name);
            Problem::inconclusive(
                summary,
                format!("This fails if `{name}` selects the unknown value. {detail}"),
                site,
            )
        }
        Doubt::Undetermined => {
            let mut steps = blame.causes.first()?.main_chain();
            if steps.any(|step| step.kind == StepKind::Origin(Origin::Error)) {
                return None;
            }
            let detail = "This fails if a value that the provider checks is unknown, and foreknown cannot tell whether it is.";
            Problem::inconclusive(summary, detail, site)
        }
    };
    Some(problem.blaming(blame))
}

fn ignores_changes(declared: &Declared, field: &str) -> bool {
    let covers = |expr: &Expr| match (expr.as_string(), expr.as_reference()) {
        (Some(quoted), _) => [field, "*"].contains(&quoted.trim_end_matches(".0")),
        (_, Some((root, steps))) => {
            **root == *field
                && steps
                    .iter()
                    .all(|step| matches!(step.kind, Access::Index(_)))
        }
        _ => expr.kind == ExprKind::Unread,
    };
    let ignores_all = (declared
        .blocks_of("lifecycle")
        .chain(declared.overriding_lifecycles()))
    .filter_map(|(_, block)| block.body.attribute("ignore_changes"))
    .any(|list| list.value.as_keyword() == Some("all"));
    ignores_all
        || declared.ignored().is_some_and(|list| {
            matches!(&list.expr().kind, ExprKind::Tuple(members) if members.iter().any(covers))
        })
}
