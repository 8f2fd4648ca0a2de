//! Later releases of the published modules that an unknown goes through.

use foreknown_base::{Remote, Source, Version};
use foreknown_report::{ModuleUse, Need, PackageState, ReleaseOf};

use super::upgrade::{Upgrade, outcome};
use super::{provider, requirements};
use crate::baseline::Baseline;
use crate::bisection::{Outcome, nearest};
use crate::build::string;
use crate::module_file::{Block, ModuleFile, block_at};
use crate::planner::Analysis;
use crate::search::Search;
use crate::trail::Trail;

/// A call, in the user's own files, of a published module.
pub(super) struct PublishedCall<'a> {
    block: Block<'a>,
    usage: &'a ModuleUse,
    remote: Remote,
    current: Version,
}

/// The failing module first.
pub(super) fn calls<'a>(trail: &Trail<'a>) -> Vec<PublishedCall<'a>> {
    let sites = trail
        .diagnostic
        .site
        .into_iter()
        .chain(trail.steps.iter().rev().map(|step| step.site));
    let places = sites
        .filter_map(|site| ModuleFile::of(trail.plan, site))
        .filter(|place| place.is_published());
    let prefixes: Vec<&str> = places.map(ModuleFile::prefix).collect();
    let rank = |usage: &ModuleUse| {
        prefixes
            .iter()
            .position(|prefix| prefix.starts_with(&format!("{}.", usage.address)))
    };
    let mut uses: Vec<&ModuleUse> = trail
        .plan
        .module_uses()
        .iter()
        .filter(|usage| rank(usage).is_some())
        .collect();
    uses.sort_by_key(|usage| rank(usage));
    let calls = uses.into_iter().filter_map(|usage| {
        let block =
            block_at(trail.plan, &usage.address).filter(|block| !block.at.is_published())?;
        let Ok(Source::Remote(remote)) = usage.source.parse() else {
            return None;
        };
        let current = Version::from_tag(usage.version.as_ref().or(remote.reference.as_ref())?)?;
        Some(PublishedCall {
            block,
            usage,
            remote,
            current,
        })
    });
    calls.collect()
}

impl PublishedCall<'_> {
    pub fn upgrade(&self, search: &mut Search, baseline: Baseline) -> Option<Upgrade> {
        let release = self.nearest(search, baseline, "mends it", &|after| {
            outcome(baseline, after)
        })?;
        Some(self.attempt(search, baseline, &release).ok()?.0)
    }

    /// A later provider, with the nearest release of this module that allows it.
    pub fn upgrade_that_allows(
        &self,
        search: &mut Search,
        baseline: Baseline,
        name: &str,
    ) -> Option<Upgrade> {
        let from = requirements::current(baseline.analysis, name)?;
        let later = requirements::measured(baseline.analysis, name)
            .into_iter()
            .filter(|release| *release > from);
        let wanted = nearest(later.collect(), |to| {
            Upgrade::default()
                .with_provider(baseline.analysis, name, &from, to)
                .outcome(search, baseline)
        })?;
        let allows = |after: &Analysis| match requirements::provider_releases(after, name).last() {
            Some(newest) if *newest >= wanted => Outcome::Gone,
            _ => Outcome::Fails,
        };
        let release = self.nearest(
            search,
            baseline,
            &format!("allows {name} {wanted}"),
            &allows,
        )?;
        let (base, after) = self.attempt(search, baseline, &release).ok()?;
        if outcome(baseline, &after) != Outcome::Fails {
            return None;
        }
        let mut upgrade = provider::upgrade(search, baseline, name, &after, &base)?;
        upgrade.changes.rotate_right(1);
        Some(upgrade)
    }

    /// The first later release that `judge` accepts. `aim` tells one such search from another.
    fn nearest(
        &self,
        search: &mut Search,
        baseline: Baseline,
        aim: &str,
        judge: &dyn Fn(&Analysis) -> Outcome,
    ) -> Option<String> {
        nearest(self.later_releases(search, baseline), |release| {
            let topic = format!("{} at {release} {aim}", self.usage.address);
            search.of_release(baseline, topic, &mut |search| match self
                .attempt(search, baseline, release)
            {
                Ok((_, after)) => judge(&after),
                Err(outcome) => outcome,
            })
        })
    }

    /// Oldest first, as the host spells them. Loading the newest release brings the list.
    fn later_releases(&self, search: &mut Search, baseline: Baseline) -> Vec<String> {
        let address = self.remote.package.to_string();
        let packages = baseline
            .workspace
            .packages
            .iter()
            .filter(|package| package.address == address);
        if packages.clone().any(|package| package.constraint.is_none()) {
            return Vec::new();
        }
        let listed = packages.flat_map(|package| match &package.state {
            PackageState::Loaded { releases, .. } => &releases[..],
            PackageState::Failed { .. } => &[],
        });
        let mut releases: Vec<(Version, &String)> = listed
            .filter_map(|tag| Some((Version::from_tag(tag)?, tag)))
            .collect();
        let constraint = format!(">= {}", self.current);
        if releases.is_empty()
            && self.remote.package.is_registry()
            && baseline.workspace.package(&address, &constraint).is_none()
        {
            search.want(Need::Module {
                address,
                constraint,
                subfolder: self.remote.subfolder.clone(),
            });
        }
        releases.retain(|(version, _)| *version > self.current && !version.is_prerelease());
        releases.sort();
        releases.dedup_by(|a, b| a.0 == b.0);
        releases.into_iter().map(|(_, tag)| tag.clone()).collect()
    }

    /// The call at a release, with the nearest providers and engine that this accepts.
    fn attempt(
        &self,
        search: &mut Search,
        baseline: Baseline,
        release: &str,
    ) -> Result<(Upgrade, Analysis), Outcome> {
        let mut upgrade = self.at(release).ok_or(Outcome::CannotTell)?;
        let loaded = upgrade
            .analysis(search, baseline)
            .ok_or(Outcome::CannotTell)?;
        if baseline
            .new_needs(&loaded)
            .any(|need| !matches!(need, Need::Facts { .. }))
        {
            return Err(Outcome::Waiting);
        }
        let mut uses = loaded.summary.modules.iter();
        if !uses.any(|usage| usage.address == self.usage.address && usage.dir.is_some()) {
            return Err(Outcome::CannotTell);
        }
        for provider in &baseline.analysis.summary.providers {
            let name = &provider.name;
            let constraints = requirements::of_provider(&loaded.plan, name);
            if let Some(from) = requirements::current(baseline.analysis, name)
                && !requirements::published_allow(&constraints, &from)
                && !requirements::measured(&loaded, name).is_empty()
            {
                let allowed = requirements::provider_releases(&loaded, name);
                let to = allowed.iter().find(|release| **release > from);
                let to = to.or(allowed.last()).ok_or(Outcome::CannotTell)?;
                upgrade = upgrade.with_provider(&loaded, name, &from, to);
            }
        }
        let from = baseline.analysis.plan.engine();
        if !requirements::published_allow(
            &requirements::of_engine(&loaded.plan),
            &requirements::version(from),
        ) {
            let to = requirements::engine_releases(&loaded).find(|engine| *engine > from);
            upgrade = upgrade.with_engine(&loaded, from, to.ok_or(Outcome::CannotTell)?);
        }
        let after = match upgrade.changes.len() {
            1 => loaded,
            _ => upgrade
                .analysis(search, baseline)
                .ok_or(Outcome::CannotTell)?,
        };
        Ok((upgrade, after))
    }

    fn at(&self, release: &str) -> Option<Upgrade> {
        let (mut upgrade, source) = (Upgrade::default(), self.block.argument("source")?);
        match (&self.remote.reference, self.block.argument("version")) {
            (Some(reference), _) => {
                let (start, end) = source
                    .expr
                    .as_string()?
                    .split_once(&format!("ref={reference}"))?;
                upgrade
                    .patch
                    .replace(source, string(&format!("{start}ref={release}{end}")));
            }
            (None, Some(version)) => upgrade.patch.replace(version, string(release)),
            (None, None) => upgrade
                .patch
                .add_argument(source, "version", &string(release)),
        }
        let (address, from) = (&self.usage.address, self.current.to_string());
        Some(upgrade.with_change(ReleaseOf::Module, address, from, release.into()))
    }
}
