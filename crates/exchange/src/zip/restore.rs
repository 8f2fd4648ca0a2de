//! What foreknown reads from a zip of its own, beside the files.

use std::rc::Rc;

use foreknown_base::paths;
use foreknown_report::{Before, Skipped, VariableSetting, Workspace};

use super::{SETTINGS_FILE, Stored};
use crate::folding::take_folder;
use crate::settings::Settings;

/// If a workspace was read from a zip of foreknown's, gives it the settings and the pretended apply
/// that it had.
pub fn restore_settings(workspace: &mut Workspace) {
    let Some(Stored { settings, before }) = stored(workspace) else {
        return;
    };
    // The zip may have been unpacked into a folder.
    let top = paths::without_end(&workspace.root, &settings.root).unwrap_or_default();
    let top = top.to_owned();
    apply(settings, workspace);
    let Some(before) = before else {
        return;
    };
    let mut earlier = take_earlier(workspace, &paths::join(&top, &before.folder), &top);
    earlier.root = paths::join(&top, &before.root);
    if let Some(stored) = stored(&earlier) {
        apply(stored.settings, &mut earlier);
    }
    workspace.before = Some(Rc::new(Before {
        name: before.name,
        workspace: earlier,
    }));
}

fn stored(workspace: &Workspace) -> Option<Stored> {
    let path = paths::join(&workspace.root, SETTINGS_FILE);
    serde_json::from_str(workspace.files.get(&path)?).ok()
}

/// The files of `folder`, as if they were in `top`.
fn take_earlier(workspace: &mut Workspace, folder: &str, top: &str) -> Workspace {
    fn moved<T>(top: &str) -> impl Fn((String, T)) -> (String, T) {
        move |(path, contents)| (paths::join(top, &path), contents)
    }
    let files = take_folder(&mut workspace.files, folder).into_iter();
    let binary_files = take_folder(&mut workspace.binary_files, folder).into_iter();
    let skipped = take_folder(&mut workspace.skipped, folder).into_iter();
    Workspace {
        files: files.map(moved(top)).collect(),
        binary_files: binary_files.map(moved(top)).collect(),
        skipped: skipped.map(moved(top)).collect(),
        ..Workspace::default()
    }
}

fn apply(settings: Settings, workspace: &mut Workspace) {
    // The rest is about folders, and reading the files has settled those.
    workspace.engine = settings.engine;
    workspace.providers = settings.providers;
    workspace.pins = settings.pins;
    workspace.selected_workspace = settings.selected_workspace;
    workspace.assumptions = settings.assumptions;
    workspace.strict = settings.strict;
    workspace.plan_time = settings.plan_time;
    workspace.paste = settings.paste;
    workspace.partial_calls = settings.partial_calls;
    workspace.withheld_prior = settings.withheld_prior;
    let moved = |path: &str| paths::join(&workspace.root, &paths::relative(&settings.root, path));
    for (path, why) in &settings.skipped {
        let path = moved(path);
        if *why == Skipped::StateOrPlan && !workspace.files.contains_key(&path) {
            workspace.skipped.insert(path, *why);
        }
    }
    workspace.variables = settings.variables;
    for setting in &mut workspace.variables {
        if let VariableSetting::File(path) = setting {
            *path = moved(path);
        }
    }
}
