//! A module call's package, and changes to its `source` and `version`.

use std::collections::BTreeSet;
use std::ops::Range;

use foreknown_base::{Remote, Source, Version, paths};
use foreknown_report::{Location, ModuleUse, Package, PackageState, Workspace};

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
            PackageState::Loaded { dir, .. } => {
                paths::inside(dir, path).map(|_| (package, dir.as_str()))
            }
            PackageState::Failed { .. } => None,
        })
}

/// The releases that a call can be changed to, newest first, with the one that it has.
pub fn releases(workspace: &Workspace, call: &ModuleUse) -> Vec<String> {
    if remote(&call.source).is_none() {
        return Vec::new();
    }
    let package = call.dir.as_ref().and_then(|dir| package_of(workspace, dir));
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

/// The folders of the modules that the user supplied or copied.
pub fn added_dirs(workspace: &Workspace) -> BTreeSet<&str> {
    // A workspace from the first release has only the package.
    let supplied = workspace.packages.iter().filter_map(Package::supplied_dir);
    let recorded = workspace.added_modules.keys().map(String::as_str);
    supplied.chain(recorded).collect()
}

/// The address that the added module in `dir` stands for, or else its folder.
pub fn added_name<'a>(workspace: &'a Workspace, dir: &'a str) -> &'a str {
    let mut packages = workspace.packages.iter();
    let package = packages.find(|package| package.supplied_dir() == Some(dir));
    package.map_or(dir, |package| &package.address)
}

pub fn remote(source: &str) -> Option<Remote> {
    match source.parse() {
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
    let is_registry = remote(&call.source)?.package.is_registry();
    let (place, text) = match &call.version_location {
        Some(version) => (range(version), format!("{release:?}")),
        None if is_registry => {
            let end = source.end as usize;
            (end..end, version_argument(source, release))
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

/// Points a call at a folder of the workspace, and takes out its `version`.
pub fn set_local_source(workspace: &mut Workspace, call: &ModuleUse, dir: &str) -> Option<()> {
    let source = call.source_location.as_ref()?;
    let way = paths::relative(paths::folder(&source.file), dir);
    let start = if paths::is_outside(&way) { "" } else { "./" };
    let local = format!("{:?}", format!("{start}{way}"));
    let mut edits = vec![(range(source), local.as_str())];
    if let Some(version) = &call.version_location {
        let text = workspace.files.get(&source.file)?;
        edits.push((whole_argument(text, version)?, ""));
    }
    splice(workspace, &source.file, edits)
}

/// Undoes [`set_local_source`], for the call whose `source` has its value at `place`.
pub fn set_published_source(
    workspace: &mut Workspace,
    place: &Location,
    source: &str,
    version: Option<&str>,
) -> Option<()> {
    let version = version.map(|version| version_argument(place, version));
    let text = format!("{source:?}{}", version.unwrap_or_default());
    splice(workspace, &place.file, vec![(range(place), &text)])
}

/// To follow the value of `source`.
fn version_argument(source: &Location, version: &str) -> String {
    if is_json(source) {
        return format!(", \"version\": {version:?}");
    }
    format!("\n  version = {version:?}")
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
}
