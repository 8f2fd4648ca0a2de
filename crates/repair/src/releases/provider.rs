//! Later releases of the providers that an error involves.

use foreknown_value::Origin;

use super::requirements;
use super::upgrade::Upgrade;
use crate::baseline::Baseline;
use crate::bisection::nearest;
use crate::planner::Analysis;
use crate::search::Search;
use crate::trail::Trail;

/// The providers of the failing resource, and of those in which the unknown is born.
pub(super) fn involved<'a>(baseline: Baseline<'a>, trail: &Trail) -> Vec<&'a str> {
    let origins = trail.origins().filter_map(|(_, origin)| match origin {
        Origin::Computed { resource, .. } | Origin::Deferred { resource, .. } => {
            Some(&**resource.resource().type_name())
        }
        _ => None,
    });
    let failing = trail
        .block()
        .filter(|block| matches!(block.kind(), "resource" | "data"));
    let types = origins.chain(failing.and_then(|block| block.label()));
    let prefixes: Vec<&str> = types.filter_map(|name| name.split('_').next()).collect();
    let used = baseline.analysis.summary.providers.iter();
    let names = used.map(|provider| provider.name.as_str());
    names.filter(|name| prefixes.contains(name)).collect()
}

/// `base` is the upgrade that `analysis` is of.
pub(super) fn upgrade(
    search: &mut Search,
    baseline: Baseline,
    name: &str,
    analysis: &Analysis,
    base: &Upgrade,
) -> Option<Upgrade> {
    let from = requirements::current(baseline.analysis, name)?;
    let mut later = requirements::provider_releases(analysis, name);
    later.retain(|release| *release > from);
    let upgrades = later
        .iter()
        .map(|to| base.clone().with_provider(analysis, name, &from, to));
    nearest(upgrades.collect(), |upgrade| {
        upgrade.outcome(search, baseline)
    })
}
