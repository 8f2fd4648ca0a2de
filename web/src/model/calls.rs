//! Changes to a module call: another release, or a copy of the module that can be edited.

use std::collections::BTreeSet;
use std::ops::Range;

use foreknown_base::{Remote, Source, Version};
use foreknown_report::{Location, ModuleUse, Package, PackageState, Report, Workspace};

use super::paths::{self, folder, join, within};

const INSTALLED: &str = ".terraform/modules/";

/// The top folder of the published module that holds this path.
pub fn package_root<'a>(workspace: &'a Workspace, path: &'a str) -> Option<&'a str> {
    if let Some((_, dir)) = package_of(workspace, path) {
        return Some(dir);
    }
    let key = path.find(INSTALLED)? + INSTALLED.len();
    Some(&path[..path[key..].find('/').map_or(path.len(), |end| key + end)])
}

pub fn package_of<'a>(workspace: &'a Workspace, path: &str) -> Option<(&'a Package, &'a str)> {
    workspace
        .packages
        .iter()
        .find_map(|package| match &package.state {
            PackageState::Loaded { dir, .. } => within(dir, path).map(|_| (package, dir.as_str())),
            PackageState::Failed { .. } => None,
        })
}

/// The releases that a call can be changed to, newest first, with the one that it has.
pub fn releases(workspace: &Workspace, call: &ModuleUse) -> Vec<String> {
    let package = call.dir.as_ref().filter(|_| !call.source.starts_with('.'));
    let package = package.and_then(|dir| package_of(workspace, dir));
    let Some(PackageState::Loaded { releases, .. }) = package.map(|(package, _)| &package.state)
    else {
        return Vec::new();
    };
    let mut releases = releases.clone();
    releases.extend(
        call.version
            .clone()
            .filter(|version| !releases.contains(version)),
    );
    releases.sort_by_key(|release| std::cmp::Reverse(Version::from_tag(release)));
    releases
}

/// Whether this call is not loaded, and is one of this package.
pub fn is_unanswered(call: &ModuleUse, package: &Package) -> bool {
    let constraint = call.constraint.as_deref().unwrap_or_default();
    call.dir.is_none()
        && package.constraint.as_deref() == Some(constraint)
        && remote(call).is_some_and(|remote| remote.package.to_string() == package.address)
}

fn remote(call: &ModuleUse) -> Option<Remote> {
    match call.source.parse() {
        Ok(Source::Remote(remote)) => Some(remote),
        _ => None,
    }
}

fn range(place: &Location) -> Range<usize> {
    place.start as usize..place.end as usize
}

fn is_json(place: &Location) -> bool {
    place.file.ends_with(".json")
}

/// Replaces ranges of a file that do not overlap; `None` if one is not in it.
fn splice(
    workspace: &mut Workspace,
    file: &str,
    mut edits: Vec<(Range<usize>, &str)>,
) -> Option<()> {
    let old = workspace.files.get(file).map_or("", |text| &**text);
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut new, mut kept) = (String::new(), 0);
    for (range, text) in edits {
        new += old.get(kept..range.start)?;
        new += text;
        kept = range.end;
    }
    new += old.get(kept..)?;
    workspace.files.insert(file.into(), new.into());
    Some(())
}

/// Writes a release into the call's `version`, or into the `ref` of its `source`.
pub fn set_release(workspace: &mut Workspace, call: &ModuleUse, release: &str) -> Option<()> {
    let source = call.source_location.as_ref()?;
    let is_registry = remote(call)?.package.is_registry();
    let (place, text) = match &call.version_location {
        Some(version) => (range(version), format!("{release:?}")),
        None if is_registry => {
            let end = source.end as usize;
            match is_json(source) {
                true => (end..end, format!(", \"version\": {release:?}")),
                false => (end..end, format!("\n  version = {release:?}")),
            }
        }
        None => (
            range(source),
            format!("{:?}", with_ref(&call.source, release)),
        ),
    };
    splice(workspace, &source.file, vec![(place, &text)])
}

fn with_ref(source: &str, release: &str) -> String {
    let (address, query) = source.split_once('?').unwrap_or((source, ""));
    let others = query
        .split('&')
        .filter(|part| !part.is_empty() && !part.starts_with("ref="));
    let others: String = others.flat_map(|part| [part, "&"]).collect();
    format!("{address}?{others}ref={release}")
}

/// The user's own calls of the published module that holds this path.
pub fn own_callers<'a>(
    workspace: &Workspace,
    report: &'a Report,
    path: &str,
) -> Vec<&'a ModuleUse> {
    let root = package_root(workspace, path);
    let is_caller = |call: &&ModuleUse| {
        let inside = call
            .dir
            .as_deref()
            .zip(root)
            .and_then(|(dir, root)| within(root, dir));
        inside.is_some() && !workspace.is_published(&call.location.file)
    };
    report.modules.iter().filter(is_caller).collect()
}

/// Copies the published module that holds `path` among the user's files, and points one call of
/// it there. Gives the path of the copy.
pub fn copy_module(workspace: &mut Workspace, report: &Report, path: &str) -> Option<String> {
    let root = package_root(workspace, path)?.to_owned();
    let callers = own_callers(workspace, report, path);
    let is_direct = |call: &&&ModuleUse| call.dir.as_deref() == Some(folder(path));
    let call = callers.iter().find(is_direct).or(callers.first())?;
    let name = call.address.rsplit('.').next()?;
    let copy = paths::free_folder(workspace, &join(&workspace.root, &join("modules", name)));

    let source = call.source_location.as_ref()?;
    let target = join(&copy, within(&root, call.dir.as_ref()?)?);
    let local = format!("{:?}", paths::local_source(folder(&source.file), &target));
    let mut edits = vec![(range(source), local.as_str())];
    if let Some(version) = &call.version_location {
        edits.push((
            whole_argument(workspace.files.get(&source.file)?, version)?,
            "",
        ));
    }
    splice(workspace, &source.file, edits)?;

    // Examples and sibling modules that nothing calls are left behind.
    let called: BTreeSet<_> = report
        .modules
        .iter()
        .filter_map(|call| call.dir.as_deref())
        .collect();
    let configurations = workspace
        .files
        .keys()
        .filter(|path| paths::is_configuration(path));
    let modules: BTreeSet<String> = configurations.map(|path| folder(path).into()).collect();
    let is_wanted = |file: &str| {
        let mut dir = folder(file);
        while dir.len() > root.len() && !modules.contains(dir) {
            dir = folder(dir);
        }
        file == path || called.contains(dir) || (dir == root && !paths::is_configuration(file))
    };
    for files in [&mut workspace.files, &mut workspace.binary_files] {
        for (file, text) in files.clone() {
            if let Some(rest) = within(&root, &file).filter(|_| is_wanted(&file)) {
                files.insert(join(&copy, rest), text);
            }
        }
    }
    Some(join(&copy, within(&root, path)?))
}

/// From the line break before an argument to the end of its value.
fn whole_argument(text: &str, value: &Location) -> Option<Range<usize>> {
    if is_json(value) {
        return whole_json_version(text, value);
    }
    let before = text.get(..value.start as usize)?;
    let start = before[..before.rfind('\n')?].trim_end_matches('\r').len();
    Some(start..value.end as usize)
}

/// With the comma that parts it from a neighbour.
fn whole_json_version(text: &str, value: &Location) -> Option<Range<usize>> {
    let (before, after) = (
        text.get(..value.start as usize)?,
        text.get(value.end as usize..)?,
    );
    let before = before
        .trim_end()
        .strip_suffix(':')?
        .trim_end()
        .strip_suffix("\"version\"")?;
    Some(match before.trim_end().strip_suffix(',') {
        Some(kept) => kept.len()..value.end as usize,
        None => before.len()..text.len() - after.trim_start().strip_prefix(',')?.len(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALL: &str =
        "module \"db\" {\n  source  = \"acme/db/aws//inner\"\n  version = \"1.0.0\"\n}\n";

    fn place(needle: &str) -> Option<Location> {
        let start = CALL.find(needle)? as u32;
        Some(Location {
            file: "main.tf".into(),
            start,
            end: start + needle.len() as u32,
            ..Location::default()
        })
    }

    fn call() -> ModuleUse {
        ModuleUse {
            address: "module.db".into(),
            source: "acme/db/aws//inner".into(),
            dir: Some(".terraform/modules/db/inner".into()),
            location: place("module").unwrap(),
            source_location: place("\"acme/db/aws//inner\""),
            version_location: place("\"1.0.0\""),
            ..ModuleUse::default()
        }
    }

    #[test]
    fn a_release_goes_into_the_version_or_the_ref() {
        let mut workspace = Workspace::from_files([("main.tf", CALL)]);
        set_release(&mut workspace, &call(), "2.1.0").unwrap();
        assert_eq!(*workspace.files["main.tf"], CALL.replace("1.0.0", "2.1.0"));
        assert_eq!(
            with_ref("github.com/a/b?ref=v1.0.0&depth=1", "v2.0.0"),
            "github.com/a/b?depth=1&ref=v2.0.0"
        );
    }

    #[test]
    fn a_call_in_json_stays_json() {
        let place = |text: &str, needle: &str| {
            let start = text.find(needle)? as u32;
            Some(Location {
                file: "main.tf.json".into(),
                start,
                end: start + needle.len() as u32,
                ..Location::default()
            })
        };
        let bare = r#"{"source": "a/b/c"}"#;
        let last = r#"{"source": "a/b/c", "version": "1.0.0"}"#;
        let first = r#"{"version" : "1.0.0" ,"source": "a/b/c"}"#;

        let mut workspace = Workspace::from_files([("main.tf.json", bare)]);
        let call = ModuleUse {
            source_location: place(bare, r#""a/b/c""#),
            version_location: None,
            ..call()
        };
        set_release(&mut workspace, &call, "1.0.0").unwrap();
        assert_eq!(&*workspace.files["main.tf.json"], last);

        for text in [first, last] {
            let version = whole_argument(text, &place(text, r#""1.0.0""#).unwrap()).unwrap();
            assert_eq!(text.replace(&text[version], ""), bare);
        }
    }

    #[test]
    fn a_copy_holds_what_is_called_and_the_call_points_to_it() {
        let mut workspace = Workspace::from_files([
            ("main.tf", CALL),
            (".terraform/modules/db/main.tf", ""),
            (".terraform/modules/db/inner/main.tf", ""),
            (".terraform/modules/db/inner/templates/a.tpl", ""),
            (".terraform/modules/db/examples/x/main.tf", ""),
        ]);
        let report = Report {
            modules: vec![call()],
            ..Report::default()
        };
        let copy = copy_module(
            &mut workspace,
            &report,
            ".terraform/modules/db/inner/main.tf",
        );
        assert_eq!(copy.unwrap(), "modules/db/inner/main.tf");
        let own: Vec<_> = paths::own_files(&workspace).map(|(path, _)| path).collect();
        assert_eq!(
            own,
            [
                "main.tf",
                "modules/db/inner/main.tf",
                "modules/db/inner/templates/a.tpl"
            ]
        );
        assert_eq!(
            &*workspace.files["main.tf"],
            "module \"db\" {\n  source  = \"./modules/db/inner\"\n}\n"
        );
    }
}
