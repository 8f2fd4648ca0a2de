//! What asks for a provider's release, and what the report says about the one that it got.

use std::collections::BTreeSet;
use std::rc::Rc;

use foreknown_base::{Constraint, Flavour, Version};
use foreknown_providers::{ChosenBy, Fidelity, Release, Wishes, plain_source};
use foreknown_report::ProviderUse;

use super::Requirement;
use crate::run::Run;
use crate::{Problem, SourceFile};

pub(super) fn wishes(
    run: &Run,
    requirement: &Requirement,
    lock_file: Option<&SourceFile>,
    problems: &mut Vec<Problem>,
) -> Wishes {
    let mut constraint = Constraint::default();
    for (text, site) in &requirement.constraints {
        match Constraint::parse(text, Flavour::Provider) {
            Ok(parsed) => constraint = constraint.and(parsed),
            Err(why) => problems.push(Problem::error(
                "Invalid version constraint",
                format!("{why}."),
                *site,
            )),
        }
    }
    let (name, settings) = (&*requirement.name, &run.workspace.providers);
    // The two google providers are released together.
    let names = [
        &*requirement.source,
        name,
        name.strip_suffix("-beta").unwrap_or(name),
    ];
    let setting = names
        .iter()
        .find_map(|name| settings.get(*name))
        .and_then(|text| {
            let ignored = |why| {
                Problem::warning(
                    "The chosen provider release is ignored",
                    format!("For {name}, {why}."),
                    None,
                )
            };
            text.parse::<Version>()
                .map_err(|why| problems.push(ignored(why)))
                .ok()
        });
    let locked = lock_file.and_then(|file| locked_version(file, &requirement.source));
    if let Some(version) = setting
        .as_ref()
        .or(locked.as_ref())
        .filter(|version| !constraint.allows(version))
    {
        let detail = format!(
            "{name} {version} is used, although the configuration asks for `{constraint}`: `init` would refuse it."
        );
        let site = requirement.constraints.first().map(|(_, site)| *site);
        problems.push(Problem::note(
            "The provider release is outside its constraints",
            detail,
            site,
        ));
    }
    Wishes {
        setting,
        locked,
        constraint,
    }
}

fn locked_version(lock_file: &SourceFile, source: &str) -> Option<Version> {
    let mut blocks = lock_file.body.blocks_of("provider");
    let block = blocks.find(|block| plain_source(block.label(0).unwrap_or_default()) == source)?;
    block
        .body
        .attribute("version")?
        .value
        .as_string()?
        .parse()
        .ok()
}

/// What the reader should know about the facts that stood for a provider.
pub(super) fn caveat((requirement, release): &(Requirement, Rc<Release>)) -> Option<Problem> {
    let (name, facts) = (
        &requirement.name,
        release
            .facts
            .as_ref()
            .map(Version::to_string)
            .unwrap_or_default(),
    );
    let (summary, detail) = match release.fidelity {
        Fidelity::Exact | Fidelity::Schema => return None,
        Fidelity::Nearby => {
            let wanted = match (&release.version, release.chosen_by) {
                (Some(version), ChosenBy::Setting | ChosenBy::LockFile) => {
                    format!("{name} {version}")
                }
                _ => format!("any {name} release that the constraints allow"),
            };
            let detail = format!(
                "There are no facts for {wanted}, so those of {facts} are used. An argument that they disagree with is only a warning."
            );
            ("A nearby provider release is used", detail)
        }
        Fidelity::Subset => {
            let detail = format!(
                "The facts of {} {facts} stand in for {name}. What they lack is undetermined.",
                release.provider
            );
            ("Another provider's facts are used", detail)
        }
        Fidelity::None => {
            let detail = format!(
                "What the configuration does not set on a resource of `{}` is assumed unknown. \
                 To know better, add the output of `terraform providers schema -json`.",
                requirement.source
            );
            ("No facts for this provider", detail)
        }
    };
    Some(Problem::note(summary, detail, None))
}

pub(super) fn provider_use((requirement, release): &(Requirement, Rc<Release>)) -> ProviderUse {
    let texts = requirement.constraints.iter().map(|(text, _)| text.clone());
    let constraints: BTreeSet<String> = texts.collect();
    ProviderUse {
        name: requirement.name.to_string(),
        version: release.version.as_ref().map(Version::to_string),
        facts: release.facts.as_ref().map(Version::to_string),
        chosen_by: release.chosen_by.name().into(),
        constraints: constraints.into_iter().collect(),
        releases: release.measured.iter().map(Version::to_string).collect(),
    }
}
