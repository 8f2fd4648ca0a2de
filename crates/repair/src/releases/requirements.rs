//! Version constraints. Published modules' limit a search; the user's own can be rewritten.

use foreknown_base::{Constraint, Engine, Flavour, Version};
use foreknown_plan::Plan;
use foreknown_syntax::ExprKind;

use crate::build::string;
use crate::expression::Expression;
use crate::module_file::{Block, ModuleFile};
use crate::patch::Patch;
use crate::planner::Analysis;

fn blocks(plan: &Plan) -> impl Iterator<Item = Block<'_>> {
    ModuleFile::in_every_module(plan).flat_map(ModuleFile::blocks)
}

pub(super) fn of_engine(plan: &Plan) -> Vec<Expression<'_>> {
    let settings = blocks(plan).filter(|block| block.kind() == "terraform");
    settings
        .filter_map(|block| block.argument("required_version"))
        .collect()
}

pub(super) fn of_provider<'a>(plan: &'a Plan, name: &str) -> Vec<Expression<'a>> {
    let settings = blocks(plan).filter(|block| block.kind() == "terraform");
    let entries = settings
        .flat_map(|block| block.nested("required_providers"))
        .filter_map(|block| block.argument(name));
    let required = entries.filter_map(|entry| match &entry.expr.kind {
        ExprKind::Object(items) => {
            let version = items
                .iter()
                .find(|item| item.key.as_string().is_some_and(|key| &**key == "version"));
            Some(entry.with(&version?.value))
        }
        _ => Some(entry),
    });
    let blocks = blocks(plan)
        .filter(|block| block.kind() == "provider" && block.syntax.label(0) == Some(name));
    required
        .chain(blocks.filter_map(|block| block.argument("version")))
        .collect()
}

fn refuses(constraint: Expression, version: &Version) -> bool {
    let parsed = constraint
        .expr
        .as_string()
        .and_then(|text| Constraint::parse(text, Flavour::Provider).ok());
    parsed.is_some_and(|constraint| !constraint.allows(version))
}

pub(super) fn published_allow(constraints: &[Expression], version: &Version) -> bool {
    !constraints
        .iter()
        .any(|constraint| constraint.at.is_published() && refuses(*constraint, version))
}

/// Rewrites the user's own constraints that refuse a release, each as strict as it was.
pub(super) fn allow(patch: &mut Patch, constraints: Vec<Expression>, version: &Version) {
    for constraint in constraints
        .into_iter()
        .filter(|code| !code.at.is_published() && refuses(*code, version))
    {
        let is_range = constraint
            .expr
            .as_string()
            .is_some_and(|old| old.contains(['<', '>']));
        let new = if is_range {
            format!("~> {}.{}", version.major, version.minor)
        } else {
            version.to_string()
        };
        // An earlier step of the same upgrade may have asked for another release.
        let place = (&*constraint.at.file.path, constraint.expr.span.start);
        patch
            .edits
            .retain(|edit| (&*edit.file, edit.start) != place);
        patch.replace(constraint, string(&new));
    }
}

pub(super) fn current(analysis: &Analysis, name: &str) -> Option<Version> {
    let provider = analysis
        .summary
        .providers
        .iter()
        .find(|provider| provider.name == name)?;
    provider.version.as_ref()?.parse().ok()
}

/// Those that have facts, oldest first.
pub(super) fn measured(analysis: &Analysis, name: &str) -> Vec<Version> {
    let providers = analysis
        .summary
        .providers
        .iter()
        .filter(|provider| provider.name == name);
    providers
        .flat_map(|provider| &provider.releases)
        .filter_map(|release| release.parse().ok())
        .collect()
}

pub(super) fn provider_releases(analysis: &Analysis, name: &str) -> Vec<Version> {
    let (constraints, mut releases) = (of_provider(&analysis.plan, name), measured(analysis, name));
    releases.retain(|release| published_allow(&constraints, release));
    releases
}

pub(super) fn engine_releases(analysis: &Analysis) -> impl Iterator<Item = Engine> {
    let (constraints, product) = (of_engine(&analysis.plan), analysis.plan.engine().product);
    Engine::all().filter(move |engine| {
        engine.product == product && published_allow(&constraints, &version(*engine))
    })
}

pub(super) fn version(engine: Engine) -> Version {
    let (major, minor, patch) = engine.release;
    Version::new(major.into(), minor.into(), patch.into())
}
