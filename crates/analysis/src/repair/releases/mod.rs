//! The nearest release of a module, a provider or the engine in which an error goes away.

mod bisection;
mod module;
mod requirements;

use foreknown_engines::Engine;
use foreknown_report::{CauseKind, ReleaseChange, ReleaseOf, Repair, RepairPlace, Workspace};
use foreknown_sources::Version;
use foreknown_value::Origin;

pub(super) use bisection::Outcome;
use bisection::nearest;

use super::fault::{Fault, Identity};
use super::goal::Goal;
use super::patch::Patch;
use super::place::section_at;
use super::search::Search;
use super::{diff, effects};
use crate::{Analysis, Options, sites};

const MAX_BREAKS: usize = 6;

/// Changes of release, with the edits that they take.
#[derive(Clone, Default)]
struct Upgrade {
    changes: Vec<ReleaseChange>,
    patch: Patch,
}

/// With `keeping_instances`, only upgrades after which every resource has as many.
pub(super) fn repairs(search: &mut Search, goal: Goal, keeping_instances: bool) -> Vec<Repair> {
    if !goal.problem.is_error()
        || goal
            .problem
            .blame
            .as_ref()
            .is_some_and(|blame| blame.kind == CauseKind::Undetermined)
    {
        return Vec::new();
    }
    let fault = Fault::new(&goal.before.plan, goal.problem);
    let mut upgrades = Vec::new();
    for call in module::calls(&fault) {
        upgrades.extend(call.upgrade(search, goal));
    }
    for name in providers(goal, &fault) {
        let alone = of_provider(search, goal, &name, goal.before, &Upgrade::default());
        let with_module = || {
            let mut calls = module::calls(&fault).into_iter();
            calls.find_map(|call| call.upgrade_that_allows(search, goal, &name))
        };
        upgrades.extend(alone.or_else(with_module));
    }
    upgrades.extend(of_engine(search, goal));
    upgrades
        .iter()
        .filter_map(|upgrade| upgrade.repair(search, goal, keeping_instances))
        .collect()
}

/// Whether the error is still there, in its block or in any that has taken over its cause.
fn outcome(goal: Goal, after: &Analysis) -> Outcome {
    if !after
        .summary
        .needs
        .iter()
        .all(|need| goal.before.summary.needs.contains(need))
    {
        return Outcome::Waiting;
    }
    let wrong = goal.still_wrong(&after.plan);
    let target = Identity::of(&goal.before.plan, goal.problem);
    let is_same = |problem| Identity::of(&after.plan, problem) == target;
    if wrong
        .iter()
        .any(|problem| problem.is_error() && (problem.blame.is_some() || is_same(problem)))
    {
        Outcome::Fails
    } else if wrong.iter().any(|problem| problem.inconclusive) {
        Outcome::CannotTell
    } else {
        Outcome::Gone
    }
}

/// The providers of the failing resource, and of those in which the unknown is born.
fn providers(goal: Goal, fault: &Fault) -> Vec<String> {
    let origins = fault.origins().filter_map(|(_, origin)| match origin {
        Origin::Computed { resource, .. } | Origin::Deferred { resource, .. } => Some(&**resource),
        _ => None,
    });
    let failing = Identity::of(fault.plan, fault.problem).block;
    let blocks = origins.chain(section_at(fault.plan, &failing).map(|_| &*failing));
    let types: Vec<&str> = blocks
        .filter_map(|block| block.rsplit('.').nth(1)?.split('_').next())
        .collect();
    let used = goal
        .before
        .summary
        .providers
        .iter()
        .map(|provider| provider.name.clone());
    used.filter(|name| types.contains(&name.as_str())).collect()
}

/// `base` is the upgrade that `analysis` is of.
fn of_provider(
    search: &mut Search,
    goal: Goal,
    name: &str,
    analysis: &Analysis,
    base: &Upgrade,
) -> Option<Upgrade> {
    let from = requirements::current(goal.before, name)?;
    let releases = requirements::provider_releases(analysis, name)
        .into_iter()
        .filter(|release| *release > from);
    let upgrades = releases.map(|to| base.clone().with_provider(analysis, name, &from, &to));
    nearest(upgrades.collect(), |upgrade| upgrade.outcome(search, goal))
}

fn of_engine(search: &mut Search, goal: Goal) -> Option<Upgrade> {
    let from = goal.before.plan.engine();
    let releases = requirements::engine_releases(goal.before).filter(|engine| *engine > from);
    let upgrades = releases.map(|to| Upgrade::default().with_engine(goal.before, from, to));
    nearest(upgrades.collect(), |upgrade| upgrade.outcome(search, goal))
}

impl Upgrade {
    fn with_change(
        mut self,
        of: ReleaseOf,
        name: &str,
        from: Option<String>,
        to: String,
    ) -> Upgrade {
        self.changes.retain(|change| change.name != name);
        self.changes.push(ReleaseChange {
            of,
            name: name.into(),
            from,
            to,
        });
        self
    }

    fn with_provider(
        mut self,
        analysis: &Analysis,
        name: &str,
        from: &Version,
        to: &Version,
    ) -> Upgrade {
        requirements::allow(
            &mut self.patch,
            requirements::of_provider(&analysis.plan, name),
            to,
        );
        self.with_change(
            ReleaseOf::Provider,
            name,
            Some(from.to_string()),
            to.to_string(),
        )
    }

    fn with_engine(mut self, analysis: &Analysis, from: Engine, to: Engine) -> Upgrade {
        requirements::allow(
            &mut self.patch,
            requirements::of_engine(&analysis.plan),
            &requirements::version(to),
        );
        self.with_change(
            ReleaseOf::Engine,
            to.product.id(),
            Some(from.version()),
            to.version(),
        )
    }

    fn applied(&self, goal: Goal) -> Option<Workspace> {
        let blank = goal.repair("", RepairPlace::Release, String::new(), String::new());
        let repair = Repair {
            edits: self.patch.edits.clone(),
            releases: self.changes.clone(),
            ..blank
        };
        repair
            .apply(goal.workspace)
            .ok()
            .filter(|_| !self.patch.touches_published)
    }

    /// Other providers stay as they are, so that what helps is the upgrade itself.
    fn analysis(&self, search: &mut Search, goal: Goal) -> Option<Analysis> {
        let mut workspace = self.applied(goal).filter(|_| !search.is_spent())?;
        for provider in &goal.before.summary.providers {
            if let Some(version) = &provider.version {
                workspace
                    .providers
                    .entry(provider.name.clone())
                    .or_insert_with(|| version.clone());
            }
        }
        Some(search.analyze(&workspace, Options::TRIAL))
    }

    fn outcome(&self, search: &mut Search, goal: Goal) -> Outcome {
        let topic = self.changes.iter().map(described).collect();
        search.of_release(goal, topic, &mut |search| {
            self.analysis(search, goal)
                .map_or(Outcome::CannotTell, |after| outcome(goal, &after))
        })
    }

    fn repair(&self, search: &mut Search, goal: Goal, keeping_instances: bool) -> Option<Repair> {
        let workspace = self.applied(goal)?;
        let after = search.analyze(&workspace, Options::TRIAL);
        matches!(outcome(goal, &after), Outcome::Gone).then_some(())?;
        let (main, others) = self.changes.split_first()?;
        let mut consequences: Vec<String> = others
            .iter()
            .map(|change| format!("It needs {}.", described(change)))
            .collect();
        if self
            .changes
            .iter()
            .any(|change| change.of != ReleaseOf::Engine)
        {
            consequences.push("Run `init -upgrade`.".into());
        }
        let breaks = goal.still_wrong(&after.plan);
        for problem in breaks.iter().take(MAX_BREAKS) {
            let place = problem
                .site
                .and_then(|site| sites::location(&after.plan, site));
            let place = place.map_or_else(String::new, |at| {
                format!(" in `{}`, line {}", at.file, at.line)
            });
            consequences.push(format!(
                "It brings “{}”{place}. {}",
                problem.summary,
                foreknown_value::symbol::display(&problem.detail)
            ));
        }
        consequences.extend(
            (breaks.len() > MAX_BREAKS)
                .then(|| format!("It brings {} more errors.", breaks.len() - MAX_BREAKS)),
        );
        let lost =
            effects::lost_resources(&goal.before.plan, &after.plan).filter(|_| breaks.is_empty());
        (lost.is_none() || !keeping_instances).then_some(())?;
        let mut risks = vec![
            "What another release does to resources and state that exist is not checked: read its notes.".to_string(),
        ];
        risks.extend(
            lost.map(|lost| format!("That release renames or removes instances of {lost}.")),
        );
        risks.extend(effects::changed_values(goal.before, &after));
        let (kind, among) = match main.of {
            ReleaseOf::Module => ("upgrade-module", "release of the module"),
            ReleaseOf::Provider => ("upgrade-provider", "measured release"),
            ReleaseOf::Engine => ("upgrade-engine", "series"),
        };
        let explanation = format!("It is the nearest {among} without this error.");
        Some(Repair {
            edits: diff::edits(goal.workspace, &workspace),
            diff: diff::diff(goal.workspace, &workspace),
            releases: self.changes.clone(),
            risks,
            consequences,
            plans: after.summary.plans,
            checked: breaks.is_empty(),
            ..goal.repair(
                kind,
                RepairPlace::Release,
                format!("Upgrade to {}", described(main)),
                explanation,
            )
        })
    }
}

fn described(ReleaseChange { of, name, from, to }: &ReleaseChange) -> String {
    let from = from
        .as_ref()
        .map_or_else(String::new, |from| format!(" (from {from})"));
    match (of, name.parse::<Engine>()) {
        (ReleaseOf::Engine, Ok(engine)) => format!("{} {to}{from}", engine.product.title()),
        (ReleaseOf::Module, _) => format!("release {to} of `{name}`{from}"),
        _ => format!("{name} {to}{from}"),
    }
}
