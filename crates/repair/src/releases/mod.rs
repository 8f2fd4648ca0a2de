//! The nearest release of a module, a provider or the engine in which an error goes away.

mod bisection;
mod module;
mod requirements;

use foreknown_base::{Engine, Version};
use foreknown_plan::config::span;
use foreknown_report::{CauseKind, ReleaseChange, ReleaseOf, Repair, RepairPlace, Workspace};
use foreknown_value::Origin;

pub(crate) use bisection::Outcome;
use bisection::nearest;

use crate::baseline::Baseline;
use crate::module_file::section_at;
use crate::patch::Patch;
use crate::planner::{Analysis, Purpose};
use crate::search::Search;
use crate::trail::{Identity, Trail};
use crate::{diff, effects};

const MAX_BREAKS: usize = 6;

/// Changes of release, with the edits that they take.
#[derive(Clone, Default)]
struct Upgrade {
    changes: Vec<ReleaseChange>,
    patch: Patch,
}

/// With `keeping_instances`, only upgrades after which every resource has as many.
pub(crate) fn repairs(
    search: &mut Search,
    baseline: Baseline,
    keeping_instances: bool,
) -> Vec<Repair> {
    if !baseline.problem.is_error()
        || baseline
            .problem
            .blame
            .as_ref()
            .is_some_and(|blame| blame.kind == CauseKind::Undetermined)
    {
        return Vec::new();
    }
    let trail = Trail::new(&baseline.analysis.plan, baseline.problem);
    let mut upgrades = Vec::new();
    for call in module::calls(&trail) {
        upgrades.extend(call.upgrade(search, baseline));
    }
    for name in providers(baseline, &trail) {
        let alone = of_provider(
            search,
            baseline,
            &name,
            baseline.analysis,
            &Upgrade::default(),
        );
        let with_module = || {
            let mut calls = module::calls(&trail).into_iter();
            calls.find_map(|call| call.upgrade_that_allows(search, baseline, &name))
        };
        upgrades.extend(alone.or_else(with_module));
    }
    upgrades.extend(of_engine(search, baseline));
    upgrades
        .iter()
        .filter_map(|upgrade| upgrade.repair(search, baseline, keeping_instances))
        .collect()
}

/// Whether the error is still there, in its block or in any that has taken over its cause.
fn outcome(baseline: Baseline, after: &Analysis) -> Outcome {
    if !after
        .summary
        .needs
        .iter()
        .all(|need| baseline.analysis.summary.needs.contains(need))
    {
        return Outcome::Waiting;
    }
    let wrong = baseline.still_wrong(&after.plan);
    let target = Identity::of(&baseline.analysis.plan, baseline.problem);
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
fn providers(baseline: Baseline, trail: &Trail) -> Vec<String> {
    let origins = trail.origins().filter_map(|(_, origin)| match origin {
        Origin::Computed { resource, .. } | Origin::Deferred { resource, .. } => Some(&**resource),
        _ => None,
    });
    let failing = Identity::of(trail.plan, trail.problem).block;
    let blocks = origins.chain(section_at(trail.plan, &failing).map(|_| &*failing));
    let types: Vec<&str> = blocks
        .filter_map(|block| block.rsplit('.').nth(1)?.split('_').next())
        .collect();
    let used = baseline
        .analysis
        .summary
        .providers
        .iter()
        .map(|provider| provider.name.clone());
    used.filter(|name| types.contains(&name.as_str())).collect()
}

/// `base` is the upgrade that `analysis` is of.
fn of_provider(
    search: &mut Search,
    baseline: Baseline,
    name: &str,
    analysis: &Analysis,
    base: &Upgrade,
) -> Option<Upgrade> {
    let from = requirements::current(baseline.analysis, name)?;
    let releases = requirements::provider_releases(analysis, name)
        .into_iter()
        .filter(|release| *release > from);
    let upgrades = releases.map(|to| base.clone().with_provider(analysis, name, &from, &to));
    nearest(upgrades.collect(), |upgrade| {
        upgrade.outcome(search, baseline)
    })
}

fn of_engine(search: &mut Search, baseline: Baseline) -> Option<Upgrade> {
    let from = baseline.analysis.plan.engine();
    let releases = requirements::engine_releases(baseline.analysis).filter(|engine| *engine > from);
    let upgrades = releases.map(|to| Upgrade::default().with_engine(baseline.analysis, from, to));
    nearest(upgrades.collect(), |upgrade| {
        upgrade.outcome(search, baseline)
    })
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

    fn applied(&self, baseline: Baseline) -> Option<Workspace> {
        let blank = baseline.repair("", RepairPlace::Release, String::new(), String::new());
        let repair = Repair {
            edits: self.patch.edits.clone(),
            releases: self.changes.clone(),
            ..blank
        };
        repair
            .apply(baseline.workspace)
            .ok()
            .filter(|_| !self.patch.touches_published)
    }

    /// Other providers stay as they are, so that what helps is the upgrade itself.
    fn analysis(&self, search: &mut Search, baseline: Baseline) -> Option<Analysis> {
        let mut workspace = self.applied(baseline).filter(|_| !search.is_spent())?;
        for provider in &baseline.analysis.summary.providers {
            if let Some(version) = &provider.version {
                workspace
                    .providers
                    .entry(provider.name.clone())
                    .or_insert_with(|| version.clone());
            }
        }
        Some(search.analyze(&workspace, Purpose::Release))
    }

    fn outcome(&self, search: &mut Search, baseline: Baseline) -> Outcome {
        let topic = self.changes.iter().map(described).collect();
        search.of_release(baseline, topic, &mut |search| {
            self.analysis(search, baseline)
                .map_or(Outcome::CannotTell, |after| outcome(baseline, &after))
        })
    }

    fn repair(
        &self,
        search: &mut Search,
        baseline: Baseline,
        keeping_instances: bool,
    ) -> Option<Repair> {
        let workspace = self.applied(baseline)?;
        let after = search.analyze(&workspace, Purpose::Release);
        matches!(outcome(baseline, &after), Outcome::Gone).then_some(())?;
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
        let breaks = baseline.still_wrong(&after.plan);
        for problem in breaks.iter().take(MAX_BREAKS) {
            let place = problem
                .site
                .and_then(|site| Some(after.plan.source(site.file)?.location(span(site))));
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
        let lost = effects::lost_resources(&baseline.analysis.plan, &after.plan)
            .filter(|_| breaks.is_empty());
        (lost.is_none() || !keeping_instances).then_some(())?;
        let mut risks = vec![
            "What another release does to resources and state that exist is not checked: read its notes.".to_string(),
        ];
        risks.extend(
            lost.map(|lost| format!("That release renames or removes instances of {lost}.")),
        );
        risks.extend(effects::changed_values(
            &baseline.analysis.plan,
            &after.plan,
        ));
        let (kind, among) = match main.of {
            ReleaseOf::Module => ("upgrade-module", "release of the module"),
            ReleaseOf::Provider => ("upgrade-provider", "measured release"),
            ReleaseOf::Engine => ("upgrade-engine", "series"),
        };
        let explanation = format!("It is the nearest {among} without this error.");
        Some(Repair {
            edits: diff::edits(baseline.workspace, &workspace),
            diff: diff::diff(baseline.workspace, &workspace),
            releases: self.changes.clone(),
            risks,
            consequences,
            plans: after.summary.plans,
            checked: breaks.is_empty(),
            ..baseline.repair(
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
