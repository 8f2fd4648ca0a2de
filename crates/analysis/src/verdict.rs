//! The answer in one sentence.

use foreknown_report::{CauseKind, ConditionStatus, Diagnostic, Report};

pub(crate) fn of(report: &Report, plan: &foreknown_plan::Plan) -> String {
    sentence(report, plan.instance_addresses().count())
}

pub(crate) fn sentence(report: &Report, instances: usize) -> String {
    let mut errors = report.errors();
    if let Some(first) = errors.next() {
        let more = match errors.count() {
            0 => String::new(),
            count => format!(" (and {})", counted(count, "more error")),
        };
        return format!("This will not plan: {}{more}.", failure(first));
    }
    if report.plans.is_none() {
        let doubt = report
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.inconclusive);
        return format!(
            "foreknown cannot tell whether this plans: {}.",
            doubt.map_or("something is still to be loaded".into(), obstacle)
        );
    }
    let waiting = report
        .conditions
        .iter()
        .filter(|condition| condition.status == ConditionStatus::Waits)
        .count();
    let mut sentence = match instances {
        0 => "This plans, with no resources".to_string(),
        _ => format!(
            "This plans, with {}",
            counted(instances, "resource instance")
        ),
    };
    if waiting > 0 {
        sentence += &format!(" and {} left for apply", counted(waiting, "condition"));
    }
    sentence + "."
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn failure(error: &Diagnostic) -> String {
    let place = error.location.as_ref().map_or_else(String::new, |at| {
        format!(" in `{}`, line {}", short_path(&at.file), at.line)
    });
    let argument = ["for_each", "count", "enabled"]
        .into_iter()
        .find(|name| error.summary == format!("Invalid {name} argument"));
    let origin = error
        .cause
        .as_ref()
        .and_then(|cause| Some((cause.kind, cause.origins.first()?)));
    match (argument, origin) {
        (Some(argument), Some((kind, origin))) => {
            let state = match kind {
                CauseKind::Sensitive => "is sensitive",
                CauseKind::Ephemeral => "is ephemeral",
                _ => "is known only after apply",
            };
            format!("the `{argument}`{place}, depends on `{origin}`, which {state}")
        }
        _ => format!("“{}”{place}", error.summary),
    }
}

/// A file with the folder that it is in: an installed module's whole path is long, and says little.
fn short_path(path: &str) -> &str {
    // A registry module's folder is named for its provider and release, and the one above for the module.
    let is_in_release = path
        .rsplit('/')
        .nth(1)
        .is_some_and(|folder| folder.contains('@'));
    let slash = path.rmatch_indices('/').nth(1 + usize::from(is_in_release));
    let start = slash.map_or(0, |(slash, _)| slash + 1);
    &path[start..]
}

fn obstacle(warning: &Diagnostic) -> String {
    match warning.summary.strip_prefix("Fails if ") {
        Some(condition) => format!("it fails if {condition}"),
        None => {
            let first = warning.detail.split(": ").next().unwrap_or_default();
            let clause = first
                .split(". ")
                .next()
                .unwrap_or_default()
                .trim_end_matches('.');
            let mut letters = clause.chars();
            letters
                .next()
                .into_iter()
                .flat_map(char::to_lowercase)
                .chain(letters)
                .collect()
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_short_path_still_names_its_module() {
        for (path, short) in [
            ("main.tf", "main.tf"),
            ("modules/db/main.tf", "db/main.tf"),
            (
                ".modules/acme/vpc/aws@5.8.1/main.tf",
                "vpc/aws@5.8.1/main.tf",
            ),
        ] {
            assert_eq!(super::short_path(path), short);
        }
    }
}
