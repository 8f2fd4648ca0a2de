//! The folders of `tests/cases`.

use std::fs;
use std::path::{Path, PathBuf};

use foreknown_report::Workspace;
use serde_json::Value as Json;

pub struct Case {
    pub name: String,
    pub settings: Json,
    pub expected: Json,
    /// Its files, with its engine and providers.
    pub workspace: Workspace,
}

pub fn cases(group: &str) -> Vec<Case> {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let folders = paths_in(&all.join(group));
    assert!(!folders.is_empty(), "{group} has no cases");
    folders.iter().map(|folder| case(folder)).collect()
}

fn case(folder: &Path) -> Case {
    let mut workspace = Workspace::default();
    add_files(folder, "", &mut workspace);
    let [settings, expected] = ["case.json", "expected.json"]
        .map(|name| serde_json::from_str::<Json>(&workspace.files.remove(name).unwrap()).unwrap());
    workspace.engine = settings["engine"].as_str().map(String::from);
    for release in settings["providers"].as_array().into_iter().flatten() {
        let (name, version) = release.as_str().unwrap().split_once('@').unwrap();
        workspace.providers.insert(name.into(), version.into());
    }
    Case {
        name: name_of(folder).into(),
        settings,
        expected,
        workspace,
    }
}

fn add_files(folder: &Path, prefix: &str, workspace: &mut Workspace) {
    for path in paths_in(folder) {
        let name = format!("{prefix}{}", name_of(&path));
        match path.is_dir() {
            true => add_files(&path, &format!("{name}/"), workspace),
            false => workspace.add_file(name, &fs::read(&path).unwrap()),
        }
    }
}

fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}
