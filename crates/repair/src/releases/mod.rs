//! The nearest release of a module, a provider or the engine in which an error goes away.

mod module;
mod provider;
mod requirements;
mod upgrade;

use foreknown_report::CauseKind;

pub(crate) use upgrade::Offer;
use upgrade::Upgrade;

use crate::baseline::Baseline;
use crate::bisection::nearest;
use crate::search::Search;
use crate::trail::Trail;

pub(crate) fn offers(search: &mut Search, baseline: Baseline) -> Vec<Offer> {
    let trail = Trail::new(&baseline.analysis.plan, baseline.diagnostic);
    if !baseline.diagnostic.is_error() || trail.kind() == Some(CauseKind::Undetermined) {
        return Vec::new();
    }
    let calls = module::calls(&trail);
    let mut upgrades = Vec::new();
    for call in &calls {
        upgrades.extend(call.upgrade(search, baseline));
    }
    for name in provider::involved(baseline, &trail) {
        let alone = provider::upgrade(
            search,
            baseline,
            name,
            baseline.analysis,
            &Upgrade::default(),
        );
        upgrades.extend(alone.or_else(|| {
            let mut calls = calls.iter();
            calls.find_map(|call| call.upgrade_that_allows(search, baseline, name))
        }));
    }
    upgrades.extend(of_engine(search, baseline));
    let upgrades = upgrades.iter();
    upgrades
        .filter_map(|upgrade| upgrade.offer(search, baseline))
        .collect()
}

fn of_engine(search: &mut Search, baseline: Baseline) -> Option<Upgrade> {
    let from = baseline.analysis.plan.engine();
    let later = requirements::engine_releases(baseline.analysis).filter(|engine| *engine > from);
    let upgrades = later.map(|to| Upgrade::default().with_engine(baseline.analysis, from, to));
    nearest(upgrades.collect(), |upgrade| {
        upgrade.outcome(search, baseline)
    })
}
