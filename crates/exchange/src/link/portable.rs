//! A workspace without what another machine can load again for itself.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::Value;

use foreknown_base::paths;
use foreknown_report::{Before, Package, PackageState, Skipped, VariableSetting, Workspace};

use crate::folding::fold;

const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

/// The user's own files and settings. Published modules give way to [`Workspace::pins`], whether
/// the loader fetched them or `init` installed them; a folder that the user supplied stays.
/// Files at absolute paths, such as `~/.ssh/id`, are left out. If a path starts with `../`,
/// everything moves down into a folder called `root`.
pub fn portable(workspace: &Workspace) -> Workspace {
    let mut workspace = carried(workspace);
    // Both move alike, since they share files by path.
    let earlier = workspace.before.as_ref().map(|before| &before.workspace);
    let depth = height(&workspace).max(earlier.map_or(0, height));
    lower(&mut workspace, depth);
    if let Some(before) = &mut workspace.before {
        lower(&mut Rc::make_mut(before).workspace, depth);
    }
    workspace
}

/// The files that [`portable`] keeps. Those of a pretended apply that differ are under `before/`.
pub fn carried_paths(workspace: &Workspace) -> Vec<String> {
    let (folded, _) = fold(carried(workspace));
    let files = folded.files.into_keys();
    files.chain(folded.binary_files.into_keys()).collect()
}

/// Gives `opened`, which was read from the [`portable`] form of `original`, the published modules
/// that its reader would load.
pub fn restore_published(opened: &mut Workspace, original: &Workspace) {
    if let (Some(opened), Some(original)) = (&mut opened.before, &original.before) {
        restore_published(&mut Rc::make_mut(opened).workspace, &original.workspace);
    }
    let kept = carried(original);
    let moved = |path: &str| paths::join(&opened.root, &paths::relative(&original.root, path));
    for (files, all) in [
        (&mut opened.files, &original.files),
        (&mut opened.binary_files, &original.binary_files),
    ] {
        let published = all.iter().filter(|(path, _)| original.is_published(path));
        let left = published.filter(|(path, text)| kept.files.get(*path) != Some(text));
        files.extend(left.map(|(path, text)| (moved(path), text.clone())));
    }
    let unfetched = original
        .unfetched
        .iter()
        .filter(|path| original.is_published(path));
    opened.unfetched.extend(unfetched.map(|path| moved(path)));
    for package in original
        .packages
        .iter()
        .filter(|package| package.supplied_dir().is_none())
    {
        let mut package = package.clone();
        if let PackageState::Loaded { dir, .. } = &mut package.state {
            *dir = moved(dir);
        }
        // A zip's override file asks for the exact release.
        if let PackageState::Loaded {
            version: Some(version),
            ..
        } = &package.state
        {
            let constraint = Some(version.clone());
            opened.packages.push(Package {
                constraint,
                ..package.clone()
            });
        }
        opened.packages.push(package);
    }
}

/// What [`portable`] keeps, with every file still at its own path.
pub fn carried(workspace: &Workspace) -> Workspace {
    let mut later = carried_alone(workspace);
    let Some(before) = &workspace.before else {
        return later;
    };
    let earlier = carried_alone(&before.workspace);
    // The modules of both are loaded for the later one, and its answers hold for both.
    for (address, releases) in &earlier.pins {
        let pinned = later.pins.entry(address.clone()).or_default();
        pinned.extend(releases.iter().cloned());
    }
    let workspace = Workspace {
        pins: later.pins.clone(),
        assumptions: later.assumptions.clone(),
        schemas: later.schemas.clone(),
        pasted_error: None,
        withheld_prior: None,
        ..earlier
    };
    let name = before.name.clone();
    later.before = Some(Rc::new(Before { name, workspace }));
    later
}

fn carried_alone(workspace: &Workspace) -> Workspace {
    let mut workspace = Workspace {
        before: None,
        ..workspace.clone()
    };
    for path in std::mem::take(&mut workspace.unfetched) {
        if !workspace.is_published(&path) {
            workspace.skipped.insert(path, Skipped::Lost);
        }
    }
    for files in [&mut workspace.files, &mut workspace.binary_files] {
        files.retain(|path, _| is_relative(path));
    }
    workspace.skipped.retain(|path, _| is_relative(path));
    pin_loaded(&mut workspace);
    pin_installed(&mut workspace);
    workspace
}

fn is_relative(path: &str) -> bool {
    !path.starts_with('/') && !path.starts_with("~/")
}

fn remove_folder(workspace: &mut Workspace, dir: &str) {
    let prefix = format!("{dir}/");
    for files in [&mut workspace.files, &mut workspace.binary_files] {
        files.retain(|path, _| !path.starts_with(&prefix));
    }
}

fn pin(workspace: &mut Workspace, address: &str, version: &str) {
    let releases = workspace.pins.entry(address.into()).or_default();
    releases.insert(version.into());
}

fn pin_loaded(workspace: &mut Workspace) {
    let mut fresh = BTreeMap::<_, BTreeSet<_>>::new();
    for package in std::mem::take(&mut workspace.packages) {
        match (&package.constraint, &package.state) {
            (None, PackageState::Loaded { .. }) => workspace.packages.push(package),
            (Some(_), PackageState::Loaded { dir, version, .. }) => {
                remove_folder(workspace, dir);
                let releases = fresh.entry(package.address.clone()).or_default();
                releases.extend(version.clone());
            }
            (_, PackageState::Failed { .. }) => {}
        }
    }
    workspace.pins.extend(fresh);
}

fn pin_installed(workspace: &mut Workspace) {
    let installed = paths::join(&workspace.root, ".terraform/modules");
    let path = format!("{installed}/modules.json");
    let manifest = workspace.files.get(&path);
    let Some(mut manifest) = manifest.and_then(|text| serde_json::from_str::<Value>(text).ok())
    else {
        return;
    };
    let Some(modules) = manifest.get_mut("Modules").and_then(Value::as_array_mut) else {
        return;
    };
    let mut pinned = Vec::new();
    for module in modules.iter() {
        let address = public_address(field(module, "Source"));
        if let Some(address) = address
            && !field(module, "Version").is_empty()
        {
            pin(workspace, address, field(module, "Version"));
            remove_folder(workspace, &format!("{installed}/{}", field(module, "Key")));
            pinned.push(format!(".terraform/modules/{}/", field(module, "Key")));
        }
    }
    if pinned.is_empty() {
        return;
    }
    modules.retain(|module| {
        let dir = format!("{}/", field(module, "Dir"));
        !pinned.iter().any(|prefix| dir.starts_with(prefix))
    });
    let is_installed = |module: &Value| field(module, "Dir").starts_with(".terraform/");
    if modules.iter().any(is_installed) {
        workspace.files.insert(path, manifest.to_string().into());
    } else {
        workspace.files.remove(&path);
    }
}

fn field<'a>(module: &'a Value, name: &str) -> &'a str {
    module.get(name).and_then(Value::as_str).unwrap_or_default()
}

/// `NAMESPACE/NAME/PROVIDER`, if the source is in a public registry.
fn public_address(source: &str) -> Option<&str> {
    let source = PUBLIC_REGISTRIES
        .iter()
        .find_map(|host| source.strip_prefix(host))
        .unwrap_or(source);
    let address = source.split("//").next()?;
    if address.split('/').count() != 3 || address.contains(['.', ':']) {
        return None;
    }
    Some(address)
}

/// How far up its highest path leads.
fn height(workspace: &Workspace) -> usize {
    let height = |path: &String| path.split('/').take_while(|part| *part == "..").count();
    let all = workspace.files.keys().chain(workspace.binary_files.keys());
    let all = all.chain(workspace.linked_folders.keys());
    let all = all.chain(workspace.skipped.keys());
    all.map(height).max().unwrap_or(0)
}

/// Moves everything down by `depth` folders.
fn lower(workspace: &mut Workspace, depth: usize) {
    if depth == 0 {
        return;
    }
    let top = vec!["root"; depth].join("/");
    let lowered = |path: &str| paths::join(&top, path);
    for files in [&mut workspace.files, &mut workspace.binary_files] {
        let moved = |(path, text): (String, Rc<str>)| (lowered(&path), text);
        *files = std::mem::take(files).into_iter().map(moved).collect();
    }
    let links = std::mem::take(&mut workspace.linked_folders).into_iter();
    workspace.linked_folders = links
        .map(|(link, real)| (lowered(&link), lowered(&real)))
        .collect();
    let skipped = std::mem::take(&mut workspace.skipped).into_iter();
    workspace.skipped = skipped.map(|(path, why)| (lowered(&path), why)).collect();
    let added = std::mem::take(&mut workspace.added_modules).into_iter();
    workspace.added_modules = added.map(|(dir, how)| (lowered(&dir), how)).collect();
    workspace.root = lowered(&workspace.root);
    for setting in &mut workspace.variables {
        if let VariableSetting::File(path) = setting {
            *path = lowered(path);
        }
    }
    for package in &mut workspace.packages {
        if let PackageState::Loaded { dir, .. } = &mut package.state {
            *dir = lowered(dir);
        }
    }
}
