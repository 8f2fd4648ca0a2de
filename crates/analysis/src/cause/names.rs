//! What a report calls the steps of a cause.

use foreknown_value::{Cause, Deferral, Operation, Origin, StepKind};

pub(super) fn origin_name(origin: &Origin) -> Option<String> {
    match origin {
        Origin::Computed { resource, path, .. } | Origin::Deferred { resource, path } => {
            // The unknown parts of one attribute are one origin.
            Some(match path.split(['.', '[']).next().unwrap_or_default() {
                "" => resource.to_string(),
                attribute => format!("{resource}.{attribute}"),
            })
        }
        Origin::Changed {
            instance,
            attribute,
        } => Some(format!("{instance}.{attribute}")),
        Origin::Operation(Operation::Function(name)) => Some(format!("{name}()")),
        Origin::Operation(operation) => Some(operation.name().into()),
        Origin::Assumed(name) | Origin::Declared(name) => Some(name.to_string()),
        Origin::Missing(_) | Origin::Error => None,
    }
}

pub(super) fn through_name(step: &Cause) -> Option<String> {
    match &step.kind {
        StepKind::Spreads(operation) => Some(operation.name().into()),
        StepKind::Defers(Deferral::DependsOn { .. }) => Some("depends_on".into()),
        _ => None,
    }
}

/// A name as its own module writes it.
pub(super) fn local_name(name: &str) -> &str {
    let start = [".var.", ".local."]
        .into_iter()
        .find_map(|word| name.rfind(word));
    start.map_or(name, |dot| &name[dot + 1..])
}

pub(super) fn is_input(name: &str) -> bool {
    name.contains(".var.")
}
