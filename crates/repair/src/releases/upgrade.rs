//! Changes of release: the edits that they take, and what they do to the error.

use foreknown_base::{Engine, Version, symbol};
use foreknown_plan::{Diagnostic, Plan};
use foreknown_report::{ReleaseChange, ReleaseOf, Repair, RepairPlace, Workspace};

use super::requirements;
use crate::baseline::Baseline;
use crate::bisection::Outcome;
use crate::kind::Kind;
use crate::patch::Patch;
use crate::planner::{Analysis, Purpose};
use crate::search::Search;
use crate::trail::Identity;
use crate::{diff, effects};

/// Of the errors that an upgrade brings, so many are quoted.
const MAX_QUOTED: usize = 6;

#[derive(Clone, Default)]
pub(super) struct Upgrade {
    /// The first is the one that mends the error, and needs the others.
    pub changes: Vec<ReleaseChange>,
    pub patch: Patch,
}

/// An upgrade after which the error is gone.
pub(crate) struct Offer {
    pub repair: Repair,
    pub loses_instances: bool,
}

/// Whether the error is still there, in its block or in any that has taken over its cause.
pub(super) fn outcome(baseline: Baseline, after: &Analysis) -> Outcome {
    if baseline.new_needs(after).next().is_some() {
        return Outcome::Waiting;
    }
    let wrong = baseline.still_wrong(&after.plan);
    let target = baseline.identity();
    let is_its_heir = |diagnostic: &&Diagnostic| {
        diagnostic.is_error()
            && (diagnostic.blame.is_some() || Identity::of(&after.plan, diagnostic) == target)
    };
    if wrong.iter().any(is_its_heir) {
        Outcome::Fails
    } else if wrong.iter().any(|diagnostic| diagnostic.inconclusive) {
        Outcome::CannotTell
    } else {
        Outcome::Gone
    }
}

impl Upgrade {
    pub fn with_change(mut self, of: ReleaseOf, name: &str, from: String, to: String) -> Upgrade {
        self.changes.retain(|change| change.name != name);
        self.changes.push(ReleaseChange {
            of,
            name: name.into(),
            from: Some(from),
            to,
        });
        self
    }

    pub fn with_provider(
        mut self,
        analysis: &Analysis,
        name: &str,
        from: &Version,
        to: &Version,
    ) -> Upgrade {
        let constraints = requirements::of_provider(&analysis.plan, name);
        requirements::allow(&mut self.patch, constraints, to);
        self.with_change(ReleaseOf::Provider, name, from.to_string(), to.to_string())
    }

    pub fn with_engine(mut self, analysis: &Analysis, from: Engine, to: Engine) -> Upgrade {
        let constraints = requirements::of_engine(&analysis.plan);
        requirements::allow(&mut self.patch, constraints, &requirements::version(to));
        self.with_change(
            ReleaseOf::Engine,
            to.product.id(),
            from.version(),
            to.version(),
        )
    }

    /// Other providers stay as they are, so that what helps is the upgrade itself.
    pub fn analysis(&self, search: &mut Search, baseline: Baseline) -> Option<Analysis> {
        if search.is_spent() {
            return None;
        }
        let mut workspace = self.applied(baseline)?;
        for provider in &baseline.analysis.summary.providers {
            if let Some(version) = &provider.version {
                let setting = workspace.providers.entry(provider.name.clone());
                setting.or_insert_with(|| version.clone());
            }
        }
        Some(search.analyze(&workspace, Purpose::Release, baseline.against))
    }

    pub fn outcome(&self, search: &mut Search, baseline: Baseline) -> Outcome {
        let topic = self.changes.iter().map(described).collect();
        search.of_release(
            baseline,
            topic,
            &mut |search| match self.analysis(search, baseline) {
                Some(after) => outcome(baseline, &after),
                None => Outcome::CannotTell,
            },
        )
    }

    pub fn offer(&self, search: &mut Search, baseline: Baseline) -> Option<Offer> {
        let workspace = self.applied(baseline)?;
        let after = search.analyze(&workspace, Purpose::Release, baseline.against);
        if outcome(baseline, &after) != Outcome::Gone {
            return None;
        }
        let before = &baseline.analysis.plan;
        let breaks = baseline.still_wrong(&after.plan);
        let mut risks = vec![
            "What another release does to resources and state that exist is not checked: read its notes.".to_string(),
        ];
        let mut loses_instances = false;
        // A plan with errors lacks instances for that reason alone.
        if breaks.is_empty()
            && let Some(lost) = effects::lost_resources(before, &after.plan)
        {
            loses_instances = true;
            risks.push(format!(
                "That release renames or removes instances of {lost}."
            ));
        }
        risks.extend(effects::changed_values(before, &after.plan));
        let repair = Repair {
            edits: diff::edits(baseline.workspace, &workspace),
            diff: diff::diff(baseline.workspace, &workspace),
            risks,
            consequences: self.consequences(&after.plan, &breaks),
            plans: after.summary.plans,
            checked: breaks.is_empty(),
            ..self.unchecked_repair(baseline)?
        };
        Some(Offer {
            repair,
            loses_instances,
        })
    }

    fn applied(&self, baseline: Baseline) -> Option<Workspace> {
        if self.patch.touches_published {
            return None;
        }
        self.unchecked_repair(baseline)?
            .apply(baseline.workspace)
            .ok()
    }

    fn unchecked_repair(&self, baseline: Baseline) -> Option<Repair> {
        let main = self.changes.first()?;
        let (kind, among) = match main.of {
            ReleaseOf::Module => (Kind::UpgradeModule, "release of the module"),
            ReleaseOf::Provider => (Kind::UpgradeProvider, "measured release"),
            ReleaseOf::Engine => (Kind::UpgradeEngine, "series"),
        };
        let title = format!("Upgrade to {}", described(main));
        let explanation = format!("It is the nearest {among} without this error.");
        Some(Repair {
            edits: self.patch.edits.clone(),
            releases: self.changes.clone(),
            ..baseline.repair(kind, RepairPlace::Release, title, explanation)
        })
    }

    fn consequences(&self, after: &Plan, breaks: &[&Diagnostic]) -> Vec<String> {
        let others = self.changes.iter().skip(1);
        let mut sentences =
            Vec::from_iter(others.map(|each| format!("It needs {}.", described(each))));
        if self.changes.iter().any(|each| each.of != ReleaseOf::Engine) {
            sentences.push("Run `init -upgrade`.".into());
        }
        sentences.extend(
            breaks
                .iter()
                .take(MAX_QUOTED)
                .map(|each| brought(after, each)),
        );
        if breaks.len() > MAX_QUOTED {
            sentences.push(format!(
                "It brings {} more errors.",
                breaks.len() - MAX_QUOTED
            ));
        }
        sentences
    }
}

fn brought(plan: &Plan, diagnostic: &Diagnostic) -> String {
    let location = diagnostic
        .site
        .and_then(|site| Some(plan.source(site.file)?.location(site.span())));
    let place = match location {
        Some(at) => format!(" in `{}`, line {}", at.file, at.line),
        None => String::new(),
    };
    let (summary, detail) = (
        plan.wording().summary(&diagnostic.message),
        plan.wording().detail(&diagnostic.message),
    );
    format!("It brings “{summary}”{place}. {}", symbol::display(&detail))
}

fn described(ReleaseChange { of, name, from, to }: &ReleaseChange) -> String {
    let from = match from {
        Some(from) => format!(" (from {from})"),
        None => String::new(),
    };
    match (of, name.parse::<Engine>()) {
        (ReleaseOf::Engine, Ok(engine)) => format!("{} {to}{from}", engine.product.title()),
        (ReleaseOf::Module, _) => format!("release {to} of `{name}`{from}"),
        _ => format!("{name} {to}{from}"),
    }
}
