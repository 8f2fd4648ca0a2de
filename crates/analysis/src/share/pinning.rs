//! Writes down what a later release of foreknown, or a later day, might choose otherwise.

use foreknown_base::{Source, Version};
use foreknown_report::{Report, Workspace};

/// Published modules are pinned when their files are taken out: see `link::portable`.
pub(super) fn pin(workspace: &mut Workspace, report: &Report) {
    workspace
        .engine
        .get_or_insert_with(|| report.engine.clone());
    for provider in &report.providers {
        // The lock file goes along, and says it already.
        if let Some(version) = &provider.version
            && provider.chosen_by != "lock file"
        {
            workspace
                .providers
                .entry(provider.name.clone())
                .or_insert_with(|| version.clone());
        }
    }
    if !workspace
        .files
        .values()
        .any(|text| text.contains("plantimestamp"))
    {
        workspace.plan_time = None;
    }
}

/// The sources that name a branch of a repository, or no ref at all, and whose files do not go.
pub(super) fn moving_sources(
    workspace: &Workspace,
    report: &Report,
    going: &[String],
) -> Vec<String> {
    let is_fixed = |reference: &str| {
        let is_commit = reference.len() >= 7 && reference.chars().all(|c| c.is_ascii_hexdigit());
        let tag = reference.rsplit(['/', 'v']).next().unwrap_or_default();
        is_commit || tag.parse::<Version>().is_ok()
    };
    let mut sources = Vec::new();
    for module in &report.modules {
        if let Ok(Source::Remote(remote)) = module.source.parse()
            && !remote.package.is_registry()
            && !remote.reference.as_deref().is_some_and(is_fixed)
            && let Some(dir) = &module.dir
            && workspace.has_folder(dir)
            && !going
                .iter()
                .any(|path| foreknown_base::paths::is_inside(dir, path))
            && !sources.contains(&module.source)
        {
            sources.push(module.source.clone());
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use foreknown_report::ModuleUse;

    use super::*;

    #[test]
    fn only_a_branch_may_move() {
        let workspace = Workspace::from_files([("loaded/main.tf", "")]);
        for (source, may_move) in [
            ("github.com/acme/net", true),
            ("github.com/acme/net?ref=main", true),
            ("github.com/acme/net?ref=v1.2.0", false),
            ("github.com/acme/net?ref=0a1b2c3d", false),
            ("acme/net/aws", false),
        ] {
            let (source, dir) = (source.into(), Some("loaded".into()));
            let modules = vec![ModuleUse {
                source,
                dir,
                ..ModuleUse::default()
            }];
            let report = Report {
                modules,
                ..Report::default()
            };
            assert_eq!(
                moving_sources(&workspace, &report, &[]).len(),
                usize::from(may_move)
            );
            assert!(moving_sources(&workspace, &report, &["loaded/main.tf".into()]).is_empty());
        }
    }
}
